/* Holds dominators and frontiers against their definitions, on random graphs small enough for one word to be a set. */
#include "liveness/values/dominance.h"

#include <criterion/criterion.h>

enum { MOST_NODES = 24, GRAPHS = 3000 };

static uint32_t draw(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

static void generate(struct ra_graph *graph, uint32_t *successors, uint32_t size, uint64_t *seed) {
    for (uint32_t node = 1; node < size; node++)
        successors[node - 1 - draw(seed, ra_min(node, 3))] |= 1U << node;
    for (uint32_t extra = draw(seed, size); extra > 0; extra--)
        successors[draw(seed, size)] |= 1U << (1 + draw(seed, size - 1));
    graph->first_successor.count = graph->successors.count = 0;
    for (uint32_t node = 0; node <= size; node++) {
        cr_assert(ra_vec_push(&graph->first_successor, graph->successors.count));
        for (uint32_t target = 0; target < size; target++)
            if (successors[node] >> target & 1)
                cr_assert(ra_vec_push(&graph->successors, target));
    }
}

static uint32_t image(const uint32_t *relation, uint32_t set) {
    uint32_t result = 0;
    for (uint32_t node = 0; node < MOST_NODES; node++)
        result |= set >> node & 1 ? relation[node] : 0;
    return result;
}

static uint32_t closure(const uint32_t *relation, uint32_t set, uint32_t avoided) {
    for (uint32_t known = 0; known != (set & ~avoided);) {
        known = set & ~avoided;
        set |= image(relation, known);
    }
    return set & ~avoided;
}

static bool matches_definitions(const struct ra_graph *graph, const uint32_t *successors, uint32_t size) {
    uint32_t true_frontier[MOST_NODES] = {};
    uint32_t listed[MOST_NODES] = {};
    bool matches = true;
    for (uint32_t node = 0; node < size; node++) {
        uint32_t dominated = ((1U << size) - 1) & ~closure(successors, 1, 1U << node);
        for (uint32_t other = 0; other < size; other++)
            matches &= ra_dominates(graph, node, other) == (dominated >> other & 1);
        true_frontier[node] = image(successors, dominated) & ~(dominated & ~(1U << node));
        for (uint32_t link = graph->first_frontier.at[node]; link != RA_NONE; link = graph->frontiers.at[link].next)
            listed[node] |= 1U << graph->frontiers.at[link].item;
    }
    for (uint32_t node = 0; node < size; node++)
        matches &= closure(listed, listed[node], 0) == closure(true_frontier, true_frontier[node], 0);
    return matches;
}

Test(dominance, matches_the_definitions) {
    struct ra_graph graph = {};
    uint64_t seed = 1;
    for (int round = 0; round < GRAPHS; round++) {
        uint32_t successors[MOST_NODES + 1] = {};
        uint32_t size = 2 + draw(&seed, MOST_NODES - 1);
        struct ra_effort effort = {.left = INT32_MAX};
        generate(&graph, successors, size, &seed);
        cr_assert(ra_graph_analyse(&graph, &effort));
        cr_assert(matches_definitions(&graph, successors, size), "graph %d", round);
    }
    ra_graph_free(&graph);
}
