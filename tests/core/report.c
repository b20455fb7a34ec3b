#include "ra/report.h"

#include <criterion/criterion.h>

static struct ra_report *report_with(const char *file, uint32_t line, const char *measured) {
    struct ra_report *report = ra_report_new();
    report->counts.ops_checked = 1;
    ra_report_add(report,
                  &(struct ra_finding){.site = {file, line, nullptr, "op"}, .message = "m", .measured = measured});
    ra_report_note(report, file, line, "note %d", 1);
    return report;
}

Test(report, the_verdict_ranks_findings_above_doubt_above_a_pass) {
    struct ra_report *report = ra_report_new();
    cr_expect_eq(ra_report_verdict(report), RA_NOTHING_CHECKED);
    report->counts.functions_checked++;
    cr_expect_eq(ra_report_verdict(report), RA_CONSISTENT);
    ra_report_skip(report, RA_ORACLE_SIZE, "not asked for");
    cr_expect_eq(ra_report_verdict(report), RA_CONSISTENT);
    ra_report_add_unchecked(report, RA_ORACLE_SENTINEL, &(struct ra_site){}, "why");
    cr_expect_eq(ra_report_verdict(report), RA_INCOMPLETE);
    ra_report_add(report, &(struct ra_finding){.message = "m"});
    cr_expect_eq(ra_report_verdict(report), RA_FAULTY);
    ra_report_free(report);
}

Test(report, the_digest_follows_results_but_not_paths_or_lines) {
    struct ra_report *reports[] = {report_with("a", 1, "x"), report_with("b", 2, "x"), report_with("a", 1, "y")};
    cr_expect_eq(ra_report_digest(reports[0]), ra_report_digest(reports[1]));
    cr_expect_neq(ra_report_digest(reports[0]), ra_report_digest(reports[2]));
    for (size_t i = 0; i < RA_COUNT_OF(reports); i++)
        ra_report_free(reports[i]);
}

Test(report, merging_keeps_order_notes_and_counts) {
    struct ra_report *into = report_with("a", 1, "x");
    struct ra_report *from = report_with("b", 2, "y");
    cr_assert_eq(ra_report_merge(into, from), RA_OK);
    cr_expect_eq(ra_report_verdict(from), RA_NOTHING_CHECKED);
    ra_report_free(from);
    size_t count = 0;
    const struct ra_finding *findings = ra_report_findings(into, &count);
    cr_assert_eq(count, 2);
    cr_expect_str_eq(findings[1].site.file, "b");
    cr_expect_str_eq(findings[1].notes[0].text, "note 1");
    cr_expect_eq(ra_report_counts(into).ops_checked, 2);
    ra_report_free(into);
}

Test(report, each_rule_is_found_by_its_name) {
    for (enum ra_rule rule = 0; rule < RA_RULE_COUNT; rule++)
        cr_expect_eq(ra_rule_named(ra_rule_name(rule)), rule);
    cr_expect_eq(ra_rule_named("wrong"), RA_RULE_COUNT);
}
