/* Where one side of a route needs phis. */
#ifndef RA_LIVENESS_PLACEMENT_H
#define RA_LIVENESS_PLACEMENT_H

#include "liveness/values/route.h"

/* Nodes are given here by their depth order. */
struct ra_storage {
    uint32_t set_in;                /* the latest node that set it whole */
    uint32_t first_set;             /* the earliest, or RA_NONE */
    uint32_t other_defs;            /* list of the other nodes that write it */
    uint32_t first_read, last_read; /* the range of the nodes that read what they did not set; RA_NONE and 0 if none */
    uint16_t size;
};

struct ra_placement {
    RA_VEC(struct ra_storage) storages;
    ra_ids first_phi; /* by node: list of the storages that need a phi there */
    RA_VEC(struct ra_link) links;
    ra_ids phi_mark, queued_mark, live_mark, queue;
};

/* Places that are read before each step that returns, beside its inputs. */
struct ra_exit_reads {
    const struct ra_place *at;
    uint32_t count;
};

static inline bool ra_step_returns(const struct ra_route *route, uint32_t step) {
    const uint32_t *op = route->steps.at[step].op;
    return (route->function[RA_BEFORE]->ops.at[op[RA_BEFORE]].flags |
            route->function[RA_AFTER]->ops.at[op[RA_AFTER]].flags) &
           RA_OP_RETURNS;
}

/* False if the effort ran out. */
bool ra_place_phis(struct ra_placement *placement, const struct ra_route *route, enum ra_side side,
                   struct ra_exit_reads exit_reads, struct ra_effort *effort);
void ra_placement_free(struct ra_placement *placement);

#endif
