#include "ra/dump/lines.h"
#include "ra/report.h"

#include <criterion/criterion.h>
#include <racheck/gaps.h>
#include <stdio.h>
#include <unistd.h>

static char path[] = "/tmp/racheck-gaps-XXXXXX";
static struct ra_report *report;

static void set_up(void) {
    close(mkstemp(path));
    report = ra_report_new();
    ra_gaps_prepare(report);
}

static void tear_down(void) {
    unlink(path);
    ra_report_free(report);
}

TestSuite(gaps, .init = set_up, .fini = tear_down);

#define POPCNT \
    "gap hidden-write\n    op: popcnt r0, r1\n    register: r11\n    measured: written\n    reason: borrows it\n"
#define TWICE "gap wrong-value\n    function: f\n    register: r2\n    measured: lost\n    times: 2\n    reason: old\n"

static void save(const char *text) {
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void find_write(const char *op, const char *reg, const char *measured) {
    ra_report_add_subject(report, RA_ORACLE_EXECUTION, op);
    ra_report_add(report, &(struct ra_finding){.rule = RA_RULE_HIDDEN_WRITE,
                                               .site = {"a.ops", 7, "any", op},
                                               .reg = reg,
                                               .message = "m",
                                               .measured = measured});
}

static void find_losses(int times) {
    ra_report_add_subject(report, RA_ORACLE_ALLOCATION, "f");
    while (times--)
        ra_report_add(
            report,
            &(struct ra_finding){
                .rule = RA_RULE_WRONG_VALUE, .site.function = "f", .reg = "r2", .message = "m", .measured = "lost"});
}

/* RA_RULE_COUNT stands for no finding. */
static void expect_left(enum ra_rule rule) {
    struct ra_gaps *gaps = nullptr;
    struct ra_error error = {};
    cr_assert_eq(ra_gaps_load(path, &gaps, &error), RA_OK, "%s", error.message);
    cr_assert_eq(ra_gaps_apply(gaps, report), RA_OK);
    cr_expect_eq(report->findings.count, rule != RA_RULE_COUNT);
    cr_expect(!report->findings.count || report->findings.at[0].rule == rule);
    ra_gaps_free(gaps);
    ra_report_clear(report);
}

Test(gaps, accept_exactly_what_they_pin) {
    save("racheck-gaps 1\n" POPCNT);
    find_write("popcnt\tr0,  r1", "r11", "written");
    find_write("popcnt r0, r1", "r11", "written");
    expect_left(RA_RULE_COUNT);
    find_write("popcnt r0, r1", "r11", "written twice");
    expect_left(RA_RULE_GAP_CHANGED);
    find_write("popcnt r0, r1", "r11", "written");
    find_write("popcnt r0, r1", "r10", "written");
    expect_left(RA_RULE_HIDDEN_WRITE);
}

Test(gaps, go_stale_only_where_they_were_judged) {
    save("racheck-gaps 1\n" POPCNT);
    ra_report_add_subject(report, RA_ORACLE_EXECUTION, "another op");
    ra_report_add_subject(report, RA_ORACLE_SENTINEL, "popcnt r0, r1");
    expect_left(RA_RULE_COUNT);
    ra_report_add_subject(report, RA_ORACLE_EXECUTION, "popcnt r0, r1");
    expect_left(RA_RULE_GAP_STALE);
}

Test(gaps, count_the_findings_of_a_function) {
    const enum ra_rule left[] = {RA_RULE_GAP_STALE, RA_RULE_GAP_CHANGED, RA_RULE_COUNT, RA_RULE_WRONG_VALUE};
    save("racheck-gaps 1\n" TWICE);
    for (int times = 0; times < 4; times++) {
        find_losses(times);
        expect_left(left[times]);
    }
}

static void expect_written(const char *text) {
    struct ra_source source;
    cr_assert_eq(ra_gaps_write(path, report, nullptr), RA_OK);
    cr_assert_eq(ra_source_load(&source, path, nullptr), RA_OK);
    cr_expect_str_eq(source.text, text);
    ra_source_free(&source);
    ra_report_clear(report);
}

Test(gaps, writing_keeps_reasons_comments_and_what_was_not_judged) {
    save("# top\nracheck-gaps 1\n# about popcnt\n" POPCNT TWICE "# end\n");
    find_write("popcnt r0, r1", "r11", "zeroed");
    expect_written(
        "# top\nracheck-gaps 1\n\n# about popcnt\ngap hidden-write\n    op: popcnt r0, r1\n    register: r11\n"
        "    measured: zeroed\n    reason: borrows it\n\n" TWICE "\n# end\n");
    ra_report_add_subject(report, RA_ORACLE_EXECUTION, "popcnt r0, r1");
    find_losses(2);
    expect_written("# top\nracheck-gaps 1\n\n# about popcnt\n\n" TWICE "\n# end\n");
}

Test(gaps, a_bad_file_is_refused_by_line_and_never_overwritten) {
    const struct {
        const char *text;
        uint32_t line;
    } cases[] = {{POPCNT, 1},
                 {"racheck-gaps 2\n", 1},
                 {"racheck-gaps 1\ngap gap-stale\n", 2},
                 {"racheck-gaps 1\ngap hidden-write\nop: x\n", 2},
                 {"racheck-gaps 1\n" POPCNT "colour: red\n", 7},
                 {"racheck-gaps 1\n" POPCNT POPCNT, 7}};
    for (size_t i = 0; i < RA_COUNT_OF(cases); i++) {
        struct ra_error error = {};
        save(cases[i].text);
        cr_expect_eq(ra_gaps_write(path, report, &error), RA_BAD_INPUT);
        cr_expect_eq(error.line, cases[i].line, "%s", error.message);
    }
}
