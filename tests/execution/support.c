#include "tests/execution/support.h"

#include "ra/text.h"

struct ra_report *run_claims(const char *text, unsigned jobs) {
    struct ra_report *report = ra_report_new();
    struct ra_error error = {};
    cr_assert_eq(ra_execute_claims(text, strlen(text), "a.ops", jobs, report, &error), RA_OK, "%u: %s", error.line,
                 error.message);
    return report;
}

const char *outcome_at(const struct ra_report *report, uint32_t line) {
    static char outcome[1024];
    struct ra_text text = {};
    size_t count = 0;
    const struct ra_finding *findings = ra_report_findings(report, &count);
    for (size_t i = 0; i < count; i++)
        if (findings[i].site.line == line)
            ra_text_printf(&text, "%s%s%s%s", text.length ? ", " : "", ra_rule_name(findings[i].rule),
                           findings[i].reg ? " " : "", findings[i].reg ? findings[i].reg : "");
    const struct ra_unchecked *unchecked = ra_report_unchecked(report, &count);
    for (size_t i = 0; i < count; i++)
        if (unchecked[i].site.line == line)
            ra_text_printf(&text, "%sunchecked: %s", text.length ? ", " : "", unchecked[i].reason);
    snprintf(outcome, sizeof outcome, "%s", ra_text_string(&text));
    ra_text_free(&text);
    return outcome;
}

void expect_rows(const char *head, const struct row *rows, size_t count) {
    struct ra_text text = {};
    uint32_t first_line = 2;
    for (const char *at = head; *at; at++)
        first_line += *at == '\n';
    ra_text_printf(&text, "%s\n", head);
    for (size_t i = 0; i < count; i++)
        ra_text_printf(&text, "%s\n", rows[i].line);
    struct ra_report *report = run_claims(ra_text_string(&text), 1);
    for (uint32_t i = 0; i < count; i++) {
        const char *outcome = outcome_at(report, first_line + i), *wanted = rows[i].outcome;
        size_t length = strlen(wanted) + (strstr(wanted, "unchecked: ") == nullptr);
        cr_expect(strncmp(outcome, wanted, length) == 0, "%s\n  gave `%s`, not `%s`", rows[i].line, outcome, wanted);
    }
    ra_report_free(report);
    ra_text_free(&text);
}

bool has_note(const struct ra_finding *finding, const char *part) {
    for (size_t i = 0; i < finding->note_count; i++)
        if (strstr(finding->notes[i].text, part))
            return true;
    return false;
}
