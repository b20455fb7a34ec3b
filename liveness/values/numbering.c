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
    const struct ra_numbered *before; /* when numbering the after side */
    uint32_t node, step;
    /* At hand for the inner loops. */
    struct ra_locator locator;
    const struct ra_operand *operands;
    const struct ra_storage *storages;
    uint32_t *held;
};

static const struct ra_slice undefined = {RA_UNDEFINED, 0};

RA_OUT_OF_LINE static struct ra_slice read_spans(const struct walk *walk, struct ra_place place) {
    struct ra_span own;
    struct ra_mixer mixer = ra_mix_begin(walk->values);
    for (struct ra_span_walk spans = ra_place_spans(walk->function, place, &own); spans.left;) {
        struct ra_span span = ra_span_next(&spans);
        ra_mix_append(&mixer, (struct ra_slice){walk->held[span.storage], span.offset}, span.size);
    }
    return (struct ra_slice){ra_mix_end(&mixer, mixer.size), 0};
}

static RA_INLINE struct ra_slice read_place(const struct walk *walk, struct ra_place place) {
    struct ra_span span;
    if (!ra_locate(&walk->locator, place, &span))
        return read_spans(walk, place);
    return (struct ra_slice){walk->held[span.storage], span.offset};
}

RA_OUT_OF_LINE static struct ra_slice read_literal(const struct walk *walk, const struct ra_operand *input) {
    struct ra_value value = {.size = UINT16_MAX};
    if (input->kind == RA_OPERAND_UNDEF)
        return undefined;
    if (input->kind == RA_OPERAND_SYMBOL) {
        value.kind = RA_VALUE_SYMBOL;
        value.source = input->symbol;
    } else {
        value.kind = RA_VALUE_CONSTANT;
        value.source = (uint32_t)input->immediate;
        value.part = (uint32_t)((uint64_t)input->immediate >> 32);
    }
    return (struct ra_slice){ra_value_add(walk->values, value), 0};
}

/* What a copy or a phi takes from an input, for a def of `size` bytes. */
static RA_INLINE struct ra_slice read_source(const struct walk *walk, const struct ra_operand *input, uint32_t size) {
    if (input->kind != RA_OPERAND_USE)
        return read_literal(walk, input);
    struct ra_slice slice = read_place(walk, input->place);
    uint32_t available = ra_place_size(walk->function, input->place);
    return available < size ? ra_slice_cut(walk->values, slice, available) : slice;
}

static RA_INLINE void hold(const struct walk *walk, uint32_t storage, uint32_t value) {
    if (ra_allocated(walk->values->effort,
                     ra_vec_push(&walk->numbering->undo, (struct ra_undo){storage, walk->held[storage]})))
        walk->held[storage] = value;
}

static uint32_t mix_into(const struct walk *walk, struct ra_span span, struct ra_slice slice, unsigned flags) {
    uint32_t whole = walk->storages[span.storage].size;
    uint32_t old = flags & RA_OPERAND_DROP_REST ? RA_UNDEFINED : walk->held[span.storage];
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

RA_OUT_OF_LINE static void write_spans(const struct walk *walk, const struct ra_operand *operand,
                                       struct ra_slice slice) {
    struct ra_span own;
    for (struct ra_span_walk spans = ra_place_spans(walk->function, operand->place, &own); spans.left;) {
        struct ra_span span = ra_span_next(&spans);
        hold(walk, span.storage, mix_into(walk, span, slice, operand->flags));
        slice.offset += span.size;
    }
}

static RA_INLINE void write_place(const struct walk *walk, const struct ra_operand *operand, struct ra_slice slice) {
    struct ra_span span;
    if (ra_locate(&walk->locator, operand->place, &span) && ra_is_whole(span, walk->storages[span.storage].size) &&
        !slice.offset)
        hold(walk, span.storage, slice.value);
    else
        write_spans(walk, operand, slice);
}

static RA_INLINE void clobber(const struct walk *walk, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        write_place(walk, &walk->operands[i], undefined);
}

RA_OUT_OF_LINE static void run_parallel_copy(const struct walk *walk, const struct ra_op *op) {
    const struct ra_operand *defs = &walk->operands[op->defs];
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

static RA_INLINE void run_copy(const struct walk *walk, const struct ra_op *op) {
    const struct ra_operand *def = &walk->operands[op->defs];
    if (op->inputs == op->defs + 1 && op->clobbers == op->targets)
        write_place(walk, def, read_source(walk, def + 1, ra_place_size(walk->function, def->place)));
    else
        run_parallel_copy(walk, op);
}

static void read_exit_places(const struct walk *walk) {
    for (uint32_t i = 0; i < walk->exit_reads.count; i++) {
        struct ra_slice slice = read_place(walk, walk->exit_reads.at[i]);
        ra_allocated(walk->values->effort, ra_vec_push(&walk->values->slices, slice));
    }
}

static uint32_t latest_input(const struct walk *walk, const struct ra_op *op, uint32_t first_slice) {
    uint32_t rank = 0;
    for (uint32_t i = op->inputs; i < op->clobbers; i++)
        if (walk->operands[i].kind == RA_OPERAND_USE)
            rank = ra_max(rank, ra_slice_rank(walk->values, walk->values->slices.at[first_slice + i - op->inputs],
                                              ra_place_size(walk->function, walk->operands[i].place)));
    return rank;
}

/* A term's values lie together, so all are made before a write can make a mix. */
static RA_INLINE uint32_t add_values(const struct walk *walk, const struct ra_op *op, struct ra_value value) {
    struct ra_values *values = walk->values;
    uint32_t first = values->values.count;
    uint32_t count = op->inputs - op->defs;
    for (value.part = 0; value.part < count; value.part++) {
        value.size = (uint16_t)ra_place_size(walk->function, walk->operands[op->defs + value.part].place);
        values->values.at[first + value.part] = value;
    }
    values->values.count += count;
    return first;
}

/* The sides share a step's results where the sizes agree, so that most reads are seen to be equal at a glance. */
static RA_INLINE uint32_t results_of_step(const struct walk *walk, const struct ra_op *op) {
    const struct ra_values *values = walk->values;
    if (walk->before) {
        uint32_t first = values->terms.at[walk->before->term_of_step.at[walk->step]].first_value;
        uint32_t def = op->defs;
        while (def < op->inputs && values->values.at[first + def - op->defs].size ==
                                       ra_place_size(walk->function, walk->operands[def].place))
            def++;
        if (def == op->inputs)
            return first;
    }
    uint32_t rank = 2 * walk->route->graph.depth_order.at[walk->node] + 1;
    return add_values(walk, op, (struct ra_value){.kind = RA_VALUE_RESULT, .source = walk->step, .rank = rank});
}

static RA_INLINE void run_opaque(struct walk *walk, const struct ra_op *op, uint32_t at) {
    struct ra_values *values = walk->values;
    struct ra_term term = {at, values->slices.count, 0, walk->node};
    uint32_t input_count = op->clobbers - op->inputs;
    if (!ra_allocated(values->effort, ra_vec_resize(&values->slices, (size_t)term.first_slice + input_count)))
        return;
    const struct ra_operand *input = &walk->operands[op->inputs];
    struct ra_slice *slices = values->slices.at;
    for (uint32_t i = 0; i < input_count; i++)
        slices[term.first_slice + i] = input[i].kind == RA_OPERAND_USE ? read_place(walk, input[i].place) : undefined;
    if (walk->exit_reads.count && op->kind == RA_OP_ORDERED && ra_step_returns(walk->route, walk->step))
        read_exit_places(walk);

    uint32_t def_count = op->inputs - op->defs;
    if (!ra_allocated(values->effort, ra_vec_reserve(&values->values, (size_t)values->values.count + def_count) &&
                                          ra_vec_reserve(&values->terms, values->terms.count + 1)))
        return;
    if (op->kind == RA_OP_ORDERED) {
        term.first_value = results_of_step(walk, op);
        walk->numbered->term_of_step.at[walk->step++] = values->terms.count;
    } else {
        term.first_value = add_values(walk, op,
                                      (struct ra_value){.kind = RA_VALUE_PURE,
                                                        .source = values->terms.count,
                                                        .rank = latest_input(walk, op, term.first_slice)});
    }
    values->terms.at[values->terms.count++] = term;
    clobber(walk, op->clobbers, op->targets);
    for (uint32_t i = 0; i < def_count; i++)
        write_place(walk, &walk->operands[op->defs + i], (struct ra_slice){term.first_value + i, 0});
}

static void run_node(struct walk *walk) {
    const struct ra_placement *placement = &walk->numbering->placement;
    const struct ra_stretch *stretch = &walk->route->nodes.at[walk->node].side[walk->side];
    uint32_t phi = walk->numbering->first_phi.at[walk->node];
    for (uint32_t link = placement->first_phi.at[walk->node]; link != RA_NONE; link = placement->links.at[link].next)
        hold(walk, placement->links.at[link].item, phi++);
    walk->step = walk->route->nodes.at[walk->node].first_step;
    const struct ra_op *ops = walk->function->ops.at;
    for (uint32_t at = stretch->first_op, end = stretch->end_op; at < end; at++) {
        const struct ra_op *op = &ops[at];
        if (op->kind == RA_OP_COPY)
            run_copy(walk, op);
        else if (op->kind == RA_OP_PHI)
            write_place(walk, &walk->operands[op->defs], (struct ra_slice){phi++, 0});
        else if (op->kind != RA_OP_JUMP)
            run_opaque(walk, op, at);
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
            (struct ra_slice){walk->held[placement->links.at[link].item], 0};

    const struct ra_op *ops = walk->function->ops.at;
    const struct ra_stretch *next = &route->nodes.at[join].side[walk->side];
    uint32_t block = route->nodes.at[walk->node].side[walk->side].block;
    for (uint32_t at = next->first_op, end = ra_phis_end(walk->function, next); at < end; at++) {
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
        for (uint32_t at = stretch->first_op; at < ra_phis_end(function, stretch); at++)
            if (!add_phi(walk, node, ra_place_size(function, function->operands.at[function->ops.at[at].defs].place)))
                return false;
    }
    return true;
}

static bool start(struct walk *walk) {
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
    walk->locator = ra_locator_of(walk->function);
    walk->operands = walk->function->operands.at;
    walk->storages = numbering->placement.storages.at;
    walk->held = numbering->held.at;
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
                      struct ra_exit_reads exit_reads, struct ra_values *values, struct ra_numbered *sides) {
    struct ra_numbered *numbered = &sides[side];
    struct walk walk = {.numbering = numbering,
                        .route = route,
                        .function = route->function[side],
                        .side = side,
                        .exit_reads = exit_reads,
                        .values = values,
                        .numbered = numbered,
                        .before = side == RA_AFTER ? &sides[RA_BEFORE] : nullptr};
    const struct ra_graph *graph = &route->graph;
    if (side == RA_AFTER)
        values->first_after_term = values->terms.count;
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
