/* Brings a known-gaps file up to date with a report. */
#include "oracle/gaps/gaps.h"

#include "oracle/gaps/replace.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char new_preamble[] =
    "# Findings that racheck accepts for now. Give each its reason; --write-gaps keeps reasons and comments.\n";
static const char new_reason[] = "not yet explained\n";

struct updater {
    struct ra_gaps *gaps; /* the old gaps, and after them one for each kind of finding that none matched exactly */
    struct ra_gap_matches matches;
    ra_ids successor; /* old gap -> the gap that holds its changed values, or RA_NONE */
    struct ra_text scratch, out;
};

static uint32_t intern(struct updater *updater, const char *string) {
    uint32_t id = ra_names_intern(&updater->gaps->strings, string, strlen(string));
    updater->out.failed |= id == RA_NONE;
    return id == RA_NONE ? RA_GAP_ABSENT : id;
}

/* Returns the finding's gap, or RA_NONE without memory. */
static uint32_t pin(struct updater *updater, const struct ra_finding *finding) {
    struct ra_gap gap = {.key.rule = finding->rule, .reason = intern(updater, new_reason)};
    for (enum ra_gap_field field = 0; field < RA_GAP_FIELD_COUNT; field++) {
        ra_gap_normalise(&updater->scratch, ra_gap_field_of(finding, field));
        gap.key.fields[field] = intern(updater, ra_text_string(&updater->scratch));
    }
    uint32_t id = ra_gaps_find(updater->gaps, &gap.key);
    if (id == RA_NONE && ra_gaps_add(updater->gaps, &gap))
        id = updater->gaps->list.count - 1;
    if (id != RA_NONE)
        updater->gaps->list.at[id].times++;
    return id;
}

static bool pin_unmatched(struct updater *updater, const struct ra_report *report) {
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const struct ra_finding *finding = &report->findings.at[i];
        uint32_t old = updater->matches.gap_of_finding.at[i];
        if (ra_rule_oracle(finding->rule) == RA_ORACLE_GAPS ||
            (old != RA_NONE && updater->matches.tallies.at[old].exact))
            continue;
        uint32_t id = pin(updater, finding);
        if (id == RA_NONE)
            return false;
        if (old != RA_NONE && updater->matches.tallies.at[old].first_changed == i) {
            updater->successor.at[old] = id;
            updater->gaps->list.at[id].reason = updater->gaps->list.at[old].reason;
        }
    }
    return true;
}

static void print_comments(struct updater *updater, uint32_t comments) {
    ra_text_put(&updater->out, ra_names_text(&updater->gaps->strings, comments));
}

/* A gap is printed once: this leaves its count at 0. */
static void print_gap(struct updater *updater, struct ra_gap *gap) {
    const struct ra_names *strings = &updater->gaps->strings;
    struct ra_text *out = &updater->out;
    ra_text_printf(out, "gap %s\n", ra_rule_name((enum ra_rule)gap->key.rule));
    for (enum ra_gap_field field = 0; field < RA_GAP_FIELD_COUNT; field++)
        if (gap->key.fields[field] != RA_GAP_ABSENT)
            ra_text_printf(out, "    %s: %s\n", ra_gap_field_names[field],
                           ra_names_text(strings, gap->key.fields[field]));
    if (ra_gap_is_counted(&gap->key) && gap->times > 1)
        ra_text_printf(out, "    times: %u\n", gap->times);
    for (const char *line = ra_names_text(strings, gap->reason); *line; line = strchr(line, '\n') + 1)
        ra_text_printf(out, "    reason: %.*s\n", (int)strcspn(line, "\n"), line);
    gap->times = 0;
}

/* What now stands in the place of gap `id`, or NULL. */
static struct ra_gap *current_gap(struct updater *updater, uint32_t id) {
    struct ra_gap *gap = &updater->gaps->list.at[id];
    if (id < updater->matches.tallies.count) {
        const struct ra_gap_tally *tally = &updater->matches.tallies.at[id];
        if (updater->successor.at[id] != RA_NONE)
            gap = &updater->gaps->list.at[updater->successor.at[id]];
        else if (tally->exact || tally->judged)
            gap->times = tally->exact;
    }
    return gap->times ? gap : nullptr;
}

static void print_file(struct updater *updater) {
    const struct ra_gaps *gaps = updater->gaps;
    print_comments(updater, gaps->preamble);
    ra_text_printf(&updater->out, "%s %d\n", RA_GAPS_MAGIC, RA_GAPS_VERSION);
    for (uint32_t id = 0; id < gaps->list.count; id++) {
        struct ra_gap *gap = current_gap(updater, id);
        if (gap || gaps->list.at[id].comments != RA_GAP_ABSENT)
            ra_text_put(&updater->out, "\n");
        print_comments(updater, gaps->list.at[id].comments);
        if (gap)
            print_gap(updater, gap);
    }
    if (gaps->closing_comments != RA_GAP_ABSENT)
        ra_text_put(&updater->out, "\n");
    print_comments(updater, gaps->closing_comments);
}

static enum ra_status load_or_begin(struct updater *updater, const char *path, struct ra_error *error) {
    if (access(path, F_OK) == 0 || errno != ENOENT)
        return ra_gaps_load(path, &updater->gaps, error);
    updater->gaps = ra_gaps_new(path);
    if (!updater->gaps)
        return ra_fail_memory(error);
    updater->gaps->preamble = intern(updater, new_preamble);
    return RA_OK;
}

static bool update(struct updater *updater, const struct ra_report *report) {
    if (report->failed || !ra_gaps_match(updater->gaps, report, &updater->matches) ||
        !ra_ids_fill(&updater->successor, updater->gaps->list.count, RA_NONE) || !pin_unmatched(updater, report))
        return false;
    print_file(updater);
    return !updater->out.failed && !updater->scratch.failed;
}

enum ra_status ra_gaps_write(const char *path, const struct ra_report *report, struct ra_error *error) {
    struct updater updater = {};
    enum ra_status status = load_or_begin(&updater, path, error);
    if (status == RA_OK)
        status = update(&updater, report) ? ra_replace_file(path, &updater.out, error) : ra_fail_memory(error);
    ra_gaps_free(updater.gaps);
    ra_gap_matches_free(&updater.matches);
    ra_vec_free(&updater.successor);
    ra_text_free(&updater.scratch);
    ra_text_free(&updater.out);
    return status;
}
