#include "oracle/allocation/trace.h"

static const struct ra_function *after_of(const struct ra_tracer *tracer) {
    return tracer->equality->route->function[RA_AFTER];
}

static const struct ra_stretch *stretch_of(const struct ra_tracer *tracer, uint32_t node) {
    return &tracer->equality->route->nodes.at[node].side[RA_AFTER];
}

bool ra_byte_of(const struct ra_function *function, struct ra_place place, uint32_t position, struct ra_byte *byte) {
    struct ra_span own;
    struct ra_span_walk walk = ra_place_spans(function, place, &own);
    if (position >= walk.left)
        return false;
    walk.skip += position;
    struct ra_span span = ra_span_next(&walk);
    *byte = (struct ra_byte){span.storage, span.offset};
    return true;
}

/* Each node that the counter-example names dominates the point before it, so any way to the entry meets it. */
bool ra_cursor_hop(struct ra_tracer *tracer, struct ra_cursor *cursor) {
    const struct ra_route *route = tracer->equality->route;
    const struct ra_refutation *links = tracer->equality->refutations.at;
    if (!cursor->node || !ra_spend(&tracer->effort, 1))
        return false;
    while (cursor->refutation != RA_NONE && links[cursor->refutation].node == RA_NONE)
        cursor->refutation = links[cursor->refutation].next;
    if (cursor->refutation != RA_NONE && links[cursor->refutation].node == cursor->node) {
        cursor->node = ra_predecessor(&route->graph, cursor->node, links[cursor->refutation].position);
        cursor->refutation = links[cursor->refutation].next;
    } else {
        cursor->node = route->nodes.at[cursor->node].parent;
    }
    cursor->op = stretch_of(tracer, cursor->node)->end_op;
    cursor->before_edge = false;
    cursor->hops++;
    return true;
}

static bool operand_writes(const struct ra_function *function, uint32_t index, enum ra_write_kind kind,
                           struct ra_write *write) {
    const struct ra_operand *operand = &function->operands.at[index];
    struct ra_byte byte = write->byte;
    struct ra_span own;
    uint32_t position = 0;
    for (struct ra_span_walk walk = ra_place_spans(function, operand->place, &own); walk.left;) {
        struct ra_span span = ra_span_next(&walk);
        bool is_above = byte.offset >= (uint32_t)span.offset + span.size;
        bool is_inside = byte.offset >= span.offset && !is_above;
        bool is_rest = (operand->flags & RA_OPERAND_DROP_REST) || (is_above && (operand->flags & RA_OPERAND_ZERO_REST));
        if (span.storage == byte.storage && (is_inside || is_rest)) {
            write->kind = is_inside ? kind : RA_WRITE_REST;
            write->operand = index;
            write->position = position + byte.offset - span.offset;
            return true;
        }
        position += span.size;
    }
    return false;
}

/* Later operands are written last. */
static bool operands_write(struct ra_tracer *tracer, uint32_t first, uint32_t end, enum ra_write_kind kind,
                           struct ra_write *write) {
    ra_spend(&tracer->effort, end - first);
    while (end > first)
        if (operand_writes(after_of(tracer), --end, kind, write))
            return true;
    return false;
}

static bool edge_writes(struct ra_tracer *tracer, struct ra_write *write) {
    const struct ra_function *function = after_of(tracer);
    const struct ra_stretch *stretch = stretch_of(tracer, write->at.node);
    if (stretch->edge == RA_NONE || write->at.before_edge)
        return false;
    write->at.before_edge = true;
    if (!operands_write(tracer, stretch->edge + 1, ra_overwrites_end(function, stretch->edge), RA_WRITE_EDGE, write))
        return false;
    write->op = function->blocks.at[stretch->block].end_op - 1;
    while (function->ops.at[write->op].targets > stretch->edge)
        write->op--;
    return true;
}

struct ra_write ra_last_write(struct ra_tracer *tracer, struct ra_cursor from, struct ra_byte byte) {
    struct ra_write write = {.at = from, .byte = byte};
    do {
        if (edge_writes(tracer, &write))
            return write;
        while (write.at.op > stretch_of(tracer, write.at.node)->first_op && ra_spend(&tracer->effort, 1)) {
            write.op = --write.at.op;
            const struct ra_op *op = &after_of(tracer)->ops.at[write.op];
            if (operands_write(tracer, op->defs, op->inputs, RA_WRITE_DEF, &write) ||
                operands_write(tracer, op->clobbers, op->targets, RA_WRITE_CLOBBER, &write))
                return write;
        }
    } while (ra_cursor_hop(tracer, &write.at));
    write.kind = ra_may_go_on(&tracer->effort) ? RA_WRITE_NONE : RA_WRITE_UNKNOWN;
    write.op = RA_NONE;
    return write;
}

const struct ra_operand *ra_copied_operand(struct ra_tracer *tracer, const struct ra_write *write,
                                           struct ra_cursor *read_at) {
    const struct ra_function *function = after_of(tracer);
    *read_at = write->at;
    if (write->kind != RA_WRITE_DEF)
        return nullptr;
    const struct ra_op *op = &function->ops.at[write->op];
    if (op->kind == RA_OP_COPY)
        return &function->operands.at[op->inputs + write->operand - op->defs];
    if (op->kind != RA_OP_PHI || !ra_cursor_hop(tracer, read_at))
        return nullptr;
    return ra_phi_input(function, op, stretch_of(tracer, read_at->node)->block);
}

bool ra_follow_copy(struct ra_tracer *tracer, struct ra_write *write) {
    struct ra_cursor read_at;
    struct ra_byte byte;
    const struct ra_operand *source = ra_copied_operand(tracer, write, &read_at);
    if (!source || source->kind != RA_OPERAND_USE ||
        !ra_byte_of(after_of(tracer), source->place, write->position, &byte))
        return false;
    *write = ra_last_write(tracer, read_at, byte);
    return true;
}
