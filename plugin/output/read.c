/* Reads JSON reports back. Keys that it does not know are ignored, so that later releases may add some. */
#include "plugin/output/values.h"
#include "ra/dump/lines.h"
#include "ra/report.h"

#include <stdckdint.h>

struct numbered_line {
    struct ra_view text;
    uint32_t number;
};

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static struct ra_site site_of(const json_t *object) {
    return (struct ra_site){text_of(object, "file"), (uint32_t)json_integer_value(json_object_get(object, "line")),
                            text_of(object, "function"), text_of(object, "op")};
}

/* RA_ORACLE_COUNT if there is none. */
static enum ra_oracle oracle_named(const char *name) {
    enum ra_oracle oracle = 0;
    while (oracle < RA_ORACLE_COUNT && !(name && strcmp(name, ra_oracle_name(oracle)) == 0))
        oracle++;
    return oracle;
}

static bool add_count(uint64_t *total, const json_t *count) {
    return json_is_integer(count) && json_integer_value(count) >= 0 &&
           !ckd_add(total, *total, json_integer_value(count)) && *total <= INT64_MAX;
}

static bool add_counts(struct ra_counts *counts, const json_t *object) {
    const json_t *ops = json_object_get(object, "ops"), *functions = json_object_get(object, "functions");
    const json_t *known_gaps = json_object_get(object, "known_gaps");
    return add_count(&counts->ops_checked, json_object_get(ops, "checked")) &&
           add_count(&counts->ops_unchecked, json_object_get(ops, "unchecked")) &&
           add_count(&counts->functions_checked, json_object_get(functions, "checked")) &&
           add_count(&counts->functions_unchecked, json_object_get(functions, "unchecked")) &&
           (!known_gaps || add_count(&counts->known_gaps, known_gaps));
}

static bool add_finding(struct ra_report *report, const json_t *object) {
    const char *rule = text_of(object, "rule");
    struct ra_finding finding = {.rule = rule ? ra_rule_named(rule) : RA_RULE_COUNT,
                                 .site = site_of(object),
                                 .reg = text_of(object, "register"),
                                 .pass = text_of(object, "pass"),
                                 .message = text_of(object, "message"),
                                 .measured = text_of(object, "measured")};
    if (finding.rule == RA_RULE_COUNT || !finding.message)
        return false;
    ra_report_add(report, &finding);
    const json_t *notes = json_object_get(object, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        struct ra_site site = site_of(json_array_get(notes, i));
        const char *message = text_of(json_array_get(notes, i), "message");
        if (!message)
            return false;
        ra_report_note(report, site.file, site.line, "%s", message);
    }
    return true;
}

static bool add_unchecked(struct ra_report *report, const json_t *object) {
    enum ra_oracle oracle = oracle_named(text_of(object, "oracle"));
    struct ra_site site = site_of(object);
    const char *reason = text_of(object, "reason");
    if (oracle == RA_ORACLE_COUNT || !reason)
        return false;
    ra_report_add_unchecked(report, oracle, &site, "%s", reason);
    return true;
}

static void add_oracles(struct ra_report *report, const json_t *oracles) {
    const json_t *ran = json_object_get(oracles, "ran");
    for (size_t i = 0; i < json_array_size(ran); i++) {
        enum ra_oracle oracle = oracle_named(json_string_value(json_array_get(ran, i)));
        if (oracle < RA_ORACLE_COUNT)
            report->ran[oracle] = true;
    }
    for (enum ra_oracle oracle = 0; oracle < RA_ORACLE_COUNT; oracle++)
        ra_report_skip(report, oracle, text_of(json_object_get(oracles, "skipped"), ra_oracle_name(oracle)));
}

static bool add_object(struct ra_report *report, const json_t *object) {
    const json_t *findings = json_object_get(object, "findings"), *unchecked = json_object_get(object, "unchecked");
    bool is_report = json_is_array(findings) && add_counts(&report->counts, object);
    for (size_t i = 0; i < json_array_size(findings) && is_report; i++)
        is_report = add_finding(report, json_array_get(findings, i));
    for (size_t i = 0; i < json_array_size(unchecked) && is_report; i++)
        is_report = add_unchecked(report, json_array_get(unchecked, i));
    add_oracles(report, json_object_get(object, "oracles"));
    return is_report;
}

static enum ra_status add_line(struct ra_report *report, const struct numbered_line *line, struct ra_error *error) {
    json_error_t problem;
    json_t *object = json_loadb(line->text.at, line->text.length, 0, &problem);
    if (!object)
        return ra_fail(error, RA_BAD_INPUT, line->number, "expected a JSON report on each line: %s", problem.text);
    bool is_report = add_object(report, object);
    json_decref(object);
    if (!is_report)
        return ra_fail(error, RA_BAD_INPUT, line->number, "this is JSON, but no report that this racheck knows");
    return report->failed ? ra_fail_memory(error) : RA_OK;
}

static int compare_lines(const void *left, const void *right) {
    const struct numbered_line *a = left, *b = right;
    int order = memcmp(a->text.at, b->text.at, a->text.length < b->text.length ? a->text.length : b->text.length);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

enum ra_status ra_read_json(struct ra_report *report, const char *text, size_t size, struct ra_error *error) {
    RA_VEC(struct numbered_line) sorted = {};
    struct ra_lines lines;
    /* A module's whole report is one line. */
    enum ra_status status = ra_lines_open_up_to(&lines, text, size, RA_MAX_FILE_SIZE, error);
    for (struct ra_view line; status == RA_OK && ra_lines_next(&lines, &line);)
        if (ra_view_trim(line).length && !ra_vec_push(&sorted, (struct numbered_line){line, lines.number}))
            status = ra_fail_memory(error);
    /* A parallel build appends in any order; its total should not depend on that. */
    if (sorted.count)
        qsort(sorted.at, sorted.count, sizeof *sorted.at, compare_lines);
    for (uint32_t i = 0; i < sorted.count && status == RA_OK; i++)
        status = add_line(report, &sorted.at[i], error);
    ra_vec_free(&sorted);
    return status;
}
