/* Follows the stack pointer, and a few registers that point into the frame, as offsets from the entry's stack pointer.
 * An offset is known at a node only if every path gives it the same one, so a known offset is the true one.
 *
 * No path runs through a call that never returns, and a listing does not say which those are. Where a call is followed
 * by code that all other paths reach with another stack pointer, it must be one of them, and its edge is cut. */
#include "oracle/lowering/stack.h"

#include "ra/backend.h"

enum { FARTHEST_ADDRESS = 1 << 27 };

static uint64_t hash_address(int32_t address) {
    return XXH3_64bits(&address, sizeof address);
}

struct ra_word *ra_find_word(const struct ra_body *body, int32_t address) {
    struct ra_probe probe = ra_index_probe(&body->word_index, hash_address(address));
    for (uint32_t id; (id = ra_index_next(&body->word_index, &probe)) != RA_NONE;)
        if (body->words.at[id].address == address)
            return &body->words.at[id];
    return nullptr;
}

struct ra_word *ra_add_word(struct ra_body *body, int32_t address) {
    struct ra_word *word = ra_find_word(body, address);
    if (word)
        return word;
    bool ok = ra_vec_push(&body->words, (struct ra_word){.address = address}) &&
              ra_index_add(&body->word_index, hash_address(address), body->words.count - 1);
    return ok ? ra_vec_last(&body->words) : nullptr;
}

static bool takes_address(const struct ra_move *move) {
    return move->kind == RA_MOVE_ADD || move->kind == RA_MOVE_LOAD || move->kind == RA_MOVE_STORE;
}

bool ra_known_address(const struct ra_code_checker *checker, const struct ra_frame_state *frame,
                      const struct ra_move *move, int32_t *address) {
    if (!takes_address(move) && move->kind != RA_MOVE_COPY)
        return false;
    int64_t base = move->from == checker->machine.convention.stack_pointer && frame->knows_sp ? frame->sp : INT64_MAX;
    for (uint32_t i = 0; i < frame->pointer_count; i++)
        base = frame->pointers[i].reg == move->from ? frame->pointers[i].address : base;
    int64_t offset = takes_address(move) ? move->offset : 0;
    if (base == INT64_MAX || llabs(base + offset) > FARTHEST_ADDRESS)
        return false;
    *address = (int32_t)(base + offset);
    return true;
}

bool ra_is_plain_moves(const struct ra_code_checker *checker, const struct ra_body *body, const struct ra_node *node) {
    const struct ra_action *action = ra_action_of(body, node);
    ra_reg sp = checker->machine.convention.stack_pointer;
    if (!(action->flags & RA_MEANS_ONLY_MOVES))
        return false;
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &body->moves.at[action->first_move + i];
        int32_t address = 0;
        bool is_followed = move->from == sp || (move->kind == RA_MOVE_ADD ? move->reg == sp : body->follows_pointers);
        if (takes_address(move) &&
            !(is_followed && move->size && ra_known_address(checker, &node->frame, move, &address)))
            return false;
    }
    return true;
}

static bool gives_address(const struct ra_move *move) {
    return move->kind == RA_MOVE_ADD || (move->kind == RA_MOVE_COPY && !move->reg_byte && !move->from_byte);
}

bool ra_sp_after(const struct ra_code_checker *checker, const struct ra_body *body, const struct ra_node *node,
                 int32_t *sp) {
    const struct ra_action *action = ra_action_of(body, node);
    ra_reg reg = checker->machine.convention.stack_pointer;
    *sp = node->frame.sp;
    if (node->kind != RA_NODE_OP || !action->names_stack_pointer)
        return node->frame.knows_sp;
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &body->moves.at[action->first_move + i];
        if (move->reg == reg && gives_address(move))
            return ra_known_address(checker, &node->frame, move, sp);
    }
    for (uint32_t i = 0; i < action->field_count; i++) {
        struct ra_field field = body->fields.at[action->first_field + i];
        if (field.reg == reg && (field.flags & (RA_DEF | RA_CLOBBER)))
            return false;
    }
    return node->frame.knows_sp;
}

static void forget_pointer(struct ra_frame_state *frame, uint32_t index) {
    frame->pointer_count--;
    memmove(&frame->pointers[index], &frame->pointers[index + 1],
            (frame->pointer_count - index) * sizeof *frame->pointers);
}

static void track_pointers(const struct ra_code_checker *checker, const struct ra_body *body,
                           const struct ra_node *node, struct ra_frame_state *out) {
    const struct ra_action *action = ra_action_of(body, node);
    for (uint32_t i = 0; i < action->field_count && out->pointer_count; i++) {
        struct ra_field field = body->fields.at[action->first_field + i];
        for (uint32_t at = out->pointer_count; (field.flags & (RA_DEF | RA_CLOBBER)) && at--;)
            if (ra_registers_overlap(checker->backend, field.reg, out->pointers[at].reg))
                forget_pointer(out, at);
    }
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &body->moves.at[action->first_move + i];
        int32_t address = 0;
        if (!gives_address(move) || move->reg == checker->machine.convention.stack_pointer ||
            (action->result_size && action->result_size == move->size) ||
            !ra_known_address(checker, &node->frame, move, &address))
            continue;
        /* The latest gives way, so that a frame pointer lasts. */
        out->pointer_count = (uint8_t)ra_min(out->pointer_count + 1U, RA_TRACKED_POINTERS);
        out->pointers[out->pointer_count - 1] = (struct ra_frame_pointer){move->reg, address};
    }
}

/* This only guesses which registers are saved and restored; the oracle then proves it. */
static bool track_saves(const struct ra_code_checker *checker, struct ra_body *body, const struct ra_node *node,
                        struct ra_frame_state *out) {
    const struct ra_machine *machine = &checker->machine;
    const struct ra_action *action = ra_action_of(body, node);
    out->intact &= ~(action->writes | action->clobbers);
    for (uint32_t i = 0; i < action->move_count; i++) {
        const struct ra_move *move = &body->moves.at[action->first_move + i];
        bool returns = move->reg == machine->convention.program_counter && move->kind != RA_MOVE_STORE;
        ra_mask mask = returns ? machine->link : ra_mask_of(machine, move->reg);
        int32_t address = 0;
        out->intact &= ~(returns ? mask : 0);
        if (gives_address(move) || !ra_known_address(checker, &node->frame, move, &address))
            continue;
        if (move->kind == RA_MOVE_LOAD) {
            const struct ra_word *word = ra_find_word(body, address);
            out->intact |= word ? word->saves & mask : 0;
        } else if (move->kind == RA_MOVE_STORE && (mask & node->frame.intact)) {
            struct ra_word *word = ra_add_word(body, address);
            if (!word)
                return false;
            word->saves |= mask & node->frame.intact;
        }
    }
    return true;
}

static bool holds_pointer(const struct ra_frame_state *frame, struct ra_frame_pointer pointer) {
    for (uint32_t i = 0; i < frame->pointer_count; i++)
        if (frame->pointers[i].reg == pointer.reg && frame->pointers[i].address == pointer.address)
            return true;
    return false;
}

/* Returns whether `into` changed. */
static bool meet(struct ra_frame_state *into, const struct ra_frame_state *from) {
    struct ra_frame_state old = *into;
    if (!old.reached) {
        *into = *from;
        return true;
    }
    into->is_settled |= from->is_settled;
    into->intact &= from->intact;
    into->knows_sp &= from->knows_sp && from->sp == into->sp;
    for (uint32_t at = into->pointer_count; at--;)
        if (!holds_pointer(from, into->pointers[at]))
            forget_pointer(into, at);
    return into->intact != old.intact || into->knows_sp != old.knows_sp || into->pointer_count != old.pointer_count;
}

static bool visit(struct ra_code_checker *checker, struct ra_body *body, uint32_t index) {
    const struct ra_node *node = &body->nodes.at[index];
    struct ra_frame_state out = node->frame;
    out.knows_sp = ra_sp_after(checker, body, node, &out.sp);
    out.is_settled = !ra_node_is(body, node, RA_FLOW_CALL);
    if (node->kind == RA_NODE_OP) {
        track_pointers(checker, body, node, &out);
        if (!track_saves(checker, body, node, &out))
            return false;
    }
    if (ra_node_exits(body, node))
        body->unrestored |= (checker->machine.callee_saved | checker->machine.link) & ~out.intact;
    for (uint32_t i = node->successor_count; i--;) {
        uint32_t *edge = &body->successors.at[node->first_successor + i];
        const struct ra_frame_state *there = &body->nodes.at[*edge].frame;
        if (!out.is_settled && there->is_settled && out.knows_sp && there->knows_sp && out.sp != there->sp)
            *edge = body->nodes.count - 1;
        struct ra_node *next = &body->nodes.at[*edge];
        bool may_be_cut = ra_node_is(body, next, RA_FLOW_CALL) && next->successor_count &&
                          ra_step_of(body, &body->nodes.at[ra_successor(body, next, 0)])->is_target;
        ra_ids *list = may_be_cut ? &checker->later : &checker->work;
        if (meet(&next->frame, &out) && !ra_vec_push(list, *edge))
            return false;
    }
    return true;
}

static bool link_predecessors(struct ra_body *body) {
    bool ok = ra_lists_reset(&body->predecessors, body->nodes.count);
    for (uint32_t index = 0; index < body->nodes.count; index++) {
        const struct ra_node *node = &body->nodes.at[index];
        for (uint32_t i = 0; ok && node->frame.reached && i < node->successor_count; i++)
            ok = ra_lists_add(&body->predecessors, ra_successor(body, node, i), index);
    }
    return ok;
}

bool ra_follow_stack(struct ra_code_checker *checker, struct ra_body *body) {
    const struct ra_machine *machine = &checker->machine;
    body->words.count = checker->later.count = 0;
    body->unrestored = 0;
    ra_index_clear(&body->word_index);
    body->nodes.at[0].frame = (struct ra_frame_state){.intact = machine->callee_saved | machine->link,
                                                      .reached = true,
                                                      .knows_sp = machine->convention.stack_pointer != RA_NO_REGISTER,
                                                      .is_settled = true};
    bool ok = ra_ids_fill(&checker->work, 1, 0);
    while (ok && (checker->work.count || checker->later.count)) {
        ra_ids *list = checker->work.count ? &checker->work : &checker->later;
        ok = visit(checker, body, list->at[--list->count]);
    }
    return ra_got_memory(checker, ok && link_predecessors(body));
}
