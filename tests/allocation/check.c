#include "tests/allocation/check.h"

#include <racheck/format.h>
#include <racheck/generic.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct ra_function *read_side(struct ra_vocabulary *vocabulary, const char *source, const char *file) {
    char *text = strdup(source);
    struct ra_function *function = ra_function_new(vocabulary);
    cr_assert(text && function);
    for (char *at = text; at && (at = strchr(at, ';'));)
        *at = '\n';
    struct ra_error error;
    enum ra_status status = ra_read_function(function, text, strlen(source), file, &error);
    free(text);
    cr_assert_eq(status, RA_OK, "%s:%u: %s", file, error.line, error.message);
    return function;
}

struct outcome check_pair(const char *before, const char *after) {
    struct ra_vocabulary *vocabulary = ra_vocabulary_new();
    struct ra_report *report = ra_report_new();
    struct ra_function *old = read_side(vocabulary, before, "before");
    struct ra_function *new = read_side(vocabulary, after, "after");
    cr_assert_eq(ra_check_allocation(nullptr, old, new, report), RA_OK);

    struct outcome outcome = {.verdict = ra_report_verdict(report), .rule = RA_RULE_COUNT};
    const struct ra_finding *findings = ra_report_findings(report, &outcome.count);
    if (outcome.count) {
        outcome.rule = findings->rule;
        outcome.line = findings->site.line;
        snprintf(outcome.reg, sizeof outcome.reg, "%s", findings->reg ? findings->reg : "");
    }
    char *text = ra_format_report(report, nullptr);
    snprintf(outcome.text, sizeof outcome.text, "%s", text);
    free(text);
    ra_function_free(old);
    ra_function_free(new);
    ra_report_free(report);
    ra_vocabulary_free(vocabulary);
    return outcome;
}

void expect_proved(const char *before, const char *after) {
    struct outcome outcome = check_pair(before, after);
    cr_expect_eq(outcome.verdict, RA_CONSISTENT, "%.500s\n%s", after, outcome.text);
}

struct outcome expect_finding(const char *before, const char *after, enum ra_rule rule, const char *reg) {
    struct outcome outcome = check_pair(before, after);
    cr_expect(outcome.count == 1 && outcome.rule == rule && (!reg || strcmp(outcome.reg, reg) == 0),
              "wanted one %s of %s in %.500s\n%s", ra_rule_name(rule), reg ? reg : "any", after, outcome.text);
    return outcome;
}

void expect_wrong_value(const char *before, const char *after, const char *reg) {
    expect_finding(before, after, RA_RULE_WRONG_VALUE, reg);
}
