/* Merging and formatting reports, and known gaps, without memory. */
#include "ra/dump/lines.h"
#include "ra/report.h"
#include "tests/memory/failing.h"

#include <racheck/racheck.h>

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

static enum ra_status add_results(struct ra_report *report, const char *measured) {
    struct ra_site site = {"a.s", 7, "f", "popcount r0, r1"};
    ra_gaps_prepare(report);
    ra_report_add_subject(report, RA_ORACLE_EXECUTION, site.op);
    ra_report_add_subject(report, RA_ORACLE_ALLOCATION, "g");
    ra_report_add(report,
                  &(struct ra_finding){RA_RULE_HIDDEN_WRITE, site, "r11", nullptr, "writes r11", measured, nullptr, 0});
    ra_report_note(report, "b.s", 2, "a note");
    ra_report_add(report,
                  &(struct ra_finding){RA_RULE_WRONG_VALUE, site, "r1", "greedy", "loses r1", "r1", nullptr, 0});
    report->counts.ops_checked++;
    return ra_report_status(report);
}

/* Takes the text, and keeps it in the report, so that it too must come out the same. */
static enum ra_status keep(struct ra_report *report, char *text) {
    if (!text)
        return RA_NO_MEMORY;
    ra_report_add_unchecked(report, RA_ORACLE_SENTINEL, &(struct ra_site){}, "%s", text);
    free(text);
    return ra_report_status(report);
}

static enum ra_status merge_and_format(const void *style, struct ra_report *report) {
    struct ra_report other = {};
    enum ra_status status = add_results(report, "one");
    if (status == RA_OK)
        status = add_results(&other, "two");
    if (status == RA_OK)
        status = keep(&other, ra_format_finding(&other.findings.at[0], style));
    if (status == RA_OK)
        status = ra_report_merge(report, &other);
    if (status == RA_OK)
        status = keep(report, ra_format_details(report, style));
    if (status == RA_OK)
        status = keep(report, ra_format_summary(report, style));
    if (status == RA_OK)
        status = keep(report, ra_format_report(report, style));
    ra_report_clear(&other);
    return status;
}

Test(reports, merging_and_formatting) {
    survive(merge_and_format, nullptr, RA_FAULTY);
    survive(merge_and_format, &(struct ra_style){.colour = true, .limit = 1}, RA_FAULTY);
}

static const char old_gaps[] =
    "# above\nracheck-gaps 1\n# first\ngap hidden-write\n op: popcount r0, r1\n register: r11\n"
    " measured: old\n reason: known\ngap wrong-value\n function: g\n reason: gone\n# below\n";
static char gaps_path[] = "/dev/shm/racheck-gaps-XXXXXX"; /* in memory, as each update waits for the disk */

static void make_gaps_file(void) {
    cr_assert_eq(close(mkstemp(gaps_path)), 0);
}

static void remove_gaps_file(void) {
    unlink(gaps_path);
}

static bool restore_gaps_file(void) {
    FILE *file = fopen(gaps_path, "w");
    bool is_written = file && fputs(old_gaps, file) >= 0;
    return file && fclose(file) == 0 && is_written;
}

static enum ra_status apply_gaps(const void *measured, struct ra_report *report) {
    struct ra_gaps *gaps = nullptr;
    enum ra_status status = restore_gaps_file() ? add_results(report, measured) : RA_IO_ERROR;
    if (status == RA_OK)
        status = ra_gaps_load(gaps_path, &gaps, nullptr);
    if (status == RA_OK)
        status = ra_gaps_apply(gaps, report);
    ra_gaps_free(gaps);
    return status;
}

static bool gaps_file_is_untouched(void) {
    char text[sizeof old_gaps + 1] = {};
    FILE *file = fopen(gaps_path, "r");
    bool is_same = file && fread(text, 1, sizeof old_gaps, file) && strcmp(text, old_gaps) == 0;
    return file && fclose(file) == 0 && is_same;
}

static enum ra_status write_gaps(const void *measured, struct ra_report *report) {
    enum ra_status status = restore_gaps_file() ? add_results(report, measured) : RA_IO_ERROR;
    if (status == RA_OK)
        status = ra_gaps_write(gaps_path, report, nullptr);
    if (status != RA_OK)
        return gaps_file_is_untouched() ? status : RA_IO_ERROR;
    struct ra_source written;
    status = ra_source_load(&written, gaps_path, nullptr);
    return status == RA_OK ? keep(report, written.text) : status;
}

Test(reports, applying_gaps, .init = make_gaps_file, .fini = remove_gaps_file) {
    survive(apply_gaps, "old", RA_FAULTY);
    survive(apply_gaps, "new", RA_FAULTY);
}

Test(reports, a_failed_update_leaves_the_gaps_file_as_it_was, .init = make_gaps_file, .fini = remove_gaps_file) {
    survive(write_gaps, "new", RA_FAULTY);
}
