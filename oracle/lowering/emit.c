/* Writes one side as a function for the allocation oracle. Each op's tag is its step.
 *
 * Paired ops must have their operands in the same positions. So every call lists all that any call of the function
 * may read, and on the before side what this call does not read is `undef`, which matches anything. */
#include "oracle/lowering/emitter.h"

#include "oracle/lowering/stack.h"
#include "ra/backend.h"

static bool is_before(const struct ra_emitter *emitter) {
    return emitter->body == &emitter->checker->before;
}

static const struct ra_action *action_of(const struct ra_emitter *emitter) {
    return ra_action_of(emitter->body, emitter->node);
}

static struct ra_place whole(const struct ra_emitter *emitter, ra_reg reg) {
    return ra_place_of(emitter->machine, reg, 0, 0);
}

static struct ra_operand doubtful(struct ra_place place) {
    struct ra_operand operand = ra_use(place);
    operand.flags = RA_OPERAND_DOUBTFUL;
    return operand;
}

/* One operand for each run of adjacent flags. */
static void gather_flags(struct ra_emitter *emitter, enum ra_operand_kind kind, unsigned flags) {
    for (uint32_t first = 0, end; flags >> first; first = end + 1) {
        for (end = first; flags >> end & 1;)
            end++;
        if (end > first)
            ra_gather(emitter,
                      ra_operand_at(kind, ra_place_of(emitter->machine, emitter->machine->convention.status_register,
                                                      first, end - first)));
    }
}

/* The operands of one role. The first may be cut down to its low `narrowed` bytes. */
static void gather_fields(struct ra_emitter *emitter, unsigned role, enum ra_operand_kind kind, uint32_t narrowed) {
    const struct ra_action *action = action_of(emitter);
    for (uint32_t i = 0; i < action->field_count; i++) {
        struct ra_field field = emitter->body->fields.at[action->first_field + i];
        if (!(field.flags & role))
            continue;
        uint32_t size = ra_field_size(emitter->machine, field);
        struct ra_operand operand = ra_operand_at(
            kind, ra_place_of(emitter->machine, field.reg, 0, narrowed && narrowed < size ? narrowed : size));
        if (role == RA_USE && (field.flags & RA_BY_CONVENTION))
            operand.flags = RA_OPERAND_DOUBTFUL;
        if (role == RA_DEF && (field.flags & RA_EARLY) && !(field.flags & RA_USE) && !is_before(emitter))
            operand.flags = RA_OPERAND_EARLY;
        ra_gather(emitter, operand);
        narrowed = 0;
    }
}

static void gather_inputs(struct ra_emitter *emitter) {
    gather_fields(emitter, RA_USE, RA_OPERAND_USE, action_of(emitter)->first_use_size);
    gather_flags(emitter, RA_OPERAND_USE, action_of(emitter)->status_reads);
}

static void gather_outputs(struct ra_emitter *emitter) {
    gather_fields(emitter, RA_DEF, RA_OPERAND_DEF, action_of(emitter)->result_size);
    gather_fields(emitter, RA_CLOBBER, RA_OPERAND_CLOBBER, 0);
}

static unsigned order_flags(const struct ra_action *action) {
    return action->flags & RA_MEANS_COMMUTATIVE ? RA_OP_COMMUTATIVE : 0;
}

/* The flags as a result of their own. This comes first, while the inputs are still there; but an op that also reads
 * the flags needs their old values, so the new ones wait elsewhere until it is done. */
static void emit_flags_result(struct ra_emitter *emitter, bool waits) {
    const struct ra_action *action = action_of(emitter);
    if (waits)
        ra_gather(emitter, ra_def(ra_bytes_of(emitter->machine->next_flags, 0, RA_STATUS_FLAGS)));
    else
        gather_flags(emitter, RA_OPERAND_DEF, action->status_writes);
    gather_inputs(emitter);
    ra_gather(emitter, ra_symbol(action->identity));
    ra_emit_op(emitter, RA_OP_PURE, order_flags(action), ra_named(emitter, "flags_of"));
}

static void emit_waiting_flags(struct ra_emitter *emitter) {
    for (uint32_t flag = 0; flag < RA_STATUS_FLAGS; flag++) {
        if (action_of(emitter)->status_writes >> flag & 1) {
            gather_flags(emitter, RA_OPERAND_DEF, 1U << flag);
            ra_gather(emitter, ra_use(ra_bytes_of(emitter->machine->next_flags, flag, 1)));
        }
    }
    ra_emit_op(emitter, RA_OP_COPY, 0, 0);
}

static void emit_extension(struct ra_emitter *emitter) {
    const struct ra_action *action = action_of(emitter);
    const struct ra_field *field = &emitter->body->fields.at[action->first_field], *end = field + action->field_count;
    while (field < end && !(field->flags & RA_DEF))
        field++;
    uint32_t low = action->result_size, size = field < end ? ra_field_size(emitter->machine, *field) : 0;
    if (size <= low)
        return;
    ra_gather(emitter, ra_def(ra_place_of(emitter->machine, field->reg, low, size - low)));
    if (action->flags & RA_MEANS_SIGN_EXTENDS) {
        ra_gather(emitter, ra_use(ra_place_of(emitter->machine, field->reg, low - 1, 1)));
        ra_gather(emitter, ra_immediate(size - low));
        ra_emit_op(emitter, RA_OP_PURE, 0, ra_named(emitter, "sign_of"));
    } else {
        ra_gather(emitter, ra_immediate(0));
        ra_emit_op(emitter, RA_OP_COPY, 0, 0);
    }
}

/* All that an op does to values, apart from its control flow. */
static void emit_computation(struct ra_emitter *emitter) {
    const struct ra_action *action = action_of(emitter);
    bool only_moves = ra_is_plain_moves(emitter->checker, emitter->body, emitter->node);
    bool is_pure = only_moves || (action->flags & RA_MEANS_PURE);
    bool splits_flags = action->status_writes && is_pure && (action->defines || only_moves);
    if (splits_flags)
        emit_flags_result(emitter, action->status_reads & action->status_writes);
    if (only_moves) {
        ra_emit_moves(emitter);
    } else {
        gather_outputs(emitter);
        gather_flags(emitter, RA_OPERAND_DEF, splits_flags ? 0 : action->status_writes);
        gather_inputs(emitter);
        /* Its identity may leave the width to its register. */
        if (action->move_count && ra_accesses_memory(&emitter->body->moves.at[action->first_move]))
            ra_gather(emitter, ra_immediate(emitter->body->moves.at[action->first_move].size));
        bool floats = is_pure && !(emitter->checker->keeps_order && action->has_inputs);
        ra_emit_op(emitter, floats ? RA_OP_PURE : RA_OP_ORDERED, order_flags(action), action->identity);
    }
    if (action->result_size)
        emit_extension(emitter);
    if (splits_flags && (action->status_reads & action->status_writes))
        emit_waiting_flags(emitter);
}

static void gather_by_convention(struct ra_emitter *emitter, ra_mask listed) {
    const struct ra_node *node = emitter->node;
    /* Alone, a function has no positions to keep, and nothing can be left in doubt. */
    if (emitter->checker->is_alone)
        listed = node->definite | (node->doubtful & 1);
    for (uint32_t i = 0; i < emitter->machine->watched_count; i++) {
        if (!(listed & ra_bit(i)))
            continue;
        struct ra_place place = whole(emitter, emitter->machine->watched[i]);
        if (!is_before(emitter) || emitter->checker->is_alone || (node->definite & ra_bit(i)))
            ra_gather(emitter, ra_use(place));
        else
            ra_gather(emitter, node->doubtful & ra_bit(i) ? doubtful(place) : ra_undef());
    }
}

static struct ra_place stack_word(struct ra_emitter *emitter, int32_t address) {
    return ra_stack_place(emitter, address, emitter->machine->convention.word_size);
}

/* Gathers the words that a call reads, as uses or as clobbers. */
static void gather_stack_arguments(struct ra_emitter *emitter, enum ra_operand_kind kind) {
    const struct ra_frame_state *frame = &emitter->node->frame;
    bool is_aligned = frame->knows_sp && ra_word_start(emitter->checker, frame->sp) == frame->sp;
    for (uint32_t i = 0; i < emitter->checker->layout.argument_words; i++) {
        int32_t address = frame->sp + (int32_t)(i * emitter->machine->convention.word_size);
        if (is_aligned && (!is_before(emitter) || (ra_word_flags(emitter->body, address) & RA_WORD_ARGUMENT)))
            ra_gather(emitter, ra_operand_at(kind, stack_word(emitter, address)));
        else if (kind == RA_OPERAND_USE)
            ra_gather(emitter, ra_undef());
    }
}

static void emit_call(struct ra_emitter *emitter) {
    const struct ra_action *action = action_of(emitter);
    gather_outputs(emitter);
    gather_flags(emitter, RA_OPERAND_DEF, action->status_writes);
    for (uint32_t i = 0; i < emitter->machine->watched_count; i++)
        if (emitter->checker->call_results & action->clobbers & ~action->writes & ra_bit(i))
            ra_gather(emitter, ra_def(whole(emitter, emitter->machine->watched[i])));
    gather_inputs(emitter);
    gather_by_convention(emitter, emitter->checker->call_reads);
    gather_stack_arguments(emitter, RA_OPERAND_USE);
    ra_emit_op(emitter, RA_OP_ORDERED, 0, action->identity);
    /* What one call was given is not thereby given to the next. */
    if (is_before(emitter)) {
        gather_stack_arguments(emitter, RA_OPERAND_CLOBBER);
        ra_emit_op(emitter, RA_OP_COPY, 0, 0);
    }
}

static void gather_return_address(struct ra_emitter *emitter) {
    const struct ra_machine *machine = emitter->machine;
    const struct ra_action *action = action_of(emitter);
    bool is_model = emitter->checker->is_alone ? emitter->body->has_virtuals : is_before(emitter);
    ra_reg holder = machine->convention.link_register;
    for (uint32_t i = 0; i < action->move_count; i++)
        if (emitter->body->moves.at[action->first_move + i].reg == machine->convention.program_counter)
            holder = machine->convention.program_counter;
    if (emitter->checker->compared & machine->link)
        ra_gather(emitter, doubtful(whole(emitter, holder)));
    else
        ra_gather(emitter, ra_use(is_model ? machine->return_address : whole(emitter, holder)));
}

static void gather_restored(struct ra_emitter *emitter) {
    const struct ra_code_checker *checker = emitter->checker;
    const struct ra_machine *machine = emitter->machine;
    if (machine->link)
        gather_return_address(emitter);
    if (checker->is_alone)
        return;
    for (uint32_t i = 0; i < machine->watched_count; i++)
        if (checker->compared & machine->callee_saved & ra_bit(i))
            ra_gather(emitter, doubtful(whole(emitter, machine->watched[i])));
    if (checker->has_wrong_sp)
        ra_gather(emitter, ra_use(whole(emitter, machine->convention.stack_pointer)));
    else if (checker->before.lost_node != RA_NONE || checker->before.unbalanced_node != RA_NONE)
        ra_gather(emitter, doubtful(whole(emitter, machine->convention.stack_pointer)));
}

static void emit_exit(struct ra_emitter *emitter) {
    const struct ra_code_checker *checker = emitter->checker;
    const struct ra_action *action = action_of(emitter);
    bool calls = ra_node_tail_calls(emitter->body, emitter->node);
    bool is_plain_return = !calls && (action->flags & RA_MEANS_ONLY_MOVES);
    if (action->move_count)
        emit_computation(emitter);
    if (!is_plain_return && !action->move_count)
        gather_inputs(emitter);
    if (calls && action->move_count && emitter->machine->convention.program_counter != RA_NO_REGISTER)
        ra_gather(emitter, ra_use(whole(emitter, emitter->machine->convention.program_counter)));
    gather_by_convention(emitter, calls ? checker->call_reads : checker->exit_reads);
    for (uint32_t i = 0; calls && i < checker->layout.handed_on.count; i++) {
        int32_t address = checker->layout.handed_on.at[i];
        bool is_set_up = ra_word_flags(&checker->before, address) & RA_WORD_STORED;
        ra_gather(emitter, is_set_up ? ra_use(stack_word(emitter, address)) : doubtful(stack_word(emitter, address)));
    }
    gather_restored(emitter);
    ra_emit_op(emitter, RA_OP_ORDERED, RA_OP_RETURNS, is_plain_return ? ra_named(emitter, "return") : action->identity);
}

static struct ra_operand target(const struct ra_emitter *emitter, uint32_t index) {
    return ra_target(emitter->body->nodes.at[ra_successor(emitter->body, emitter->node, index)].block);
}

static void emit_branch(struct ra_emitter *emitter) {
    const struct ra_action *action = action_of(emitter);
    uint32_t count = emitter->node->successor_count;
    bool swaps = count == 2 && !action->condition && (action->flags & RA_MEANS_INVERSE);
    gather_outputs(emitter);
    gather_flags(emitter, RA_OPERAND_DEF, action->status_writes);
    gather_inputs(emitter);
    for (uint32_t i = 0; i < count; i++)
        ra_gather(emitter, target(emitter, i ^ swaps));
    ra_emit_op(emitter, RA_OP_ORDERED, 0, action->identity);
}

static bool branches(const struct ra_body *body, const struct ra_node *node) {
    return node->successor_count > 1 || (ra_node_is(body, node, RA_FLOW_INDIRECT) && !ra_node_exits(body, node));
}

static void emit_node(struct ra_emitter *emitter) {
    const struct ra_body *body = emitter->body;
    const struct ra_node *node = emitter->node;
    if (node->kind == RA_NODE_END) {
        gather_by_convention(emitter, emitter->checker->exit_reads);
        ra_emit_op(emitter, RA_OP_ORDERED, 0, ra_named(emitter, "end"));
    } else if (node->outcome_bit) {
        ra_gather(emitter, target(emitter, (emitter->checker->outcomes & node->outcome_bit) != 0));
        ra_emit_op(emitter, RA_OP_JUMP, 0, 0);
    } else if (node->kind == RA_NODE_TEST) {
        gather_flags(emitter, RA_OPERAND_USE, action_of(emitter)->condition_reads);
        ra_gather(emitter, target(emitter, 0));
        ra_gather(emitter, target(emitter, 1));
        ra_emit_op(emitter, RA_OP_ORDERED, 0, action_of(emitter)->condition);
    } else if (ra_node_exits(body, node)) {
        emit_exit(emitter);
    } else if (branches(body, node)) {
        emit_branch(emitter);
    } else if (ra_node_is(body, node, RA_FLOW_CALL)) {
        emit_call(emitter);
    } else if (!ra_node_is(body, node, RA_FLOW_JUMP) || action_of(emitter)->defines) {
        emit_computation(emitter);
    }
}

/* Block 0 is kept for the prologue. */
static void number_blocks(struct ra_body *body) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        struct ra_list_walk edge = ra_list_walk(&body->predecessors, i);
        bool runs_on = ra_list_next(&edge) && edge.value + 1 == i && !branches(body, &body->nodes.at[edge.value]);
        if (body->nodes.at[i].frame.reached && (!runs_on || ra_node_is_join(body, i)))
            body->nodes.at[i].block = count++;
    }
}

static ra_name label_of(const struct ra_emitter *emitter, uint32_t index) {
    const struct ra_body *body = emitter->body;
    uint32_t step = body->nodes.at[index].step, item = body->graph.steps.at[step].label;
    if (item == RA_NONE || body->node_of_step.at[step] != index)
        return 0;
    struct ra_view name = ra_item_text(&body->code->items[item]);
    /* A numeric label may be used again. */
    return name.length && ra_is_digit(name.at[0]) ? 0 : ra_intern(emitter->checker->vocabulary, name.at, name.length);
}

static void describe(void *context, uint32_t tag, struct ra_op_origin *origin) {
    struct ra_body *body = context;
    origin->line = ra_item_line(body->code, body->graph.symbols.ops.at[tag]);
    if (body->graph.steps.at[tag].item->text || body->backend->print)
        origin->text = ra_step_text(body, tag);
}

static void emit_prologue(struct ra_emitter *emitter) {
    const struct ra_machine *machine = emitter->machine;
    const struct ra_code *code = emitter->body->code;
    struct ra_function *function = emitter->body->function;
    ra_function_begin(function, code->name ? code->name : "", code->file, code->line);
    ra_function_set_describe(function, describe, emitter->body);
    for (uint32_t i = 0; i < machine->watched_count; i++)
        if (emitter->checker->preserved & machine->callee_saved & ra_bit(i))
            ra_function_preserve(function, whole(emitter, machine->watched[i]));
    ra_function_block(function, 0, ra_named(emitter, "entry.0"));
    if (machine->link && is_before(emitter)) {
        ra_gather(emitter, ra_def(machine->return_address));
        ra_gather(emitter, ra_use(whole(emitter, machine->convention.link_register)));
        ra_emit_op(emitter, RA_OP_COPY, 0, 0);
    }
    for (uint32_t i = 0; i < emitter->body->parameters.count; i++) {
        const struct ra_parameter *parameter = &emitter->body->parameters.at[i];
        if (!parameter->is_bound)
            continue;
        ra_gather(emitter, ra_def(ra_place_of(machine, parameter->reg, 0, parameter->size)));
        ra_gather(emitter, ra_use(parameter->source));
    }
    ra_emit_op(emitter, RA_OP_COPY, 0, 0);
    if (machine->convention.stack_pointer != RA_NO_REGISTER)
        ra_emit_address(emitter, whole(emitter, machine->convention.stack_pointer), 0);
    ra_gather(emitter, ra_target(emitter->body->nodes.at[0].block));
    ra_emit_op(emitter, RA_OP_JUMP, 0, 0);
}

bool ra_emit(struct ra_code_checker *checker, struct ra_body *body) {
    struct ra_emitter emitter = {checker, &checker->machine, body, body->nodes.at, false};
    checker->operands.count = 0;
    number_blocks(body);
    emit_prologue(&emitter);
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        const struct ra_node *node = emitter.node = &body->nodes.at[i];
        if (!node->frame.reached)
            continue;
        if (node->block != RA_NONE)
            ra_function_block(body->function, node->block, label_of(&emitter, i));
        emit_node(&emitter);
        if (node->successor_count && !branches(body, node) && target(&emitter, 0).block != RA_NONE) {
            ra_gather(&emitter, target(&emitter, 0));
            ra_emit_op(&emitter, RA_OP_JUMP, 0, 0);
        }
    }
    struct ra_error refusal;
    enum ra_status status = ra_function_finish(body->function, &refusal);
    if (!ra_got_memory(checker, !emitter.failed && status != RA_NO_MEMORY))
        return false;
    return status == RA_OK || ra_give_up(checker, body, refusal.line < body->actions.count ? refusal.line : RA_NONE,
                                         "%s", refusal.message);
}
