/* Turns the matches between a report and a file into accepted, changed and stale gaps. */
#include "oracle/gaps/gaps.h"

#include <string.h>

struct applier {
    const struct ra_gaps *gaps;
    struct ra_report *report;
    struct ra_gap_matches matches;
    ra_ids accepted; /* by gap */
    uint32_t next_finding;
    struct ra_text message;
};

void ra_gaps_prepare(struct ra_report *report) {
    report->wants_subjects = true;
}

static const char *string_of(const struct ra_gaps *gaps, uint32_t id) {
    return id == RA_GAP_ABSENT ? nullptr : ra_names_text(&gaps->strings, id);
}

static const char *shown(const char *value) {
    return value && *value ? value : "nothing";
}

static void mark_changed(struct applier *applier, struct ra_finding *finding, const struct ra_gap *gap) {
    const struct ra_gaps *gaps = applier->gaps;
    const char *rule = ra_rule_name(finding->rule);
    ra_text_clear(&applier->message);
    ra_text_printf(&applier->message, "the known %s gap pins %s, but this run measured %s: %s", rule,
                   shown(string_of(gaps, gap->key.fields[RA_GAP_MEASURED])), shown(finding->measured),
                   shown(finding->message));
    finding->message = ra_report_keep(applier->report, ra_text_string(&applier->message));
    finding->rule = RA_RULE_GAP_CHANGED;
}

static bool still_fails(void *context, struct ra_finding *finding) {
    struct applier *applier = context;
    uint32_t id = applier->matches.gap_of_finding.at[applier->next_finding++];
    if (id == RA_NONE)
        return true;
    const struct ra_gap *gap = &applier->gaps->list.at[id];
    if (!applier->matches.tallies.at[id].exact) {
        mark_changed(applier, finding, gap);
        return true;
    }
    if (ra_gap_is_counted(&gap->key) && applier->accepted.at[id] == gap->times)
        return true;
    applier->accepted.at[id]++;
    applier->report->counts.known_gaps++;
    return false;
}

/* A finding about the gap itself, at its line of the file, with the message built so far. */
static void blame_gap(struct applier *applier, const struct ra_gap *gap, enum ra_rule rule) {
    const struct ra_gaps *gaps = applier->gaps;
    const uint32_t *fields = gap->key.fields;
    struct ra_finding finding = {.rule = rule,
                                 .site = {string_of(gaps, gaps->path), gap->line,
                                          string_of(gaps, fields[RA_GAP_FUNCTION]), string_of(gaps, fields[RA_GAP_OP])},
                                 .reg = string_of(gaps, fields[RA_GAP_REGISTER]),
                                 .pass = string_of(gaps, fields[RA_GAP_PASS]),
                                 .message = ra_text_string(&applier->message),
                                 .measured = string_of(gaps, fields[RA_GAP_MEASURED])};
    ra_report_add(applier->report, &finding);
    const char *reason = ra_names_text(&gaps->strings, gap->reason);
    ra_report_note(applier->report, nullptr, 0, "its reason: %.*s", (int)strcspn(reason, "\n"), reason);
}

static void report_shortfall(struct applier *applier, uint32_t id) {
    const struct ra_gap *gap = &applier->gaps->list.at[id];
    const struct ra_gap_tally *tally = &applier->matches.tallies.at[id];
    uint32_t expected = ra_gap_is_counted(&gap->key) ? gap->times : 1;
    if (!tally->judged || tally->exact >= expected || tally->first_changed != RA_NONE)
        return;
    ra_text_clear(&applier->message);
    ra_text_printf(&applier->message, "the known %s gap of `%s` ", ra_rule_name((enum ra_rule)gap->key.rule),
                   ra_names_text(&applier->gaps->strings, gap->key.fields[ra_gap_subject_field(&gap->key)]));
    if (tally->exact)
        ra_text_printf(&applier->message, "pins %u findings, but this run has %u", expected, tally->exact);
    else
        ra_text_put(&applier->message, "is gone: remove it");
    blame_gap(applier, gap, tally->exact ? RA_RULE_GAP_CHANGED : RA_RULE_GAP_STALE);
}

enum ra_status ra_gaps_apply(const struct ra_gaps *gaps, struct ra_report *report) {
    struct applier applier = {.gaps = gaps, .report = report};
    report->ran[RA_ORACLE_GAPS] = true;
    if (ra_gaps_match(gaps, report, &applier.matches) && ra_ids_fill(&applier.accepted, gaps->list.count, 0)) {
        ra_report_filter(report, still_fails, &applier);
        for (uint32_t i = 0; i < gaps->list.count; i++)
            report_shortfall(&applier, i);
        report->failed |= applier.message.failed;
    } else {
        report->failed = true;
    }
    ra_gap_matches_free(&applier.matches);
    ra_vec_free(&applier.accepted);
    ra_text_free(&applier.message);
    return ra_report_status(report);
}
