/* Carries a pure value back over an edge: the same ops, on what the join's phis take from that edge. */
#ifndef RA_LIVENESS_SUBSTITUTION_H
#define RA_LIVENESS_SUBSTITUTION_H

#include "liveness/values/values.h"

struct ra_replacement {
    uint32_t round, term;
};

struct ra_substitution {
    RA_VEC(struct ra_replacement) replacements; /* by term; valid in the round that they name */
    uint32_t round;
    ra_ids pending;
    struct ra_index made[RA_SIDES]; /* so that going round a loop finds the same terms again */
};

void ra_substitution_reset(struct ra_substitution *substitution);
void ra_substitution_free(struct ra_substitution *substitution);

/* `value` is pure, and its latest input is a phi. `position` counts the predecessors of that phi's node. */
uint32_t ra_substitute(struct ra_substitution *substitution, struct ra_values *values, const struct ra_route *route,
                       enum ra_side side, uint32_t value, uint32_t position);

#endif
