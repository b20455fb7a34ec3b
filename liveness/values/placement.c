/* Storage needs a phi at the iterated dominance frontier of the nodes that write it (Cytron et al.), but only where it
 * is live. Exact liveness would cost more than it saves. Each storage gets a home instead, a node that strictly
 * dominates every node that the storage is live into, and has phis only below that:
 *
 * - a node that sets it whole and dominates every read, since any path from elsewhere to a read passes through there;
 * - or, if a short search back from the reads finds all of its live range, the nearest dominator of that;
 * - or else the entry.
 *
 * So SSA input gets no phis but its own, and the variables of a loop or a choice get none in those around it. */
#include "liveness/values/placement.h"

enum { SHORT_SEARCH = 48 };

/* Marks, in the list of the nodes that write a storage, those that set it whole. */
static constexpr uint32_t SETS_WHOLE = 0x80000000U;

struct survey {
    struct ra_placement *placement;
    struct ra_storage *storages;
    struct ra_locator locator;
    const struct ra_route *route;
    const struct ra_function *function;
    enum ra_side side;
    struct ra_exit_reads exit_reads;
    struct ra_effort *effort;
    uint32_t node, order;
};

/* These two are written without branches, as nothing predicts which accesses come first in their node. */
static RA_INLINE void note_span_read(const struct survey *survey, struct ra_span span) {
    struct ra_storage *storage = &survey->storages[span.storage];
    uint32_t if_local = -(uint32_t)(storage->set_in == survey->order);
    storage->first_read = ra_min(storage->first_read, survey->order | if_local);
    storage->last_read = ra_max(storage->last_read, survey->order & ~if_local);
}

static RA_INLINE void note_span_write(const struct survey *survey, struct ra_span span, unsigned flags) {
    struct ra_storage *storage = &survey->storages[span.storage];
    struct ra_placement *placement = survey->placement;
    uint32_t count = placement->links.count;
    if (!ra_allocated(survey->effort, ra_vec_reserve(&placement->links, (size_t)count + 1)))
        return;
    bool is_whole = ra_is_whole(span, storage->size) || (flags & RA_OPERAND_DROP_REST) ||
                    (!span.offset && (flags & RA_OPERAND_ZERO_REST));
    bool is_listed = storage->set_in != survey->order;
    placement->links.at[count] = (struct ra_link){survey->order | (is_whole ? SETS_WHOLE : 0), storage->other_defs};
    if (is_whole) {
        is_listed &= storage->first_set != RA_NONE;
        storage->first_set = ra_min(storage->first_set, survey->order);
        storage->set_in = survey->order;
    }
    storage->other_defs ^= (storage->other_defs ^ count) & -(uint32_t)is_listed;
    placement->links.count = count + is_listed;
}

RA_OUT_OF_LINE static void note_spans(const struct survey *survey, const struct ra_operand *operand) {
    struct ra_span own;
    for (struct ra_span_walk walk = ra_place_spans(survey->function, operand->place, &own); walk.left;) {
        if (operand->kind == RA_OPERAND_USE)
            note_span_read(survey, ra_span_next(&walk));
        else
            note_span_write(survey, ra_span_next(&walk), operand->flags);
    }
}

static RA_INLINE void note_reads(const struct survey *survey, const struct ra_operand *input, uint32_t count) {
    for (struct ra_span span; count--; input++) {
        if (input->kind != RA_OPERAND_USE)
            continue;
        if (ra_locate(&survey->locator, input->place, &span))
            note_span_read(survey, span);
        else
            note_spans(survey, input);
    }
}

static RA_INLINE void note_writes(const struct survey *survey, const struct ra_operand *operand, uint32_t count) {
    for (struct ra_span span; count--; operand++) {
        if (ra_locate(&survey->locator, operand->place, &span))
            note_span_write(survey, span, operand->flags);
        else
            note_spans(survey, operand);
    }
}

static void note_exit_reads(const struct survey *survey) {
    for (uint32_t i = 0; i < survey->exit_reads.count; i++) {
        struct ra_operand use = ra_use(survey->exit_reads.at[i]);
        note_spans(survey, &use);
    }
}

static void survey_ops(const struct survey *survey) {
    const struct ra_route_node *node = &survey->route->nodes.at[survey->node];
    const struct ra_stretch *stretch = &node->side[survey->side];
    const struct ra_operand *operands = survey->function->operands.at;
    const struct ra_op *ops = survey->function->ops.at;
    uint32_t step = node->first_step;
    for (uint32_t at = stretch->first_op, end = stretch->end_op; at < end; at++) {
        const struct ra_op *op = &ops[at];
        if (op->kind != RA_OP_PHI)
            note_reads(survey, &operands[op->inputs], op->clobbers - op->inputs);
        if (survey->exit_reads.count && op->kind == RA_OP_ORDERED && ra_step_returns(survey->route, step++))
            note_exit_reads(survey);
        note_writes(survey, &operands[op->clobbers], op->targets - op->clobbers);
        note_writes(survey, &operands[op->defs], op->inputs - op->defs);
    }
    if (stretch->edge != RA_NONE)
        note_writes(survey, &operands[stretch->edge + 1],
                    ra_overwrites_end(survey->function, stretch->edge) - stretch->edge - 1);
}

/* The function's own phis read their inputs at the end of the predecessor. */
static void survey_phi_inputs(const struct survey *survey) {
    const struct ra_route *route = survey->route;
    const struct ra_op *ops = survey->function->ops.at;
    uint32_t block = route->nodes.at[survey->node].side[survey->side].block;
    const uint32_t *first_edge = &route->graph.first_successor.at[survey->node];
    for (uint32_t edge = first_edge[0]; edge < first_edge[1]; edge++) {
        const struct ra_stretch *next = &route->nodes.at[route->graph.successors.at[edge]].side[survey->side];
        for (uint32_t at = next->first_op, end = ra_phis_end(survey->function, next); at < end; at++)
            note_reads(survey, ra_phi_input(survey->function, &ops[at], block), 1);
    }
}

static void enqueue(struct ra_placement *placement, uint32_t node, uint32_t storage) {
    if (placement->queued_mark.at[node] != storage) {
        placement->queued_mark.at[node] = storage;
        placement->queue.at[placement->queue.count++] = node;
    }
}

static void mark_live(struct ra_placement *placement, uint32_t node, uint32_t storage) {
    if (placement->live_mark.at[node] != storage) {
        placement->live_mark.at[node] = storage;
        placement->queue.at[placement->queue.count++] = node;
    }
}

static uint32_t node_of(const struct ra_graph *graph, uint32_t item) {
    return graph->by_depth_order.at[item & ~SETS_WHOLE];
}

/* One read at the nearest dominator of all the reads stands for them. `phi_mark` meanwhile marks the nodes that set the
 * storage, with a number that no storage has. */
static uint32_t search_for_home(struct ra_placement *placement, const struct ra_graph *graph, uint32_t number) {
    const struct ra_storage *storage = &placement->storages.at[number];
    const struct ra_link *links = placement->links.at;
    uint32_t steps = 0;
    uint32_t home = node_of(graph, storage->first_read);
    while (graph->subtree_end.at[home] <= storage->last_read && steps++ < SHORT_SEARCH)
        home = graph->dominator.at[home];
    placement->phi_mark.at[node_of(graph, storage->first_set)] = number | SETS_WHOLE;
    for (uint32_t link = storage->other_defs; link != RA_NONE && steps++ < SHORT_SEARCH; link = links[link].next)
        if (links[link].item & SETS_WHOLE)
            placement->phi_mark.at[node_of(graph, links[link].item)] = number | SETS_WHOLE;
    placement->queue.count = 0;
    mark_live(placement, home, number);
    while (placement->queue.count && steps < SHORT_SEARCH) {
        uint32_t node = placement->queue.at[--placement->queue.count];
        while (home && (home == node || !ra_dominates(graph, home, node)) && steps++ < SHORT_SEARCH)
            home = graph->dominator.at[home];
        for (uint32_t i = 0; i < ra_predecessor_count(graph, node) && steps++ < SHORT_SEARCH; i++)
            if (placement->phi_mark.at[ra_predecessor(graph, node, i)] != (number | SETS_WHOLE))
                mark_live(placement, ra_predecessor(graph, node, i), number);
    }
    return steps < SHORT_SEARCH ? home : 0;
}

static uint32_t find_home(struct ra_placement *placement, const struct ra_graph *graph, uint32_t number) {
    const struct ra_storage *storage = &placement->storages.at[number];
    if (storage->first_set == RA_NONE)
        return 0;
    uint32_t first = node_of(graph, storage->first_set);
    if (storage->first_set < storage->first_read && storage->last_read < graph->subtree_end.at[first])
        return first;
    return search_for_home(placement, graph, number);
}

static void place_for_storage(struct ra_placement *placement, const struct ra_graph *graph, uint32_t number,
                              struct ra_effort *effort) {
    const struct ra_storage *storage = &placement->storages.at[number];
    uint32_t home = find_home(placement, graph, number);
    placement->queue.count = 0;
    if (storage->first_set != RA_NONE && node_of(graph, storage->first_set) != home)
        enqueue(placement, node_of(graph, storage->first_set), number);
    for (uint32_t link = storage->other_defs; link != RA_NONE; link = placement->links.at[link].next)
        enqueue(placement, node_of(graph, placement->links.at[link].item), number);
    while (placement->queue.count) {
        uint32_t node = placement->queue.at[--placement->queue.count];
        for (uint32_t link = graph->first_frontier.at[node]; link != RA_NONE; link = graph->frontiers.at[link].next) {
            uint32_t join = graph->frontiers.at[link].item;
            if (!ra_spend(effort, 1))
                return;
            if (placement->phi_mark.at[join] == number || join == home || !ra_dominates(graph, home, join))
                continue;
            placement->phi_mark.at[join] = number;
            if (!ra_spend(effort, ra_predecessor_count(graph, join)) ||
                !ra_allocated(effort,
                              ra_vec_push(&placement->links, (struct ra_link){number, placement->first_phi.at[join]})))
                return;
            placement->first_phi.at[join] = placement->links.count - 1;
            enqueue(placement, join, number);
        }
    }
}

static bool reset(struct ra_placement *placement, const struct ra_function *function, uint32_t node_count) {
    const struct ra_vocabulary *vocabulary = function->vocabulary;
    placement->links.count = 0;
    if (!ra_vec_resize(&placement->storages, ra_storage_count(function)) ||
        !ra_ids_fill(&placement->first_phi, node_count, RA_NONE) ||
        !ra_ids_fill(&placement->phi_mark, node_count, RA_NONE) ||
        !ra_ids_fill(&placement->live_mark, node_count, RA_NONE) ||
        !ra_ids_fill(&placement->queued_mark, node_count, RA_NONE) || !ra_vec_reserve(&placement->queue, node_count))
        return false;
    uint32_t roots = vocabulary->roots.count;
    for (uint32_t i = 0; i < placement->storages.count; i++) {
        uint16_t size =
            i < roots ? vocabulary->registers.at[vocabulary->roots.at[i]].size : ra_variable_size(function, i - roots);
        placement->storages.at[i] = (struct ra_storage){RA_NONE, RA_NONE, RA_NONE, RA_NONE, 0, size};
    }
    return true;
}

bool ra_place_phis(struct ra_placement *placement, const struct ra_route *route, enum ra_side side,
                   struct ra_exit_reads exit_reads, struct ra_effort *effort) {
    const struct ra_function *function = route->function[side];
    if (!ra_allocated(effort, reset(placement, function, route->nodes.count)))
        return false;
    struct survey survey = {
        placement, placement->storages.at, ra_locator_of(function), route, function, side, exit_reads, effort, 0, 0};
    for (; survey.order < route->nodes.count; survey.order++) {
        survey.node = route->graph.by_depth_order.at[survey.order];
        survey_ops(&survey);
        survey_phi_inputs(&survey);
    }
    for (uint32_t i = 0; i < placement->storages.count && ra_may_go_on(effort); i++)
        if (survey.storages[i].first_read != RA_NONE)
            place_for_storage(placement, &route->graph, i, effort);
    return ra_may_go_on(effort);
}

void ra_placement_free(struct ra_placement *placement) {
    free(placement->storages.at);
    free(placement->first_phi.at);
    free(placement->links.at);
    free(placement->phi_mark.at);
    free(placement->queued_mark.at);
    free(placement->live_mark.at);
    free(placement->queue.at);
}
