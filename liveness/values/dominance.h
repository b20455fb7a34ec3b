/* Dominators and dominance frontiers of a graph in which node 0 reaches every node and has no predecessor. */
#ifndef RA_LIVENESS_DOMINANCE_H
#define RA_LIVENESS_DOMINANCE_H

#include "liveness/values/effort.h"
#include "ra/vec.h"

struct ra_link {
    uint32_t item, next;
};

struct ra_graph {
    /* Given. The successors of n are successors[first_successor[n] .. first_successor[n + 1]). */
    ra_ids first_successor, successors;

    /* Computed. Edge e is predecessor number edge_position[e] of its target. */
    ra_ids first_predecessor, predecessors, edge_position;
    /* The dominator tree in preorder: n dominates the nodes whose depth_order is from its own up to subtree_end[n]. */
    ra_ids depth_order, subtree_end, by_depth_order, dominator;
    /* Lists of nodes whose transitive closure is the iterated dominance frontier. */
    ra_ids first_frontier;
    RA_VEC(struct ra_link) frontiers;

    ra_ids scratch;
};

static inline uint32_t ra_graph_size(const struct ra_graph *graph) {
    return graph->first_successor.count - 1;
}

static inline uint32_t ra_predecessor_count(const struct ra_graph *graph, uint32_t node) {
    return graph->first_predecessor.at[node + 1] - graph->first_predecessor.at[node];
}

static inline uint32_t ra_predecessor(const struct ra_graph *graph, uint32_t node, uint32_t position) {
    return graph->predecessors.at[graph->first_predecessor.at[node] + position];
}

static inline bool ra_dominates(const struct ra_graph *graph, uint32_t above, uint32_t below) {
    uint32_t order = graph->depth_order.at[below];
    return graph->depth_order.at[above] <= order && order < graph->subtree_end.at[above];
}

/* False if the effort ran out. */
bool ra_graph_analyse(struct ra_graph *graph, struct ra_effort *effort);
void ra_graph_free(struct ra_graph *graph);

#endif
