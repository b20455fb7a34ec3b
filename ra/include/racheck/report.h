/* What the oracles found, and what they could not check. Each check adds to a report that its caller owns. */
#ifndef RACHECK_REPORT_H
#define RACHECK_REPORT_H

#include <racheck/status.h>

#define RA_ORACLES(X) \
    X(SENTINEL, "sentinel") \
    X(EXECUTION, "execution") \
    X(SIZE, "size") \
    X(ALLOCATION, "allocation") \
    X(GAPS, "known-gaps")

#define RA_RULES(X) \
    X(ROLE_DRIFT, "role-drift", SENTINEL) \
    X(MISSED_REGISTER, "missed-register", SENTINEL) \
    X(PHANTOM_REGISTER, "phantom-register", SENTINEL) \
    X(UNREWRITTEN_FIELD, "unrewritten-field", SENTINEL) \
    X(OP_CHANGED, "op-changed", SENTINEL) \
    X(RMW_NOT_DECLINED, "rmw-not-declined", SENTINEL) \
    X(SPURIOUS_DECLINE, "spurious-decline", SENTINEL) \
    X(UNCOVERED_OP, "uncovered-op", SENTINEL) \
    X(HIDDEN_WRITE, "hidden-write", EXECUTION) \
    X(HIDDEN_READ, "hidden-read", EXECUTION) \
    X(UNWRITTEN_DEF, "unwritten-def", EXECUTION) \
    X(EARLY_CLOBBER, "early-clobber", EXECUTION) \
    X(BAD_ENCODING, "bad-encoding", EXECUTION) \
    X(SIZE_MISMATCH, "size-mismatch", SIZE) \
    X(WRONG_VALUE, "wrong-value", ALLOCATION) \
    X(BROKEN_CONSTRAINT, "broken-constraint", ALLOCATION) \
    X(CHANGED_CODE, "changed-code", ALLOCATION) \
    X(INVALID_MIR, "invalid-mir", ALLOCATION) \
    X(GAP_CHANGED, "gap-changed", GAPS) \
    X(GAP_STALE, "gap-stale", GAPS)

#define RA_ORACLE_ENUM(id, name) RA_ORACLE_##id,
enum ra_oracle { RA_ORACLES(RA_ORACLE_ENUM) RA_ORACLE_COUNT };
#undef RA_ORACLE_ENUM

#define RA_RULE_ENUM(id, name, oracle) RA_RULE_##id,
enum ra_rule { RA_RULES(RA_RULE_ENUM) RA_RULE_COUNT };
#undef RA_RULE_ENUM

RA_API const char *ra_oracle_name(enum ra_oracle oracle);
RA_API const char *ra_rule_name(enum ra_rule rule);
RA_API enum ra_oracle ra_rule_oracle(enum ra_rule rule);
/* RA_RULE_COUNT if no rule has this name. */
RA_API enum ra_rule ra_rule_named(const char *name);

/* Where something is. What does not apply is NULL or 0. */
struct ra_site {
    const char *file;
    uint32_t line;
    const char *function;
    const char *op; /* its text */
};

struct ra_note {
    const char *file; /* NULL where the note has no place of its own */
    uint32_t line;
    const char *text;
};

struct ra_finding {
    enum ra_rule rule;
    struct ra_site site;
    const char *reg;
    const char *pass;     /* the compiler pass at fault, where one is known */
    const char *message;  /* one line */
    const char *measured; /* the exact values that a known gap pins: one line, free of paths and line numbers */
    const struct ra_note *notes;
    size_t note_count;
};

/* An op or a function that an oracle could not judge. It is neither a pass nor a fault. */
struct ra_unchecked {
    enum ra_oracle oracle;
    struct ra_site site;
    const char *reason;
};

struct ra_counts {
    uint64_t ops_checked, ops_unchecked;
    uint64_t functions_checked, functions_unchecked;
    uint64_t known_gaps; /* findings that a known-gaps file accepted */
};

/* The values are the command's exit statuses. */
enum ra_verdict { RA_CONSISTENT = 0, RA_FAULTY = 1, RA_NOTHING_CHECKED = 2, RA_INCOMPLETE = 3 };

/* One thread at a time may use a report. */
struct ra_report;

/* NULL without memory. */
RA_API struct ra_report *ra_report_new(void);
RA_API void ra_report_free(struct ra_report *report);

RA_API enum ra_verdict ra_report_verdict(const struct ra_report *report);
RA_API struct ra_counts ra_report_counts(const struct ra_report *report);

/* The arrays stay valid until the report next changes. */
RA_API const struct ra_finding *ra_report_findings(const struct ra_report *report, size_t *count);
RA_API const struct ra_unchecked *ra_report_unchecked(const struct ra_report *report, size_t *count);

/* An XXH3 of the results that depends on no path, machine or thread count. */
RA_API uint64_t ra_report_digest(const struct ra_report *report);

/* Appends all of `from`, which is left empty. */
RA_API enum ra_status ra_report_merge(struct ra_report *into, struct ra_report *from);

#endif
