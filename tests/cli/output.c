/* Reports as text, JSON and SARIF, in memory. */
#include "plugin/output/output.h"
#include "ra/report.h"
#include "tests/cli/harness/process.h"

#include <racheck/format.h>

#include <criterion/criterion.h>
#include <jansson.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct ra_report report;
static char *text;
static json_t *document;

static void set_up(void) {
    struct ra_site site = {"a b.s", 7, "f", "add\tr0"};
    ra_report_add(&report, &(struct ra_finding){
                               .rule = RA_RULE_HIDDEN_WRITE, .site = site, .reg = "r11", .message = "it writes r11"});
    ra_report_note(&report, "/c.s", 2, "defined here");
    ra_report_add(&report, &(struct ra_finding){.rule = RA_RULE_HIDDEN_WRITE,
                                                .message = "\033[2J\n\xc2\x9b \xff\xc0\x80 \xc3\xa9\""});
    ra_report_add_unchecked(&report, RA_ORACLE_SENTINEL, &site, "unknown");
    ra_report_skip(&report, RA_ORACLE_SIZE, "no estimator");
    report.ran[RA_ORACLE_EXECUTION] = true;
    report.counts = (struct ra_counts){.ops_checked = 1, .ops_unchecked = 1, .known_gaps = 2};
}

static void clean_up(void) {
    ra_report_clear(&report);
    free(text);
    json_decref(document);
}

TestSuite(output, .init = set_up, .fini = clean_up);

static void write_document(enum ra_status (*write_as)(const struct ra_report *, FILE *)) {
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    cr_assert_eq(write_as(&report, stream), RA_OK);
    fclose(stream);
    cr_expect_eq(strchr(text, '\n'), text + size - 1);
    document = json_loads(text, JSON_REJECT_DUPLICATES, nullptr);
    cr_assert_not_null(document, "%s", text);
}

Test(output, text_has_findings_notes_and_one_summary) {
    text = ra_format_report(&report, nullptr);
    cr_expect_str_eq(text, "a b.s:7: error: it writes r11 [hidden-write]\n"
                           "  note: at `add r0`, in function `f`\n"
                           "/c.s:2: note: defined here\n"
                           "error: \\x1b[2J\\x0a\\xc2\\x9b \\xff\\xc0\\x80 \xc3\xa9\" [hidden-write]\n"
                           "a b.s:7: warning: unchecked op `add r0` in `f`: unknown [sentinel]\n"
                           "racheck: 2 findings, 2 known gaps; 1 op checked, 1 unchecked; ran: execution; "
                           "not run: sentinel, size (no estimator), allocation\n");
}

Test(output, a_limit_counts_the_rest) {
    text = ra_format_report(&report, &(struct ra_style){.colour = true, .limit = 1});
    cr_expect(strstr(text, "\033[1;31merror: ") && strstr(text, "1 more finding not shown [hidden-write]"), "%s", text);
    cr_expect_null(strstr(text, "2J"));
}

Test(output, json_leaves_out_what_does_not_apply) {
    write_document(ra_write_json);
    const char *reg, *digest, *message, *rule;
    int line, checked, functions;
    cr_assert_eq(json_unpack(document, "{s{si} s{si} ss s[{si ss} {ss ss!}]}", "ops", "checked", &checked, "functions",
                             "unchecked", &functions, "digest", &digest, "findings", "line", &line, "register", &reg,
                             "message", &message, "rule", &rule),
                 0);
    cr_expect(checked == 1 && functions == 0 && line == 7 && strlen(digest) == 16);
    cr_expect_str_eq(reg, "r11");
    cr_expect_str_eq(message, "\033[2J\n\xc2\x9b \\xff\\xc0\\x80 \xc3\xa9\"");
}

Test(output, json_reads_back) {
    write_document(ra_write_json);
    struct ra_report copy = {};
    cr_assert_eq(ra_read_json(&copy, text, strlen(text), nullptr), RA_OK);
    char *before = ra_format_report(&report, nullptr), *after = ra_format_report(&copy, nullptr);
    cr_expect_str_eq(after, before);
    cr_expect_eq(ra_report_digest(&copy), ra_report_digest(&report));
    free(before);
    free(after);
    ra_report_clear(&copy);
}

Test(output, sarif_has_rules_results_and_notifications) {
    write_document(ra_write_sarif);
    json_t *rules, *results, *notifications;
    const char *version, *uri, *related;
    int index, line;
    cr_assert_eq(json_unpack(document, "{ss s[{s{s{so}} s[{so}] so}]}", "version", &version, "runs", "tool", "driver",
                             "rules", &rules, "invocations", "toolExecutionNotifications", &notifications, "results",
                             &results),
                 0);
    cr_assert_eq(json_unpack(results, "[{si s[{s{s{ss} s{si}}}] s[{s{s{ss}}}]}]", "ruleIndex", &index, "locations",
                             "physicalLocation", "artifactLocation", "uri", &uri, "region", "startLine", &line,
                             "relatedLocations", "physicalLocation", "artifactLocation", "uri", &related),
                 0);
    cr_expect_str_eq(version, "2.1.0");
    cr_expect_str_eq(uri, "a%20b.s");
    cr_expect_str_eq(related, "file:///c.s");
    cr_expect_str_eq(json_string_value(json_object_get(json_array_get(rules, (size_t)index), "id")), "hidden-write");
    cr_expect(line == 7 && json_array_size(results) == 2 && json_array_size(notifications) == 1);
}

/* Each of several processes appends until it fails or has done so `times` times. Returns how many reports arrived. */
static uint64_t append_at_once(int times, rlim_t file_size_limit) {
    char path[] = "/tmp/racheck-report-XXXXXX";
    close(mkstemp(path));
    ra_report_note(&report, nullptr, 0, "%20000s", "longer than any buffer");
    for (int writer = 0; writer < 4; writer++) {
        if (fork() != 0)
            continue;
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_size_limit, file_size_limit});
        while (times-- && ra_append_json(&report, path, nullptr) == RA_OK) {
        }
        _exit(0);
    }
    while (wait(nullptr) > 0) {
    }
    text = read_file(path);
    unlink(path);
    ra_report_clear(&report);
    cr_expect_eq(ra_read_json(&report, text, strlen(text), nullptr), RA_OK);
    return report.counts.ops_checked;
}

Test(output, appended_lines_are_never_torn) {
    cr_expect_eq(append_at_once(20, 100 << 20), 80);
}

Test(output, a_line_that_does_not_fit_is_taken_back) {
    cr_expect_eq(append_at_once(20, 50000), 2);
}

Test(output, a_failed_append_says_why) {
    struct ra_error error;
    cr_expect_eq(ra_append_json(&report, "/dev/full", &error), RA_IO_ERROR);
    cr_expect_not_null(strstr(error.message, "No space"));
}
