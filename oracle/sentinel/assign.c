/* A depth-first search over variables, each a set of fields that must get one register.
 *
 * Every assignment that it returns has passed `fits` for each field, so it is legal. The search is bounded and may
 * miss one; callers take a miss as "could not be tried", never as a fact about the op. */
#include "oracle/sentinel/assign.h"

#include <string.h>

enum { BASE_BUDGET = 1024, BUDGET_PER_FIELD = 64 };

enum { ORDERING = RA_CONSECUTIVE | RA_ASCENDING | RA_IN_LIST };

enum order { UNORDERED, ASCENDING, CONSECUTIVE };

struct slot {
    uint16_t leader; /* the first field of its variable */
    uint16_t next;   /* the next field of its variable; 0 after the last */
    enum order order;
    uint32_t followers; /* fields after it in its ordered run that need a higher register of their pool */
    bool placed, fixed;
    struct ra_wish wish; /* a leader's is the variable's */
};

/* A variable's untried candidates: its own register first if `own`, then the pool from `low` up to `high`. */
struct cursor {
    uint32_t leader, cost;
    bool own;
    uint32_t low, high;
};

struct ra_assigner {
    const struct ra_backend *backend;
    struct ra_pools pools;
    struct ra_maps maps;

    const struct ra_effect *effect;
    unsigned flags;
    ra_reg *to;
    struct slot slots[RA_MAX_FIELDS];
    struct cursor open[RA_MAX_FIELDS];
    uint32_t open_count;
};

struct ra_assigner *ra_assigner_new(const struct ra_backend *backend) {
    struct ra_assigner *assigner = malloc(sizeof *assigner);
    if (!assigner)
        return nullptr;
    assigner->backend = backend;
    bool pools = ra_pools_init(&assigner->pools, backend);
    if (ra_maps_init(&assigner->maps, backend->register_count) && pools)
        return assigner;
    ra_assigner_free(assigner);
    return nullptr;
}

void ra_assigner_free(struct ra_assigner *assigner) {
    if (!assigner)
        return;
    ra_pools_free(&assigner->pools);
    ra_maps_free(&assigner->maps);
    free(assigner);
}

const struct ra_pools *ra_assigner_pools(const struct ra_assigner *assigner) {
    return &assigner->pools;
}

struct ra_registers ra_field_choices(const struct ra_assigner *assigner, struct ra_field field) {
    return ra_is_virtual(field.reg) ? (struct ra_registers){} : ra_pool_of(&assigner->pools, field);
}

bool ra_field_fixed(const struct ra_assigner *assigner, struct ra_field field) {
    if ((field.flags & RA_IMPLICIT) || !ra_register_allocatable(assigner->backend, field.reg))
        return true;
    struct ra_registers pool = ra_pool_of(&assigner->pools, field);
    return field.reg_class && pool.count == 1 && pool.at[0] == field.reg;
}

void ra_wishes_fill(struct ra_wish *wishes, const struct ra_effect *effect, enum ra_wish_kind kind) {
    for (uint32_t i = 0; i < effect->count; i++)
        wishes[i] = (struct ra_wish){kind, 0};
}

struct ra_run ra_run_around(const struct ra_effect *effect, uint32_t field, unsigned links) {
    struct ra_run run = {field, field};
    while (run.first && (effect->fields[run.first].flags & links))
        run.first--;
    while (run.last + 1 < effect->count && (effect->fields[run.last + 1].flags & links))
        run.last++;
    return run;
}

static bool in_order(enum order order, ra_reg before, ra_reg reg) {
    return order == UNORDERED || (order == ASCENDING ? reg > before : reg == before + 1);
}

/* How field `i` is bound to the one before it. Virtual registers keep only an order that they already have. */
static enum order order_of(const struct ra_effect *effect, uint32_t i) {
    const struct ra_field *field = &effect->fields[i];
    if (!i || !(field->flags & ORDERING))
        return UNORDERED;
    ra_reg before = field[-1].reg;
    enum order order = field->flags & RA_CONSECUTIVE ? CONSECUTIVE : ASCENDING;
    if (ra_is_virtual(before ^ field->reg))
        return UNORDERED;
    bool declared = (field->flags & (RA_CONSECUTIVE | RA_ASCENDING)) && !ra_is_virtual(before);
    return declared || in_order(order, before, field->reg) ? order : UNORDERED;
}

static bool must_differ(struct ra_field a, struct ra_field b) {
    return (a.distinct & b.distinct) || ((a.flags & RA_EARLY) && (b.flags & RA_USE)) ||
           ((b.flags & RA_EARLY) && (a.flags & RA_USE));
}

bool ra_constraints_hold(const struct ra_backend *backend, const struct ra_effect *effect, const ra_reg *to) {
    unsigned distinct = 0, flags = 0; /* of the fields so far */
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        if (i && (field.flags & ORDERING) && !in_order(order_of(effect, i), to[i - 1], to[i]))
            return false;
        flags |= field.flags;
        bool may_clash = (field.distinct & distinct) || (flags & RA_EARLY);
        for (uint32_t j = 0; may_clash && j < i; j++)
            if (must_differ(field, effect->fields[j]) && ra_registers_overlap(backend, to[i], to[j]))
                return false;
        distinct |= field.distinct;
    }
    return true;
}

bool ra_effect_legal(const struct ra_assigner *assigner, const struct ra_effect *effect) {
    ra_reg held[RA_MAX_FIELDS];
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_field field = effect->fields[i];
        held[i] = field.reg;
        if (!ra_is_virtual(field.reg) && !ra_field_fixed(assigner, field) &&
            !ra_pool_has(ra_pool_of(&assigner->pools, field), field.reg))
            return false;
    }
    return ra_constraints_hold(assigner->backend, effect, held);
}

static void join(struct ra_assigner *assigner, uint32_t a, uint32_t b) {
    struct slot *slots = assigner->slots;
    uint32_t kept = ra_min(slots[a].leader, slots[b].leader), gone = ra_max(slots[a].leader, slots[b].leader);
    if (kept == gone)
        return;
    uint32_t last = gone;
    for (uint32_t i = gone; i; i = slots[i].next) {
        slots[i].leader = (uint16_t)kept;
        last = i;
    }
    slots[last].next = slots[kept].next;
    slots[kept].next = (uint16_t)gone;
}

static bool share_map_entry(const struct ra_assigner *assigner, uint32_t i, uint32_t j) {
    struct ra_field a = assigner->effect->fields[i], b = assigner->effect->fields[j];
    if (a.reg != b.reg || ((a.flags | b.flags) & RA_IMPLICIT))
        return false;
    return (assigner->flags & RA_ASSIGN_WHOLE) || (a.flags & b.flags & RA_USE) ||
           ((a.flags & RA_WRITES) && (b.flags & RA_WRITES));
}

static void form_variables(struct ra_assigner *assigner, const struct ra_wish *wishes) {
    const struct ra_effect *effect = assigner->effect;
    struct slot *slots = assigner->slots;
    for (uint32_t i = 0; i < effect->count; i++) {
        slots[i] = (struct slot){.leader = (uint16_t)i, .order = order_of(effect, i)};
        slots[i].fixed = ra_field_fixed(assigner, effect->fields[i]);
        for (uint32_t j = 0; j < i; j++)
            if (share_map_entry(assigner, i, j))
                join(assigner, i, j);
    }
    for (uint32_t i = effect->count; i-- > 0;) {
        if (wishes[i].kind == RA_WISH_SAME)
            join(assigner, i, wishes[i].value);
        if (i && slots[i].order != UNORDERED && effect->fields[i].reg_class == effect->fields[i - 1].reg_class)
            slots[i - 1].followers = slots[i].followers + !slots[i].fixed;
    }
}

/* Folds each field's wish into its leader's, as ANY, MOVE or REGISTER. False if two wishes conflict. */
static bool gather_wishes(struct ra_assigner *assigner, const struct ra_wish *wishes) {
    for (uint32_t i = 0; i < assigner->effect->count; i++) {
        struct ra_wish wish = wishes[i], *whole = &assigner->slots[assigner->slots[i].leader].wish;
        struct ra_wish stay = {RA_WISH_REGISTER, assigner->effect->fields[i].reg};
        if (assigner->slots[i].fixed && wish.kind == RA_WISH_REGISTER && wish.value != stay.value)
            return false;
        if (assigner->slots[i].fixed || wish.kind == RA_WISH_KEEP)
            wish = stay;
        if (wish.kind == RA_WISH_REGISTER && whole->kind == RA_WISH_REGISTER && whole->value != wish.value)
            return false;
        if (wish.kind == RA_WISH_REGISTER || (wish.kind == RA_WISH_MOVE && whole->kind == RA_WISH_ANY))
            *whole = wish;
    }
    return true;
}

static bool may_hold(const struct ra_assigner *assigner, struct ra_field field, ra_reg reg) {
    if (reg == field.reg || ra_is_virtual(field.reg))
        return ra_is_virtual(reg) == ra_is_virtual(field.reg);
    if (field.reg_class)
        return ra_pool_has(ra_pool_of(&assigner->pools, field), reg);
    return reg < assigner->backend->register_count &&
           ra_register_bank(assigner->backend, reg) == ra_register_bank(assigner->backend, field.reg);
}

/* What the op as it stands does is allowed to go on, so two fields that both stay always get along. */
static bool get_along(const struct ra_assigner *assigner, uint32_t i, uint32_t j) {
    struct ra_field a = assigner->effect->fields[i], b = assigner->effect->fields[j];
    const ra_reg *to = assigner->to;
    if (to[i] == a.reg && to[j] == b.reg)
        return true;
    if ((j + 1 == i && !in_order(assigner->slots[i].order, to[j], to[i])) ||
        (i + 1 == j && !in_order(assigner->slots[j].order, to[i], to[j])))
        return false;
    if (!ra_registers_overlap(assigner->backend, to[i], to[j]))
        return true;
    bool asked = assigner->slots[i].leader == assigner->slots[j].leader || (assigner->flags & RA_ASSIGN_CROWDED);
    return asked && !must_differ(a, b);
}

static bool fits(const struct ra_assigner *assigner, uint32_t i) {
    for (uint32_t j = 0; j < assigner->effect->count; j++)
        if (assigner->slots[j].placed && !get_along(assigner, i, j))
            return false;
    return true;
}

static void lift(struct ra_assigner *assigner, uint32_t leader) {
    uint32_t i = leader;
    do
        assigner->slots[i].placed = false;
    while ((i = assigner->slots[i].next));
}

/* `pooled` says that `reg` comes from the leader's own pool. */
static bool place(struct ra_assigner *assigner, uint32_t leader, ra_reg reg, bool pooled) {
    uint32_t i = leader;
    do {
        assigner->to[i] = reg;
        if (!((pooled && i == leader) || may_hold(assigner, assigner->effect->fields[i], reg)) || !fits(assigner, i)) {
            lift(assigner, leader);
            return false;
        }
        assigner->slots[i].placed = true;
    } while ((i = assigner->slots[i].next));
    return true;
}

/* Narrows the pool to what the placed neighbours in an ordered run leave possible. */
static void rewind_cursor(const struct ra_assigner *assigner, struct cursor *cursor) {
    uint32_t i = cursor->leader;
    const struct slot *slot = &assigner->slots[i];
    struct ra_registers pool = ra_pool_of(&assigner->pools, assigner->effect->fields[i]);
    cursor->own = slot->wish.kind == RA_WISH_ANY;
    cursor->low = 0;
    cursor->high = pool.count - ra_min(pool.count, slot->followers);
    if (slot->order != UNORDERED && slot[-1].placed) {
        cursor->low = ra_pool_rank(pool, assigner->to[i - 1] + 1);
        if (slot->order == CONSECUTIVE)
            cursor->high = ra_min(cursor->high, cursor->low + 1);
    }
    for (uint32_t ahead = 1; i + ahead < assigner->effect->count && slot[ahead].order != UNORDERED; ahead++) {
        if (!slot[ahead].placed)
            continue;
        uint32_t below = ra_pool_rank(pool, assigner->to[i + ahead]);
        cursor->high = ra_min(cursor->high, below - ra_min(below, ra_min(ahead - 1, slot->followers)));
        break;
    }
}

static bool place_next(struct ra_assigner *assigner, struct cursor *cursor, uint32_t *budget) {
    struct ra_field field = assigner->effect->fields[cursor->leader];
    struct ra_registers pool = ra_pool_of(&assigner->pools, field);
    if (cursor->own) {
        cursor->own = false;
        if (place(assigner, cursor->leader, field.reg, false))
            return true;
    }
    while (cursor->low < cursor->high && *budget) {
        --*budget;
        ra_reg reg = pool.at[assigner->flags & RA_ASSIGN_HIGH ? --cursor->high : cursor->low++];
        if (reg != field.reg && place(assigner, cursor->leader, reg, true))
            return true;
    }
    return false;
}

/* Ordered runs go first, in their order; then the variables with the fewest choices. */
static void enqueue(struct ra_assigner *assigner, uint32_t leader) {
    const struct slot *slot = &assigner->slots[leader];
    bool ordered = slot->order != UNORDERED || (leader + 1 < assigner->effect->count && slot[1].order != UNORDERED);
    uint32_t cost = ordered ? 0 : ra_pool_of(&assigner->pools, assigner->effect->fields[leader]).count;
    uint32_t at = assigner->open_count++;
    for (; at && assigner->open[at - 1].cost > cost; at--)
        assigner->open[at] = assigner->open[at - 1];
    assigner->open[at] = (struct cursor){.leader = leader, .cost = cost};
}

/* With `sparing`, the variables that may stay do. */
static bool search(struct ra_assigner *assigner, bool sparing) {
    const struct ra_effect *effect = assigner->effect;
    assigner->open_count = 0;
    for (uint32_t i = 0; i < effect->count; i++)
        assigner->slots[i].placed = false;
    for (uint32_t i = 0; i < effect->count; i++) {
        struct ra_wish wish = assigner->slots[i].wish;
        if (assigner->slots[i].leader != i)
            continue;
        if (wish.kind == RA_WISH_MOVE || (wish.kind == RA_WISH_ANY && !sparing))
            enqueue(assigner, i);
        else if (!place(assigner, i, wish.kind == RA_WISH_ANY ? effect->fields[i].reg : wish.value, false))
            return false;
    }
    uint32_t budget = BASE_BUDGET + (BUDGET_PER_FIELD + effect->count) * effect->count;
    bool entering = true;
    for (uint32_t depth = 0; depth < assigner->open_count;) {
        struct cursor *cursor = &assigner->open[depth];
        if (entering)
            rewind_cursor(assigner, cursor);
        else
            lift(assigner, cursor->leader);
        entering = place_next(assigner, cursor, &budget);
        if (!entering && (!depth || !budget))
            return false;
        depth = entering ? depth + 1 : depth - 1;
    }
    return true;
}

bool ra_assign(struct ra_assigner *assigner, const struct ra_effect *effect, const struct ra_wish *wishes,
               unsigned flags, ra_reg *to) {
    assigner->effect = effect;
    assigner->flags = flags;
    assigner->to = to;
    form_variables(assigner, wishes);
    return gather_wishes(assigner, wishes) && (search(assigner, true) || search(assigner, false));
}

void ra_maps_assign(struct ra_maps *maps, const struct ra_effect *effect, const ra_reg *to) {
    for (uint32_t i = 0; i < effect->count; i++)
        if (!(effect->fields[i].flags & RA_IMPLICIT))
            ra_maps_set_role(maps, effect->fields[i].flags, effect->fields[i].reg, to[i]);
}

void *ra_assigner_rewrite(struct ra_assigner *assigner, const void *op, const struct ra_effect *effect,
                          const ra_reg *to, void *scratch) {
    ra_maps_assign(&assigner->maps, effect, to);
    memset(scratch, 0, assigner->backend->op_size);
    void *result = ra_maps_rewrite(&assigner->maps, assigner->backend, op, scratch);
    ra_maps_restore(&assigner->maps);
    return result;
}
