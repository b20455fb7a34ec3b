/* Where one side of a route needs phis. */
#ifndef RA_LIVENESS_PLACEMENT_H
#define RA_LIVENESS_PLACEMENT_H

#include "liveness/values/route.h"

struct ra_storage {
    uint32_t home;       /* a node that strictly dominates each node that it is live into; RA_NONE if unseen */
    uint32_t set_in;     /* the latest node that set it whole */
    uint32_t first_def;  /* list of the nodes that write it, but for the home */
    uint32_t first_read; /* once the home is the entry, list of the nodes that it is known to be live into */
    uint16_t size;
    bool is_read; /* by a node that did not set it */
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
