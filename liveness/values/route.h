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

/* The end of the phis that a stretch starts with. */
static inline uint32_t ra_phis_end(const struct ra_function *function, const struct ra_stretch *stretch) {
    return ra_min(function->blocks.at[stretch->block].body, stretch->end_op);
}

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
    uint16_t whole = ra_variable_size(function, ra_place_number(place));
    uint32_t size = place.size ? place.size : whole;
    bool mirrored = function->big_endian && ra_place_kind(place) == RA_PLACE_SLOT;
    *own = (struct ra_span){function->vocabulary->roots.count + ra_place_number(place), 0, whole};
    return (struct ra_span_walk){own, mirrored ? whole - place.offset - size : place.offset, size};
}

/* A shortcut through ra_place_spans for the inner loops, where nearly every place lies in one storage. */
struct ra_locator {
    const struct ra_machine_register *registers;
    uint32_t root_count;
    uint32_t first_mirrored; /* the least id of a place that is */
};

static inline struct ra_locator ra_locator_of(const struct ra_function *function) {
    return (struct ra_locator){function->vocabulary->registers.at, function->vocabulary->roots.count,
                               function->big_endian ? ra_slot(0).id : UINT32_MAX};
}

/* False if the place must be walked. A size of 0 stays, and means the whole storage. */
static inline bool ra_locate(const struct ra_locator *locator, struct ra_place place, struct ra_span *span) {
    if (ra_place_kind(place) != RA_PLACE_REGISTER) {
        *span = (struct ra_span){locator->root_count + ra_place_number(place), place.offset, place.size};
        return place.id < locator->first_mirrored;
    }
    const struct ra_machine_register *reg = &locator->registers[place.id];
    *span = (struct ra_span){reg->lowest.storage, (uint16_t)(reg->lowest.offset + place.offset), place.size};
    return reg->span_count == 1;
}

static inline bool ra_is_whole(struct ra_span span, uint32_t storage_size) {
    return !span.size || span.size == storage_size;
}

/* The end of the overwrites that follow a target. */
static inline uint32_t ra_overwrites_end(const struct ra_function *function, uint32_t target) {
    uint32_t end = target + 1;
    while (end < function->operands.count && function->operands.at[end].kind == RA_OPERAND_OVERWRITE)
        end++;
    return end;
}

#endif
