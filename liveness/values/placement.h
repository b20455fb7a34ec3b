/* Where one side of a route needs phis. */
#ifndef RA_LIVENESS_PLACEMENT_H
#define RA_LIVENESS_PLACEMENT_H

#include "liveness/values/route.h"

struct ra_storage {
    uint32_t home;       /* a node that sets it whole and dominates every read; 0 if there is none; RA_NONE if unseen */
    uint32_t first_def;  /* list of the nodes that write it, latest first */
    uint32_t written_in; /* the latest of those */
    uint32_t set_in;     /* the latest node that set it whole */
    uint16_t size;
    bool crosses_nodes; /* some node reads what another may have written */
};

struct ra_placement {
    RA_VEC(struct ra_storage) storages;
    ra_ids first_phi; /* by node: list of the storages that need a phi there */
    RA_VEC(struct ra_link) links;
    ra_ids phi_mark, queued_mark, queue;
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

/* Whether a write to this span leaves nothing of what its storage held. */
static inline bool ra_sets_whole(struct ra_span span, uint32_t storage_size, unsigned flags) {
    return (flags & RA_OPERAND_DROP_REST) ||
           (!span.offset && (span.size == storage_size || (flags & RA_OPERAND_ZERO_REST)));
}

/* False if the effort ran out. */
bool ra_place_phis(struct ra_placement *placement, const struct ra_route *route, enum ra_side side,
                   struct ra_exit_reads exit_reads, struct ra_effort *effort);
void ra_placement_free(struct ra_placement *placement);

#endif
