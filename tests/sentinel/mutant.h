/* Wraps any backend that has a catalogue, and injects one fault into one field of one case. */
#ifndef TESTS_SENTINEL_MUTANT_H
#define TESTS_SENTINEL_MUTANT_H

#include "oracle/sentinel/assign.h"

enum mutation {
    MUTATION_NONE,
    MUTATION_EFFECT_FLIPS,    /* a use becomes a def, and anything else a use */
    MUTATION_REWRITE_FLIPS,   /* follows the other map */
    MUTATION_UNREWRITTEN,     /* follows neither */
    MUTATION_DROPS_DECLINE,   /* follows the use map alone */
    MUTATION_EFFECT_ADDS_RMW, /* a plain field is listed as read-modify-write */
    MUTATION_DECLINES,        /* when the maps disagree on a plain field */
    MUTATION_OMITS,
    MUTATION_SWAPS, /* with the field `other` */
    MUTATION_ALTERS_IMMEDIATE,
    MUTATION_PHANTOM, /* lists the register `other` as one more use */
    MUTATION_BOTH_IGNORE,
    MUTATION_BOTH_FLIP /* consistent, so that only execution shows it */
};

struct fault_plan {
    enum mutation kind;
    uint32_t field; /* its index in the honest effect; a list or a pair suffers as a whole */
    uint32_t other;
    bool when_shared; /* only while `field` and the field `other` hold one register */
};

struct mutant {
    struct ra_backend backend; /* what to hand to an oracle */
    const struct ra_backend *inner;
    struct fault_plan plan;
    uint32_t cases[2]; /* the wrapper's catalogue, as indices into the inner one; the last is the faulty one */
    uint32_t case_count;
    struct ra_case faulty;
    struct ra_maps maps;
};

/* The mutant must not move afterwards, and serves one thread. */
void mutant_init(struct mutant *mutant, const struct ra_backend *inner);
void mutant_free(struct mutant *mutant);

/* Makes case `index` the whole catalogue, and the one that `plan` applies to. */
void mutant_select(struct mutant *mutant, uint32_t index);

#endif
