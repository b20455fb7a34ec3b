/* Claims that hold must raise no alarm, and must all be checked. */
#include "tests/execution/support.h"

#include "ra/dump/lines.h"

static void expect_true(const char *path) {
    struct ra_source source;
    cr_assert_eq(ra_source_load(&source, path, nullptr), RA_OK);
    struct ra_report *report = run_claims(source.text, 2);
    for (uint32_t line = 1; line < 400; line++)
        cr_expect_str_empty(outcome_at(report, line), "%s:%u: %s", path, line, outcome_at(report, line));
    cr_expect_geq(ra_report_counts(report).ops_checked, 200);
    cr_expect_eq(ra_report_verdict(report), RA_CONSISTENT);
    ra_report_free(report);
    ra_source_free(&source);
}

Test(true_claims, thumb2) {
    expect_true(CLAIMS_DIR "/thumb2.ops");
}

Test(true_claims, aarch64) {
    expect_true(CLAIMS_DIR "/aarch64.ops");
}

Test(true_claims, riscv64) {
    expect_true(CLAIMS_DIR "/riscv64.ops");
}

Test(true_claims, x86_64) {
    expect_true(CLAIMS_DIR "/x86_64.ops");
}
