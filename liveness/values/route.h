/* One control-flow graph through two functions: each node runs a straight stretch of both. */
#ifndef RA_LIVENESS_ROUTE_H
#define RA_LIVENESS_ROUTE_H

#include "liveness/values/dominance.h"
#include "ra/function/function.h"

enum ra_side { RA_BEFORE, RA_AFTER, RA_SIDES };

/* Ops of one block. A stretch that starts with the block's phis is always entered along an edge of that function,
 * from the block of the predecessor's stretch. */
struct ra_stretch {
    uint32_t block, first_op, end_op;
    uint32_t edge; /* of a side that waits on an edge, with no ops: the target operand, whose overwrites apply here */
};

/* Two ordered ops that are the same op. */
struct ra_step {
    uint32_t op[RA_SIDES];
};

struct ra_route_node {
    struct ra_stretch side[RA_SIDES];
    uint32_t first_step; /* each ordered op of a stretch is a step, in order */
    uint32_t parent;     /* the predecessor on a shortest path from the entry */
};

struct ra_route {
    const struct ra_function *function[RA_SIDES];
    struct ra_graph graph;
    RA_VEC(struct ra_route_node) nodes; /* node 0 is empty, and leads to the entry blocks */
    RA_VEC(struct ra_step) steps;
};

/* Storage is numbered through the vocabulary's root registers, then the function's variables. */
static inline uint32_t ra_storage_count(const struct ra_function *function) {
    return function->vocabulary->roots.count + function->variables.count;
}

/* Walks the storage under any place. A big-endian slot is mirrored, so that in all storage a lower offset is a less
 * significant byte. `own` holds a variable's one span during the walk. */
static inline struct ra_span_walk ra_place_spans(const struct ra_function *function, struct ra_place place,
                                                 struct ra_span *own) {
    if (ra_place_kind(place) == RA_PLACE_REGISTER)
        return ra_register_spans(function->vocabulary, place);
    uint16_t whole = function->variables.at[ra_place_number(place)].size;
    uint32_t size = place.size ? place.size : whole;
    bool mirrored = function->big_endian && ra_place_kind(place) == RA_PLACE_SLOT;
    *own = (struct ra_span){function->vocabulary->roots.count + ra_place_number(place), 0, whole};
    return (struct ra_span_walk){own, mirrored ? whole - place.offset - size : place.offset, size};
}

/* The end of the overwrites that follow a target. */
static inline uint32_t ra_overwrites_end(const struct ra_function *function, uint32_t target) {
    uint32_t end = target + 1;
    while (end < function->operands.count && function->operands.at[end].kind == RA_OPERAND_OVERWRITE)
        end++;
    return end;
}

#endif
