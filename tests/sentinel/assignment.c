/* The assigner, held against the tables of backends that enforce their own constraints. */
#include "oracle/sentinel/assign.h"
#include "oracle/sentinel/catalogue.h"
#include "tests/sentinel/toy.h"

#include <criterion/criterion.h>
#include <racheck/thumb2.h>

struct run {
    const struct ra_backend *backend;
    struct ra_assigner *assigner;
    void *scratch;
    uint64_t seed;
    uint32_t granted;
};

static uint32_t pick(struct run *run, uint32_t choices) {
    run->seed ^= run->seed << 13;
    run->seed ^= run->seed >> 7;
    run->seed ^= run->seed << 17;
    return (uint32_t)(run->seed >> 32) % choices;
}

static bool is_granted(const struct run *run, struct ra_field field, struct ra_wish wish, ra_reg reg,
                       const ra_reg *to) {
    if (ra_field_fixed(run->assigner, field) || wish.kind == RA_WISH_KEEP)
        return reg == field.reg;
    if (wish.kind == RA_WISH_MOVE)
        return reg != field.reg;
    return wish.kind == RA_WISH_ANY || reg == (wish.kind == RA_WISH_SAME ? to[wish.value] : wish.value);
}

static enum ra_status try_random_wishes(void *context, const struct ra_visit *visit, struct ra_error *error) {
    struct run *run = context;
    struct ra_effect effect;
    struct ra_wish wishes[RA_MAX_FIELDS];
    ra_reg to[RA_MAX_FIELDS];
    bool modelled;
    enum ra_status status = ra_op_effect(run->backend, visit->op, &effect, &modelled, error);
    for (int round = 0; round < 20 && effect.count; round++) {
        uint32_t field = pick(run, effect.count);
        struct ra_registers choices = ra_field_choices(run->assigner, effect.fields[field]);
        ra_wishes_fill(wishes, &effect, RA_WISH_ANY);
        struct ra_wish *wish = &wishes[field];
        wish->kind = pick(run, RA_WISH_SAME + 1);
        wish->value = wish->kind == RA_WISH_SAME ? pick(run, effect.count) : 0;
        if (wish->kind == RA_WISH_REGISTER)
            wish->value = choices.count ? choices.at[pick(run, choices.count)] : effect.fields[field].reg;
        if (!ra_assign(run->assigner, &effect, wishes, pick(run, RA_ASSIGN_CROWDED * 2), to))
            continue;
        void *result = ra_assigner_rewrite(run->assigner, visit->op, &effect, to, run->scratch);
        if (!result || !is_granted(run, effect.fields[field], *wish, to[field], to))
            cr_assert_fail("`%s`: wish %d for field %u", visit->text, wish->kind, field + 1);
        run->granted++;
    }
    return status;
}

static void expect_legal_assignments(const struct ra_backend *backend) {
    struct run run = {backend, ra_assigner_new(backend), ra_op_scratch_new(backend), 88172645463325252U, 0};
    cr_expect_eq(ra_catalogue_walk(backend, nullptr, try_random_wishes, &run, nullptr), RA_OK);
    cr_expect_gt(run.granted, 400);
    ra_assigner_free(run.assigner);
    free(run.scratch);
}

Test(assignment, what_is_granted_is_what_was_wished_and_is_accepted) {
    struct toy *toy = toy_new(7, TOY_PRINT | TOY_TABLE);
    expect_legal_assignments(&toy->backend);
    toy_free(toy);
    expect_legal_assignments(ra_thumb2_backend());
}

Test(assignment, a_wish_moves_others_only_where_it_must) {
    struct toy *toy = toy_new(8, 0);
    struct ra_assigner *assigner = ra_assigner_new(&toy->backend);
    struct ra_effect ldrd = {3, {{2, RA_DEF, 0, 1}, {3, RA_DEF | RA_CONSECUTIVE, 0, 1}, {0, RA_USE, 0, 0}}};
    struct ra_wish wishes[] = {{RA_WISH_ANY, 0}, {RA_WISH_REGISTER, 7}, {RA_WISH_ANY, 0}};
    ra_reg to[RA_MAX_FIELDS];
    cr_assert(ra_assign(assigner, &ldrd, wishes, 0, to));
    cr_expect(to[0] == 6 && to[1] == 7 && to[2] == 0);
    wishes[1].value = 0;
    cr_expect_not(ra_assign(assigner, &ldrd, wishes, RA_ASSIGN_CROWDED, to));
    wishes[1] = (struct ra_wish){RA_WISH_SAME, 0};
    cr_expect_not(ra_assign(assigner, &ldrd, wishes, RA_ASSIGN_CROWDED, to));
    ra_assigner_free(assigner);
    toy_free(toy);
}
