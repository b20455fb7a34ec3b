/* The mistakes that allocators make, one at a time. */
#include "tests/generic/random/program.h"

#include <string.h>

struct mutation {
    struct program *program;
    const struct machine *machine;
    struct random *random;
    uint32_t at;                        /* an op */
    struct ra_operand *operand, *other; /* of that op; they may be the same */
};

static bool has_place(const struct ra_operand *operand) {
    return operand->kind == RA_OPERAND_DEF || operand->kind == RA_OPERAND_USE;
}

static uint32_t width_of(const struct mutation *mutation, struct ra_place place) {
    return ra_max(place.size / unit_bytes(mutation->machine), 1);
}

static struct ra_place any_place(const struct mutation *mutation, uint32_t width) {
    uint32_t units = mutation->machine->register_units + 4 * WIDEST;
    return machine_place(mutation->machine, below(mutation->random, units / width) * width, width);
}

static bool change_place(const struct mutation *mutation) {
    if (!has_place(mutation->operand))
        return false;
    mutation->operand->place = any_place(mutation, width_of(mutation, mutation->operand->place));
    return true;
}

static bool narrow_copy(const struct mutation *mutation) {
    const struct statement *op = &mutation->program->statements.at[mutation->at];
    struct ra_place *place = &mutation->operand->place;
    if (op->head.kind != RA_OP_COPY || !has_place(mutation->operand) || width_of(mutation, *place) < 2)
        return false;
    uint32_t half = place->size / 2U;
    *place = ra_bytes_of(*place, half * below(mutation->random, 2), half);
    return true;
}

static bool swap_operands(const struct mutation *mutation) {
    struct ra_operand *a = mutation->operand;
    struct ra_operand *b = mutation->other;
    if (a == b || !has_place(a) || !has_place(b) || a->place.size != b->place.size)
        return false;
    struct ra_place place = a->place;
    a->place = b->place;
    b->place = place;
    return true;
}

static bool change_constant(const struct mutation *mutation) {
    if (mutation->operand->kind != RA_OPERAND_IMMEDIATE)
        return false;
    mutation->operand->immediate ^= 1 << below(mutation->random, 16);
    return true;
}

static bool lose_zeroing(const struct mutation *mutation) {
    bool zeroes = mutation->operand->flags & RA_OPERAND_ZERO_REST;
    mutation->operand->flags &= ~RA_OPERAND_ZERO_REST;
    return zeroes;
}

static bool retarget(const struct mutation *mutation) {
    const struct program *program = mutation->program;
    uint32_t block = program->statements.at[below(mutation->random, program->statements.count)].block;
    if (mutation->operand->kind != RA_OPERAND_TARGET || block == RA_NONE)
        return false;
    mutation->operand->block = block;
    return true;
}

/* Ordered ops are seldom picked: a change to them is too easy to see. */
static bool is_worth_moving(const struct mutation *mutation) {
    return mutation->program->statements.at[mutation->at].head.kind != RA_OP_ORDERED || one_in(mutation->random, 16);
}

static struct statement take_out(const struct mutation *mutation) {
    struct statement *at = &mutation->program->statements.at[mutation->at];
    struct statement taken = *at;
    memmove(at, at + 1, (--mutation->program->statements.count - mutation->at) * sizeof *at);
    return taken;
}

static void put_near(const struct mutation *mutation, struct statement statement) {
    struct program *program = mutation->program;
    uint32_t index = ra_min(ra_max(mutation->at + below(mutation->random, 7), 4) - 3, program->statements.count);
    must(ra_vec_push(&program->statements, statement));
    struct statement *at = &program->statements.at[index];
    memmove(at + 1, at, (program->statements.count - 1 - index) * sizeof *at);
    *at = statement;
}

static bool drop_op(const struct mutation *mutation) {
    if (!is_worth_moving(mutation))
        return false;
    take_out(mutation);
    return true;
}

static bool move_op(const struct mutation *mutation) {
    if (!is_worth_moving(mutation))
        return false;
    put_near(mutation, take_out(mutation));
    return true;
}

static bool repeat_op(const struct mutation *mutation) {
    if (!is_worth_moving(mutation))
        return false;
    put_near(mutation, mutation->program->statements.at[mutation->at]);
    return true;
}

static bool add_copy(const struct mutation *mutation) {
    struct program *program = mutation->program;
    if (!has_place(mutation->operand))
        return false;
    struct ra_place from = mutation->operand->place;
    program_copy(program, any_place(mutation, width_of(mutation, from)), from);
    put_near(mutation, program->statements.at[--program->statements.count]);
    return true;
}

void program_mutate(struct program *program, const struct machine *machine, struct random *random) {
    static bool (*const edits[])(const struct mutation *) = {
        change_place, change_place, narrow_copy, swap_operands, change_constant, lose_zeroing,
        retarget,     drop_op,      move_op,     repeat_op,     add_copy,
    };
    enum { TRIES = 32 };
    for (;;) {
        bool (*edit)(const struct mutation *) = edits[below(random, RA_COUNT_OF(edits))];
        for (int i = 0; i < TRIES; i++) {
            struct mutation mutation = {program, machine, random, below(random, program->statements.count),
                                        nullptr, nullptr};
            const struct statement *op = &program->statements.at[mutation.at];
            if (!op->operand_count)
                continue;
            mutation.operand = &program->operands.at[op->first_operand + below(random, op->operand_count)];
            mutation.other = &program->operands.at[op->first_operand + below(random, op->operand_count)];
            if (edit(&mutation))
                return;
        }
    }
}
