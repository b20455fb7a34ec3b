/* Proves that a value of the before side equals one of the after side, or finds a path on which it does not. */
#ifndef RA_ALLOCATION_EQUALITY_H
#define RA_ALLOCATION_EQUALITY_H

#include "liveness/values/substitution.h"

struct ra_claim {
    struct ra_slice slice[RA_SIDES];
    uint32_t size;
    bool is_loose; /* neither operand gives a size, so the after value is as wide as it was written */
};

/* One link of a counter-example, which leads backwards from a read. */
struct ra_refutation {
    uint32_t next;           /* RA_NONE at the last link */
    uint32_t node, position; /* it enters this node from this predecessor; RA_NONE where it takes no edge */
    /* What the counter-example ends in: */
    uint32_t byte;         /* counted from the start of this link's bytes */
    uint32_t wanted, held; /* atoms of the before and the after side */
    bool inputs_differ;    /* both are the same pure op */
};

/* That some bytes of two atoms are equal. */
struct ra_goal {
    uint32_t value[RA_SIDES];
    uint16_t offset[RA_SIDES], size;
    uint8_t mode, state;
    uint32_t link; /* the first waiter, or once refuted the refutation */
    uint32_t next_of_owner;
    uint8_t attempt;
    bool kind_was_asked; /* of a goal with a phi */
    bool swaps_first;    /* of two commutative ops */
};

/* A goal that fails if the one that it waits for does. */
struct ra_waiter {
    uint32_t goal, next, position;
    uint16_t skip;
    uint8_t attempt;
};

struct ra_equality {
    const struct ra_route *route;
    struct ra_values *values;
    struct ra_substitution substitution;
    RA_VEC(struct ra_goal) goals;
    ra_ids first_goal; /* by value: list of a few of its goals */
    struct ra_index other_goals;
    RA_VEC(struct ra_waiter) waiters;
    RA_VEC(struct ra_refutation) refutations;
    ra_ids outlines; /* by term; empty until there are more goals than terms */
    ra_ids stack, postponed, touched, failing;
};

/* Call once both sides are numbered. */
bool ra_equality_reset(struct ra_equality *equality, const struct ra_route *route, struct ra_values *values);
void ra_equality_free(struct ra_equality *equality);

/* A refutation, or RA_NONE if the claim holds or the effort ran out. */
uint32_t ra_refute(struct ra_equality *equality, const struct ra_claim *claim);

/* The same op on both sides. Its inputs are compared in order, or with the first two uses swapped. */
struct ra_term_pair {
    uint32_t term[RA_SIDES];
    uint32_t swapped[2]; /* inputs of the before op; equal where none are swapped */
};

/* False if the before op is not commutative. */
bool ra_swap_uses(const struct ra_equality *equality, struct ra_term_pair *pair);

static inline uint32_t ra_input_before(const struct ra_term_pair *pair, uint32_t input) {
    if (input == pair->swapped[0])
        return pair->swapped[1];
    return input == pair->swapped[1] ? pair->swapped[0] : input;
}

/* What must hold of one input of the after op. Its size is 0 where nothing must. */
struct ra_claim ra_input_claim(struct ra_equality *equality, const struct ra_term_pair *pair, uint32_t input);

/* Whether the goal proved two pure ops equal, and which. */
bool ra_goal_matched_terms(const struct ra_equality *equality, uint32_t goal, struct ra_term_pair *pair);

#endif
