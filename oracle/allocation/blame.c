/* Proves each read, and traces the failures to their causes. Whether a function passes is settled by the proofs alone;
 * the rest only chooses which reads to show.
 *
 * A pure op with a wrong input spoils every read of its result, so the blame moves on to that input. One lost value
 * spoils every read of it, and so does the value that took its place, so those reads make one finding. */
#include "oracle/allocation/prover.h"

#include <string.h>

enum { TWIN_CANDIDATES = 64 };

static void add_misread(struct ra_prover *prover, struct ra_term_pair pair, uint32_t input,
                        const struct ra_claim *claim) {
    uint32_t refutation = ra_refute(&prover->equality, claim);
    if (refutation != RA_NONE)
        ra_allocated(&prover->effort,
                     ra_vec_push(&prover->blame.misreads, (struct ra_misread){pair, input, refutation, RA_NONE, 0}));
}

static uint32_t input_count(const struct ra_prover *prover, struct ra_term_pair pair) {
    const struct ra_op *op = ra_term_op(prover, RA_AFTER, pair.term[RA_AFTER]);
    return op->clobbers - op->inputs;
}

/* Returns how many misreads it added. */
static RA_INLINE uint32_t check_in_order(struct ra_prover *prover, struct ra_term_pair pair) {
    uint32_t known = prover->blame.misreads.count;
    const struct ra_term *before = &prover->values.terms.at[pair.term[RA_BEFORE]];
    const struct ra_term *after = &prover->values.terms.at[pair.term[RA_AFTER]];
    const struct ra_op *old_op = ra_term_op(prover, RA_BEFORE, pair.term[RA_BEFORE]);
    const struct ra_operand *old = &prover->route.function[RA_BEFORE]->operands.at[old_op->inputs];
    const struct ra_operand *new =
        &prover->route.function[RA_AFTER]->operands.at[ra_term_op(prover, RA_AFTER, pair.term[RA_AFTER])->inputs];
    const uint32_t first[RA_SIDES] = {before->first_slice, after->first_slice};
    for (uint32_t input = 0, count = old_op->clobbers - old_op->inputs; input < count; input++) {
        uint32_t was = ra_input_before(&pair, input);
        const struct ra_slice *slices = prover->values.slices.at;
        if (memcmp(&slices[first[RA_BEFORE] + was], &slices[first[RA_AFTER] + input], sizeof *slices) == 0 &&
            new[input].place.size >= old[was].place.size)
            continue;
        struct ra_claim claim = ra_input_claim(&prover->equality, &pair, input);
        add_misread(prover, pair, input, &claim);
    }
    return prover->blame.misreads.count - known;
}

/* How unlikely it is that these misreads set the right inputs against each other. Pure ops mostly keep their order, and
 * a sum of squares is least where they do. */
static double strain(const struct ra_prover *prover, uint32_t first, uint32_t count) {
    const struct ra_values *values = &prover->values;
    double sum = 0;
    for (uint32_t i = first; i < first + count; i++) {
        const struct ra_refutation *why = &prover->equality.refutations.at[prover->blame.misreads.at[i].refutation];
        double distance = values->terms.count;
        if (why->inputs_differ)
            distance = (double)values->values.at[why->held].source - values->first_after_term -
                       values->values.at[why->wanted].source;
        sum += distance * distance;
    }
    return sum;
}

static uint32_t check_inputs(struct ra_prover *prover, struct ra_term_pair pair) {
    uint32_t first = prover->blame.misreads.count;
    uint32_t straight = check_in_order(prover, pair);
    if (!straight || !ra_swap_uses(&prover->equality, &pair))
        return straight;
    uint32_t swapped = check_in_order(prover, pair);
    bool swap = swapped < straight ||
                (swapped == straight && strain(prover, first + straight, swapped) < strain(prover, first, straight));
    if (swap)
        memmove(&prover->blame.misreads.at[first], &prover->blame.misreads.at[first + straight],
                swapped * sizeof(struct ra_misread));
    prover->blame.misreads.count = first + (swap ? swapped : straight);
    return prover->blame.misreads.count - first;
}

static void check_preserved(struct ra_prover *prover, struct ra_term_pair pair) {
    uint32_t first = input_count(prover, pair);
    for (uint32_t i = 0; i < prover->preserved.count; i++) {
        const struct ra_slice *slices = prover->values.slices.at;
        struct ra_claim claim = {
            .slice = {slices[prover->numbered[RA_AFTER].entry_slices + i],
                      slices[prover->values.terms.at[pair.term[RA_AFTER]].first_slice + first + i]},
            .size = prover->preserved.at[i].size};
        add_misread(prover, pair, first + i, &claim);
    }
}

static bool note_twins(struct ra_prover *prover) {
    struct ra_blame *blame = &prover->blame;
    if (!ra_ids_fill(&blame->twin, prover->values.terms.count, RA_NONE) ||
        !ra_ids_fill(&blame->is_blamed, prover->values.terms.count, false))
        return false;
    struct ra_term_pair pair;
    for (uint32_t goal = 0; goal < prover->equality.goals.count; goal++)
        if (ra_goal_matched_terms(&prover->equality, goal, &pair))
            blame->twin.at[pair.term[RA_AFTER]] = pair.term[RA_BEFORE];
    return true;
}

static bool are_equal(struct ra_prover *prover, struct ra_term_pair pair) {
    const struct ra_term *terms = prover->values.terms.at;
    struct ra_step ops = {{terms[pair.term[RA_BEFORE]].op, terms[pair.term[RA_AFTER]].op}};
    if (ra_term_op(prover, RA_BEFORE, pair.term[RA_BEFORE])->kind != RA_OP_PURE ||
        ra_compare_ops(&prover->route, ops) != RA_SAME_OP)
        return false;
    uint32_t misreads = check_inputs(prover, pair);
    prover->blame.misreads.count -= misreads;
    return !misreads;
}

/* A pure op of the before side that this one computes rightly. If no read showed that, its own node is searched. */
static uint32_t twin_of(struct ra_prover *prover, uint32_t term) {
    uint32_t node = prover->values.terms.at[term].node;
    if (ra_is_made(&prover->values.terms.at[term]))
        return RA_NONE;
    uint32_t *twin = &prover->blame.twin.at[term];
    uint32_t order = prover->route.graph.depth_order.at[node];
    const uint32_t *before = &prover->numbered[RA_BEFORE].first_term.at[order];
    const uint32_t *after = &prover->numbered[RA_AFTER].first_term.at[order];
    uint32_t level = (uint32_t)((uint64_t)(term - after[0]) * (before[1] - before[0]) / (after[1] - after[0]));
    uint32_t first = before[0] + level - ra_min(level, TWIN_CANDIDATES / 2);
    for (uint32_t at = first; *twin == RA_NONE && at < ra_min(before[1], first + TWIN_CANDIDATES); at++)
        if (are_equal(prover, (struct ra_term_pair){.term = {at, term}}))
            *twin = at;
    return *twin;
}

static bool is_doubtful(const struct ra_prover *prover, const struct ra_misread *misread) {
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        const struct ra_operand *operand = ra_misread_operand(prover, misread, side);
        if (operand && (operand->flags & RA_OPERAND_DOUBTFUL))
            return true;
    }
    return false;
}

static void report_doubt(struct ra_prover *prover, const struct ra_misread *misread) {
    struct ra_wording *wording = &prover->wording;
    struct ra_site site = ra_op_site(wording, RA_AFTER, prover->values.terms.at[misread->pair.term[RA_AFTER]].op);
    ra_report_add_unchecked(wording->report, RA_ORACLE_ALLOCATION, &site,
                            "%s holds another value than before allocation, and nothing says whether '%s' reads it",
                            ra_operand_words(wording, RA_AFTER, ra_misread_operand(prover, misread, RA_AFTER)),
                            site.op);
}

/* Whether the read got the right pure op, which had wrong inputs. They then become misreads of their own. */
static bool passes_blame_on(struct ra_prover *prover, const struct ra_misread *misread) {
    struct ra_refutation why = prover->equality.refutations.at[misread->refutation];
    if (!why.inputs_differ || !ra_may_go_on(&prover->effort))
        return false;
    const struct ra_values *values = &prover->values;
    struct ra_term_pair pair = {.term = {values->values.at[why.wanted].source, values->values.at[why.held].source}};
    uint32_t after = pair.term[RA_AFTER];
    if (ra_is_made(&values->terms.at[after]) || ra_is_made(&values->terms.at[pair.term[RA_BEFORE]]))
        return false;
    /* An op that was moved above the inputs that it needs is not helped by looking at the ones that it has. */
    if (values->values.at[why.wanted].rank / 2 > prover->route.graph.depth_order.at[values->terms.at[after].node])
        return false;
    if (prover->blame.is_blamed.at[after])
        return true;
    if (twin_of(prover, after) != RA_NONE)
        return false;
    prover->blame.is_blamed.at[after] = true;
    check_inputs(prover, pair);
    return true;
}

static void keep_causes(struct ra_prover *prover) {
    struct ra_blame *blame = &prover->blame;
    struct ra_misread certain = {.refutation = RA_NONE};
    uint32_t kept = 0;
    bool is_in_doubt = false;
    for (uint32_t i = 0; i < blame->misreads.count; i++) {
        struct ra_misread misread = blame->misreads.at[i];
        if (is_doubtful(prover, &misread)) {
            report_doubt(prover, &misread);
            is_in_doubt = true;
            continue;
        }
        if (certain.refutation == RA_NONE)
            certain = misread;
        if (!passes_blame_on(prover, &misread))
            blame->misreads.at[kept++] = misread;
    }
    /* A failed proof is never lost, wherever the blame went. */
    if (!kept && !is_in_doubt && certain.refutation != RA_NONE)
        blame->misreads.at[kept++] = certain;
    blame->misreads.count = kept;
}

static uint32_t find_cause(uint32_t *cause, uint32_t value) {
    while (cause[value] != value)
        value = cause[value] = cause[cause[value]];
    return value;
}

/* The before side's name for an atom that the after side holds, or RA_NONE. */
static uint32_t as_before_value(const struct ra_prover *prover, uint32_t held) {
    const struct ra_value *value = &prover->values.values.at[held];
    uint32_t term = RA_NONE;
    if (value->kind == RA_VALUE_ENTRY)
        return held;
    if (value->kind == RA_VALUE_RESULT)
        term = prover->numbered[RA_BEFORE].term_of_step.at[value->source];
    else if (value->kind == RA_VALUE_PURE && value->source < prover->blame.twin.count)
        term = prover->blame.twin.at[value->source];
    return term == RA_NONE ? RA_NONE : prover->values.terms.at[term].first_value + value->part;
}

/* The atom of the before side that the read names, which may be a phi with the wanted atom among its inputs. */
static uint32_t value_read(struct ra_prover *prover, const struct ra_misread *misread) {
    const struct ra_refutation *why = &prover->equality.refutations.at[misread->refutation];
    if (!ra_misread_operand(prover, misread, RA_BEFORE))
        return why->wanted;
    struct ra_claim claim = ra_input_claim(&prover->equality, &misread->pair, misread->input);
    return ra_run_at(&prover->values, claim.slice[RA_BEFORE], why->byte, 1).value;
}

static void join_causes(struct ra_prover *prover) {
    struct ra_blame *blame = &prover->blame;
    uint32_t *cause = blame->cause.at;
    for (uint32_t i = 0; i < blame->misreads.count; i++) {
        uint32_t values[] = {prover->equality.refutations.at[blame->misreads.at[i].refutation].wanted,
                             value_read(prover, &blame->misreads.at[i])};
        for (size_t v = 0; v < RA_COUNT_OF(values); v++)
            if (cause[values[v]] == RA_NONE)
                cause[values[v]] = values[v];
        cause[find_cause(cause, values[1])] = find_cause(cause, values[0]);
    }
    for (uint32_t i = 0; i < blame->misreads.count; i++) {
        const struct ra_refutation *why = &prover->equality.refutations.at[blame->misreads.at[i].refutation];
        uint32_t intruder = as_before_value(prover, why->held);
        if (intruder != RA_NONE && cause[intruder] != RA_NONE)
            cause[find_cause(cause, intruder)] = find_cause(cause, why->wanted);
    }
}

static int compare_misreads(const void *a, const void *b, void *context) {
    const struct ra_prover *prover = context;
    const struct ra_misread *misreads[] = {a, b};
    uint32_t keys[2][3];
    for (size_t i = 0; i < 2; i++) {
        keys[i][0] = prover->values.terms.at[misreads[i]->pair.term[RA_AFTER]].op;
        keys[i][1] = misreads[i]->input;
        keys[i][2] = misreads[i]->refutation;
    }
    size_t at = 0;
    while (at < 2 && keys[0][at] == keys[1][at])
        at++;
    return (keys[0][at] > keys[1][at]) - (keys[0][at] < keys[1][at]);
}

/* The route may run one op in several nodes. */
static bool is_same_read(const struct ra_prover *prover, const struct ra_misread *a, const struct ra_misread *b) {
    return a->input == b->input &&
           ra_term_op(prover, RA_AFTER, a->pair.term[RA_AFTER]) == ra_term_op(prover, RA_AFTER, b->pair.term[RA_AFTER]);
}

static bool group_by_cause(struct ra_prover *prover) {
    struct ra_blame *blame = &prover->blame;
    size_t value_count = prover->values.values.count;
    if (!ra_ids_fill(&blame->cause, value_count, RA_NONE) ||
        !ra_ids_fill(&blame->first_of_cause, value_count, RA_NONE) ||
        !ra_vec_resize(&blame->last_of_cause, value_count))
        return false;
    struct ra_misread *misreads = blame->misreads.at;
    qsort_r(misreads, blame->misreads.count, sizeof *misreads, compare_misreads, prover);
    join_causes(prover);
    for (uint32_t i = 0; i < blame->misreads.count; i++) {
        if (i && is_same_read(prover, &misreads[i - 1], &misreads[i]))
            continue;
        uint32_t cause = find_cause(blame->cause.at, prover->equality.refutations.at[misreads[i].refutation].wanted);
        if (blame->first_of_cause.at[cause] == RA_NONE)
            blame->first_of_cause.at[cause] = i;
        else
            misreads[blame->last_of_cause.at[cause]].next_alike = i;
        blame->last_of_cause.at[cause] = i;
        misreads[blame->first_of_cause.at[cause]].alike_count++;
    }
    return true;
}

void ra_prove_reads(struct ra_prover *prover, uint32_t step) {
    struct ra_term_pair pair = {
        .term = {prover->numbered[RA_BEFORE].term_of_step.at[step], prover->numbered[RA_AFTER].term_of_step.at[step]}};
    check_inputs(prover, pair);
    if (prover->preserved.count && ra_step_returns(&prover->route, step))
        check_preserved(prover, pair);
}

void ra_blame_misreads(struct ra_prover *prover) {
    if (!prover->blame.misreads.count || !ra_allocated(&prover->effort, note_twins(prover)))
        return;
    keep_causes(prover);
    if (prover->blame.misreads.count && !prover->effort.out_of_memory)
        ra_allocated(&prover->effort, group_by_cause(prover));
}

void ra_blame_free(struct ra_blame *blame) {
    free(blame->misreads.at);
    free(blame->twin.at);
    free(blame->is_blamed.at);
    free(blame->cause.at);
    free(blame->first_of_cause.at);
    free(blame->last_of_cause.at);
}
