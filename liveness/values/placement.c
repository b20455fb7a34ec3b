/* Storage needs a phi at the iterated dominance frontier of the nodes that write it (Cytron et al.). Two kinds of phi
 * are left out, as no read can see them:
 *
 * - all those of storage that each node sets whole before it reads it;
 * - where one node, the home, sets the storage whole and dominates every read, all those that the home does not
 *   strictly dominate. Any path from such a phi to a read passes through the home.
 *
 * So SSA input gets no phis but its own, and a loop's variables get none in the loops around it. */
#include "liveness/values/placement.h"

struct survey {
    struct ra_placement *placement;
    const struct ra_route *route;
    const struct ra_function *function;
    enum ra_side side;
    struct ra_exit_reads exit_reads;
    struct ra_effort *effort;
    uint32_t node;
};

static inline void note_read(const struct survey *survey, struct ra_place place) {
    struct ra_span own;
    for (struct ra_span_walk walk = ra_place_spans(survey->function, place, &own); walk.left;) {
        struct ra_storage *storage = &survey->placement->storages.at[ra_span_next(&walk).storage];
        if (storage->set_in == survey->node)
            continue;
        storage->crosses_nodes = true;
        if (storage->home == RA_NONE || !ra_dominates(&survey->route->graph, storage->home, survey->node))
            storage->home = 0;
    }
}

static inline void note_write(const struct survey *survey, const struct ra_operand *operand) {
    struct ra_placement *placement = survey->placement;
    struct ra_span own;
    for (struct ra_span_walk walk = ra_place_spans(survey->function, operand->place, &own); walk.left;) {
        struct ra_span span = ra_span_next(&walk);
        struct ra_storage *storage = &placement->storages.at[span.storage];
        if (ra_sets_whole(span, storage->size, operand->flags)) {
            storage->set_in = survey->node;
            if (storage->home == RA_NONE)
                storage->home = survey->node;
        }
        if (storage->written_in == survey->node)
            continue;
        storage->written_in = survey->node;
        if (ra_allocated(survey->effort,
                         ra_vec_push(&placement->links, (struct ra_link){survey->node, storage->first_def})))
            storage->first_def = placement->links.count - 1;
    }
}

static void survey_ops(const struct survey *survey) {
    const struct ra_route_node *node = &survey->route->nodes.at[survey->node];
    const struct ra_stretch *stretch = &node->side[survey->side];
    const struct ra_operand *operands = survey->function->operands.at;
    uint32_t step = node->first_step;
    for (uint32_t at = stretch->first_op; at < stretch->end_op; at++) {
        const struct ra_op *op = &survey->function->ops.at[at];
        if (op->kind != RA_OP_PHI)
            for (uint32_t i = op->inputs; i < op->clobbers; i++)
                if (operands[i].kind == RA_OPERAND_USE)
                    note_read(survey, operands[i].place);
        if (survey->exit_reads.count && op->kind == RA_OP_ORDERED && ra_step_returns(survey->route, step++))
            for (uint32_t i = 0; i < survey->exit_reads.count; i++)
                note_read(survey, survey->exit_reads.at[i]);
        for (uint32_t i = op->clobbers; i < op->targets; i++)
            note_write(survey, &operands[i]);
        for (uint32_t i = op->defs; i < op->inputs; i++)
            note_write(survey, &operands[i]);
    }
    if (stretch->edge != RA_NONE)
        for (uint32_t i = stretch->edge + 1, end = ra_overwrites_end(survey->function, stretch->edge); i < end; i++)
            note_write(survey, &operands[i]);
}

/* The function's own phis read their inputs at the end of the predecessor. */
static void survey_phi_inputs(const struct survey *survey) {
    const struct ra_route *route = survey->route;
    const struct ra_op *ops = survey->function->ops.at;
    uint32_t block = route->nodes.at[survey->node].side[survey->side].block;
    const uint32_t *first_edge = &route->graph.first_successor.at[survey->node];
    for (uint32_t edge = first_edge[0]; edge < first_edge[1]; edge++) {
        const struct ra_stretch *next = &route->nodes.at[route->graph.successors.at[edge]].side[survey->side];
        for (uint32_t at = next->first_op; at < next->end_op && ops[at].kind == RA_OP_PHI; at++) {
            const struct ra_operand *input = ra_phi_input(survey->function, &ops[at], block);
            if (input->kind == RA_OPERAND_USE)
                note_read(survey, input->place);
        }
    }
}

static void enqueue(struct ra_placement *placement, uint32_t node, uint32_t storage) {
    if (placement->queued_mark.at[node] != storage) {
        placement->queued_mark.at[node] = storage;
        placement->queue.at[placement->queue.count++] = node;
    }
}

static bool place_for_storage(struct ra_placement *placement, const struct ra_graph *graph, uint32_t number,
                              struct ra_effort *effort) {
    const struct ra_storage *storage = &placement->storages.at[number];
    placement->queue.count = 0;
    for (uint32_t link = storage->first_def; link != RA_NONE; link = placement->links.at[link].next)
        if (placement->links.at[link].item != storage->home)
            enqueue(placement, placement->links.at[link].item, number);
    while (placement->queue.count) {
        uint32_t node = placement->queue.at[--placement->queue.count];
        for (uint32_t link = graph->first_frontier.at[node]; link != RA_NONE; link = graph->frontiers.at[link].next) {
            uint32_t join = graph->frontiers.at[link].item;
            if (!ra_spend(effort, 1))
                return false;
            if (placement->phi_mark.at[join] == number || join == storage->home ||
                !ra_dominates(graph, storage->home, join))
                continue;
            placement->phi_mark.at[join] = number;
            if (!ra_spend(effort, ra_predecessor_count(graph, join)) ||
                !ra_allocated(effort,
                              ra_vec_push(&placement->links, (struct ra_link){number, placement->first_phi.at[join]})))
                return false;
            placement->first_phi.at[join] = placement->links.count - 1;
            enqueue(placement, join, number);
        }
    }
    return true;
}

static bool reset(struct ra_placement *placement, const struct ra_function *function, uint32_t node_count) {
    const struct ra_vocabulary *vocabulary = function->vocabulary;
    placement->links.count = 0;
    if (!ra_vec_resize(&placement->storages, ra_storage_count(function)) ||
        !ra_ids_fill(&placement->first_phi, node_count, RA_NONE) ||
        !ra_ids_fill(&placement->phi_mark, node_count, RA_NONE) ||
        !ra_ids_fill(&placement->queued_mark, node_count, RA_NONE) || !ra_vec_reserve(&placement->queue, node_count))
        return false;
    uint32_t roots = vocabulary->roots.count;
    for (uint32_t i = 0; i < placement->storages.count; i++) {
        uint16_t size =
            i < roots ? vocabulary->registers.at[vocabulary->roots.at[i]].size : function->variables.at[i - roots].size;
        placement->storages.at[i] = (struct ra_storage){RA_NONE, RA_NONE, RA_NONE, RA_NONE, size, false};
    }
    return true;
}

bool ra_place_phis(struct ra_placement *placement, const struct ra_route *route, enum ra_side side,
                   struct ra_exit_reads exit_reads, struct ra_effort *effort) {
    struct survey survey = {placement, route, route->function[side], side, exit_reads, effort, 0};
    if (!ra_allocated(effort, reset(placement, survey.function, route->nodes.count)))
        return false;
    for (uint32_t order = 0; order < route->nodes.count; order++) {
        survey.node = route->graph.by_depth_order.at[order];
        survey_ops(&survey);
        survey_phi_inputs(&survey);
    }
    for (uint32_t i = 0; i < placement->storages.count; i++)
        if (placement->storages.at[i].crosses_nodes && !place_for_storage(placement, &route->graph, i, effort))
            return false;
    return ra_may_go_on(effort);
}

void ra_placement_free(struct ra_placement *placement) {
    free(placement->storages.at);
    free(placement->first_phi.at);
    free(placement->links.at);
    free(placement->phi_mark.at);
    free(placement->queued_mark.at);
    free(placement->queue.at);
}
