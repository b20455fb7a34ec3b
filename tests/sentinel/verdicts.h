/* Assertions on what the sentinel oracle reported. */
#ifndef TESTS_SENTINEL_VERDICTS_H
#define TESTS_SENTINEL_VERDICTS_H

#include "ra/report.h"

#include <criterion/criterion.h>
#include <string.h>

static inline const char *first_complaint(const struct ra_report *report) {
    if (report->findings.count)
        return report->findings.at[0].message;
    return report->unchecked.count ? report->unchecked.at[0].reason : "no complaint";
}

/* Each of these frees the report. */
static inline void expect_consistent(struct ra_report *report) {
    cr_expect_eq(ra_report_verdict(report), RA_CONSISTENT, "%s", first_complaint(report));
    ra_report_free(report);
}

static inline void expect_unchecked(struct ra_report *report, const char *reason) {
    cr_expect_eq(ra_report_verdict(report), RA_INCOMPLETE, "%s", first_complaint(report));
    cr_expect_not_null(strstr(first_complaint(report), reason), "%s", first_complaint(report));
    ra_report_free(report);
}

/* `reg` is "" for a finding that names none. */
static inline void expect_one_finding(struct ra_report *report, enum ra_rule rule, const char *reg) {
    cr_assert_eq(report->findings.count, 1, "%u findings: %s", report->findings.count, first_complaint(report));
    const struct ra_finding *finding = &report->findings.at[0];
    cr_expect_eq(finding->rule, rule, "%s: %s, not %s", finding->site.op, finding->message, ra_rule_name(rule));
    cr_expect_str_eq(finding->reg ? finding->reg : "", reg, "%s", finding->message);
    ra_report_free(report);
}

#endif
