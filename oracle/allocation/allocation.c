/* The allocation oracle takes no hint from the allocator. It pairs the ordered ops of the two sides along every path
 * (lockstep.c), finds the value that each op reads (liveness/values), and proves the values equal (equality.c).
 *
 * Soundness, by induction on the ordered ops of an execution: if each so far read equal values on both sides, each
 * gave equal results and branched alike, so both sides are on one path of the route, and on every such path the next
 * ordered op was proved to read equal values. Copies, spills and reloads only move values, so splitting, coalescing and
 * copy propagation need no rules of their own. */
#include <racheck/allocation.h>

#include "oracle/allocation/prover.h"

#include <string.h>

/* Real functions spend about 3 for each operand. The floor lets small functions be as awkward as they like. */
enum { EFFORT_FLOOR = 25000000, EFFORT_PER_OPERAND = 20, TRACING_FLOOR = 100000, TRACING_PER_OPERAND = 20 };

struct ra_prover *ra_prover_new(void) {
    return calloc(1, sizeof(struct ra_prover));
}

void ra_prover_free(struct ra_prover *prover) {
    if (!prover)
        return;
    ra_graph_free(&prover->route.graph);
    free(prover->route.nodes.at);
    free(prover->route.steps.at);
    ra_text_free(&prover->wording.text);
    ra_lockstep_free(&prover->lockstep);
    free(prover->preserved.at);
    ra_values_free(&prover->values);
    ra_numbering_free(&prover->numbering);
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        free(prover->numbered[side].term_of_step.at);
        free(prover->numbered[side].first_term.at);
    }
    ra_equality_free(&prover->equality);
    ra_constraints_free(&prover->constraints);
    ra_blame_free(&prover->blame);
    free(prover);
}

static bool is_preserved(const struct ra_prover *prover, struct ra_place place) {
    for (uint32_t i = 0; i < prover->preserved.count; i++)
        if (memcmp(&prover->preserved.at[i], &place, sizeof place) == 0)
            return true;
    return false;
}

static bool gather_preserved(struct ra_prover *prover) {
    prover->preserved.count = 0;
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        const struct ra_function *function = prover->route.function[side];
        for (uint32_t i = 0; i < function->preserved.count && ra_spend(&prover->effort, i / 16); i++)
            if (!is_preserved(prover, function->preserved.at[i]) &&
                !ra_vec_push(&prover->preserved, function->preserved.at[i]))
                return false;
    }
    return true;
}

/* Enough for most functions, so that a large one's arrays are not moved as they grow. */
static bool make_room(struct ra_prover *prover) {
    const struct ra_function *before = prover->route.function[RA_BEFORE];
    return ra_vec_reserve(&prover->values.terms, (size_t)prover->route.steps.count * 2) &&
           ra_vec_reserve(&prover->values.values, (size_t)before->ops.count * 3 / 2) &&
           ra_vec_reserve(&prover->values.slices, (size_t)before->operands.count * 3 / 2);
}

static bool number_both_sides(struct ra_prover *prover) {
    if (!ra_graph_analyse(&prover->route.graph, &prover->effort) ||
        !ra_allocated(&prover->effort, gather_preserved(prover) && make_room(prover)) ||
        !ra_values_reset(&prover->values, prover->route.function[RA_BEFORE]->vocabulary, &prover->effort))
        return false;
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        struct ra_exit_reads exit_reads = {prover->preserved.at, side == RA_AFTER ? prover->preserved.count : 0};
        if (!ra_number_values(&prover->numbering, &prover->route, side, exit_reads, &prover->values, prover->numbered))
            return false;
    }
    return ra_equality_reset(&prover->equality, &prover->route, &prover->values);
}

static void check_pure_clobbers(struct ra_prover *prover) {
    struct ra_term_pair pair;
    uint32_t known = prover->wording.report->findings.count;
    for (uint32_t goal = 0; goal < prover->equality.goals.count && prover->wording.report->findings.count == known;
         goal++)
        if (ra_goal_matched_terms(&prover->equality, goal, &pair))
            ra_check_clobbers(&prover->lockstep.clobbers, &prover->wording,
                              (struct ra_step){{prover->values.terms.at[pair.term[RA_BEFORE]].op,
                                                prover->values.terms.at[pair.term[RA_AFTER]].op}});
}

/* Both at once, while the step's operands are in the cache. */
static void check_steps(struct ra_prover *prover) {
    prover->blame.misreads.count = 0;
    ra_constraints_reset(&prover->constraints);
    for (uint32_t step = 0; step < prover->route.steps.count && ra_may_go_on(&prover->effort); step++) {
        ra_prove_reads(prover, step);
        ra_check_step_constraints(&prover->constraints, &prover->route, prover->route.steps.at[step], &prover->effort);
    }
}

static void prove(struct ra_prover *prover) {
    if (!ra_walk_in_lockstep(&prover->lockstep, &prover->route, &prover->wording, &prover->effort) ||
        !number_both_sides(prover))
        return;
    check_steps(prover);
    ra_blame_misreads(prover);
    ra_check_other_constraints(&prover->constraints, &prover->equality);
    if (prover->effort.out_of_memory)
        return;
    check_pure_clobbers(prover);
    for (uint32_t i = 0; i < prover->blame.misreads.count; i++)
        if (prover->blame.misreads.at[i].alike_count)
            ra_explain_misreads(prover, &prover->blame.misreads.at[i]);
    for (uint32_t i = 0; i < prover->constraints.breaches.count; i++)
        if (!prover->constraints.breaches.at[i].is_told)
            ra_report_breach(&prover->wording, &prover->constraints.breaches.at[i], "");
}

static enum ra_status check(struct ra_prover *prover, const struct ra_function *before, const struct ra_function *after,
                            struct ra_report *report) {
    int64_t size = (int64_t)before->operands.count + before->ops.count + after->operands.count + after->ops.count;
    prover->effort = (struct ra_effort){.left = EFFORT_FLOOR + EFFORT_PER_OPERAND * size};
    prover->tracer = (struct ra_tracer){&prover->equality, {.left = TRACING_FLOOR + TRACING_PER_OPERAND * size}};
    prover->route.function[RA_BEFORE] = before;
    prover->route.function[RA_AFTER] = after;
    prover->wording.route = &prover->route;
    prover->wording.report = report;
    uint32_t known_doubts = report->unchecked.count;

    prove(prover);
    report->failed |= prover->effort.out_of_memory;
    report->ran[RA_ORACLE_ALLOCATION] = true;
    if (!ra_may_go_on(&prover->effort)) {
        struct ra_site site = ra_op_site(&prover->wording, RA_AFTER, RA_NONE);
        ra_report_add_unchecked(report, RA_ORACLE_ALLOCATION, &site,
                                "the proof would take more than the limit on work for a function of this size");
    }
    if (report->unchecked.count > known_doubts || report->failed) {
        report->counts.functions_unchecked++;
    } else {
        report->counts.functions_checked++;
        ra_report_add_subject(report, RA_ORACLE_ALLOCATION, ra_text_string(&after->name));
    }
    return ra_report_status(report);
}

enum ra_status ra_check_allocation(struct ra_prover *prover, const struct ra_function *before,
                                   const struct ra_function *after, struct ra_report *report) {
    if (!before->finished || !after->finished || before->vocabulary != after->vocabulary)
        return RA_BAD_INPUT;
    if (prover)
        return check(prover, before, after, report);
    prover = ra_prover_new();
    enum ra_status status = prover ? check(prover, before, after, report) : RA_NO_MEMORY;
    ra_prover_free(prover);
    return status;
}
