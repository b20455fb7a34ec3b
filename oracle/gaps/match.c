/* Pairs a report's findings with a file's gaps.
 *
 * A finding is accepted only by a gap that equals it in every field, so no gap can hide another fault. Exact matches
 * are settled first; what is left of each side pairs up as changed where only the measured values differ. */
#include "oracle/gaps/gaps.h"

#include <string.h>

struct matcher {
    const struct ra_gaps *gaps;
    const struct ra_report *report;
    struct ra_gap_matches *matches;
    struct ra_text scratch;
    ra_ids judged_by;   /* string -> a bit for each oracle that judged the op or function of that name */
    ra_ids unmatched;   /* subject's string -> the first of its gaps that no finding matched */
    ra_ids next_of_gap; /* the rest of that list */
};

static uint32_t find_string(struct matcher *matcher, const char *value) {
    ra_gap_normalise(&matcher->scratch, value);
    return ra_names_find(&matcher->gaps->strings, ra_text_string(&matcher->scratch), matcher->scratch.length);
}

static struct ra_gap_key key_of(struct matcher *matcher, const struct ra_finding *finding) {
    struct ra_gap_key key = {.rule = finding->rule};
    for (enum ra_gap_field field = 0; field < RA_GAP_FIELD_COUNT; field++)
        key.fields[field] = find_string(matcher, ra_gap_field_of(finding, field));
    return key;
}

static uint32_t subject_of(const struct ra_gap_key *key) {
    return key->fields[ra_gap_subject_field(key)];
}

static void mark_judged(struct matcher *matcher) {
    for (uint32_t i = 0; i < matcher->report->subjects.count; i++) {
        const struct ra_subject *subject = &matcher->report->subjects.at[i];
        uint32_t name = find_string(matcher, subject->name);
        if (name != RA_NONE)
            matcher->judged_by.at[name] |= 1U << subject->oracle;
    }
    /* What an oracle judged only in part may still have its gap. */
    for (uint32_t i = 0; i < matcher->report->unchecked.count; i++) {
        const struct ra_unchecked *doubt = &matcher->report->unchecked.at[i];
        uint32_t name =
            find_string(matcher, doubt->oracle == RA_ORACLE_ALLOCATION ? doubt->site.function : doubt->site.op);
        if (name != RA_NONE)
            matcher->judged_by.at[name] &= ~(1U << doubt->oracle);
    }
    for (uint32_t i = 0; i < matcher->gaps->list.count; i++) {
        const struct ra_gap_key *key = &matcher->gaps->list.at[i].key;
        bool judged = matcher->judged_by.at[subject_of(key)] >> ra_rule_oracle((enum ra_rule)key->rule) & 1;
        matcher->matches->tallies.at[i] = (struct ra_gap_tally){.first_changed = RA_NONE, .judged = judged};
    }
}

static void match_exactly(struct matcher *matcher) {
    for (uint32_t i = 0; i < matcher->report->findings.count; i++) {
        struct ra_gap_key key = key_of(matcher, &matcher->report->findings.at[i]);
        uint32_t gap = ra_gaps_find(matcher->gaps, &key);
        matcher->matches->gap_of_finding.at[i] = gap;
        if (gap != RA_NONE)
            matcher->matches->tallies.at[gap].exact++;
    }
}

static void list_unmatched(struct matcher *matcher) {
    for (uint32_t i = matcher->gaps->list.count; i--;) {
        if (matcher->matches->tallies.at[i].exact)
            continue;
        uint32_t *head = &matcher->unmatched.at[subject_of(&matcher->gaps->list.at[i].key)];
        matcher->next_of_gap.at[i] = *head;
        *head = i;
    }
}

/* Prefers a gap that no other finding has changed, so that each keeps its own reason. */
static uint32_t find_changed(const struct matcher *matcher, struct ra_gap_key key) {
    uint32_t found = RA_NONE;
    if (subject_of(&key) == RA_NONE)
        return found;
    for (uint32_t i = matcher->unmatched.at[subject_of(&key)]; i != RA_NONE; i = matcher->next_of_gap.at[i]) {
        const struct ra_gap_key *pinned = &matcher->gaps->list.at[i].key;
        key.fields[RA_GAP_MEASURED] = pinned->fields[RA_GAP_MEASURED];
        if (memcmp(&key, pinned, sizeof key) != 0)
            continue;
        if (matcher->matches->tallies.at[i].first_changed == RA_NONE)
            return i;
        found = i;
    }
    return found;
}

static void match_changed(struct matcher *matcher) {
    list_unmatched(matcher);
    for (uint32_t i = 0; i < matcher->report->findings.count; i++) {
        uint32_t *gap = &matcher->matches->gap_of_finding.at[i];
        if (*gap != RA_NONE)
            continue;
        *gap = find_changed(matcher, key_of(matcher, &matcher->report->findings.at[i]));
        if (*gap != RA_NONE && matcher->matches->tallies.at[*gap].first_changed == RA_NONE)
            matcher->matches->tallies.at[*gap].first_changed = i;
    }
}

bool ra_gaps_match(const struct ra_gaps *gaps, const struct ra_report *report, struct ra_gap_matches *matches) {
    struct matcher matcher = {.gaps = gaps, .report = report, .matches = matches};
    bool ok = ra_vec_resize(&matches->tallies, gaps->list.count) &&
              ra_vec_resize(&matches->gap_of_finding, report->findings.count) &&
              ra_ids_fill(&matcher.judged_by, gaps->strings.entries.count, 0) &&
              ra_ids_fill(&matcher.unmatched, gaps->strings.entries.count, RA_NONE) &&
              ra_ids_fill(&matcher.next_of_gap, gaps->list.count, RA_NONE);
    if (ok) {
        mark_judged(&matcher);
        match_exactly(&matcher);
        match_changed(&matcher);
        ok = !matcher.scratch.failed;
    }
    ra_text_free(&matcher.scratch);
    ra_vec_free(&matcher.judged_by);
    ra_vec_free(&matcher.unmatched);
    ra_vec_free(&matcher.next_of_gap);
    return ok;
}

void ra_gap_matches_free(struct ra_gap_matches *matches) {
    ra_vec_free(&matches->tallies);
    ra_vec_free(&matches->gap_of_finding);
}
