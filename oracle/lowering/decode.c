/* Asks the backend about each op, once, and checks its answers. */
#include "oracle/lowering/checker.h"

#include "oracle/lowering/identity.h"
#include "ra/backend.h"

static bool is_register(const struct ra_code_checker *checker, ra_reg reg) {
    return ra_is_virtual(reg) || reg < checker->backend->register_count;
}

static bool fits(const struct ra_code_checker *checker, ra_reg reg, uint32_t first, uint32_t size) {
    return is_register(checker, reg) &&
           first + size <= (ra_is_virtual(reg) ? RA_MAX_PLACE_BYTES : checker->machine.registers.at[reg].size);
}

static bool is_sound_move(const struct ra_code_checker *checker, const struct ra_move *move) {
    if (!fits(checker, move->reg, move->reg_byte, move->size))
        return false;
    switch (move->kind) {
    case RA_MOVE_COPY:
        return fits(checker, move->from, move->from_byte, move->size);
    case RA_MOVE_ADD:
    case RA_MOVE_LOAD:
    case RA_MOVE_STORE:
        return is_register(checker, move->from);
    case RA_MOVE_SPILL:
    case RA_MOVE_RELOAD:
        return move->offset >= 0;
    case RA_MOVE_CONSTANT:
        return true;
    }
    return false;
}

static bool check_meaning(struct ra_code_checker *checker) {
    const struct ra_op_view *view = &checker->view;
    const struct ra_meaning *meaning = &view->meaning;
    if (!checker->is_declared)
        checker->status = ra_machine_declare(&checker->machine, checker->backend, meaning->convention,
                                             checker->vocabulary, &checker->error);
    if (checker->status != RA_OK)
        return false;
    checker->is_declared = true;
    bool names_flags = meaning->condition_reads | meaning->status_reads | meaning->status_writes;
    bool is_sound = meaning->move_count <= RA_MAX_MOVES &&
                    (!names_flags || checker->machine.convention.status_register != RA_NO_REGISTER);
    for (uint32_t i = 0; is_sound && i < meaning->move_count; i++)
        is_sound = is_sound_move(checker, &view->moves[i]);
    checker->status = is_sound ? ra_effect_validate(checker->backend, &view->effect, &checker->error)
                               : ra_fail(&checker->error, RA_BAD_BACKEND, 0,
                                         "%s: `meaning` gave a move or a flag that does not fit the registers",
                                         ra_backend_name(checker->backend));
    return checker->status == RA_OK;
}

static void note_field(const struct ra_machine *machine, struct ra_action *action, struct ra_field field) {
    ra_mask mask = ra_mask_of(machine, field.reg);
    action->reads |= (field.flags & RA_USE) && !(field.flags & RA_BY_CONVENTION) ? mask : 0;
    action->writes |= field.flags & RA_DEF ? mask : 0;
    action->clobbers |= field.flags & RA_CLOBBER ? mask : 0;
    action->has_inputs |= (field.flags & RA_RMW) == RA_USE && field.reg != machine->convention.program_counter;
    action->defines |= (field.flags & RA_DEF) && field.reg != machine->convention.program_counter;
    action->defines_virtual |= (field.flags & RA_DEF) && ra_is_virtual(field.reg);
    action->names_stack_pointer |= field.reg == machine->convention.stack_pointer;
}

/* Leaves out what is said better elsewhere: the flags by the meaning, and the rest by the convention. */
static unsigned roles_to_keep(const struct ra_code_checker *checker, const struct ra_cfg_op *step,
                              struct ra_field field) {
    const struct ra_meaning *meaning = &checker->view.meaning;
    const struct ra_convention *convention = &checker->machine.convention;
    bool calls = step->kind == RA_FLOW_CALL, exits = step->kind == RA_FLOW_RETURN || step->is_tail_call;
    if (field.reg == convention->status_register &&
        (meaning->status_reads | meaning->status_writes | meaning->condition_reads) && !calls)
        return 0;
    if ((calls || exits) && field.reg == convention->stack_pointer && !meaning->move_count)
        return 0;
    if ((calls || exits) && (field.flags & RA_BY_CONVENTION) && convention->argument_count)
        return field.flags & (RA_DEF | RA_CLOBBER);
    return field.flags & (RA_RMW | RA_CLOBBER);
}

static bool keep_fields(struct ra_code_checker *checker, struct ra_body *body, uint32_t step) {
    const struct ra_effect *effect = &checker->view.effect;
    struct ra_action *action = &body->actions.at[step];
    if (!ra_vec_reserve(&body->fields, (size_t)body->fields.count + effect->count))
        return false;
    action->first_field = body->fields.count;
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        unsigned roles = roles_to_keep(checker, &body->graph.steps.at[step], field);
        if (!roles)
            continue;
        field.flags = (uint16_t)((field.flags & ~(unsigned)(RA_RMW | RA_CLOBBER)) | roles);
        body->has_virtuals |= ra_is_virtual(field.reg);
        note_field(&checker->machine, action, field);
        body->fields.at[body->fields.count++] = field;
    }
    action->field_count = body->fields.count - action->first_field;
    action->reads |= action->status_reads ? checker->machine.status : 0;
    action->writes |= action->status_writes ? checker->machine.status : 0;
    return true;
}

static bool keep_moves(struct ra_code_checker *checker, struct ra_body *body, struct ra_action *action) {
    const struct ra_machine *machine = &checker->machine;
    action->first_move = body->moves.count;
    action->move_count = checker->view.meaning.move_count;
    for (uint32_t i = 0; i < action->move_count; i++) {
        struct ra_move move = checker->view.moves[i];
        if (!move.size && !ra_is_virtual(move.reg))
            move.size = (uint16_t)(machine->registers.at[move.reg].size - move.reg_byte);
        for (uint32_t f = 0; !move.size && f < action->field_count; f++)
            if (body->fields.at[action->first_field + f].reg == move.reg)
                move.size = (uint16_t)ra_field_size(machine, body->fields.at[action->first_field + f]);
        if (move.kind == RA_MOVE_SPILL || move.kind == RA_MOVE_RELOAD)
            body->spill_slots = ra_max(body->spill_slots, (uint32_t)move.offset + 1);
        if (!ra_vec_push(&body->moves, move))
            return false;
    }
    return true;
}

/* The widest field that holds a virtual register, or RA_NONE. */
static uint32_t widest_field(const struct ra_code_checker *checker, const struct ra_body *body, ra_reg reg) {
    uint32_t widest = RA_NONE;
    struct ra_probe probe = ra_index_probe(&checker->wide_virtuals, XXH3_64bits(&reg, sizeof reg));
    for (uint32_t id; (id = ra_index_next(&checker->wide_virtuals, &probe)) != RA_NONE;)
        if (body->fields.at[id].reg == reg && (widest == RA_NONE || id > widest))
            widest = id;
    return widest;
}

static void widen_literal(struct ra_code_checker *checker, const struct ra_body *body) {
    struct ra_op_view *view = &checker->view;
    struct ra_field *field = view->effect.fields;
    uint32_t widest = view->meaning.literal_size && view->effect.count == 1 && ra_is_virtual(field->reg)
                          ? widest_field(checker, body, field->reg)
                          : RA_NONE;
    if (widest == RA_NONE || view->meaning.literal_size != ra_field_size(&checker->machine, *field))
        return;
    field->reg_class = body->fields.at[widest].reg_class;
    view->meaning.literal_size = ra_field_size(&checker->machine, *field);
}

static bool decode_op(struct ra_code_checker *checker, struct ra_body *body, uint32_t step) {
    const void *op = body->graph.steps.at[step].item->op;
    const struct ra_meaning *meaning = &checker->view.meaning;
    bool modelled = false;
    if (op)
        checker->status = ra_op_effect(checker->backend, op, &checker->view.effect, &modelled, &checker->error);
    if (checker->status != RA_OK)
        return false;
    if (!modelled)
        return ra_give_up(checker, body, step, "the backend does not %s '%s'", op ? "model" : "know",
                          ra_step_text(body, step));
    ra_ask_meaning(&checker->view, checker->backend, op);
    ra_name identity = 0;
    if (!check_meaning(checker))
        return false;
    widen_literal(checker, body);
    if (!ra_identify(checker, body, step, &identity))
        return false;
    body->actions.at[step] = (struct ra_action){
        .identity = identity,
        .condition =
            meaning->condition ? ra_intern(checker->vocabulary, meaning->condition, strlen(meaning->condition)) : 0,
        .flags = (uint16_t)meaning->flags,
        .has_literal = meaning->has_literal,
        .result_size = meaning->result_size,
        .first_use_size = meaning->first_use_size,
        .condition_reads = meaning->condition_reads,
        .status_reads = meaning->status_reads,
        .status_writes = meaning->status_writes};
    return ra_got_memory(checker,
                         keep_fields(checker, body, step) && keep_moves(checker, body, &body->actions.at[step]));
}

static void widen_fields(const struct ra_code_checker *checker, struct ra_body *body, const struct ra_action *action) {
    for (uint32_t i = 0; i < action->field_count; i++) {
        struct ra_field *field = &body->fields.at[action->first_field + i];
        struct ra_move *move = &body->moves.at[action->first_move];
        uint32_t widest = move->reg == field->reg ? widest_field(checker, body, field->reg) : RA_NONE;
        if (widest == RA_NONE || move->size != ra_field_size(&checker->machine, *field))
            continue;
        field->reg_class = body->fields.at[widest].reg_class;
        move->size = (uint16_t)ra_field_size(&checker->machine, *field);
    }
}

/* A load or store may not say how wide its virtual register is, as in `vldr %0, [r0]`. The other ops then do. */
static bool settle_widths(struct ra_code_checker *checker, struct ra_body *body) {
    for (uint32_t i = 0; i < body->fields.count; i++) {
        struct ra_field field = body->fields.at[i];
        uint32_t widest = ra_is_virtual(field.reg) ? widest_field(checker, body, field.reg) : i;
        uint32_t known = widest == RA_NONE ? checker->machine.convention.word_size
                                           : ra_field_size(&checker->machine, body->fields.at[widest]);
        if (ra_field_size(&checker->machine, field) > known &&
            !ra_index_add(&checker->wide_virtuals, XXH3_64bits(&field.reg, sizeof field.reg), i))
            return ra_got_memory(checker, false);
    }
    for (uint32_t step = 0; checker->wide_virtuals.count && step < body->actions.count; step++) {
        const struct ra_action *action = &body->actions.at[step];
        if (action->has_literal && !decode_op(checker, body, step))
            return false;
        if (action->move_count == 1 && ra_accesses_memory(&body->moves.at[action->first_move]))
            widen_fields(checker, body, action);
    }
    return true;
}

bool ra_decode(struct ra_code_checker *checker, struct ra_body *body) {
    body->fields.count = body->moves.count = body->spill_slots = 0;
    body->parameters.count = 0;
    body->has_virtuals = false;
    ra_index_clear(&checker->wide_virtuals);
    if (body->code->count > RA_MAX_FUNCTION_OPS) {
        checker->status = ra_fail(&checker->error, RA_BAD_INPUT, body->code->line, "a function has more than %u ops",
                                  RA_MAX_FUNCTION_OPS);
        return false;
    }
    if (!ra_got_memory(checker, ra_cfg_build(&body->graph, checker->backend, body->code) &&
                                    ra_vec_resize(&body->actions, body->graph.steps.count)))
        return false;
    if (!body->actions.count)
        return ra_give_up(checker, body, RA_NONE, "the function has no ops");
    for (uint32_t step = 0; step < body->actions.count; step++) {
        if (decode_op(checker, body, step))
            continue;
        checker->error.line = ra_item_line(body->code, body->graph.symbols.ops.at[step]);
        return false;
    }
    if (body->has_virtuals && !settle_widths(checker, body))
        return false;
    return checker->machine.watches_all_it_must ||
           ra_give_up(checker, body, RA_NONE, "the backend has more than %d argument and callee-saved registers",
                      RA_MASK_BITS);
}
