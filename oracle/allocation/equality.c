/* A goal (x, y) says: wherever the definitions of both atoms dominate, the given bytes of their latest executions are
 * equal, or those of x are undefined. The earlier atom cannot run again between the later one and such a point, so it
 * is enough to show the goal where the later one is defined.
 *
 * - Two results are equal if they are the same def of the same step: the step's own inputs are proved on their own.
 * - Two pure values are equal if their ops are the same and their inputs are equal, in order or commuted.
 * - If the later is a phi, the goal must hold on each edge into its node, with each phi of that node replaced by its
 *   input from that edge. A pure value counts as defined where its latest input is.
 * - A phi of the before side that is undefined on every path equals anything.
 * - Nothing else is equal.
 *
 * The goals that hold are the greatest solution of these rules. That is sound by induction on the length of an
 * execution, since a goal leans only on earlier executions: over an edge, or on an op's inputs. They are solved on
 * demand. A goal is assumed while its subgoals are worked on, and a refutation spreads back to all that waited for it.
 * Assumptions only make more goals hold, so a refutation is final, and each goal is expanded once for each way in which
 * it could hold. What is still assumed when no work is left is proved. */
#include "oracle/allocation/equality.h"

#include "oracle/allocation/changes.h"
#include "oracle/allocation/outline.h"

#include <string.h>

enum state { IDLE, QUEUED, ASSUMED, PROVED, REFUTED };

enum mode {
    LOOSE = 1,
    /* Only asks whether all that flows into a phi is the same op as a pure value. That is cheap, and rules out most
     * pairs that substitution would otherwise carry round the function. */
    KIND_ONLY = 2
};

/* What comparing two runs gives, beside the number of a goal. */
static constexpr uint32_t HOLDS = RA_NONE;
static constexpr uint32_t FAILS = RA_NONE - 1;

bool ra_equality_reset(struct ra_equality *equality, const struct ra_route *route, struct ra_values *values) {
    equality->route = route;
    equality->values = values;
    equality->goals.count = equality->waiters.count = equality->refutations.count = 0;
    equality->stack.count = equality->touched.count = equality->failing.count = equality->outlines.count = 0;
    equality->postponed.count = 0;
    ra_index_clear(&equality->other_goals);
    ra_substitution_reset(&equality->substitution);
    return ra_allocated(values->effort, ra_ids_fill(&equality->first_goal, values->values.count, RA_NONE));
}

void ra_equality_free(struct ra_equality *equality) {
    ra_substitution_free(&equality->substitution);
    free(equality->goals.at);
    free(equality->first_goal.at);
    ra_index_free(&equality->other_goals);
    free(equality->waiters.at);
    free(equality->refutations.at);
    free(equality->outlines.at);
    free(equality->stack.at);
    free(equality->postponed.at);
    free(equality->touched.at);
    free(equality->failing.at);
}

static const struct ra_value *value_of(const struct ra_equality *equality, uint32_t value) {
    return &equality->values->values.at[value];
}

static const struct ra_op *op_of(const struct ra_equality *equality, enum ra_side side, uint32_t term) {
    return &equality->route->function[side]->ops.at[equality->values->terms.at[term].op];
}

enum { KEY_SIZE = offsetof(struct ra_goal, state) };

static bool has_key(const struct ra_equality *equality, uint32_t goal, const struct ra_goal *key) {
    return memcmp(&equality->goals.at[goal], key, KEY_SIZE) == 0;
}

static uint32_t add_goal(struct ra_equality *equality, const struct ra_goal *key) {
    bool added = ra_allocated(equality->values->effort, ra_vec_push(&equality->goals, *key));
    return added ? equality->goals.count - 1 : HOLDS;
}

static uint32_t find_by_hash(struct ra_equality *equality, const struct ra_goal *key) {
    uint64_t hash = XXH3_64bits(key, KEY_SIZE);
    struct ra_probe probe = ra_index_probe(&equality->other_goals, hash);
    for (uint32_t goal; (goal = ra_index_next(&equality->other_goals, &probe)) != RA_NONE;)
        if (has_key(equality, goal, key))
            return goal;
    bool indexed =
        ra_allocated(equality->values->effort, ra_index_add(&equality->other_goals, hash, equality->goals.count));
    return indexed ? add_goal(equality, key) : HOLDS;
}

/* A value's goals are made close together, so a short list of them is kinder to the cache than a hash table. */
static inline uint32_t find_goal(struct ra_equality *equality, struct ra_goal key, uint32_t owner) {
    enum { LONGEST_LIST = 6 };
    if (owner >= equality->first_goal.count &&
        !ra_allocated(equality->values->effort,
                      ra_ids_reach(&equality->first_goal, equality->values->values.count, RA_NONE)))
        return HOLDS;
    uint32_t length = 0;
    for (uint32_t goal = equality->first_goal.at[owner]; goal != RA_NONE;
         goal = equality->goals.at[goal].next_of_owner) {
        if (has_key(equality, goal, &key))
            return goal;
        length++;
    }
    if (length == LONGEST_LIST)
        return find_by_hash(equality, &key);
    key.next_of_owner = equality->first_goal.at[owner];
    return equality->first_goal.at[owner] = add_goal(equality, &key);
}

/* How many bytes are equal before the first that is not. */
static uint32_t equal_constant_bytes(const struct ra_equality *equality, struct ra_run before, struct ra_run after) {
    uint32_t count = 0;
    while (count < after.size && ra_constant_byte(value_of(equality, before.value), before.offset + count) ==
                                     ra_constant_byte(value_of(equality, after.value), after.offset + count))
        count++;
    return count;
}

static bool same_pure_op(const struct ra_equality *equality, const struct ra_value *before,
                         const struct ra_value *after) {
    const struct ra_term *terms = equality->values->terms.at;
    struct ra_step ops = {{terms[before->source].op, terms[after->source].op}};
    return ra_compare_ops(equality->route, ops) == RA_SAME_OP;
}

/* Compares `after.size` bytes. */
static inline uint32_t compare_runs(struct ra_equality *equality, struct ra_run before, struct ra_run after,
                                    unsigned mode) {
    const struct ra_value *x = value_of(equality, before.value);
    const struct ra_value *y = value_of(equality, after.value);
    if (!ra_may_go_on(equality->values->effort) || x->kind == RA_VALUE_UNDEFINED ||
        (after.value == RA_ABSENT && (mode & LOOSE)))
        return HOLDS;
    if (x->kind != RA_VALUE_PHI && y->kind != RA_VALUE_PHI) {
        if (x->kind != y->kind)
            return FAILS;
        if (x->kind == RA_VALUE_CONSTANT)
            return equal_constant_bytes(equality, before, after) == after.size ? HOLDS : FAILS;
        if (x->part != y->part || before.offset != after.offset)
            return FAILS;
        if (x->kind != RA_VALUE_PURE)
            return x->source == y->source ? HOLDS : FAILS;
        if (!same_pure_op(equality, x, y))
            return FAILS;
        if (mode & KIND_ONLY)
            return HOLDS;
        /* Their inputs decide for all their bytes at once. */
        before = (struct ra_run){before.value - x->part, 0, 0};
        after = (struct ra_run){after.value - y->part, 0, 0};
        mode = 0;
    }
    struct ra_goal key = {.value = {before.value, after.value},
                          .offset = {(uint16_t)before.offset, (uint16_t)after.offset},
                          .size = (uint16_t)after.size,
                          .mode = (uint8_t)mode,
                          .link = RA_NONE};
    bool after_owns = y->kind == RA_VALUE_PHI || x->kind != RA_VALUE_PHI;
    return find_goal(equality, key, after_owns ? after.value : before.value);
}

static uint32_t add_refutation(struct ra_equality *equality, struct ra_refutation refutation) {
    bool added = ra_allocated(equality->values->effort, ra_vec_push(&equality->refutations, refutation));
    return added ? equality->refutations.count - 1 : RA_NONE;
}

static struct ra_refutation refuted_by_runs(const struct ra_equality *equality, struct ra_run before,
                                            struct ra_run after, uint32_t skip) {
    if (value_of(equality, before.value)->kind == RA_VALUE_CONSTANT &&
        value_of(equality, after.value)->kind == RA_VALUE_CONSTANT)
        skip += equal_constant_bytes(equality, before, after);
    return (struct ra_refutation){RA_NONE, RA_NONE, RA_NONE, skip, before.value, after.value, false};
}

static struct ra_refutation refuted_by_goal(const struct ra_equality *equality, uint32_t goal, uint32_t skip) {
    uint32_t cause = equality->goals.at[goal].link;
    struct ra_refutation refutation = equality->refutations.at[cause];
    refutation.next = cause;
    refutation.node = refutation.position = RA_NONE;
    refutation.byte += skip;
    return refutation;
}

static void enqueue(struct ra_equality *equality, uint32_t number) {
    struct ra_goal *goal = &equality->goals.at[number];
    ra_allocated(equality->values->effort, (goal->state != IDLE || ra_vec_push(&equality->touched, number)) &&
                                               ra_vec_push(&equality->stack, number));
    goal->state = QUEUED;
}

/* Substitution can unroll a loop for ever, so it takes turns, and no refutation waits behind an endless descent. */
static void postpone(struct ra_equality *equality, uint32_t number) {
    equality->goals.at[number].state = QUEUED;
    ra_allocated(equality->values->effort, ra_vec_push(&equality->postponed, number));
}

static bool is_pure_pair(const struct ra_equality *equality, const struct ra_goal *goal) {
    return value_of(equality, goal->value[RA_BEFORE])->kind == RA_VALUE_PURE &&
           value_of(equality, goal->value[RA_AFTER])->kind == RA_VALUE_PURE;
}

static struct ra_term_pair terms_of(const struct ra_equality *equality, const struct ra_goal *goal) {
    return (struct ra_term_pair){.term = {value_of(equality, goal->value[RA_BEFORE])->source,
                                          value_of(equality, goal->value[RA_AFTER])->source}};
}

/* The rank at which a goal with a phi in it is decided. */
static uint32_t deciding_rank(const struct ra_equality *equality, const struct ra_goal *goal) {
    const struct ra_value *x = value_of(equality, goal->value[RA_BEFORE]);
    const struct ra_value *y = value_of(equality, goal->value[RA_AFTER]);
    if (goal->mode & KIND_ONLY)
        return x->kind == RA_VALUE_PHI ? x->rank : y->rank;
    return ra_max(x->rank, y->rank);
}

/* Whether the after value is too late to be what the before side's phi holds, unless by substitution. */
static bool after_is_later(const struct ra_equality *equality, const struct ra_goal *goal) {
    const struct ra_value *y = value_of(equality, goal->value[RA_AFTER]);
    return !(goal->mode & KIND_ONLY) && y->kind != RA_VALUE_PHI &&
           y->rank >= value_of(equality, goal->value[RA_BEFORE])->rank;
}

static bool has_second_attempt(const struct ra_equality *equality, const struct ra_goal *goal) {
    if (!is_pure_pair(equality, goal))
        return after_is_later(equality, goal) && deciding_rank(equality, goal) % 2 == 0;
    struct ra_term_pair pair = terms_of(equality, goal);
    return ra_swap_uses(equality, &pair);
}

/* The goal's present attempt has failed, on the edge `position` if that is not RA_NONE. */
static void give_up_attempt(struct ra_equality *equality, uint32_t number, struct ra_refutation why,
                            uint32_t position) {
    struct ra_goal *goal = &equality->goals.at[number];
    if (goal->attempt++ == 0 && has_second_attempt(equality, goal)) {
        enqueue(equality, number);
        return;
    }
    if (is_pure_pair(equality, goal)) {
        why = (struct ra_refutation){RA_NONE, RA_NONE, RA_NONE, 0, goal->value[RA_BEFORE], goal->value[RA_AFTER], true};
    } else if (position != RA_NONE) {
        why.node = equality->route->graph.by_depth_order.at[deciding_rank(equality, goal) / 2];
        why.position = position;
    } else if (after_is_later(equality, goal)) {
        why.held = goal->value[RA_AFTER];
    }
    uint32_t waiters = goal->link;
    goal->state = REFUTED;
    goal->link = add_refutation(equality, why);
    ra_allocated(equality->values->effort,
                 ra_vec_push(&equality->failing, number) && ra_vec_push(&equality->failing, waiters));
}

static bool still_waits(const struct ra_equality *equality, const struct ra_waiter *waiter) {
    const struct ra_goal *goal = &equality->goals.at[waiter->goal];
    return goal->attempt == waiter->attempt && goal->state != IDLE;
}

static void spread_refutations(struct ra_equality *equality) {
    while (equality->failing.count && ra_may_go_on(equality->values->effort)) {
        uint32_t link = equality->failing.at[--equality->failing.count];
        uint32_t refuted = equality->failing.at[--equality->failing.count];
        for (; link != RA_NONE; link = equality->waiters.at[link].next) {
            const struct ra_waiter *waiter = &equality->waiters.at[link];
            if (still_waits(equality, waiter))
                give_up_attempt(equality, waiter->goal, refuted_by_goal(equality, refuted, waiter->skip),
                                waiter->position);
        }
    }
}

static inline void next_runs(const struct ra_values *values, const struct ra_claim *claim, uint32_t done,
                             struct ra_run *runs) {
    runs[RA_BEFORE] = ra_run_at(values, claim->slice[RA_BEFORE], done, claim->size - done);
    runs[RA_AFTER] = ra_run_at(values, claim->slice[RA_AFTER], done, runs[RA_BEFORE].size);
}

/* Makes the goal's present attempt lean on a claim. False if that ends the attempt. */
static bool require(struct ra_equality *equality, uint32_t number, const struct ra_claim *claim, unsigned mode,
                    uint32_t position) {
    struct ra_run runs[RA_SIDES];
    for (uint32_t done = 0; done < claim->size; done += runs[RA_AFTER].size) {
        if (!ra_spend(equality->values->effort, 1))
            return false;
        next_runs(equality->values, claim, done, runs);
        uint32_t needed = compare_runs(equality, runs[RA_BEFORE], runs[RA_AFTER], mode);
        if (needed == HOLDS || (needed != FAILS && equality->goals.at[needed].state == PROVED))
            continue;
        if (needed == FAILS || equality->goals.at[needed].state == REFUTED) {
            give_up_attempt(equality, number,
                            needed == FAILS ? refuted_by_runs(equality, runs[RA_BEFORE], runs[RA_AFTER], done)
                                            : refuted_by_goal(equality, needed, done),
                            position);
            return false;
        }
        struct ra_goal *goal = &equality->goals.at[needed];
        struct ra_waiter waiter = {number, goal->link, position, (uint16_t)done, equality->goals.at[number].attempt};
        if (!ra_allocated(equality->values->effort, ra_vec_push(&equality->waiters, waiter)))
            return false;
        goal->link = equality->waiters.count - 1;
        if (goal->state == IDLE)
            enqueue(equality, needed);
    }
    return true;
}

bool ra_swap_uses(const struct ra_equality *equality, struct ra_term_pair *pair) {
    const struct ra_function *before = equality->route->function[RA_BEFORE];
    const struct ra_op *op = op_of(equality, RA_BEFORE, pair->term[RA_BEFORE]);
    if (!(op->flags & RA_OP_COMMUTATIVE) || !ra_nth_use(before, op, 1))
        return false;
    for (uint32_t n = 0; n < 2; n++)
        pair->swapped[n] = (uint32_t)(ra_nth_use(before, op, n) - &before->operands.at[op->inputs]);
    return true;
}

struct ra_claim ra_input_claim(struct ra_equality *equality, const struct ra_term_pair *pair, uint32_t input) {
    struct ra_values *values = equality->values;
    const uint32_t inputs[RA_SIDES] = {ra_input_before(pair, input), input};
    const struct ra_operand *operand[RA_SIDES];
    struct ra_claim claim = {};
    for (enum ra_side side = 0; side < RA_SIDES; side++) {
        const struct ra_function *function = equality->route->function[side];
        operand[side] = &function->operands.at[op_of(equality, side, pair->term[side])->inputs + inputs[side]];
        claim.slice[side] = values->slices.at[values->terms.at[pair->term[side]].first_slice + inputs[side]];
    }
    if (operand[RA_BEFORE]->kind != RA_OPERAND_USE)
        return claim;
    claim.size = ra_place_size(equality->route->function[RA_BEFORE], operand[RA_BEFORE]->place);
    if (operand[RA_AFTER]->kind != RA_OPERAND_USE)
        return claim;
    uint32_t available = ra_place_size(equality->route->function[RA_AFTER], operand[RA_AFTER]->place);
    if (!operand[RA_BEFORE]->place.size) {
        claim.size = ra_min(claim.size, available);
        claim.is_loose = !operand[RA_AFTER]->place.size;
    } else if (available < claim.size) {
        claim.slice[RA_AFTER] = ra_slice_cut(values, claim.slice[RA_AFTER], available);
    }
    return claim;
}

static bool swapping_looks_better(const struct ra_equality *equality, struct ra_term_pair pair) {
    if (!equality->outlines.count || !ra_swap_uses(equality, &pair))
        return false;
    const struct ra_values *values = equality->values;
    const struct ra_slice *before = &values->slices.at[values->terms.at[pair.term[RA_BEFORE]].first_slice];
    const struct ra_slice *after = &values->slices.at[values->terms.at[pair.term[RA_AFTER]].first_slice];
    return ra_slice_outline(&equality->outlines, values, before[pair.swapped[0]]) !=
           ra_slice_outline(&equality->outlines, values, after[pair.swapped[0]]);
}

static void require_inputs(struct ra_equality *equality, uint32_t number, struct ra_goal goal) {
    struct ra_term_pair pair = terms_of(equality, &goal);
    if (!equality->outlines.count && equality->goals.count > equality->values->terms.count)
        ra_allocated(equality->values->effort,
                     ra_outline_terms(&equality->outlines, equality->values, equality->route));
    if (ra_outlines_differ(&equality->outlines, pair.term[RA_BEFORE], pair.term[RA_AFTER])) {
        give_up_attempt(equality, number, (struct ra_refutation){}, RA_NONE);
        return;
    }
    if (!goal.attempt)
        goal.swaps_first = equality->goals.at[number].swaps_first = swapping_looks_better(equality, pair);
    if (goal.swaps_first == !goal.attempt)
        ra_swap_uses(equality, &pair);
    const struct ra_op *op = op_of(equality, RA_AFTER, pair.term[RA_AFTER]);
    for (uint32_t input = 0; input < op->clobbers - op->inputs; input++) {
        struct ra_claim claim = ra_input_claim(equality, &pair, input);
        if (!require(equality, number, &claim, claim.is_loose ? LOOSE : 0, RA_NONE))
            return;
    }
}

static struct ra_claim claim_of(const struct ra_goal *goal) {
    return (struct ra_claim){
        .slice = {{goal->value[RA_BEFORE], goal->offset[RA_BEFORE]}, {goal->value[RA_AFTER], goal->offset[RA_AFTER]}},
        .size = goal->size};
}

static bool needs_substitution(const struct ra_equality *equality, const struct ra_goal *goal, enum ra_side side,
                               uint32_t rank) {
    const struct ra_value *value = value_of(equality, goal->value[side]);
    return value->kind == RA_VALUE_PURE && value->rank == rank && !(goal->mode & KIND_ONLY);
}

static void require_on_edges(struct ra_equality *equality, uint32_t number, struct ra_goal goal, uint32_t rank) {
    const struct ra_graph *graph = &equality->route->graph;
    uint32_t count = ra_predecessor_count(graph, graph->by_depth_order.at[rank / 2]);
    for (uint32_t position = 0; position < count; position++) {
        struct ra_claim claim = claim_of(&goal);
        for (enum ra_side side = 0; side < RA_SIDES; side++) {
            const struct ra_value *value = value_of(equality, goal.value[side]);
            if (value->kind == RA_VALUE_PHI && value->rank == rank) {
                claim.slice[side] = equality->values->slices.at[value->part + position];
                claim.slice[side].offset += goal.offset[side];
            } else if (needs_substitution(equality, &goal, side, rank)) {
                claim.slice[side].value = ra_substitute(&equality->substitution, equality->values, equality->route,
                                                        side, goal.value[side], position);
            }
        }
        if (!require(equality, number, &claim, goal.mode, position))
            return;
    }
}

/* All that were made from one value are of its kind, and can share its goals. */
static uint32_t original_of(const struct ra_equality *equality, uint32_t number) {
    const struct ra_value *value = value_of(equality, number);
    const struct ra_term *terms = equality->values->terms.at;
    if (value->kind != RA_VALUE_PURE || !ra_is_made(&terms[value->source]))
        return number;
    return terms[terms[value->source].node & ~RA_MADE_FROM].first_value + value->part;
}

static void expand_phi(struct ra_equality *equality, uint32_t number, struct ra_goal goal) {
    uint32_t rank = deciding_rank(equality, &goal);
    struct ra_claim claim = claim_of(&goal);
    if (!goal.attempt && after_is_later(equality, &goal)) {
        claim.slice[RA_AFTER] = (struct ra_slice){RA_UNDEFINED, 0};
        require(equality, number, &claim, 0, RA_NONE);
    } else if (rank % 2) {
        give_up_attempt(
            equality, number,
            (struct ra_refutation){RA_NONE, RA_NONE, RA_NONE, 0, goal.value[RA_BEFORE], goal.value[RA_AFTER], false},
            RA_NONE);
    } else if (!goal.kind_was_asked && (needs_substitution(equality, &goal, RA_BEFORE, rank) ||
                                        needs_substitution(equality, &goal, RA_AFTER, rank))) {
        equality->goals.at[number].kind_was_asked = true;
        for (enum ra_side side = 0; side < RA_SIDES; side++)
            claim.slice[side].value = original_of(equality, goal.value[side]);
        if (require(equality, number, &claim, goal.mode | KIND_ONLY, RA_NONE))
            postpone(equality, number);
    } else {
        require_on_edges(equality, number, goal, rank);
    }
}

static bool is_awaited(const struct ra_equality *equality, const struct ra_goal *goal) {
    for (uint32_t link = goal->link; link != RA_NONE; link = equality->waiters.at[link].next)
        if (still_waits(equality, &equality->waiters.at[link]))
            return true;
    return false;
}

static void expand(struct ra_equality *equality, uint32_t number) {
    struct ra_goal goal = equality->goals.at[number];
    uint32_t height = equality->stack.count;
    equality->goals.at[number].state = ASSUMED;
    if (is_pure_pair(equality, &goal))
        require_inputs(equality, number, goal);
    else
        expand_phi(equality, number, goal);
    /* The first subgoal is worked on first. Of a phi that is the edge nearest the entry, which refutes soonest. */
    for (uint32_t *stack = equality->stack.at, top = equality->stack.count; height + 1 < top; height++, top--) {
        uint32_t lower = stack[height];
        stack[height] = stack[top - 1];
        stack[top - 1] = lower;
    }
    spread_refutations(equality);
}

/* `settled` is what an assumed goal becomes: proved if no work is left, and otherwise idle again. */
static void end_search(struct ra_equality *equality, enum state settled) {
    while (equality->touched.count) {
        struct ra_goal *goal = &equality->goals.at[equality->touched.at[--equality->touched.count]];
        if (goal->state == ASSUMED || goal->state == QUEUED)
            goal->state = (uint8_t)settled;
        if (goal->state != REFUTED)
            goal->link = RA_NONE;
    }
    equality->waiters.count = equality->postponed.count = 0;
}

static void solve(struct ra_equality *equality, uint32_t root) {
    enum { COST_OF_A_GOAL = 4 };
    uint32_t turn = 0;
    enqueue(equality, root);
    while (ra_spend(equality->values->effort, COST_OF_A_GOAL)) {
        bool has_postponed = turn < equality->postponed.count;
        if (!equality->stack.count && (!has_postponed || equality->goals.at[root].state == REFUTED)) {
            end_search(equality, has_postponed ? IDLE : PROVED);
            return;
        }
        uint32_t number =
            equality->stack.count ? equality->stack.at[--equality->stack.count] : equality->postponed.at[turn++];
        struct ra_goal *goal = &equality->goals.at[number];
        if (goal->state != QUEUED)
            continue;
        if (number == root || is_awaited(equality, goal))
            expand(equality, number);
        else
            goal->state = IDLE;
    }
}

uint32_t ra_refute(struct ra_equality *equality, const struct ra_claim *claim) {
    struct ra_run runs[RA_SIDES];
    for (uint32_t done = 0; done < claim->size; done += runs[RA_AFTER].size) {
        next_runs(equality->values, claim, done, runs);
        uint32_t goal = compare_runs(equality, runs[RA_BEFORE], runs[RA_AFTER], claim->is_loose ? LOOSE : 0);
        if (goal == HOLDS)
            continue;
        if (goal == FAILS)
            return add_refutation(equality, refuted_by_runs(equality, runs[RA_BEFORE], runs[RA_AFTER], done));
        if (equality->goals.at[goal].state == IDLE)
            solve(equality, goal);
        if (equality->goals.at[goal].state == REFUTED && ra_may_go_on(equality->values->effort))
            return add_refutation(equality, refuted_by_goal(equality, goal, done));
    }
    return RA_NONE;
}

bool ra_goal_matched_terms(const struct ra_equality *equality, uint32_t goal, struct ra_term_pair *pair) {
    const struct ra_goal *at = &equality->goals.at[goal];
    if (at->size || at->state != PROVED)
        return false;
    *pair = terms_of(equality, at);
    return true;
}
