#include "docs/examples/toy/toy.h"

#include <criterion/criterion.h>
#include <racheck/format.h>
#include <racheck/gaps.h>
#include <unistd.h>

static struct ra_hook *new_hook(bool drifts, const char *gaps_file) {
    struct ra_hook_options options = {.enabled = true, .gaps_file = gaps_file};
    struct ra_hook *hook = nullptr;
    cr_assert_eq(ra_hook_new(toy_backend(drifts), &options, &hook, nullptr), RA_OK);
    return hook;
}

static struct ra_report *compile(bool drifts, const char *gaps_file) {
    struct ra_hook *hook = new_hook(drifts, gaps_file);
    struct toy_function function = toy_sample();
    struct ra_report *report = ra_report_new();
    cr_assert_eq(toy_allocate(toy_backend(drifts), &function, hook, report, nullptr), RA_OK);
    ra_hook_free(hook);
    return report;
}

static size_t count_of(const struct ra_report *report, enum ra_rule rule) {
    size_t count = 0, found = 0;
    const struct ra_finding *findings = ra_report_findings(report, &count);
    for (size_t i = 0; i < count; i++)
        found += findings[i].rule == rule;
    return found;
}

Test(hook, is_off_unless_asked_for) {
    struct ra_hook *hook = nullptr;
    struct ra_pass *pass = nullptr;
    unsetenv("RACHECK");
    cr_expect(ra_hook_new(toy_backend(true), nullptr, &hook, nullptr) == RA_OK && !hook);
    cr_expect(ra_hook_before(hook, nullptr, &pass, nullptr) == RA_OK && !pass);
    cr_expect_eq(ra_hook_after(pass, nullptr, nullptr, nullptr), RA_OK);
    setenv("RACHECK", "yes", 1);
    cr_expect_eq(ra_hook_new(toy_backend(true), nullptr, &hook, nullptr), RA_BAD_INPUT);
    setenv("RACHECK", "1", 1);
    cr_expect(ra_hook_new(toy_backend(true), nullptr, &hook, nullptr) == RA_OK && hook);
    ra_hook_free(hook);
}

Test(hook, proves_a_right_allocation_and_catches_the_drift) {
    struct ra_report *right = compile(false, nullptr), *wrong = compile(true, nullptr);
    cr_expect_eq(ra_report_verdict(right), RA_CONSISTENT);
    cr_expect_eq(ra_report_counts(right).functions_checked, 1);
    char *summary = ra_format_report(right, nullptr);
    cr_expect(strstr(summary, "a field that both tables ignore"), "%s", summary);
    free(summary);
    cr_expect_eq(count_of(wrong, RA_RULE_ROLE_DRIFT), 1);
    cr_expect_eq(count_of(wrong, RA_RULE_WRONG_VALUE), 1);
    ra_report_free(right);
    ra_report_free(wrong);
}

Test(hook, applies_known_gaps) {
    char path[] = "/tmp/racheck-gaps-XXXXXX";
    close(mkstemp(path));
    struct ra_report *found = compile(true, nullptr);
    cr_assert_eq(ra_gaps_write(path, found, nullptr), RA_OK);
    struct ra_report *accepted = compile(true, path), *mended = compile(false, path);
    unlink(path);
    cr_expect_eq(ra_report_verdict(accepted), RA_CONSISTENT);
    cr_expect_eq(ra_report_counts(accepted).known_gaps, 2);
    cr_expect_eq(count_of(mended, RA_RULE_GAP_STALE), 2);
    ra_report_free(found);
    ra_report_free(accepted);
    ra_report_free(mended);
}
