/* A known-gaps file in memory. Every string is interned, so ids compare as the strings do. */
#ifndef RA_ORACLE_GAPS_GAPS_H
#define RA_ORACLE_GAPS_GAPS_H

#include "ra/report.h"

#include <racheck/gaps.h>

#define RA_GAPS_MAGIC "racheck-gaps"
#define RA_GAPS_VERSION 1

/* The lines of an entry that hold one string each. */
#define RA_GAP_FIELDS(X) \
    X(FUNCTION, "function") \
    X(OP, "op") \
    X(REGISTER, "register") \
    X(PASS, "pass") \
    X(MEASURED, "measured")

#define RA_GAP_FIELD_ENUM(id, name) RA_GAP_##id,
enum ra_gap_field { RA_GAP_FIELDS(RA_GAP_FIELD_ENUM) RA_GAP_FIELD_COUNT };
#undef RA_GAP_FIELD_ENUM

extern const char *const ra_gap_field_names[RA_GAP_FIELD_COUNT];

/* The id of the empty string, which stands for a field that does not apply. */
#define RA_GAP_ABSENT 0U

/* What a finding is, wherever it was found. A field is RA_NONE where the file has no such string. */
struct ra_gap_key {
    uint32_t rule;
    uint32_t fields[RA_GAP_FIELD_COUNT];
};

struct ra_gap {
    struct ra_gap_key key;
    uint32_t times;
    uint32_t reason;   /* lines, each ended by a newline */
    uint32_t comments; /* the same: those that stand above the gap or within it */
    uint32_t line;
};

struct ra_gaps {
    struct ra_names strings;
    RA_VEC(struct ra_gap) list;
    struct ra_index by_key;
    uint32_t path, preamble, closing_comments;
};

/* One fault in a table shows on every line that repeats the op, so only a function's findings are counted. */
static inline bool ra_gap_is_counted(const struct ra_gap_key *key) {
    return ra_rule_oracle((enum ra_rule)key->rule) == RA_ORACLE_ALLOCATION;
}

static inline enum ra_gap_field ra_gap_subject_field(const struct ra_gap_key *key) {
    return ra_gap_is_counted(key) ? RA_GAP_FUNCTION : RA_GAP_OP;
}

/* A file with no gaps. NULL without memory. */
struct ra_gaps *ra_gaps_new(const char *path);
/* False without memory. */
bool ra_gaps_add(struct ra_gaps *gaps, const struct ra_gap *gap);
/* The gap with exactly this key, or RA_NONE. */
uint32_t ra_gaps_find(const struct ra_gaps *gaps, const struct ra_gap_key *key);

/* Sets `out` to the value as a file holds it: trimmed, each run of blanks and control characters one space. */
void ra_gap_normalise(struct ra_text *out, const char *value);
/* What a finding has for a field of its gap; NULL if nothing. */
const char *ra_gap_field_of(const struct ra_finding *finding, enum ra_gap_field field);

/* How a report bears on one gap. */
struct ra_gap_tally {
    uint32_t exact;         /* findings with all its values */
    uint32_t first_changed; /* a finding that differs only in what was measured, or RA_NONE */
    bool judged;
};

struct ra_gap_matches {
    RA_VEC(struct ra_gap_tally) tallies; /* by gap */
    ra_ids gap_of_finding;               /* the gap that it matches or changes; RA_NONE for a new finding */
};

/* False without memory. Free the matches either way. */
bool ra_gaps_match(const struct ra_gaps *gaps, const struct ra_report *report, struct ra_gap_matches *matches);
void ra_gap_matches_free(struct ra_gap_matches *matches);

#endif
