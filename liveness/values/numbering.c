/* SSA renaming over the dominator tree, with storage in the role of variables.
 *
 * Invariant: at each point of the walk, `held` gives for each storage a value such that, on every path to that point,
 * each byte of the storage equals that byte of the value's latest execution. A copy moves values and makes none. An
 * opaque op makes a value for each def, a clobber leaves undefined bytes, and a write to part of a storage mixes the
 * new bytes with the old. Where paths with different values meet there is a phi, whose inputs are what each predecessor
 * held at its end. So every value that is read was defined at a point that dominates the read. */
#include "liveness/values/numbering.h"

struct walk {
    struct ra_numbering *numbering;
    const struct ra_route *route;
    const struct ra_function *function;
    enum ra_side side;
    struct ra_exit_reads exit_reads;
    struct ra_values *values;
    struct ra_numbered *numbered;
    uint32_t node, step;
};

static const struct ra_slice undefined = {RA_UNDEFINED, 0};

static struct ra_slice read_spans(const struct walk *walk, struct ra_span first, struct ra_span_walk rest) {
    const uint32_t *held = walk->numbering->held.at;
    struct ra_mixer mixer = ra_mix_begin(walk->values);
    for (struct ra_span span = first;; span = ra_span_next(&rest)) {
        ra_mix_append(&mixer, (struct ra_slice){held[span.storage], span.offset}, span.size);
        if (!rest.left)
            return (struct ra_slice){ra_mix_end(&mixer, mixer.size), 0};
    }
}

static inline struct ra_slice read_place(const struct walk *walk, struct ra_place place) {
    struct ra_span own;
    struct ra_span_walk spans = ra_place_spans(walk->function, place, &own);
    struct ra_span span = ra_span_next(&spans);
    if (spans.left)
        return read_spans(walk, span, spans);
    return (struct ra_slice){walk->numbering->held.at[span.storage], span.offset};
}

/* What a copy or a phi takes from an input, for a def of `size` bytes. */
static inline struct ra_slice read_source(const struct walk *walk, const struct ra_operand *input, uint32_t size) {
    struct ra_value value = {.size = UINT16_MAX};
    switch (input->kind) {
    case RA_OPERAND_USE: {
        struct ra_slice slice = read_place(walk, input->place);
        uint32_t available = ra_place_size(walk->function, input->place);
        if (available >= size || slice.offset + available >= walk->values->values.at[slice.value].size)
            return slice;
        struct ra_mixer mixer = ra_mix_begin(walk->values);
        ra_mix_append(&mixer, slice, available);
        return (struct ra_slice){ra_mix_end(&mixer, size), 0};
    }
    case RA_OPERAND_IMMEDIATE:
        value.kind = RA_VALUE_CONSTANT;
        value.source = (uint32_t)input->immediate;
        value.part = (uint32_t)((uint64_t)input->immediate >> 32);
        return (struct ra_slice){ra_value_add(walk->values, value), 0};
    case RA_OPERAND_SYMBOL:
        value.kind = RA_VALUE_SYMBOL;
        value.source = input->symbol;
        return (struct ra_slice){ra_value_add(walk->values, value), 0};
    default:
        return undefined;
    }
}

static inline void hold(const struct walk *walk, uint32_t storage, uint32_t value) {
    struct ra_numbering *numbering = walk->numbering;
    struct ra_undo undo = {storage, numbering->held.at[storage]};
    if (undo.value != value && ra_allocated(walk->values->effort, ra_vec_push(&numbering->undo, undo)))
        numbering->held.at[storage] = value;
}

static uint32_t mix_into(const struct walk *walk, struct ra_span span, struct ra_slice slice, unsigned flags) {
    uint32_t whole = walk->numbering->placement.storages.at[span.storage].size;
    uint32_t old = flags & RA_OPERAND_DROP_REST ? RA_UNDEFINED : walk->numbering->held.at[span.storage];
    uint32_t end = (uint32_t)span.offset + span.size;
    struct ra_mixer mixer = ra_mix_begin(walk->values);
    ra_mix_append(&mixer, (struct ra_slice){old, 0}, span.offset);
    ra_mix_append(&mixer, slice, span.size);
    if (flags & RA_OPERAND_ZERO_REST)
        ra_mix_append(&mixer, (struct ra_slice){RA_ZERO, 0}, whole - end);
    else if (!(flags & RA_OPERAND_DROP_REST))
        ra_mix_append(&mixer, (struct ra_slice){old, end}, whole - end);
    return ra_mix_end(&mixer, whole);
}

static inline void write_place(const struct walk *walk, const struct ra_operand *operand, struct ra_slice slice) {
    struct ra_span own;
    for (struct ra_span_walk spans = ra_place_spans(walk->function, operand->place, &own); spans.left;) {
        struct ra_span span = ra_span_next(&spans);
        bool is_whole = span.size == walk->numbering->placement.storages.at[span.storage].size && !slice.offset;
        hold(walk, span.storage, is_whole ? slice.value : mix_into(walk, span, slice, operand->flags));
        slice.offset += span.size;
    }
}

static inline void clobber(const struct walk *walk, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        write_place(walk, &walk->function->operands.at[i], undefined);
}

static void run_copy(const struct walk *walk, const struct ra_op *op) {
    const struct ra_operand *defs = &walk->function->operands.at[op->defs];
    uint32_t count = op->inputs - op->defs;
    if (!ra_allocated(walk->values->effort, ra_vec_reserve(&walk->numbering->sources, count)))
        return;
    struct ra_slice *sources = walk->numbering->sources.at;
    for (uint32_t i = 0; i < count; i++)
        sources[i] = read_source(walk, &defs[count + i], ra_place_size(walk->function, defs[i].place));
    clobber(walk, op->clobbers, op->targets);
    for (uint32_t i = 0; i < count; i++)
        write_place(walk, &defs[i], sources[i]);
}

static void read_exit_places(const struct walk *walk) {
    for (uint32_t i = 0; i < walk->exit_reads.count; i++) {
        struct ra_slice slice = read_place(walk, walk->exit_reads.at[i]);
        ra_allocated(walk->values->effort, ra_vec_push(&walk->values->slices, slice));
    }
}

/* Returns the rank of the latest input, if the op is pure. */
static uint32_t read_inputs(const struct walk *walk, const struct ra_op *op) {
    struct ra_values *values = walk->values;
    uint32_t rank = 0;
    for (uint32_t i = op->inputs; i < op->clobbers; i++) {
        const struct ra_operand *input = &walk->function->operands.at[i];
        struct ra_slice slice = undefined;
        if (input->kind == RA_OPERAND_USE) {
            slice = read_place(walk, input->place);
            if (op->kind == RA_OP_PURE)
                rank = ra_max(rank, ra_slice_rank(values, slice, ra_place_size(walk->function, input->place)));
        }
        values->slices.at[values->slices.count++] = slice;
    }
    return rank;
}

static void run_opaque(struct walk *walk, uint32_t at) {
    const struct ra_op *op = &walk->function->ops.at[at];
    struct ra_values *values = walk->values;
    uint32_t number = values->terms.count;
    if (!ra_allocated(values->effort,
                      ra_vec_reserve(&values->slices, (size_t)values->slices.count + op->clobbers - op->inputs) &&
                          ra_vec_push(&values->terms, (struct ra_term){at, values->slices.count, 0, walk->node})))
        return;
    struct ra_value value = {.kind = RA_VALUE_PURE, .source = number, .rank = read_inputs(walk, op)};
    if (op->kind == RA_OP_ORDERED) {
        if (walk->exit_reads.count && ra_step_returns(walk->route, walk->step))
            read_exit_places(walk);
        walk->numbered->term_of_step.at[walk->step] = number;
        value.kind = RA_VALUE_RESULT;
        value.source = walk->step++;
        value.rank = 2 * walk->route->graph.depth_order.at[walk->node] + 1;
    }
    clobber(walk, op->clobbers, op->targets);

    /* A term's values lie together, so all are made before a write can make a mix. */
    const struct ra_operand *defs = &walk->function->operands.at[op->defs];
    uint32_t first = values->terms.at[number].first_value = values->values.count;
    for (value.part = 0; value.part < op->inputs - op->defs; value.part++) {
        value.size = (uint16_t)ra_place_size(walk->function, defs[value.part].place);
        if (ra_value_add(values, value) == RA_UNDEFINED)
            return;
    }
    for (uint32_t i = 0; i < op->inputs - op->defs; i++)
        write_place(walk, &defs[i], (struct ra_slice){first + i, 0});
}

static void run_node(struct walk *walk) {
    const struct ra_placement *placement = &walk->numbering->placement;
    const struct ra_stretch *stretch = &walk->route->nodes.at[walk->node].side[walk->side];
    uint32_t phi = walk->numbering->first_phi.at[walk->node];
    for (uint32_t link = placement->first_phi.at[walk->node]; link != RA_NONE; link = placement->links.at[link].next)
        hold(walk, placement->links.at[link].item, phi++);
    walk->step = walk->route->nodes.at[walk->node].first_step;
    for (uint32_t at = stretch->first_op; at < stretch->end_op; at++) {
        const struct ra_op *op = &walk->function->ops.at[at];
        if (op->kind == RA_OP_COPY)
            run_copy(walk, op);
        else if (op->kind == RA_OP_PHI)
            write_place(walk, &walk->function->operands.at[op->defs], (struct ra_slice){phi++, 0});
        else if (op->kind != RA_OP_JUMP)
            run_opaque(walk, at);
    }
    if (stretch->edge != RA_NONE)
        clobber(walk, stretch->edge + 1, ra_overwrites_end(walk->function, stretch->edge));
}

static void feed_phis(const struct walk *walk, uint32_t edge) {
    const struct ra_route *route = walk->route;
    const struct ra_placement *placement = &walk->numbering->placement;
    struct ra_values *values = walk->values;
    uint32_t join = route->graph.successors.at[edge];
    uint32_t position = route->graph.edge_position.at[edge];
    uint32_t phi = walk->numbering->first_phi.at[join];
    for (uint32_t link = placement->first_phi.at[join]; link != RA_NONE; link = placement->links.at[link].next)
        values->slices.at[values->values.at[phi++].part + position] =
            (struct ra_slice){walk->numbering->held.at[placement->links.at[link].item], 0};

    const struct ra_op *ops = walk->function->ops.at;
    const struct ra_stretch *next = &route->nodes.at[join].side[walk->side];
    uint32_t block = route->nodes.at[walk->node].side[walk->side].block;
    for (uint32_t at = next->first_op; at < next->end_op && ops[at].kind == RA_OP_PHI; at++) {
        struct ra_value value = values->values.at[phi++];
        values->slices.at[value.part + position] =
            read_source(walk, ra_phi_input(walk->function, &ops[at], block), value.size);
    }
}

static bool add_phi(const struct walk *walk, uint32_t node, uint32_t size) {
    struct ra_values *values = walk->values;
    const struct ra_graph *graph = &walk->route->graph;
    struct ra_value phi = {node, values->slices.count, 2 * graph->depth_order.at[node], (uint16_t)size, RA_VALUE_PHI};
    size_t slice_count = (size_t)values->slices.count + ra_predecessor_count(graph, node);
    return ra_vec_resize(&values->slices, slice_count) && ra_vec_push(&values->values, phi);
}

/* All phis exist before the walk, since a predecessor may be walked before its join or after it. */
static bool add_phis(const struct walk *walk) {
    const struct ra_placement *placement = &walk->numbering->placement;
    const struct ra_function *function = walk->function;
    for (uint32_t order = 0; order < walk->route->nodes.count; order++) {
        uint32_t node = walk->route->graph.by_depth_order.at[order];
        const struct ra_stretch *stretch = &walk->route->nodes.at[node].side[walk->side];
        walk->numbering->first_phi.at[node] = walk->values->values.count;
        for (uint32_t link = placement->first_phi.at[node]; link != RA_NONE; link = placement->links.at[link].next)
            if (!add_phi(walk, node, placement->storages.at[placement->links.at[link].item].size))
                return false;
        for (uint32_t at = stretch->first_op; at < stretch->end_op && function->ops.at[at].kind == RA_OP_PHI; at++)
            if (!add_phi(walk, node, ra_place_size(function, function->operands.at[function->ops.at[at].defs].place)))
                return false;
    }
    return true;
}

static bool start(const struct walk *walk) {
    struct ra_numbering *numbering = walk->numbering;
    size_t node_count = walk->route->nodes.count;
    numbering->undo.count = 0;
    if (!ra_ids_fill(&numbering->held, ra_storage_count(walk->function), RA_UNDEFINED) ||
        !ra_vec_resize(&numbering->first_phi, node_count) || !ra_vec_resize(&numbering->undo_height, node_count) ||
        !ra_vec_resize(&walk->numbered->first_term, node_count + 1) ||
        !ra_vec_resize(&walk->numbered->term_of_step, walk->route->steps.count))
        return false;
    for (uint32_t root = 0; root < walk->function->vocabulary->roots.count; root++)
        numbering->held.at[root] = RA_FIRST_ENTRY + root;
    walk->numbered->entry_slices = walk->values->slices.count;
    read_exit_places(walk);
    return add_phis(walk);
}

/* Puts back what was held at the end of a node that dominates the one just walked. */
static void return_to(struct ra_numbering *numbering, uint32_t node) {
    while (numbering->undo.count > numbering->undo_height.at[node]) {
        struct ra_undo undo = numbering->undo.at[--numbering->undo.count];
        numbering->held.at[undo.storage] = undo.value;
    }
}

bool ra_number_values(struct ra_numbering *numbering, const struct ra_route *route, enum ra_side side,
                      struct ra_exit_reads exit_reads, struct ra_values *values, struct ra_numbered *numbered) {
    struct walk walk = {numbering, route, route->function[side], side, exit_reads, values, numbered, 0, 0};
    const struct ra_graph *graph = &route->graph;
    if (!ra_place_phis(&numbering->placement, route, side, exit_reads, values->effort) ||
        !ra_allocated(values->effort, start(&walk)))
        return false;
    for (uint32_t order = 0; order < route->nodes.count && ra_may_go_on(values->effort); order++) {
        walk.node = graph->by_depth_order.at[order];
        if (order)
            return_to(numbering, graph->dominator.at[walk.node]);
        numbered->first_term.at[order] = values->terms.count;
        run_node(&walk);
        numbering->undo_height.at[walk.node] = numbering->undo.count;
        for (uint32_t edge = graph->first_successor.at[walk.node]; edge < graph->first_successor.at[walk.node + 1];
             edge++)
            feed_phis(&walk, edge);
    }
    *ra_vec_last(&numbered->first_term) = values->terms.count;
    return ra_may_go_on(values->effort);
}

void ra_numbering_free(struct ra_numbering *numbering) {
    ra_placement_free(&numbering->placement);
    free(numbering->held.at);
    free(numbering->first_phi.at);
    free(numbering->undo_height.at);
    free(numbering->undo.at);
    free(numbering->sources.at);
}
