/* The state that the parts of the sentinel oracle share. */
#ifndef ORACLE_SENTINEL_CHECKER_H
#define ORACLE_SENTINEL_CHECKER_H

#include "oracle/sentinel/assign.h"
#include "oracle/sentinel/sentinel.h"
#include "ra/report.h"

enum ra_sentinel { RA_SENTINEL_IF_USE, RA_SENTINEL_IF_DEF, RA_SENTINEL_IF_IMPLICIT, RA_SENTINEL_COUNT };

/* In place of a sentinel that may lie outside the register's classes, or be no different from another. */
enum { RA_NO_SENTINEL = RA_MAX_REGISTERS + 1 };

/* What a field that holds a machine register should hold after a call with the stirred maps. */
struct ra_sentinels {
    ra_reg of[RA_SENTINEL_COUNT];
};

enum ra_scratch { RA_FOR_RESULT, RA_FOR_SECOND_RESULT, RA_FOR_BUILT, RA_FOR_VARIANT, RA_SCRATCH_COUNT };

enum ra_checker_text { RA_FIRST_TEXT, RA_SECOND_TEXT, RA_SITE_TEXT, RA_TEXT_COUNT };

struct ra_op_checker {
    const struct ra_backend *backend;
    struct ra_assigner *assigner;
    struct ra_maps still;           /* every register stays */
    struct ra_maps stirred;         /* every allocatable register moves, differently as a use and as a def */
    struct ra_sentinels *sentinels; /* by register */
    void *scratch[RA_SCRATCH_COUNT];
    struct ra_names passed; /* the keys of the ops that passed */
    struct ra_text texts[RA_TEXT_COUNT];

    /* Working space, which no call expects to find as it left it. */
    struct ra_effect before, after;
    ra_reg to[RA_MAX_FIELDS];
    struct ra_wish wishes[RA_MAX_FIELDS];
};

static inline bool ra_can_compare(const struct ra_backend *backend) {
    return backend->equal || backend->print || (backend->flags & RA_BACKEND_FLAT_OPS);
}

/* True as well where the backend gives no way to tell. */
bool ra_ops_alike(struct ra_op_checker *checker, const void *a, const void *b);

/* Fills in `stirred` and `sentinels`. False without memory. */
bool ra_stir(struct ra_op_checker *checker);

enum ra_depth {
    RA_ROLES_ONLY,  /* the survivor and RMW checks */
    RA_WHOLE_OP,    /* and whatever comparing ops can show */
    RA_AND_PRINTER, /* and the printer as a third view, for ops whose symbols are known not to spell registers */
};

/* True if the op passes. False says only that it needs a closer look. */
bool ra_screen(struct ra_op_checker *checker, const void *op, enum ra_depth depth);

/* The assignment that the screen tries. False if it has none. */
bool ra_screen_plan(struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to);

/* The site, with the op's text from the printer or its effect if it had none. Valid until the next call. */
struct ra_site ra_site_with_text(struct ra_op_checker *checker, const void *op, const struct ra_site *site);

/* Notes that the oracle ran, and turns allocation failure in the checker or the report into a status. */
enum ra_status ra_sentinel_finish(struct ra_op_checker *checker, struct ra_report *report, struct ra_error *error);

static inline void ra_count_op(struct ra_report *report, bool checked) {
    ++*(checked ? &report->counts.ops_checked : &report->counts.ops_unchecked);
}

#endif
