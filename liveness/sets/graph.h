/* The control-flow graph of a function, op by op, from its backend's `flow`. Without that, ops run in a line. */
#ifndef RA_LIVENESS_SETS_GRAPH_H
#define RA_LIVENESS_SETS_GRAPH_H

#include "liveness/sets/symbols.h"

#include <racheck/meaning.h>

/* One op. A target equal to the number of steps is the end of the function. */
struct ra_cfg_op {
    const struct ra_item *item;
    struct ra_view target; /* as the op spells it */
    struct ra_view callee; /* of a call or tail call; empty where the listing does not say */
    uint32_t first_target, target_count;
    uint32_t label; /* the item of a label on it, or RA_NONE */
    enum ra_flow_kind kind;
    bool conditional;
    bool is_tail_call;
    bool calls_inward; /* its callee is an op of this function, other than the first */
    bool is_target;
    bool is_last; /* no op follows it directly, so to go on from it is to run off the end */
};

/* A zeroed one is empty. */
struct ra_cfg {
    struct ra_symbols symbols;
    RA_VEC(struct ra_cfg_op) steps;
    ra_ids targets;
};

/* False without memory. */
bool ra_cfg_build(struct ra_cfg *graph, const struct ra_backend *backend, const struct ra_code *code);
void ra_cfg_free(struct ra_cfg *graph);

static inline bool ra_cfg_goes_on(const struct ra_cfg_op *step) {
    return step->conditional || step->kind == RA_FLOW_NEXT || step->kind == RA_FLOW_CALL;
}

#define RA_NO_CONVENTION {RA_NO_REGISTER, RA_NO_REGISTER, RA_NO_REGISTER, RA_NO_REGISTER, 0, 0, nullptr, 0}

/* Room for what the callbacks say of one op. */
struct ra_op_view {
    struct ra_effect effect;
    struct ra_move moves[RA_MAX_MOVES];
    struct ra_meaning meaning;
};

/* Calls `meaning`, if the backend has one, on the effect that the view already holds. */
void ra_ask_meaning(struct ra_op_view *view, const struct ra_backend *backend, const void *op);

#endif
