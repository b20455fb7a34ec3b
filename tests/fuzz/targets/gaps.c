/* A known-gaps file, then a form feed, then findings as `rule|function|op|register|measured` lines.
 * Updating the file makes it accept those findings, and updating it again changes nothing. */
#include "ra/dump/lines.h"
#include "tests/fuzz/fuzz.h"

#include <racheck/gaps.h>

#include <unistd.h>

static const char *take_field(struct ra_report *report, struct ra_view *line) {
    struct ra_view field = ra_view_take_until(line, '|');
    char *text = strndup(field.at, field.length);
    const char *kept = field.length ? ra_report_keep(report, text) : nullptr;
    free(text);
    return kept;
}

static void add_findings(struct ra_report *report, struct ra_view lines) {
    ra_gaps_prepare(report);
    while (lines.length) {
        struct ra_view line = ra_view_take_until(&lines, '\n');
        const char *rule = take_field(report, &line);
        struct ra_finding finding = {.rule = ra_rule_named(rule ? rule : ""), .message = "a fault"};
        finding.site.function = take_field(report, &line);
        finding.site.op = take_field(report, &line);
        finding.reg = take_field(report, &line);
        finding.measured = take_field(report, &line);
        if (finding.rule == RA_RULE_COUNT || ra_rule_oracle(finding.rule) == RA_ORACLE_GAPS)
            continue;
        enum ra_oracle oracle = ra_rule_oracle(finding.rule);
        ra_report_add_subject(report, oracle, oracle == RA_ORACLE_ALLOCATION ? finding.site.function : finding.site.op);
        ra_report_add(report, &finding);
    }
}

/* How many findings remain, or RA_NONE if the file is refused. */
static uint32_t apply(const char *path, struct ra_view findings) {
    struct ra_gaps *gaps = nullptr;
    struct ra_error error = {};
    if (!fuzz_accepted(ra_gaps_load(path, &gaps, &error), &error))
        return RA_NONE;
    struct ra_report report = {};
    add_findings(&report, findings);
    promise(ra_gaps_apply(gaps, &report) == RA_OK, "not applied");
    uint32_t remaining = report.findings.count;
    ra_report_clear(&report);
    ra_gaps_free(gaps);
    return remaining;
}

static struct ra_source update(const char *path, struct ra_view findings) {
    struct ra_report report = {};
    struct ra_error error = {};
    struct ra_source written;
    add_findings(&report, findings);
    promise(ra_gaps_write(path, &report, &error) == RA_OK, error.message);
    promise(ra_source_load(&written, path, &error) == RA_OK, error.message);
    ra_report_clear(&report);
    return written;
}

/* Blank lines aside, since the comments of a gap that is gone move up to the next one. */
static bool have_same_lines(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "\n");
        b += strspn(b, "\n");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

void fuzz(struct ra_view input) {
    struct ra_view findings = input, contents = ra_view_take_until(&findings, '\f');
    char path[] = "/dev/shm/racheck-gaps-XXXXXX"; /* in memory, as each update waits for the disk */
    int file = mkstemp(path);
    promise(write(file, contents.at, contents.length) == (ssize_t)contents.length && close(file) == 0, path);
    if (apply(path, findings) != RA_NONE) {
        struct ra_source first = update(path, findings);
        promise(apply(path, findings) == 0, first.text);
        struct ra_source second = update(path, findings);
        promise(have_same_lines(first.text, second.text), second.text);
        ra_source_free(&first);
        ra_source_free(&second);
    }
    unlink(path);
}
