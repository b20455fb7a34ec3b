/* Turns conditional ops into control flow, so that no later pass meets a write that may not happen.
 *
 * A run of ops under one test or its inverse becomes one test and two arms. The run reaches across other ops that
 * leave the flags alone, which go into both arms: then a spill between two conditional ops does not change the shape,
 * and a register that both arms write is seen not to keep its old value. */
#include "oracle/lowering/checker.h"

/* While nodes are being made, a successor may be a step, marked so. */
static constexpr uint32_t STEP = 0x80000000U;

static bool add_node(struct ra_body *body, enum ra_node_kind kind, uint32_t step) {
    struct ra_node node = {.step = step, .first_successor = body->successors.count, .block = RA_NONE, .kind = kind};
    return ra_vec_push(&body->nodes, node);
}

static bool add_successor(struct ra_body *body, uint32_t successor) {
    ra_vec_last(&body->nodes)->successor_count++;
    return ra_vec_push(&body->successors, successor);
}

static uint32_t following(const struct ra_body *body, uint32_t step) {
    return STEP | (body->graph.steps.at[step].is_last ? body->graph.steps.count : step + 1);
}

/* The op's targets come first, and then `next` if it can go on. */
static bool add_op(struct ra_body *body, uint32_t index, uint32_t next) {
    const struct ra_cfg_op *step = &body->graph.steps.at[index];
    const struct ra_action *action = &body->actions.at[index];
    bool ok = add_node(body, RA_NODE_OP, index);
    for (uint32_t i = 0; ok && i < step->target_count; i++)
        ok = add_successor(body, STEP | body->graph.targets.at[step->first_target + i]);
    bool goes_on = step->kind == RA_FLOW_NEXT || (step->conditional && !action->condition) ||
                   (step->kind == RA_FLOW_CALL && !(action->flags & RA_MEANS_NO_RETURN));
    return ok && (!goes_on || add_successor(body, next));
}

/* The last step of the run that `first` begins. */
static uint32_t end_of_run(const struct ra_code_checker *checker, const struct ra_body *body, uint32_t first) {
    uint32_t last = first;
    for (uint32_t at = first;; at++) {
        const struct ra_cfg_op *step = &body->graph.steps.at[at];
        const struct ra_action *action = &body->actions.at[at];
        if (action->condition && action->condition != body->actions.at[first].condition)
            return last;
        last = action->condition ? at : last;
        if (step->kind != RA_FLOW_NEXT || step->is_last || step[1].is_target ||
            ((action->writes | action->clobbers) & checker->machine.status))
            return last;
    }
}

static bool runs_in_arm(const struct ra_action *action, bool holds) {
    return !action->condition || !(action->flags & RA_MEANS_INVERSE) == holds;
}

static bool add_arm(struct ra_body *body, uint32_t first, uint32_t last, bool holds, uint32_t *entry) {
    uint32_t final = RA_NONE;
    for (uint32_t step = first; step <= last; step++)
        final = runs_in_arm(&body->actions.at[step], holds) ? step : final;
    *entry = final == RA_NONE ? following(body, last) : body->nodes.count;
    for (uint32_t step = first; step <= last; step++)
        if (runs_in_arm(&body->actions.at[step], holds) &&
            !add_op(body, step, step == final ? following(body, last) : body->nodes.count + 1))
            return false;
    return true;
}

static bool add_run(struct ra_body *body, uint32_t first, uint32_t last) {
    uint32_t edges = body->successors.count, arms[2] = {};
    if (!add_node(body, RA_NODE_TEST, first) || !add_successor(body, 0) || !add_successor(body, 0) ||
        !add_arm(body, first, last, true, &arms[0]) || !add_arm(body, first, last, false, &arms[1]))
        return false;
    memcpy(&body->successors.at[edges], arms, sizeof arms);
    return true;
}

static bool add_nodes(const struct ra_code_checker *checker, struct ra_body *body) {
    uint32_t count = body->graph.steps.count;
    body->nodes.count = body->successors.count = 0;
    if (!ra_ids_fill(&body->node_of_step, (size_t)count + 1, RA_NONE) || !ra_vec_reserve(&body->nodes, count + 1))
        return false;
    for (uint32_t step = 0, last; step < count; step = last + 1) {
        bool is_conditional = body->actions.at[step].condition;
        body->node_of_step.at[step] = body->nodes.count;
        last = is_conditional ? end_of_run(checker, body, step) : step;
        if (!(is_conditional ? add_run(body, step, last) : add_op(body, step, following(body, step))))
            return false;
    }
    body->node_of_step.at[count] = body->nodes.count;
    return add_node(body, RA_NODE_END, count - 1);
}

/* A call into the function's own body is an edge that the graph lacks. Indirect jumps without a table share one list of
 * targets, so their edges can grow as the square of the function. */
static bool check_edges(struct ra_code_checker *checker, const struct ra_body *body) {
    enum { SPARE_EDGES = 1 << 20, EDGES_A_STEP = 16 };
    uint64_t edges = 0;
    for (uint32_t step = 0; step < body->graph.steps.count; step++) {
        if (body->graph.steps.at[step].calls_inward)
            return ra_give_up(checker, body, step, "it calls into its own function, as a far jump or a subroutine");
        edges += body->graph.steps.at[step].target_count;
    }
    return edges <= SPARE_EDGES + body->graph.targets.count + (uint64_t)EDGES_A_STEP * body->graph.steps.count ||
           ra_give_up(checker, body, RA_NONE, "its indirect jumps have too many possible targets to follow");
}

bool ra_expand_conditions(struct ra_code_checker *checker, struct ra_body *body) {
    if (!check_edges(checker, body) || !ra_got_memory(checker, add_nodes(checker, body)))
        return false;
    for (uint32_t i = 0; i < body->successors.count; i++)
        if (body->successors.at[i] & STEP)
            body->successors.at[i] = body->node_of_step.at[body->successors.at[i] & ~STEP];
    return true;
}

bool ra_node_is_join(const struct ra_body *body, uint32_t node) {
    struct ra_list_walk walk = ra_list_walk(&body->predecessors, node);
    return ra_list_next(&walk) && (node == 0 || ra_list_next(&walk));
}
