/* Notes how one side uses its stack frame: the words that it names, and the addresses that it lets out. */
#include "oracle/lowering/stack.h"

#include "ra/backend.h"

static bool let_out(struct ra_body *body, int32_t address) {
    body->reach = address < body->reach ? address : body->reach;
    return ra_vec_push(&body->escapes, address);
}

/* A frame pointer that is kept only for debuggers is never read, and lets nothing out. */
static bool may_be_read(const struct ra_machine *machine, const struct ra_node *node, ra_reg reg) {
    ra_mask mask = ra_mask_of(machine, reg);
    return !mask || (mask & (node->live_out | machine->arguments));
}

static bool is_save(const struct ra_code_checker *checker, const struct ra_node *node, const struct ra_move *move) {
    return move->kind == RA_MOVE_STORE && (ra_mask_of(&checker->machine, move->reg) & node->frame.intact);
}

static bool note_access(struct ra_code_checker *checker, struct ra_body *body, const struct ra_move *move,
                        int32_t address, unsigned flags) {
    int32_t word_size = (int32_t)checker->machine.convention.word_size;
    for (int32_t at = ra_word_start(checker, address); at < address + move->size; at += word_size) {
        struct ra_word *word = ra_add_word(body, at);
        if (!word)
            return false;
        word->flags |= flags;
    }
    return true;
}

static bool note_plain_moves(struct ra_code_checker *checker, struct ra_body *body, const struct ra_node *node) {
    const struct ra_action *action = ra_action_of(body, node);
    ra_reg sp = checker->machine.convention.stack_pointer;
    bool saves = false, ok = true;
    for (uint32_t i = 0; i < action->move_count; i++)
        saves |= is_save(checker, node, &body->moves.at[action->first_move + i]);
    for (uint32_t i = 0; ok && i < action->move_count; i++) {
        const struct ra_move *move = &body->moves.at[action->first_move + i];
        int32_t address = 0;
        if (!ra_known_address(checker, &node->frame, move, &address))
            continue;
        if (move->kind == RA_MOVE_LOAD)
            ok = note_access(checker, body, move, address, RA_WORD_LOADED);
        else if (move->kind == RA_MOVE_STORE)
            ok = note_access(checker, body, move, address,
                             is_save(checker, node, move) ? RA_WORD_SAVE
                             : saves                      ? RA_WORD_PADDING
                                                          : RA_WORD_STORED) &&
                 (move->reg != sp || let_out(body, node->frame.sp));
        else if (move->from == sp && move->reg != sp && may_be_read(&checker->machine, node, move->reg))
            ok = let_out(body, address);
    }
    return ok;
}

static bool note_other_op(struct ra_code_checker *checker, struct ra_body *body, const struct ra_node *node) {
    const struct ra_action *action = ra_action_of(body, node);
    for (uint32_t i = 0; i < action->move_count; i++) {
        int32_t address = 0;
        if (ra_known_address(checker, &node->frame, &body->moves.at[action->first_move + i], &address) &&
            address < body->reach)
            body->reach = address;
    }
    return !action->names_stack_pointer || !node->frame.knows_sp || let_out(body, node->frame.sp);
}

static void note_stack_pointer(struct ra_code_checker *checker, struct ra_body *body, uint32_t index) {
    const struct ra_machine *machine = &checker->machine;
    const struct ra_node *node = &body->nodes.at[index];
    int32_t sp = 0;
    bool known = ra_sp_after(checker, body, node, &sp), exits = ra_node_exits(body, node);
    body->depth = known && sp < body->depth ? sp : body->depth;
    body->computes_sp |= node->frame.knows_sp && !known;
    if (machine->convention.stack_pointer == RA_NO_REGISTER)
        return;
    if (!node->frame.knows_sp && (exits || ra_action_of(body, node)->names_stack_pointer))
        body->lost_node = ra_min(body->lost_node, index);
    if (exits && known && sp)
        body->unbalanced_node = ra_min(body->unbalanced_node, index);
}

static int compare_addresses(const void *a, const void *b) {
    int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
    return (x > y) - (x < y);
}

static void sort_escapes(struct ra_body *body) {
    uint32_t kept = 0;
    if (body->escapes.count)
        qsort(body->escapes.at, body->escapes.count, sizeof *body->escapes.at, compare_addresses);
    for (uint32_t i = 0; i < body->escapes.count; i++)
        if (!kept || body->escapes.at[i] != body->escapes.at[kept - 1])
            body->escapes.at[kept++] = body->escapes.at[i];
    body->escapes.count = kept;
}

bool ra_survey_stack(struct ra_code_checker *checker, struct ra_body *body) {
    body->escapes.count = 0;
    body->reach = INT32_MAX;
    body->depth = 0;
    body->computes_sp = false;
    body->lost_node = body->unbalanced_node = RA_NONE;
    body->follows_pointers = body == &checker->after && !checker->before.escapes.count;
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        const struct ra_node *node = &body->nodes.at[i];
        if (!node->frame.reached || node->kind != RA_NODE_OP)
            continue;
        note_stack_pointer(checker, body, i);
        if (!ra_got_memory(checker, ra_is_plain_moves(checker, body, node) ? note_plain_moves(checker, body, node)
                                                                           : note_other_op(checker, body, node)))
            return false;
    }
    sort_escapes(body);
    return true;
}
