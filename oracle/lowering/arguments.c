/* Infers which registers each call and return of the before side reads, since a listing does not say.
 *
 * A register is a definite use where the code plainly sets it up, is left out where it plainly served something else,
 * and is otherwise doubtful, so that a mismatch leaves the function unchecked. docs/hook.md has the rules as a table.
 */
#include "oracle/lowering/checker.h"

#include "ra/backend.h"

static ra_mask reads_of(const struct ra_code_checker *checker, const struct ra_body *body, const struct ra_node *node) {
    if (node->kind != RA_NODE_OP)
        return node->kind == RA_NODE_TEST ? checker->machine.status : 0;
    return ra_action_of(body, node)->reads;
}

static ra_mask live_in(const struct ra_code_checker *checker, const struct ra_body *body, const struct ra_node *node) {
    const struct ra_action *action = ra_action_of(body, node);
    ra_mask ended = node->kind == RA_NODE_OP ? action->writes : 0;
    /* Some compilers keep values in registers that they know the callee to leave alone. */
    if (node->kind == RA_NODE_OP)
        ended |= action->clobbers & (ra_node_is(body, node, RA_FLOW_CALL) ? checker->machine.status : ~(ra_mask)0);
    return reads_of(checker, body, node) | (node->live_out & ~ended);
}

ra_mask ra_live_at_entry(const struct ra_code_checker *checker, const struct ra_body *body) {
    return live_in(checker, body, body->nodes.at);
}

static ra_mask feeds_in(const struct ra_code_checker *checker, const struct ra_body *body, const struct ra_node *node) {
    const struct ra_action *action = ra_action_of(body, node);
    bool returns = node->kind == RA_NODE_END || ra_node_is(body, node, RA_FLOW_RETURN);
    ra_mask feeds = node->feeds_out | (returns ? checker->machine.run_starts & ~(ra_mask)1 : 0);
    return node->kind == RA_NODE_OP && (action->writes & feeds) ? (feeds & ~action->writes) | action->reads : feeds;
}

bool ra_find_live_registers(struct ra_code_checker *checker, struct ra_body *body) {
    ra_ids *work = &checker->work;
    if (!ra_got_memory(checker, ra_vec_resize(work, body->nodes.count)))
        return false;
    for (uint32_t i = 0; i < work->count; i++)
        work->at[i] = i;
    while (work->count) {
        uint32_t index = work->at[--work->count];
        ra_mask live = live_in(checker, body, &body->nodes.at[index]);
        ra_mask feeds = feeds_in(checker, body, &body->nodes.at[index]);
        for (struct ra_list_walk edge = ra_list_walk(&body->predecessors, index); ra_list_next(&edge);) {
            struct ra_node *from = &body->nodes.at[edge.value];
            if (((live & ~from->live_out) | (feeds & ~from->feeds_out)) &&
                !ra_got_memory(checker, ra_vec_push(work, edge.value)))
                return false;
            from->live_out |= live;
            from->feeds_out |= feeds;
        }
    }
    return true;
}

static void put_in_state(struct ra_history *history, ra_mask registers, enum ra_past past) {
    for (enum ra_past other = 0; other < RA_PAST_COUNT; other++)
        history->may[other] &= ~registers;
    history->may[past] |= registers;
}

static ra_mask may_be(const struct ra_history *history, unsigned pasts) {
    ra_mask mask = 0;
    for (enum ra_past past = 0; past < RA_PAST_COUNT; past++)
        mask |= pasts >> past & 1 ? history->may[past] : 0;
    return mask;
}

static ra_mask must_be(const struct ra_history *history, unsigned pasts) {
    return ~may_be(history, ~pasts);
}

#define PAST(name) (1U << RA_PAST_##name)

static void note_writes(const struct ra_code_checker *checker, const struct ra_node *node, struct ra_history *history) {
    const struct ra_machine *machine = &checker->machine;
    const struct ra_action *action = ra_action_of(&checker->before, node);
    ra_mask written = action->writes & machine->arguments, needed = action->writes & node->live_out;
    bool steps = action->flags & RA_MEANS_WRITES_BACK;
    /* A pop into an argument register, among others, only moves the stack pointer. */
    if (steps && action->names_stack_pointer &&
        ((action->writes & ~written) || ra_node_exits(&checker->before, node))) {
        put_in_state(history, written, RA_PAST_GONE);
        history->written &= ~written;
        return;
    }
    history->written |= written;
    put_in_state(history, written & needed, RA_PAST_SHARED);
    put_in_state(history, written & ~needed,
                 needed || steps || action->defines_virtual ? RA_PAST_INCIDENTAL : RA_PAST_SET);
    if (needed & machine->status)
        put_in_state(history, written, RA_PAST_INCIDENTAL);
}

/* Arguments below one that the function reads may be passed on without being named. */
static ra_mask below_in_run(const struct ra_machine *machine, ra_mask registers) {
    ra_mask below = 0;
    for (uint32_t i = machine->convention.argument_count; i-- > 1;)
        if ((registers | below) & ra_bit(i) & ~machine->run_starts)
            below |= ra_bit(i - 1);
    return below;
}

/* The two words of a wide result, as bits of a mask. */
enum { LOW_WORD = 1, HIGH_WORD = 2 };

/* Follows what would show the second result register to be a temporary: it is an address or a loop's counter, or the
 * first is an address or is computed from it. */
static void follow_high_word(const struct ra_code_checker *checker, const struct ra_node *node,
                             struct ra_history *history) {
    const struct ra_machine *machine = &checker->machine;
    const struct ra_action *action = ra_action_of(&checker->before, node);
    bool counts = false;
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &checker->before.moves.at[action->first_move + i];
        history->not_address &= ra_accesses_memory(move) ? ~ra_mask_of(machine, move->from) : ~(ra_mask)0;
        counts |= move->kind == RA_MOVE_ADD && move->reg == move->from && ra_mask_of(machine, move->reg) == HIGH_WORD &&
                  ((action->writes & node->live_out & machine->status) || (action->flags & RA_MEANS_WRITES_BACK));
    }
    history->not_address |= action->writes & ~(action->flags & RA_MEANS_WRITES_BACK ? action->reads : 0);
    if (ra_node_is(&checker->before, node, RA_FLOW_CALL))
        history->beside_high = node->live_out & HIGH_WORD ? ~(ra_mask)0 : 0;
    else if (action->writes & HIGH_WORD)
        history->beside_high = counts ? 0 : ~(ra_mask)0;
    else if (action->reads & ~machine->status & (HIGH_WORD | ~history->beside_high))
        history->beside_high &= ~action->writes;
    else if (history->beside_high)
        history->beside_high |= action->writes;
}

static ra_mask plausible_high_word(const struct ra_machine *machine, const struct ra_history *history) {
    const ra_mask both = LOW_WORD | HIGH_WORD;
    bool is_made = (history->beside_high & history->not_address & ~may_be(history, PAST(GONE)) & both) == both;
    bool is_passed_on = (must_be(history, PAST(RESULT)) & both) == both;
    return is_made || is_passed_on ? HIGH_WORD & ~machine->run_starts : 0;
}

/* The first argument register of all, and those of its run. */
static ra_mask first_run(const struct ra_machine *machine) {
    ra_mask later_starts = machine->run_starts & ~(ra_mask)1;
    return machine->arguments & ((later_starts & -later_starts) - 1);
}

/* The other argument registers, which are for floating point. */
static ra_mask later_runs(const struct ra_machine *machine) {
    return machine->arguments & ~first_run(machine);
}

/* Follows what would show a floating-point register to be a temporary: the first was since computed from it. */
static void follow_spending(const struct ra_code_checker *checker, const struct ra_node *node,
                            struct ra_history *history) {
    const struct ra_action *action = ra_action_of(&checker->before, node);
    ra_mask ended = action->clobbers | action->writes;
    ra_mask made = ra_node_is(&checker->before, node, RA_FLOW_CALL) ? 0 : action->writes;
    if (action->writes & node->feeds_out)
        history->unspent &= ~action->reads;
    else
        history->unspent |= action->reads & may_be(history, PAST(ENTRY) | PAST(RESULT));
    history->unspent = (history->unspent & ~ended) | made;
    if (action->writes & checker->machine.run_starts & later_runs(&checker->machine))
        history->recent = made;
    else
        history->recent = ((history->recent | action->reads) & ~ended) | made;
}

/* In a function that uses floating point, a double may be passed on without being named. */
static ra_mask unnamed_double(const struct ra_code_checker *checker) {
    ra_mask later = later_runs(&checker->machine), firsts = checker->machine.run_starts & later;
    return checker->named & later ? firsts | firsts << 1 : 0;
}

static void advance(const struct ra_code_checker *checker, const struct ra_node *node, struct ra_history *history,
                    bool with_writes) {
    const struct ra_body *body = &checker->before;
    const struct ra_action *action = ra_action_of(body, node);
    bool calls = ra_node_is(body, node, RA_FLOW_CALL),
         pushes = action->names_stack_pointer && action->move_count > 2 && (action->flags & RA_MEANS_WRITES_BACK);
    if (node->kind != RA_NODE_OP)
        return;
    if (with_writes)
        follow_spending(checker, node, history);
    ra_mask read = pushes ? 0 : action->reads & ~must_be(history, PAST(GONE));
    put_in_state(history, read, action->defines || ra_node_tail_calls(body, node) ? RA_PAST_CONSUMED : RA_PAST_TESTED);
    if (!with_writes)
        return;
    follow_high_word(checker, node, history);
    if (action->defines_virtual)
        put_in_state(history, must_be(history, PAST(RESULT)), RA_PAST_GONE);
    put_in_state(history, action->clobbers, RA_PAST_GONE);
    history->written &= ~(action->clobbers | action->writes);
    if (calls)
        put_in_state(history, action->writes, RA_PAST_RESULT);
    else
        note_writes(checker, node, history);
}

static bool merge(struct ra_history *into, const struct ra_history *from) {
    ra_mask added = (from->written & ~into->written) | (from->beside_high & ~into->beside_high) |
                    (from->not_address & ~into->not_address) | (from->unspent & ~into->unspent) |
                    (from->recent & ~into->recent);
    into->unspent |= from->unspent;
    into->recent |= from->recent;
    into->written |= from->written;
    into->beside_high |= from->beside_high;
    into->not_address |= from->not_address;
    for (enum ra_past past = 0; past < RA_PAST_COUNT; past++) {
        added |= from->may[past] & ~into->may[past];
        into->may[past] |= from->may[past];
    }
    return added;
}

static bool trace_histories(struct ra_code_checker *checker) {
    const struct ra_body *body = &checker->before;
    if (!ra_vec_resize(&checker->histories, body->nodes.count) || !ra_ids_fill(&checker->work, 1, 0))
        return false;
    struct ra_history *histories = memset(checker->histories.at, 0, body->nodes.count * sizeof *histories);
    histories[0].may[RA_PAST_ENTRY] = histories[0].not_address = ~(ra_mask)0;
    while (checker->work.count) {
        uint32_t index = checker->work.at[--checker->work.count];
        const struct ra_node *node = &body->nodes.at[index];
        struct ra_history out = histories[index];
        advance(checker, node, &out, true);
        for (uint32_t i = node->successor_count; i--;)
            if (merge(&histories[ra_successor(body, node, i)], &out) &&
                !ra_vec_push(&checker->work, ra_successor(body, node, i)))
                return false;
    }
    return true;
}

static void infer_call(const struct ra_code_checker *checker, const struct ra_history *history, struct ra_node *node) {
    const struct ra_machine *machine = &checker->machine;
    const struct ra_body *body = &checker->before;
    ra_mask passed_on = may_be(history, PAST(RESULT)) & 1, plausible = 0;
    if (body->has_virtuals) {
        node->definite = history->written;
        passed_on |= may_be(history, PAST(ENTRY)) & below_in_run(machine, ra_live_at_entry(checker, body));
    } else {
        ra_mask present = ~may_be(history, PAST(GONE));
        node->definite =
            present & (may_be(history, PAST(SET)) | (must_be(history, PAST(SHARED)) & machine->run_starts));
        plausible = present & (must_be(history, PAST(SET) | PAST(SHARED) | PAST(INCIDENTAL) | PAST(TESTED)) |
                               ((must_be(history, ~PAST(RESULT)) | history->written) & first_run(machine)) |
                               (history->written & machine->run_starts) | 1);
        plausible |= present & later_runs(machine) &
                     (history->written | may_be(history, PAST(TESTED) | PAST(CONSUMED)) | unnamed_double(checker));
        /* A result of two words may be passed on whole. */
        passed_on |= must_be(history, PAST(RESULT)) & first_run(machine) & (passed_on ? ~(ra_mask)0 : 0);
    }
    node->definite &= machine->arguments;
    ra_mask below = below_in_run(machine, node->definite);
    node->definite |= below & (machine->run_starts | (history->written & ~may_be(history, PAST(CONSUMED))));
    node->doubtful = below | passed_on;
    /* A double after a single leaves a register out. */
    ra_mask doubles = plausible & plausible >> 1 & later_runs(machine);
    for (uint32_t i = 0; i < machine->convention.argument_count; i++) {
        ra_mask listed = node->definite | node->doubtful;
        if ((machine->run_starts | listed << 1 | (listed << 2 & doubles)) & ra_bit(i))
            node->doubtful |= plausible & ra_bit(i);
    }
    node->doubtful &= machine->arguments & ~node->definite;
}

static void infer_return(const struct ra_code_checker *checker, const struct ra_history *history,
                         struct ra_node *node) {
    const struct ra_machine *machine = &checker->machine;
    ra_mask set = may_be(history, PAST(SET)), unread = set | may_be(history, PAST(SHARED));
    if (checker->before.has_virtuals) {
        node->definite = history->written;
        node->doubtful = must_be(history, PAST(RESULT)) & 1;
    } else {
        ra_mask clean = ~may_be(history, PAST(GONE) | PAST(CONSUMED) | PAST(TESTED) | PAST(INCIDENTAL));
        ra_mask firsts = machine->run_starts & ~may_be(history, PAST(GONE));
        node->definite = (set & firsts) | must_be(history, PAST(SET));
        if (!(node->definite & machine->run_starts))
            node->definite |= unread & clean & firsts;
        node->doubtful = (unread & clean & ~may_be(history, PAST(ENTRY))) | plausible_high_word(machine, history);
        ra_mask floats = later_runs(machine) & ~may_be(history, PAST(GONE)), made = history->written & firsts;
        node->doubtful |= (history->unspent | history->recent) & floats & ~machine->run_starts;
        if (!(node->definite & machine->run_starts))
            node->doubtful |= made | (unnamed_double(checker) & floats & ~(made << 1)) | 1;
    }
    node->definite &= machine->results;
    node->definite |= below_in_run(machine, node->definite) & machine->run_starts & history->written;
    /* A later word of a result is none without the word before it. */
    for (uint32_t i = 0; i < machine->convention.argument_count; i++) {
        if (!((machine->run_starts | (node->definite | node->doubtful) << 1) & ra_bit(i))) {
            node->definite &= ~ra_bit(i);
            node->doubtful &= ~ra_bit(i);
        }
    }
    node->doubtful &= machine->results;
}

static bool read_claim(struct ra_code_checker *checker, struct ra_body *body, struct ra_node *node) {
    const struct ra_item *item = ra_step_of(body, node)->item;
    node->definite = node->doubtful = 0;
    for (struct ra_view rest = ra_view_trim((struct ra_view){item->uses, item->uses_length}); rest.length;) {
        struct ra_view name = ra_view_take_until(&rest, ',');
        ra_reg reg = ra_backend_register_named(checker->backend, name.at, name.length);
        if (reg == RA_NONE && !ra_view_starts(name, "%"))
            return ra_give_up(checker, body, node->step, "the claim names '%.*s', which is no register",
                              RA_QUOTE(name));
        node->definite |= ra_mask_of(&checker->machine, reg) & checker->machine.arguments;
    }
    return true;
}

static bool returns(const struct ra_body *body, const struct ra_node *node) {
    return node->frame.reached && (node->kind == RA_NODE_END || ra_node_is(body, node, RA_FLOW_RETURN));
}

static bool has_claim(const struct ra_body *body, const struct ra_node *node) {
    return node->kind == RA_NODE_OP && ra_step_of(body, node)->item->uses;
}

/* A function has one signature, so what one return shows holds for all. A claim on either side settles it. */
static bool unify_returns(struct ra_code_checker *checker) {
    struct ra_body *bodies[] = {&checker->before, &checker->after};
    ra_mask definite = 0, claimed = 0;
    bool is_claimed = false;
    for (size_t side = 0; side < (checker->is_alone ? 1U : 2U) && !is_claimed; side++) {
        for (uint32_t i = 0; i < bodies[side]->nodes.count; i++) {
            struct ra_node *node = &bodies[side]->nodes.at[i];
            if (!returns(bodies[side], node))
                continue;
            if (has_claim(bodies[side], node) && !read_claim(checker, bodies[side], node))
                return false;
            is_claimed |= has_claim(bodies[side], node);
            *(has_claim(bodies[side], node) ? &claimed : &definite) |= node->definite;
        }
    }
    for (uint32_t i = 0; i < checker->before.nodes.count; i++) {
        struct ra_node *node = &checker->before.nodes.at[i];
        if (!returns(&checker->before, node))
            continue;
        if (!has_claim(&checker->before, node))
            node->definite = is_claimed ? claimed : definite;
        node->doubtful &= is_claimed ? 0 : ~node->definite;
        checker->exit_reads |= node->definite | node->doubtful;
    }
    return true;
}

/* A register that is read after a call that may overwrite it is a result of that call, or is known to survive it.
 * After a call that is followed by a join, it may also be that the call never returns. */
static void note_survivors(struct ra_code_checker *checker, struct ra_node *node) {
    const struct ra_body *body = &checker->before;
    const struct ra_machine *machine = &checker->machine;
    if (!node->successor_count || ra_node_is_join(body, ra_successor(body, node, 0)))
        return;
    const struct ra_action *action = ra_action_of(body, node);
    ra_mask survivors = node->live_out & action->clobbers & ~action->writes & ~(machine->status | machine->link);
    checker->call_results |= survivors;
    if (!has_claim(body, node) && !body->has_virtuals)
        node->doubtful |= survivors & ~node->definite;
}

bool ra_infer_arguments(struct ra_code_checker *checker) {
    struct ra_body *body = &checker->before;
    checker->call_reads = checker->exit_reads = checker->call_results = 0;
    if (!checker->machine.arguments)
        return true;
    if (!ra_got_memory(checker, trace_histories(checker)))
        return false;
    checker->named = 0;
    for (uint32_t step = 0; step < body->actions.count; step++)
        if (body->graph.steps.at[step].kind != RA_FLOW_CALL && !body->graph.steps.at[step].is_tail_call)
            checker->named |= body->actions.at[step].reads | body->actions.at[step].writes;
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        struct ra_node *node = &body->nodes.at[i];
        bool calls = node->frame.reached && (ra_node_is(body, node, RA_FLOW_CALL) || ra_node_tail_calls(body, node));
        if (!calls && !returns(body, node))
            continue;
        struct ra_history history = checker->histories.at[i];
        advance(checker, node, &history, !calls);
        if (!calls) {
            infer_return(checker, &history, node);
            continue;
        }
        infer_call(checker, &history, node);
        if (has_claim(body, node) && !read_claim(checker, body, node))
            return false;
        note_survivors(checker, node);
        checker->call_reads |= node->definite | node->doubtful;
    }
    return unify_returns(checker);
}
