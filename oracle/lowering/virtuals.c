/* What a listing leaves unsaid about its virtual registers: which are parameters, and how wide some are.
 *
 * A parameter has a read that no def reaches, other than round a loop. In reverse postorder, such a read is the
 * register's first mention. One that is undefined on only some of the paths to its reads is no parameter, and matches
 * anything on those. */
#include "oracle/lowering/checker.h"

#include "ra/backend.h"

/* Leaves the reached nodes in `later`. */
static bool list_in_postorder(struct ra_code_checker *checker, const struct ra_body *body) {
    ra_ids *path = &checker->work, *order = &checker->later, edges_taken = {};
    order->count = 0;
    bool ok = ra_ids_fill(&edges_taken, body->nodes.count, RA_NONE) && ra_ids_fill(path, 1, 0);
    if (ok)
        edges_taken.at[0] = 0;
    while (ok && path->count) {
        uint32_t index = *ra_vec_last(path);
        const struct ra_node *node = &body->nodes.at[index];
        if (edges_taken.at[index] == node->successor_count) {
            path->count--;
            ok = ra_vec_push(order, index);
            continue;
        }
        uint32_t next = ra_successor(body, node, edges_taken.at[index]++);
        if (edges_taken.at[next] == RA_NONE) {
            edges_taken.at[next] = 0;
            ok = ra_vec_push(path, next);
        }
    }
    ra_vec_free(&edges_taken);
    return ok;
}

static uint64_t hash_of(ra_reg reg) {
    return XXH3_64bits(&reg, sizeof reg);
}

static bool was_met(const struct ra_code_checker *checker, ra_reg reg) {
    struct ra_probe probe = ra_index_probe(&checker->met_virtuals, hash_of(reg));
    for (uint32_t id; (id = ra_index_next(&checker->met_virtuals, &probe)) != RA_NONE;)
        if (id == (reg & ~RA_VIRTUAL))
            return true;
    return false;
}

/* A move into one lane keeps the others without reading them. */
static bool only_fills_part(const struct ra_body *body, const struct ra_action *action, ra_reg reg) {
    const struct ra_move *move = action->move_count == 1 ? &body->moves.at[action->first_move] : nullptr;
    return move && move->reg == reg && move->from != reg &&
           (move->kind == RA_MOVE_COPY || move->kind == RA_MOVE_CONSTANT);
}

static bool meet_fields(struct ra_code_checker *checker, struct ra_body *body, uint32_t step, unsigned role) {
    const struct ra_action *action = &body->actions.at[step];
    for (uint32_t i = 0; i < action->field_count; i++) {
        struct ra_field field = body->fields.at[action->first_field + i];
        if (!ra_is_virtual(field.reg) || !(field.flags & role) || was_met(checker, field.reg))
            continue;
        struct ra_parameter parameter = {
            .reg = field.reg, .size = ra_field_size(&checker->machine, field), .step = step};
        bool is_parameter = role == RA_USE && !only_fills_part(body, action, field.reg);
        if (!ra_index_add(&checker->met_virtuals, hash_of(field.reg), field.reg & ~RA_VIRTUAL) ||
            (is_parameter && !ra_vec_push(&body->parameters, parameter)))
            return false;
    }
    return true;
}

bool ra_find_parameters(struct ra_code_checker *checker, struct ra_body *body) {
    body->parameters.count = 0;
    if (!body->has_virtuals)
        return true;
    ra_index_clear(&checker->met_virtuals);
    bool ok = list_in_postorder(checker, body);
    for (uint32_t i = checker->later.count; ok && i--;) {
        const struct ra_node *node = &body->nodes.at[checker->later.at[i]];
        ok = node->kind != RA_NODE_OP ||
             (meet_fields(checker, body, node->step, RA_USE) && meet_fields(checker, body, node->step, RA_DEF));
    }
    return ra_got_memory(checker, ok);
}

/* NULL unless the op loads or stores one register, at some other address than the stack pointer's. */
static const struct ra_move *lone_access(const struct ra_code_checker *checker, const struct ra_body *body,
                                         const struct ra_action *action) {
    const struct ra_move *move = action->move_count == 1 ? &body->moves.at[action->first_move] : nullptr;
    return move && ra_accesses_memory(move) && move->from != checker->machine.convention.stack_pointer ? move : nullptr;
}

static uint32_t count_wide_accesses(const struct ra_code_checker *checker, const struct ra_body *body) {
    uint32_t count = 0;
    for (uint32_t step = 0; step < body->actions.count; step++) {
        const struct ra_move *move = lone_access(checker, body, &body->actions.at[step]);
        count += move && move->size > checker->machine.convention.word_size;
    }
    return count;
}

bool ra_check_widths(struct ra_code_checker *checker) {
    struct ra_body *body = &checker->before;
    if (!body->has_virtuals || count_wide_accesses(checker, &checker->after) <= count_wide_accesses(checker, body))
        return true;
    ra_index_clear(&checker->met_virtuals);
    for (uint32_t step = 0; step < body->actions.count; step++) {
        const struct ra_action *action = &body->actions.at[step];
        if (!lone_access(checker, body, action) && !action->has_literal &&
            !ra_got_memory(checker, meet_fields(checker, body, step, RA_RMW)))
            return false;
    }
    for (uint32_t step = 0; step < body->actions.count; step++) {
        const struct ra_move *move = lone_access(checker, body, &body->actions.at[step]);
        if (move && ra_is_virtual(move->reg) && move->size == checker->machine.convention.word_size &&
            !was_met(checker, move->reg))
            return ra_give_up(checker, body, step,
                              "%%%u is only loaded and stored, so its width may be unsaid, and the after side has more "
                              "wide loads and stores",
                              move->reg & ~RA_VIRTUAL);
    }
    return true;
}
