/* Finds the ops of the after side whose operands are where they may not be: tied, early, fixed or in a class. */
#ifndef RA_ALLOCATION_CONSTRAINTS_H
#define RA_ALLOCATION_CONSTRAINTS_H

#include "oracle/allocation/changes.h"
#include "oracle/allocation/equality.h"

enum ra_breach_kind { RA_BREACH_TIED, RA_BREACH_EARLY, RA_BREACH_CLASS };

struct ra_breach {
    struct ra_step ops;      /* the before op is RA_NONE where the after op breaks its own constraint */
    uint32_t operand, other; /* of the after side; of a class, `other` is the class */
    enum ra_breach_kind kind;
    bool is_told; /* a finding with the same cause has shown it */
};

struct ra_constraints {
    RA_VEC(struct ra_breach) breaches; /* at most one for each op */
    ra_ids breach_of_op;               /* RA_NONE, or past the end, for other ops */
};

static inline void ra_constraints_reset(struct ra_constraints *constraints) {
    constraints->breaches.count = constraints->breach_of_op.count = 0;
}

void ra_check_step_constraints(struct ra_constraints *constraints, const struct ra_route *route, struct ra_step pair,
                               struct ra_effort *effort);
/* Those of the ops that are no steps. Call once the proofs are done, as they are what pairs pure ops. */
void ra_check_other_constraints(struct ra_constraints *constraints, const struct ra_equality *equality);
void ra_constraints_free(struct ra_constraints *constraints);

static inline struct ra_breach *ra_breach_at(const struct ra_constraints *constraints, uint32_t op) {
    if (op >= constraints->breach_of_op.count || constraints->breach_of_op.at[op] == RA_NONE)
        return nullptr;
    return &constraints->breaches.at[constraints->breach_of_op.at[op]];
}

const char *ra_breach_words(struct ra_wording *wording, const struct ra_breach *breach);
/* `measured_too` joins what a known gap pins. */
void ra_report_breach(struct ra_wording *wording, struct ra_breach *breach, const char *measured_too);

#endif
