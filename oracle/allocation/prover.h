/* The state of the allocation oracle while it checks one function. */
#ifndef RA_ALLOCATION_PROVER_H
#define RA_ALLOCATION_PROVER_H

#include "liveness/values/numbering.h"
#include "oracle/allocation/constraints.h"
#include "oracle/allocation/lockstep.h"
#include "oracle/allocation/trace.h"

/* A read that does not get its value. */
struct ra_misread {
    struct ra_term_pair pair;
    uint32_t input; /* of the after op; past its last input, a preserved register */
    uint32_t refutation;
    uint32_t next_alike;  /* the next misread with the same cause */
    uint32_t alike_count; /* on the first of those, how many there are; otherwise 0 */
};

struct ra_blame {
    RA_VEC(struct ra_misread) misreads;
    ra_ids twin;      /* by term of the after side: an equal term of the before side */
    ra_ids is_blamed; /* by term of the after side: its inputs were checked on their own */
    ra_ids cause;     /* by value: union-find over the values of the before side */
    ra_ids first_of_cause, last_of_cause;
};

struct ra_prover {
    struct ra_effort effort;
    struct ra_route route;
    struct ra_wording wording;
    struct ra_lockstep lockstep;
    RA_VEC(struct ra_place) preserved;
    struct ra_values values;
    struct ra_numbering numbering;
    struct ra_numbered numbered[RA_SIDES];
    struct ra_equality equality;
    struct ra_constraints constraints;
    struct ra_blame blame;
    struct ra_tracer tracer;
};

static inline const struct ra_op *ra_term_op(const struct ra_prover *prover, enum ra_side side, uint32_t term) {
    return &prover->route.function[side]->ops.at[prover->values.terms.at[term].op];
}

/* The operand that a misread is of, or NULL for a preserved register. */
static inline const struct ra_operand *ra_misread_operand(const struct ra_prover *prover,
                                                          const struct ra_misread *misread, enum ra_side side) {
    const struct ra_op *op = ra_term_op(prover, side, misread->pair.term[side]);
    if (misread->input >= op->clobbers - op->inputs)
        return nullptr;
    uint32_t input = side == RA_BEFORE ? ra_input_before(&misread->pair, misread->input) : misread->input;
    return &prover->route.function[side]->operands.at[op->inputs + input];
}

/* blame.c: adds the misreads of a step; then keeps those that are causes, grouped by cause. */
void ra_prove_reads(struct ra_prover *prover, uint32_t step);
void ra_blame_misreads(struct ra_prover *prover);
void ra_blame_free(struct ra_blame *blame);

/* explain.c: reports the misreads with one cause, given the first of them. */
void ra_explain_misreads(struct ra_prover *prover, const struct ra_misread *first);

#endif
