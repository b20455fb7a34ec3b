/* Checking a backend's tables from its own unit tests takes one call. */
#include "toy.h"

#include <criterion/criterion.h>
#include <racheck/format.h>
#include <racheck/tables.h>

static struct ra_report *check_tables(bool drifts) {
    struct ra_report *report = ra_report_new();
    struct ra_error error = {0};
    cr_assert_eq(ra_check_tables(toy_backend(drifts), report, &error), RA_OK, "%s", error.message);
    return report;
}

Test(toy, the_mended_tables_agree) {
    struct ra_report *report = check_tables(false);
    char *text = ra_format_report(report, NULL);
    cr_expect_eq(ra_report_verdict(report), RA_CONSISTENT, "%s", text);
    free(text);
    ra_report_free(report);
}

Test(toy, the_drift_is_found) {
    struct ra_report *report = check_tables(true);
    size_t count = 0;
    const struct ra_finding *findings = ra_report_findings(report, &count);
    cr_assert_eq(count, 1);
    cr_expect_eq(findings[0].rule, RA_RULE_ROLE_DRIFT);
    cr_expect_str_eq(findings[0].site.op, "store r1, r2");
    ra_report_free(report);
}
