/* Lowers copies, constants, and loads and stores at known addresses in the stack.
 *
 * A word of the frame is the slot numbered by how far below the entry's stack pointer it lies. A word of the caller's
 * is a machine register, because it holds a value at entry. An interrupt may overwrite what lies below the stack
 * pointer, so nothing is kept there. */
#include "oracle/lowering/emitter.h"

#include "oracle/lowering/stack.h"

#include <stdio.h>

struct ra_place ra_stack_place(struct ra_emitter *emitter, int32_t address, uint32_t size) {
    struct ra_vocabulary *vocabulary = emitter->checker->vocabulary;
    int32_t word = ra_word_start(emitter->checker, address);
    struct ra_place place = ra_slot(emitter->body->spill_slots + (uint32_t)-word);
    if (word >= 0) {
        char name[32];
        snprintf(name, sizeof name, "incoming_%d", word);
        place = ra_declare_register(vocabulary, ra_named(emitter, name), emitter->machine->convention.word_size);
    }
    return ra_bytes_of(place, (uint32_t)(address - word), size);
}

static void gather_address(struct ra_emitter *emitter, int32_t address) {
    bool is_fixed = address >= emitter->checker->layout.fixed_from;
    ra_gather(emitter, ra_symbol(ra_named(emitter, is_fixed ? "entry_sp" : "locals")));
    ra_gather(emitter, ra_immediate(is_fixed ? address : address - emitter->body->origin));
}

void ra_emit_address(struct ra_emitter *emitter, struct ra_place to, int32_t address) {
    ra_gather(emitter, ra_def(to));
    gather_address(emitter, address);
    ra_emit_op(emitter, RA_OP_PURE, 0, ra_named(emitter, "address"));
}

static struct ra_place moved_part(const struct ra_emitter *emitter, const struct ra_move *move) {
    return ra_place_of(emitter->machine, move->reg, move->reg_byte, move->size);
}

static bool accesses_stack(const struct ra_emitter *emitter, const struct ra_move *move, int32_t *address) {
    return ra_accesses_memory(move) && ra_known_address(emitter->checker, &emitter->node->frame, move, address);
}

static bool accesses_memory(const struct ra_emitter *emitter, const struct ra_move *move, int32_t *address) {
    return accesses_stack(emitter, move, address) &&
           (ra_is_memory(emitter->checker, emitter->body, *address) ||
            ra_is_memory(emitter->checker, emitter->body, *address + move->size - 1));
}

static void emit_memory_access(struct ra_emitter *emitter, const struct ra_move *move, int32_t address) {
    bool stores = move->kind == RA_MOVE_STORE;
    struct ra_operand data = ra_operand_at(stores ? RA_OPERAND_USE : RA_OPERAND_DEF, moved_part(emitter, move));
    if (stores && ra_word_flags(emitter->body, address) & RA_WORD_PADDING &&
        ra_action_of(emitter->body, emitter->node)->move_count > 2 &&
        (ra_action_of(emitter->body, emitter->node)->flags & RA_MEANS_WRITES_BACK))
        data.flags = RA_OPERAND_DOUBTFUL;
    ra_gather(emitter, data);
    gather_address(emitter, address);
    ra_gather(emitter, ra_immediate(move->size));
    ra_emit_op(emitter, RA_OP_ORDERED, 0, ra_named(emitter, stores ? "store" : "load"));
}

static void gather_copy(struct ra_emitter *emitter, struct ra_place to, struct ra_operand from) {
    ra_gather(emitter, ra_def(to));
    ra_gather(emitter, from);
}

static void gather_slot_access(struct ra_emitter *emitter, const struct ra_move *move, int32_t address, int32_t floor) {
    int32_t word_size = (int32_t)emitter->machine->convention.word_size;
    for (int32_t at = address, next; at < address + move->size; at = next) {
        next = ra_word_start(emitter->checker, at) + word_size;
        uint32_t size = (uint32_t)((next < address + move->size ? next : address + move->size) - at);
        struct ra_place slot = ra_stack_place(emitter, at, size);
        struct ra_place part =
            ra_place_of(emitter->machine, move->reg, move->reg_byte + (uint32_t)(at - address), size);
        if (move->kind == RA_MOVE_LOAD)
            gather_copy(emitter, part, ra_use(slot));
        else if (at >= floor)
            gather_copy(emitter, slot, ra_use(part));
        else
            ra_gather(emitter, ra_clobber(slot));
    }
}

static void gather_move(struct ra_emitter *emitter, const struct ra_move *move, int32_t floor) {
    struct ra_place part = moved_part(emitter, move);
    struct ra_place slot = ra_bytes_of(ra_slot((uint32_t)move->offset), 0, move->size);
    int32_t address = 0;
    if (move->kind == RA_MOVE_COPY)
        gather_copy(emitter, part, ra_use(ra_place_of(emitter->machine, move->from, move->from_byte, move->size)));
    else if (move->kind == RA_MOVE_CONSTANT)
        gather_copy(emitter, part, ra_immediate(move->offset));
    else if (move->kind == RA_MOVE_SPILL)
        gather_copy(emitter, slot, ra_use(part));
    else if (move->kind == RA_MOVE_RELOAD)
        gather_copy(emitter, part, ra_use(slot));
    else if (accesses_stack(emitter, move, &address) && !accesses_memory(emitter, move, &address))
        gather_slot_access(emitter, move, address, floor);
}

static void give_up_words(struct ra_emitter *emitter, int32_t from, int32_t to) {
    const struct ra_body *body = emitter->body;
    int32_t word_size = (int32_t)emitter->machine->convention.word_size;
    if ((uint32_t)((to - from) / word_size) < body->words.count) {
        for (int32_t at = ra_word_start(emitter->checker, from); at < to; at += word_size)
            if (ra_word_flags(body, at) & RA_WORD_LOADED)
                ra_gather(emitter, ra_clobber(ra_stack_place(emitter, at, (uint32_t)word_size)));
    } else {
        for (const struct ra_word *word = body->words.at; word < body->words.at + body->words.count; word++)
            if (word->address > from - word_size && word->address < to && (word->flags & RA_WORD_LOADED))
                ra_gather(emitter, ra_clobber(ra_stack_place(emitter, word->address, (uint32_t)word_size)));
    }
    ra_emit_op(emitter, RA_OP_COPY, 0, 0);
}

/* A compiler leaves an undefined value in whatever register it likes, often one that still holds the caller's value
 * because it has only been pushed. Another assignment need not match that. */
static void forget_pushed(struct ra_emitter *emitter) {
    const struct ra_code_checker *checker = emitter->checker;
    const struct ra_action *action = ra_action_of(emitter->body, emitter->node);
    ra_mask saved = checker->preserved & emitter->machine->callee_saved & emitter->node->frame.intact;
    if (emitter->body != &checker->before || !(action->flags & RA_MEANS_WRITES_BACK))
        return;
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &emitter->body->moves.at[action->first_move + i];
        int32_t address = 0;
        if (move->kind == RA_MOVE_STORE && (ra_mask_of(emitter->machine, move->reg) & saved) &&
            accesses_stack(emitter, move, &address) && !accesses_memory(emitter, move, &address))
            ra_gather(emitter, ra_clobber(moved_part(emitter, move)));
    }
    ra_emit_op(emitter, RA_OP_COPY, 0, 0);
}

void ra_emit_moves(struct ra_emitter *emitter) {
    const struct ra_node *node = emitter->node;
    const struct ra_action *action = ra_action_of(emitter->body, node);
    int32_t red_zone = (int32_t)emitter->machine->convention.red_zone, sp = 0, address = 0;
    bool knows_sp = ra_sp_after(emitter->checker, emitter->body, node, &sp);
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &emitter->body->moves.at[action->first_move + i];
        if (move->kind == RA_MOVE_STORE && accesses_memory(emitter, move, &address))
            emit_memory_access(emitter, move, address);
    }
    for (uint32_t i = 0; i < action->move_count; i++)
        gather_move(emitter, &emitter->body->moves.at[action->first_move + i], knows_sp ? sp - red_zone : INT32_MIN);
    ra_emit_op(emitter, RA_OP_COPY, 0, 0);
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &emitter->body->moves.at[action->first_move + i];
        if (move->kind == RA_MOVE_LOAD && accesses_memory(emitter, move, &address))
            emit_memory_access(emitter, move, address);
        else if (move->kind == RA_MOVE_ADD && ra_known_address(emitter->checker, &node->frame, move, &address))
            ra_emit_address(emitter, moved_part(emitter, move), address);
    }
    forget_pushed(emitter);
    if (knows_sp && node->frame.knows_sp && sp > node->frame.sp && !ra_node_exits(emitter->body, node))
        give_up_words(emitter, node->frame.sp - red_zone, sp - red_zone);
}
