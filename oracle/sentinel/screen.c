/* Passes a sound op in a few calls, and explains nothing.
 *
 * One call moves every field, to a register that differs both from its own and from where the other map sends it.
 * If each field arrives, its only fitting habit is the one that reg_effect implies (see habits.h), apart from a
 * read-modify-write field, for which a further call must be declined. Another call moves everything but the listed
 * fields and must give the same op, so nothing is missing from the list. A last one renames back.
 *
 * A pass therefore rests on what was seen, not on the sentinels being legal. Anything else goes to the examination,
 * which alone may report. */
#include "oracle/sentinel/checker.h"

enum {
    CONSTRAINING = RA_EARLY | RA_IN_LIST | RA_ASCENDING | RA_CONSECUTIVE,
    /* Beside the field flags, in a summary of all fields: */
    HAS_RMW = 1 << 16,
    HAS_DISTINCT = 1 << 17,
    NEEDS_SEARCH = 1 << 18,
    NONSENSE = 1 << 19
};

/* By a field's role and RA_IMPLICIT: which of its register's sentinels it gets, and what it adds to the summary. */
enum { ROLE_BITS = RA_ROLES | RA_IMPLICIT, SENTINEL_BITS = 3 };
#define KIND(flags) \
    (!((flags) & RA_ROLES)   ? NONSENSE \
     : (flags) & RA_IMPLICIT ? RA_SENTINEL_IF_IMPLICIT \
     : !((flags) & RA_USE)   ? RA_SENTINEL_IF_DEF \
                             : RA_SENTINEL_IF_USE | ((flags) & RA_WRITES ? HAS_RMW : 0))
#define FOUR_KINDS(first) KIND(first), KIND((first) + 1), KIND((first) + 2), KIND((first) + 3)
static const unsigned kinds[ROLE_BITS + 1] = {FOUR_KINDS(0), FOUR_KINDS(4), FOUR_KINDS(8), FOUR_KINDS(12)};

static ra_reg virtual_sentinel(const struct ra_op_checker *checker, struct ra_field field) {
    enum ra_side side = field.flags & RA_USE ? RA_USES : RA_DEFS;
    return field.flags & RA_IMPLICIT ? field.reg : ra_maps_get(&checker->stirred, side, field.reg);
}

/* Looks up each field's sentinel, and sums the fields up. Roles follow no pattern from one op to the next, so they
 * select by index and not by branch. */
static inline unsigned follow_stirred(const struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to) {
    const struct ra_sentinels *sentinels = checker->sentinels;
    uint32_t register_count = checker->backend->register_count, class_count = checker->backend->class_count;
    unsigned summary = 0, flags = 0, distinct = 0, targets = 0;
    for (uint32_t i = 0, count = effect->count; i < count; i++) {
        const struct ra_field *field = &effect->fields[i];
        unsigned kind = kinds[field->flags & ROLE_BITS];
        summary |= kind;
        flags |= field->flags;
        distinct |= field->distinct;
        if (field->reg_class > class_count)
            return NONSENSE;
        if (field->reg < register_count)
            targets |= to[i] = sentinels[field->reg].of[kind & SENTINEL_BITS];
        else if (ra_is_virtual(field->reg))
            to[i] = virtual_sentinel(checker, *field);
        else
            return NONSENSE;
    }
    if (summary & NONSENSE)
        return NONSENSE;
    return (summary & HAS_RMW) | (flags & CONSTRAINING) | (distinct ? HAS_DISTINCT : 0U) |
           (targets & RA_NO_SENTINEL ? NEEDS_SEARCH : 0U);
}

/* A def on the register of a read-modify-write field is renamed with it. */
static void follow_rmw(const struct ra_effect *effect, ra_reg *to) {
    for (uint32_t i = 0; i < effect->count; i++) {
        if (!ra_is_rmw(effect->fields[i].flags) || to[i] == effect->fields[i].reg)
            continue;
        for (uint32_t j = 0; j < effect->count; j++)
            if (effect->fields[j].reg == effect->fields[i].reg && !(effect->fields[j].flags & RA_IMPLICIT))
                to[j] = to[i];
    }
}

/* Spares the search for the commonest op that needs one, a push or a pop: if every field that moves is in one list, it
 * takes the lowest registers that it can. */
static bool slide_list(const struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to) {
    const struct ra_pools *pools = ra_assigner_pools(checker->assigner);
    uint32_t last = RA_NONE, next = 0;
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        if ((field.flags & RA_IMPLICIT) || !ra_register_allocatable(checker->backend, field.reg))
            continue;
        if (last != RA_NONE && !(last + 1 == i && (field.flags & RA_IN_LIST) && field.reg > effect->fields[last].reg))
            return false;
        last = i;
        struct ra_registers pool = ra_pool_of(pools, field);
        next += next < pool.count && pool.at[next] == field.reg;
        if (next >= pool.count)
            return false;
        to[i] = pool.at[next++];
    }
    return ra_constraints_hold(checker->backend, effect, to);
}

static bool is_taken(const struct ra_effect *effect, const ra_reg *to, ra_reg reg) {
    bool taken = false;
    for (uint32_t i = 0; i < effect->count; i++)
        taken |= to[i] == reg || effect->fields[i].reg == reg;
    return taken;
}

/* Spares it too for a register with too few like it to have sentinels: its field takes one that the op leaves free. */
static bool fill_gaps(const struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to) {
    for (uint32_t i = 0; i < effect->count; i++) {
        if (to[i] != RA_NO_SENTINEL)
            continue;
        struct ra_field field = effect->fields[i];
        struct ra_registers pool = ra_pool_of(ra_assigner_pools(checker->assigner), field);
        uint32_t next = 0;
        while (next < pool.count && is_taken(effect, to, pool.at[next]))
            next++;
        if (next == pool.count)
            return false;
        for (uint32_t j = i; j < effect->count; j++) {
            struct ra_field other = effect->fields[j];
            if (other.reg != field.reg || (other.flags & RA_IMPLICIT))
                continue;
            if (other.reg_class != field.reg_class)
                return false;
            if ((other.flags & RA_USE) == (field.flags & RA_USE))
                to[j] = pool.at[next];
        }
    }
    follow_rmw(effect, to);
    return ra_constraints_hold(checker->backend, effect, to);
}

static bool search_plan(struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to) {
    ra_wishes_fill(checker->wishes, effect, RA_WISH_MOVE);
    if (!ra_assign(checker->assigner, effect, checker->wishes, 0, to))
        return false;
    for (uint32_t i = 0; i < effect->count; i++)
        if (to[i] == effect->fields[i].reg && !ra_field_fixed(checker->assigner, effect->fields[i]))
            return false;
    return true;
}

/* Makes the sentinels keep the op's constraints. The summary gains NEEDS_SEARCH if they are no longer those of the
 * stirred maps. */
static unsigned amend(struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to, unsigned summary) {
    if (summary == NONSENSE)
        return NONSENSE;
    if (summary & HAS_RMW)
        follow_rmw(effect, to);
    if (!(summary & NEEDS_SEARCH) && (summary == HAS_RMW || ra_constraints_hold(checker->backend, effect, to)))
        return summary;
    bool planned = summary & RA_IN_LIST ? slide_list(checker, effect, to) : fill_gaps(checker, effect, to);
    return planned || search_plan(checker, effect, to) ? summary | NEEDS_SEARCH : NONSENSE;
}

static inline unsigned plan(struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to) {
    unsigned summary = follow_stirred(checker, effect, to);
    return summary ? amend(checker, effect, to, summary) : 0;
}

bool ra_screen_plan(struct ra_op_checker *checker, const struct ra_effect *effect, ra_reg *to) {
    return plan(checker, effect, to) != NONSENSE;
}

static void edit_maps(struct ra_op_checker *checker, unsigned summary) {
    const struct ra_effect *effect = &checker->before;
    struct ra_maps *maps = &checker->stirred;
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        if (checker->to[i] == field.reg)
            continue;
        if (ra_is_rmw(field.flags)) {
            ra_maps_set(maps, RA_DEFS, field.reg, checker->to[i]);
            continue;
        }
        /* A sentinel that the search picked may be the very one that the other map offers. */
        enum ra_side other = field.flags & RA_USE ? RA_DEFS : RA_USES;
        if ((summary & NEEDS_SEARCH) && ra_maps_get(maps, other, field.reg) == checker->to[i])
            ra_maps_set(maps, other, field.reg, field.reg);
    }
    if (summary & NEEDS_SEARCH)
        ra_maps_assign(maps, effect, checker->to);
}

/* Whether the op's fields are those of `before`, holding `to`, or their own registers if that is NULL. */
static inline bool arrived(struct ra_op_checker *checker, const void *op, const ra_reg *to) {
    const struct ra_effect *before = &checker->before;
    struct ra_effect *after = &checker->after;
    after->count = 0;
    if (!checker->backend->reg_effect(checker->backend->context, op, after) || after->count != before->count)
        return false;
    uint32_t difference = 0;
    for (uint32_t i = 0; i < before->count; i++)
        difference |= (after->fields[i].reg ^ (to ? to[i] : before->fields[i].reg)) |
                      ((after->fields[i].flags ^ before->fields[i].flags) & ROLE_BITS);
    return !difference;
}

static bool declines_without(struct ra_op_checker *checker, const void *op, enum ra_side side, uint32_t field) {
    void *scratch = checker->scratch[RA_FOR_SECOND_RESULT];
    ra_reg reg = checker->before.fields[field].reg;
    ra_maps_set(&checker->stirred, side, reg, reg);
    void *result = ra_maps_rewrite(&checker->stirred, checker->backend, op, scratch);
    ra_maps_set(&checker->stirred, side, reg, checker->to[field]);
    bool declined = !result;
    ra_rewritten_release(checker->backend, op, result, scratch);
    return declined;
}

/* Where there are constraints, a rewrite_op that follows one map alone may decline one of the two calls for breaking
 * them, but not the call in which that map is the legal plan. */
static bool declines_each_rmw(struct ra_op_checker *checker, const void *op, unsigned summary) {
    const struct ra_effect *effect = &checker->before;
    for (uint32_t i = 0; i < effect->count; i++) {
        if (!ra_is_rmw(effect->fields[i].flags) || checker->to[i] == effect->fields[i].reg)
            continue;
        if (!declines_without(checker, op, RA_DEFS, i) ||
            (summary != HAS_RMW && !declines_without(checker, op, RA_USES, i)))
            return false;
    }
    return true;
}

/* Whether `maps` turn `from` into the op being screened. Restores them. */
static bool gives_op(struct ra_op_checker *checker, struct ra_maps *maps, const void *from, const void *op) {
    void *scratch = checker->scratch[RA_FOR_SECOND_RESULT];
    void *result = ra_maps_rewrite(maps, checker->backend, from, scratch);
    ra_maps_restore(maps);
    bool same = result && (ra_can_compare(checker->backend) ? ra_ops_alike(checker, result, op)
                                                            : arrived(checker, result, nullptr));
    ra_rewritten_release(checker->backend, from, result, scratch);
    return same;
}

static bool nothing_else_changes(struct ra_op_checker *checker, const void *op, const void *renamed) {
    const struct ra_effect *effect = &checker->before;
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        if (field.flags & RA_IMPLICIT)
            continue;
        ra_maps_set_role(&checker->stirred, field.flags, field.reg, field.reg);
        ra_maps_set_role(&checker->still, field.flags, checker->to[i], field.reg);
    }
    bool complete = gives_op(checker, &checker->stirred, op, op);
    return gives_op(checker, &checker->still, renamed, op) && complete;
}

bool ra_screen(struct ra_op_checker *checker, const void *op, enum ra_depth depth) {
    const struct ra_backend *backend = checker->backend;
    struct ra_effect *effect = &checker->before;
    effect->count = 0;
    if (!backend->reg_effect(backend->context, op, effect) || effect->count > RA_MAX_FIELDS)
        return false;
    unsigned summary = plan(checker, effect, checker->to);
    if (summary == NONSENSE)
        return false;
    bool edited = summary & (HAS_RMW | NEEDS_SEARCH);
    if (edited)
        edit_maps(checker, summary);
    void *scratch = checker->scratch[RA_FOR_RESULT];
    void *renamed = ra_maps_rewrite(&checker->stirred, backend, op, scratch);
    bool passed = renamed && arrived(checker, renamed, checker->to) &&
                  (!(summary & HAS_RMW) || declines_each_rmw(checker, op, summary));
    if (edited)
        ra_maps_restore(&checker->stirred);
    passed = passed && (depth == RA_ROLES_ONLY || nothing_else_changes(checker, op, renamed));
    ra_rewritten_release(backend, op, renamed, scratch);
    return passed;
}
