/* Dominators are Lengauer and Tarjan's, with path compression and no recursion.
 *
 * The frontier lists leave entries out, to stay linear in deep loop nests. A join J belongs to the frontier of each
 * node on the way up the dominator tree from a predecessor of J to J's dominator. Where that way meets a node inside
 * a loop with head K, K is in the node's iterated frontier and lies further along the same way, so it is enough to
 * record J from K on. Joins are taken in reverse preorder, so inner loops are known in time, and J's dominator, which
 * precedes J, lies strictly above K. */
#include "liveness/values/dominance.h"

/* All indexed by, and holding, depth-first numbers, but for `number_of` and `node_at`. */
struct forest {
    uint32_t *number_of, *node_at, *parent, *semi, *ancestor, *label, *dominator, *bucket, *next_in_bucket, *stack;
};
enum { FOREST_ARRAYS = sizeof(struct forest) / sizeof(uint32_t *) };

static bool link_predecessors(struct ra_graph *graph) {
    uint32_t size = ra_graph_size(graph);
    uint32_t edges = graph->successors.count;
    if (!ra_ids_fill(&graph->first_predecessor, size + 1, 0) || !ra_vec_resize(&graph->predecessors, edges) ||
        !ra_vec_resize(&graph->edge_position, edges))
        return false;
    uint32_t *first = graph->first_predecessor.at;
    for (uint32_t edge = 0; edge < edges; edge++)
        graph->edge_position.at[edge] = first[graph->successors.at[edge] + 1]++;
    for (uint32_t node = 0; node < size; node++)
        first[node + 1] += first[node];
    for (uint32_t node = 0; node < size; node++)
        for (uint32_t edge = graph->first_successor.at[node]; edge < graph->first_successor.at[node + 1]; edge++)
            graph->predecessors.at[first[graph->successors.at[edge]] + graph->edge_position.at[edge]] = node;
    return true;
}

static void number_depth_first(const struct ra_graph *graph, const struct forest *forest) {
    uint32_t *next_edge = forest->stack;
    for (uint32_t node = 0; node < ra_graph_size(graph); node++)
        forest->number_of[node] = RA_NONE;
    forest->number_of[0] = forest->node_at[0] = next_edge[0] = 0;
    forest->parent[0] = RA_NONE;
    uint32_t count = 1;
    for (uint32_t at = 0; at != RA_NONE;) {
        if (next_edge[at] == graph->first_successor.at[forest->node_at[at] + 1]) {
            at = forest->parent[at];
            continue;
        }
        uint32_t node = graph->successors.at[next_edge[at]++];
        if (forest->number_of[node] != RA_NONE)
            continue;
        forest->number_of[node] = count;
        forest->node_at[count] = node;
        forest->parent[count] = at;
        next_edge[count] = graph->first_successor.at[node];
        at = count++;
    }
}

/* The vertex with the least semidominator on the way from `from` up to the root of its tree in the forest. */
static uint32_t evaluate(const struct forest *forest, uint32_t from) {
    uint32_t *ancestor = forest->ancestor;
    uint32_t depth = 0;
    for (uint32_t at = from; ancestor[at] != RA_NONE && ancestor[ancestor[at]] != RA_NONE; at = ancestor[at])
        forest->stack[depth++] = at;
    while (depth) {
        uint32_t at = forest->stack[--depth];
        if (forest->semi[forest->label[ancestor[at]]] < forest->semi[forest->label[at]])
            forest->label[at] = forest->label[ancestor[at]];
        ancestor[at] = ancestor[ancestor[at]];
    }
    return forest->label[from];
}

static void find_dominators(const struct ra_graph *graph, const struct forest *forest) {
    uint32_t size = ra_graph_size(graph);
    uint32_t *semi = forest->semi;
    for (uint32_t at = 0; at < size; at++) {
        semi[at] = forest->label[at] = at;
        forest->ancestor[at] = forest->bucket[at] = RA_NONE;
    }
    for (uint32_t at = size - 1; at > 0; at--) {
        uint32_t node = forest->node_at[at];
        for (uint32_t i = 0; i < ra_predecessor_count(graph, node); i++)
            semi[at] = ra_min(semi[at], semi[evaluate(forest, forest->number_of[ra_predecessor(graph, node, i)])]);
        forest->next_in_bucket[at] = forest->bucket[semi[at]];
        forest->bucket[semi[at]] = at;
        uint32_t parent = forest->ancestor[at] = forest->parent[at];
        for (uint32_t member = forest->bucket[parent]; member != RA_NONE; member = forest->next_in_bucket[member]) {
            uint32_t least = evaluate(forest, member);
            forest->dominator[member] = semi[least] < semi[member] ? least : parent;
        }
        forest->bucket[parent] = RA_NONE;
    }
    for (uint32_t at = 1; at < size; at++)
        if (forest->dominator[at] != semi[at])
            forest->dominator[at] = forest->dominator[forest->dominator[at]];
}

/* A dominator precedes its children depth first, so subtree sizes and then positions each take one sweep. */
static void order_tree(struct ra_graph *graph, const struct forest *forest) {
    uint32_t size = ra_graph_size(graph);
    uint32_t *weight = forest->label;
    uint32_t *next_free = forest->ancestor;
    for (uint32_t at = 0; at < size; at++)
        weight[at] = 1;
    for (uint32_t at = size - 1; at > 0; at--)
        weight[forest->dominator[at]] += weight[at];
    for (uint32_t at = 0; at < size; at++) {
        uint32_t node = forest->node_at[at];
        uint32_t order = 0;
        graph->dominator.at[node] = RA_NONE;
        if (at) {
            order = next_free[forest->dominator[at]];
            next_free[forest->dominator[at]] += weight[at];
            graph->dominator.at[node] = forest->node_at[forest->dominator[at]];
        }
        next_free[at] = order + 1;
        graph->depth_order.at[node] = order;
        graph->subtree_end.at[node] = order + weight[at];
        graph->by_depth_order.at[order] = node;
    }
}

static uint32_t outermost_head(uint32_t *loop_head, uint32_t node) {
    while (loop_head[node] != node)
        node = loop_head[node] = loop_head[loop_head[node]];
    return node;
}

static bool add_to_frontiers(struct ra_graph *graph, uint32_t *loop_head, uint32_t join, uint32_t from) {
    for (uint32_t at = outermost_head(loop_head, from); at != graph->dominator.at[join];
         at = outermost_head(loop_head, graph->dominator.at[at])) {
        uint32_t first = graph->first_frontier.at[at];
        if (first != RA_NONE && graph->frontiers.at[first].item == join)
            break;
        if (!ra_vec_push(&graph->frontiers, (struct ra_link){join, first}))
            return false;
        graph->first_frontier.at[at] = graph->frontiers.count - 1;
        if (ra_dominates(graph, join, at))
            loop_head[at] = join;
    }
    return true;
}

static bool find_frontiers(struct ra_graph *graph, uint32_t *loop_head, struct ra_effort *effort) {
    uint32_t size = ra_graph_size(graph);
    graph->frontiers.count = 0;
    for (uint32_t node = 0; node < size; node++)
        loop_head[node] = node;
    for (uint32_t order = size - 1; order > 0; order--) {
        uint32_t join = graph->by_depth_order.at[order];
        uint32_t known = graph->frontiers.count;
        for (uint32_t i = 0; i < ra_predecessor_count(graph, join); i++)
            if (!ra_allocated(effort, add_to_frontiers(graph, loop_head, join, ra_predecessor(graph, join, i))))
                return false;
        if (!ra_spend(effort, graph->frontiers.count - known))
            return false;
    }
    return true;
}

bool ra_graph_analyse(struct ra_graph *graph, struct ra_effort *effort) {
    size_t size = ra_graph_size(graph);
    if (!ra_allocated(effort,
                      link_predecessors(graph) && ra_vec_resize(&graph->scratch, size * FOREST_ARRAYS) &&
                          ra_vec_resize(&graph->depth_order, size) && ra_vec_resize(&graph->subtree_end, size) &&
                          ra_vec_resize(&graph->by_depth_order, size) && ra_vec_resize(&graph->dominator, size) &&
                          ra_ids_fill(&graph->first_frontier, size, RA_NONE)))
        return false;
    uint32_t *at = graph->scratch.at;
    struct forest forest = {at,
                            at + size,
                            at + 2 * size,
                            at + 3 * size,
                            at + 4 * size,
                            at + 5 * size,
                            at + 6 * size,
                            at + 7 * size,
                            at + 8 * size,
                            at + 9 * size};
    number_depth_first(graph, &forest);
    find_dominators(graph, &forest);
    order_tree(graph, &forest);
    return find_frontiers(graph, graph->scratch.at, effort);
}

void ra_graph_free(struct ra_graph *graph) {
    free(graph->first_successor.at);
    free(graph->successors.at);
    free(graph->first_predecessor.at);
    free(graph->predecessors.at);
    free(graph->edge_position.at);
    free(graph->depth_order.at);
    free(graph->subtree_end.at);
    free(graph->by_depth_order.at);
    free(graph->dominator.at);
    free(graph->first_frontier.at);
    free(graph->frontiers.at);
    free(graph->scratch.at);
}
