/* Runs both functions from their entries, side by side. A node is a pair of positions, one in each function; from
 * there both run on until one reaches the end of a block or a branch. Ordered ops pair in order, and the targets of a
 * paired branch pair by position. Labels play no part.
 *
 * Soundness: every path of the route is a path of each function with the same ordered ops in the same order, and
 * where the two take equal inputs they branch alike, so every pair of executions follows a path of the route. Blocks
 * that no path reaches never run, and are left out.
 *
 * Any pairing of positions is sound. The one chosen keeps the route as small as the functions: a side waits on an edge
 * while the other goes through blocks that were added there, so that both enter a join together. */
#include "oracle/allocation/lockstep.h"

/* A fate is the index of the next ordered op, or one of these. */
static constexpr uint32_t UNKNOWN = RA_NONE;
static constexpr uint32_t ENDS = RA_NONE - 1;
static constexpr uint32_t SPINS = RA_NONE - 2;

/* Where a side goes next: to an op of its block, along an edge, or, with neither, nowhere. */
struct position {
    uint32_t block, op, edge;
};

struct pairing {
    struct ra_lockstep *lockstep;
    struct ra_route *route;
    struct ra_wording *wording;
    struct ra_effort *effort;
    uint32_t node;
};

static const struct ra_function *function_of(const struct pairing *pairing, enum ra_side side) {
    return pairing->route->function[side];
}

static uint32_t next_ordered(const struct ra_function *function, uint32_t op, uint32_t end) {
    while (op < end && function->ops.at[op].kind != RA_OP_ORDERED)
        op++;
    return op;
}

static uint32_t fate_of_block(const struct pairing *pairing, enum ra_side side, uint32_t number) {
    const struct ra_function *function = function_of(pairing, side);
    uint32_t *fates = pairing->lockstep->fate[side].at;
    ra_ids *chain = &pairing->lockstep->chain;
    for (chain->count = 0; fates[number] == UNKNOWN;) {
        const struct ra_block *block = &function->blocks.at[number];
        if (block->first_ordered != RA_NONE || block->jump == RA_NONE) {
            fates[number] = ra_min(block->first_ordered, ENDS);
            break;
        }
        fates[number] = SPINS; /* which stands if the chain comes back here */
        chain->at[chain->count++] = number;
        number = function->operands.at[block->jump].block;
    }
    while (chain->count)
        fates[chain->at[--chain->count]] = fates[number];
    return fates[number];
}

static uint32_t target_of(const struct pairing *pairing, enum ra_side side, uint32_t edge) {
    return function_of(pairing, side)->operands.at[edge].block;
}

static uint32_t fate_of(const struct pairing *pairing, enum ra_side side, struct position at) {
    const struct ra_function *function = function_of(pairing, side);
    if (at.op != RA_NONE) {
        uint32_t end = function->blocks.at[at.block].end_op;
        uint32_t ordered = next_ordered(function, at.op, end);
        if (ordered < end)
            return ordered;
        at.edge = function->blocks.at[at.block].jump;
    }
    return at.edge == RA_NONE ? ENDS : fate_of_block(pairing, side, target_of(pairing, side, at.edge));
}

static uint32_t block_of(const struct ra_function *function, uint32_t op) {
    uint32_t i = 0;
    while (function->blocks.at[function->layout.at[i]].end_op <= op)
        i++;
    return function->layout.at[i];
}

static const char *fate_words(const struct pairing *pairing, enum ra_side side, uint32_t fate, uint32_t from_block) {
    struct ra_wording *wording = pairing->wording;
    if (fate < SPINS)
        return ra_words(wording, "'%s' in block %s", ra_op_site(wording, side, fate).op,
                        ra_block_words(wording, side, block_of(function_of(pairing, side), fate)));
    return ra_words(wording, "%s after block %s", fate == ENDS ? "the end of the function" : "an endless loop of jumps",
                    ra_block_words(wording, side, from_block));
}

static bool part_ways(const struct pairing *pairing, struct ra_step ops, const char *message) {
    ra_report_change(pairing->wording, ops, message);
    ra_report_note(pairing->wording->report, nullptr, 0,
                   "the two sides cannot be paired from here, so no value was checked");
    return false;
}

/* `fates` are what each side does next, and differ. */
static bool part_at(const struct pairing *pairing, struct ra_step fates) {
    const struct ra_stretch *here = pairing->route->nodes.at[pairing->node].side;
    const char *words[RA_SIDES];
    struct ra_step ops;
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        words[side] = fate_words(pairing, side, fates.op[side], here[side].block);
        ops.op[side] = fates.op[side] < SPINS ? fates.op[side] : RA_NONE;
    }
    return part_ways(pairing, ops,
                     ra_words(pairing->wording, "%s stands where the code before allocation has %s", words[RA_AFTER],
                              words[RA_BEFORE]));
}

static bool same_start(const struct ra_stretch *a, const struct ra_stretch *b) {
    return a->block == b->block && a->first_op == b->first_op && a->edge == b->edge;
}

static bool node_starts_at(const struct ra_route_node *node, const struct ra_stretch *start) {
    return same_start(&node->side[RA_BEFORE], &start[RA_BEFORE]) && same_start(&node->side[RA_AFTER], &start[RA_AFTER]);
}

static uint32_t node_at(const struct pairing *pairing, const struct ra_stretch *start) {
    struct ra_lockstep *lockstep = pairing->lockstep;
    struct ra_route *route = pairing->route;
    uint32_t *first = &lockstep->node_at_op.at[start[RA_BEFORE].first_op];
    if (*first == RA_NONE) {
        *first = route->nodes.count;
    } else if (node_starts_at(&route->nodes.at[*first], start)) {
        return *first;
    } else {
        uint64_t hash = XXH3_64bits(start, RA_SIDES * sizeof *start);
        struct ra_probe probe = ra_index_probe(&lockstep->other_nodes, hash);
        for (uint32_t node; (node = ra_index_next(&lockstep->other_nodes, &probe)) != RA_NONE;)
            if (node_starts_at(&route->nodes.at[node], start))
                return node;
        if (!ra_allocated(pairing->effort, ra_index_add(&lockstep->other_nodes, hash, route->nodes.count)))
            return RA_NONE;
    }
    struct ra_route_node node = {{start[RA_BEFORE], start[RA_AFTER]}, 0, pairing->node};
    return ra_allocated(pairing->effort, ra_vec_push(&route->nodes, node)) ? route->nodes.count - 1 : RA_NONE;
}

static bool link_to(const struct pairing *pairing, const struct ra_stretch *start) {
    uint32_t node = node_at(pairing, start);
    return node != RA_NONE && ra_allocated(pairing->effort, ra_vec_push(&pairing->route->graph.successors, node));
}

static struct ra_stretch start_of_block(const struct ra_function *function, uint32_t block) {
    uint32_t first = function->blocks.at[block].first_op;
    return (struct ra_stretch){block, first, first, RA_NONE};
}

/* Whether an edge leads to a block that could have been added on it: it has no other way in, and only goes on. */
static bool leads_to_detour(const struct pairing *pairing, enum ra_side side, uint32_t edge) {
    const struct ra_function *function = function_of(pairing, side);
    uint32_t number = target_of(pairing, side, edge);
    const struct ra_block *block = &function->blocks.at[number];
    return block->edges_in == 1 && number != function->layout.at[0] && block->jump != RA_NONE &&
           block->first_ordered == RA_NONE;
}

static bool overwrites_are_due(const struct pairing *pairing, enum ra_side side, uint32_t edge) {
    return edge != RA_NONE && ra_overwrites_end(function_of(pairing, side), edge) > edge + 1 &&
           pairing->route->nodes.at[pairing->node].side[side].edge != edge;
}

static bool must_wait(const struct pairing *pairing, enum ra_side side, const struct position *next) {
    enum ra_side other = side == RA_BEFORE ? RA_AFTER : RA_BEFORE;
    if (overwrites_are_due(pairing, side, next[side].edge) || overwrites_are_due(pairing, other, next[other].edge))
        return true;
    return next[other].edge != RA_NONE &&
           function_of(pairing, side)->blocks.at[target_of(pairing, side, next[side].edge)].edges_in > 1 &&
           leads_to_detour(pairing, other, next[other].edge);
}

static bool go_on(const struct pairing *pairing, const struct position *next) {
    struct ra_step fates = {{fate_of(pairing, RA_BEFORE, next[RA_BEFORE]), fate_of(pairing, RA_AFTER, next[RA_AFTER])}};
    if (fates.op[RA_BEFORE] >= SPINS || fates.op[RA_AFTER] >= SPINS)
        return fates.op[RA_BEFORE] == fates.op[RA_AFTER] || part_at(pairing, fates);
    struct ra_stretch start[RA_SIDES];
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        const struct ra_function *function = function_of(pairing, side);
        struct position at = next[side];
        uint32_t block_end = function->blocks.at[at.block].end_op;
        if (at.op != RA_NONE)
            start[side] = (struct ra_stretch){at.block, at.op, at.op, RA_NONE};
        else if (must_wait(pairing, side, next))
            start[side] = (struct ra_stretch){at.block, block_end, block_end, at.edge};
        else
            start[side] = start_of_block(function, target_of(pairing, side, at.edge));
    }
    return link_to(pairing, start);
}

/* An op is paired more than once where the route runs a block twice. */
static bool is_new_pairing(const struct pairing *pairing, struct ra_step step) {
    ra_ids *reported = &pairing->lockstep->reported;
    return step.op[RA_AFTER] >= reported->count || !reported->at[step.op[RA_AFTER]];
}

static void remember_findings(const struct pairing *pairing, struct ra_step step, uint32_t known_findings) {
    ra_ids *reported = &pairing->lockstep->reported;
    if (pairing->wording->report->findings.count > known_findings &&
        ra_allocated(pairing->effort, ra_ids_reach(reported, step.op[RA_AFTER], false)))
        reported->at[step.op[RA_AFTER]] = true;
}

static bool part_at_branch(const struct pairing *pairing, struct ra_step step) {
    struct ra_wording *wording = pairing->wording;
    const struct ra_stretch *here = pairing->route->nodes.at[pairing->node].side;
    return part_ways(pairing, step,
                     ra_words(wording, "'%s' in block %s has not the same ways on as it had in block %s",
                              ra_op_site(wording, RA_AFTER, step.op[RA_AFTER]).op,
                              ra_block_words(wording, RA_AFTER, here[RA_AFTER].block),
                              ra_block_words(wording, RA_BEFORE, here[RA_BEFORE].block)));
}

static bool follow_branch(const struct pairing *pairing, struct ra_step step) {
    struct position taken[RA_SIDES];
    struct position onward[RA_SIDES];
    uint32_t end[RA_SIDES];
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        const struct ra_function *function = function_of(pairing, side);
        struct ra_stretch *stretch = &pairing->route->nodes.at[pairing->node].side[side];
        stretch->end_op = step.op[side] + 1;
        bool is_last = stretch->end_op == function->blocks.at[stretch->block].end_op;
        taken[side] = (struct position){stretch->block, RA_NONE, function->ops.at[step.op[side]].targets};
        onward[side] = (struct position){stretch->block, is_last ? RA_NONE : stretch->end_op, RA_NONE};
        end[side] = function->ops.at[step.op[side]].end;
    }
    uint32_t known_findings = pairing->wording->report->findings.count;
    while (taken[RA_BEFORE].edge < end[RA_BEFORE] && taken[RA_AFTER].edge < end[RA_AFTER]) {
        if (!go_on(pairing, taken))
            return false;
        struct ra_operand_range overwrites[RA_SIDES];
        for (enum ra_side side = 0; side < RA_SIDES; side++) {
            overwrites[side].first = taken[side].edge + 1;
            overwrites[side].end = taken[side].edge = ra_overwrites_end(function_of(pairing, side), taken[side].edge);
        }
        if (overwrites[RA_BEFORE].first < overwrites[RA_BEFORE].end && is_new_pairing(pairing, step))
            ra_check_destroyed(&pairing->lockstep->clobbers, pairing->wording, step, overwrites[RA_BEFORE],
                               overwrites[RA_AFTER]);
    }
    remember_findings(pairing, step, known_findings);
    if (taken[RA_BEFORE].edge < end[RA_BEFORE] || taken[RA_AFTER].edge < end[RA_AFTER] ||
        (onward[RA_BEFORE].op == RA_NONE) != (onward[RA_AFTER].op == RA_NONE))
        return part_at_branch(pairing, step);
    return onward[RA_BEFORE].op == RA_NONE || go_on(pairing, onward);
}

static bool pair_ops(const struct pairing *pairing, struct ra_step step) {
    struct ra_wording *wording = pairing->wording;
    const struct ra_op *before = &function_of(pairing, RA_BEFORE)->ops.at[step.op[RA_BEFORE]];
    enum ra_likeness likeness = ra_compare_ops(pairing->route, step);
    if (likeness == RA_OTHER_OP)
        return part_at(pairing, step);
    if ((likeness == RA_OTHER_LITERAL || before->clobbers < before->targets) && is_new_pairing(pairing, step)) {
        uint32_t known_findings = wording->report->findings.count;
        if (likeness == RA_SAME_OP)
            ra_check_clobbers(&pairing->lockstep->clobbers, wording, step);
        else
            ra_report_change(wording, step,
                             ra_words(wording, "'%s' has another immediate or symbol than before allocation",
                                      ra_op_site(wording, RA_AFTER, step.op[RA_AFTER]).op));
        remember_findings(pairing, step, known_findings);
    }
    return ra_allocated(pairing->effort, ra_vec_push(&pairing->route->steps, step));
}

static bool branches(const struct pairing *pairing, enum ra_side side, uint32_t op) {
    const struct ra_op *at = &function_of(pairing, side)->ops.at[op];
    return at->targets < at->end;
}

static bool run_node(const struct pairing *pairing) {
    struct ra_route_node *node = &pairing->route->nodes.at[pairing->node];
    struct ra_step at;
    uint32_t end[RA_SIDES];
    node->first_step = pairing->route->steps.count;
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        at.op[side] = node->side[side].first_op;
        end[side] = function_of(pairing, side)->blocks.at[node->side[side].block].end_op;
    }
    for (;; at.op[RA_BEFORE]++, at.op[RA_AFTER]++) {
        for (enum ra_side side = 0; side < RA_SIDES; side++)
            at.op[side] = next_ordered(function_of(pairing, side), at.op[side], end[side]);
        if (at.op[RA_BEFORE] == end[RA_BEFORE] || at.op[RA_AFTER] == end[RA_AFTER])
            break;
        if (!pair_ops(pairing, at))
            return false;
        if (branches(pairing, RA_BEFORE, at.op[RA_BEFORE]) || branches(pairing, RA_AFTER, at.op[RA_AFTER]))
            return follow_branch(pairing, at);
    }
    struct position next[RA_SIDES];
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        struct ra_stretch *stretch = &node->side[side];
        stretch->end_op = at.op[side];
        next[side] = (struct position){stretch->block, RA_NONE, stretch->edge};
        if (at.op[side] < end[side])
            next[side].op = at.op[side];
        else if (stretch->edge == RA_NONE)
            next[side].edge = function_of(pairing, side)->blocks.at[stretch->block].jump;
    }
    return go_on(pairing, next);
}

static bool start(const struct pairing *pairing) {
    struct ra_lockstep *lockstep = pairing->lockstep;
    struct ra_route *route = pairing->route;
    route->nodes.count = route->steps.count = route->graph.first_successor.count = route->graph.successors.count = 0;
    lockstep->reported.count = 0;
    ra_index_clear(&lockstep->other_nodes);
    ra_clobber_check_reset(&lockstep->clobbers);
    struct ra_route_node entry = {.parent = RA_NONE};
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        const struct ra_function *function = route->function[side];
        entry.side[side] = start_of_block(function, function->layout.at[0]);
        if (!ra_ids_fill(&lockstep->fate[side], function->blocks.count, UNKNOWN) ||
            !ra_vec_reserve(&lockstep->chain, function->blocks.count))
            return false;
    }
    return ra_ids_fill(&lockstep->node_at_op, (size_t)route->function[RA_BEFORE]->ops.count + 1, RA_NONE) &&
           ra_vec_push(&route->nodes, entry) && ra_vec_push(&route->graph.first_successor, 0) &&
           link_to(pairing, entry.side);
}

static uint32_t node_cost(const struct ra_route *route, uint32_t number) {
    enum { COST_OF_A_NODE = 16 };
    uint32_t cost = COST_OF_A_NODE;
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        const struct ra_stretch *stretch = &route->nodes.at[number].side[side];
        const struct ra_op *ops = route->function[side]->ops.at;
        if (stretch->first_op < stretch->end_op)
            cost += ops[stretch->end_op - 1].end - ops[stretch->first_op].defs + stretch->end_op - stretch->first_op;
    }
    return cost;
}

bool ra_walk_in_lockstep(struct ra_lockstep *lockstep, struct ra_route *route, struct ra_wording *wording,
                         struct ra_effort *effort) {
    struct pairing pairing = {lockstep, route, wording, effort, 0};
    struct ra_graph *graph = &route->graph;
    if (!ra_allocated(effort, start(&pairing)))
        return false;
    /* Nodes are run in the order that they were found, so each one's parent is on a shortest path. */
    while (ra_allocated(effort, ra_vec_push(&graph->first_successor, graph->successors.count))) {
        if (++pairing.node == route->nodes.count)
            return true;
        if (!run_node(&pairing) || !ra_spend(effort, node_cost(route, pairing.node)))
            break;
    }
    return false;
}

void ra_lockstep_free(struct ra_lockstep *lockstep) {
    for (enum ra_side side = 0; side < RA_SIDES; side++)
        free(lockstep->fate[side].at);
    free(lockstep->node_at_op.at);
    ra_index_free(&lockstep->other_nodes);
    free(lockstep->reported.at);
    free(lockstep->chain.at);
    ra_clobber_check_free(&lockstep->clobbers);
}
