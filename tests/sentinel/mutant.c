#include "tests/sentinel/mutant.h"

#include <stdio.h>
#include <string.h>

struct wrapped {
    void *heap; /* NULL if the inner op is in `storage` */
    uint32_t immediate;
    bool faulty;
    max_align_t storage[];
};

static const void *unwrap(const void *op) {
    const struct wrapped *wrapped = op;
    return wrapped->heap ? wrapped->heap : wrapped->storage;
}

static void *wrap(struct wrapped *wrapped, void *inner) {
    if (!inner) {
        free(wrapped);
        return nullptr;
    }
    wrapped->heap = inner == wrapped->storage ? nullptr : inner;
    return wrapped;
}

static struct wrapped *new_wrapped(const struct mutant *mutant) {
    struct wrapped *wrapped = calloc(1, sizeof *wrapped + mutant->inner->op_size + 1);
    if (!wrapped)
        abort();
    return wrapped;
}

static void free_op(void *context, void *op) {
    const struct mutant *mutant = context;
    ra_op_release(mutant->inner, ((struct wrapped *)op)->heap, nullptr);
    free(op);
}

/* The kind of fault that this op suffers, given its honest effect. */
static enum mutation kind_for(const struct mutant *mutant, const struct wrapped *op, const struct ra_effect *effect) {
    const struct fault_plan *plan = &mutant->plan;
    if (plan->when_shared && (plan->field >= effect->count || plan->other >= effect->count ||
                              effect->fields[plan->field].reg != effect->fields[plan->other].reg))
        return MUTATION_NONE;
    return op->faulty ? plan->kind : MUTATION_NONE;
}

static struct ra_run victim(const struct mutant *mutant, const struct ra_effect *effect) {
    return ra_run_around(effect, mutant->plan.field, RA_IN_LIST | RA_CONSECUTIVE);
}

static bool reg_effect(void *context, const void *op, struct ra_effect *effect) {
    const struct mutant *mutant = context;
    if (!mutant->inner->reg_effect(mutant->inner->context, unwrap(op), effect))
        return false;
    enum mutation kind = kind_for(mutant, op, effect);
    if (kind == MUTATION_PHANTOM)
        ra_effect_add(effect, mutant->plan.other, RA_USE);
    if (kind == MUTATION_NONE || kind == MUTATION_PHANTOM || mutant->plan.field >= effect->count)
        return true;
    struct ra_run run = victim(mutant, effect);
    if (kind == MUTATION_OMITS || kind == MUTATION_BOTH_IGNORE) {
        memmove(&effect->fields[run.first], &effect->fields[run.last + 1],
                (effect->count - run.last - 1) * sizeof *effect->fields);
        effect->count -= run.last + 1 - run.first;
        return true;
    }
    for (uint32_t i = run.first; i <= run.last; i++) {
        unsigned flags = effect->fields[i].flags;
        if (kind == MUTATION_EFFECT_FLIPS || kind == MUTATION_BOTH_FLIP)
            flags = (flags & ~(unsigned)(RA_ROLES | RA_EARLY)) | (flags & RA_WRITES ? RA_USE : RA_DEF);
        if (kind == MUTATION_EFFECT_ADDS_RMW)
            flags = (flags & ~(unsigned)RA_EARLY) | RA_RMW;
        effect->fields[i].flags = (uint16_t)flags;
    }
    return true;
}

static enum ra_side side_of(struct ra_field field) {
    return field.flags & RA_WRITES ? RA_DEFS : RA_USES;
}

/* Bends the maps so that the honest rewrite_op makes the mistake. False to decline. */
static bool bend(struct mutant *mutant, enum mutation kind, const struct ra_effect *effect,
                 const struct ra_map *const given[RA_SIDES]) {
    struct ra_run run = victim(mutant, effect);
    for (uint32_t i = run.first; i <= run.last; i++) {
        struct ra_field field = effect->fields[i];
        ra_reg as_use = ra_map_get(given[RA_USES], field.reg), as_def = ra_map_get(given[RA_DEFS], field.reg);
        if (kind == MUTATION_REWRITE_FLIPS || kind == MUTATION_BOTH_FLIP || kind == MUTATION_DROPS_DECLINE)
            ra_maps_set_role(&mutant->maps, field.flags, field.reg, field.flags & RA_WRITES ? as_use : as_def);
        if (kind == MUTATION_UNREWRITTEN || kind == MUTATION_BOTH_IGNORE)
            ra_maps_set_role(&mutant->maps, field.flags, field.reg, field.reg);
        if (kind == MUTATION_DECLINES && as_use != as_def)
            return false;
    }
    if (kind == MUTATION_SWAPS) {
        struct ra_field a = effect->fields[mutant->plan.field], b = effect->fields[mutant->plan.other];
        ra_maps_set_role(&mutant->maps, a.flags, a.reg, ra_map_get(given[side_of(b)], b.reg));
        ra_maps_set_role(&mutant->maps, b.flags, b.reg, ra_map_get(given[side_of(a)], a.reg));
    }
    return true;
}

static void *rewrite_op(void *context, const void *op, const struct ra_map *uses, const struct ra_map *defs, void *) {
    struct mutant *mutant = context;
    const struct ra_backend *inner = mutant->inner;
    const struct ra_map *const given[RA_SIDES] = {[RA_USES] = uses, [RA_DEFS] = defs};
    struct ra_effect effect;
    effect.count = 0;
    inner->reg_effect(inner->context, unwrap(op), &effect);
    for (uint32_t i = 0; i < effect.count; i++)
        for (enum ra_side side = 0; side < RA_SIDES; side++)
            ra_maps_set(&mutant->maps, side, effect.fields[i].reg, ra_map_get(given[side], effect.fields[i].reg));
    enum mutation kind = kind_for(mutant, op, &effect);
    bool accepts = kind == MUTATION_NONE || mutant->plan.field >= effect.count || bend(mutant, kind, &effect, given);
    struct wrapped *result = new_wrapped(mutant);
    result->faulty = ((const struct wrapped *)op)->faulty;
    result->immediate = ((const struct wrapped *)op)->immediate ^ (kind == MUTATION_ALTERS_IMMEDIATE);
    void *renamed = accepts ? ra_maps_rewrite(&mutant->maps, inner, unwrap(op), result->storage) : nullptr;
    ra_maps_restore(&mutant->maps);
    return wrap(result, renamed);
}

static bool catalogue(void *context, uint32_t index, struct ra_case *out) {
    const struct mutant *mutant = context;
    return index < mutant->case_count && mutant->inner->catalogue(mutant->inner->context, mutant->cases[index], out);
}

static void *build(void *context, const struct ra_case *of, void *) {
    const struct mutant *mutant = context;
    struct wrapped *op = new_wrapped(mutant);
    op->faulty = of->opcode == mutant->faulty.opcode && of->shape == mutant->faulty.shape;
    return wrap(op, mutant->inner->build(mutant->inner->context, of, op->storage));
}

static size_t print(void *context, const void *op, char *text, size_t capacity) {
    const struct ra_backend *inner = ((const struct mutant *)context)->inner;
    if (((const struct wrapped *)op)->immediate)
        return (size_t)snprintf(text, capacity, "altered");
    return inner->print(inner->context, unwrap(op), text, capacity);
}

static bool equal(void *context, const void *a, const void *b) {
    const struct ra_backend *inner = ((const struct mutant *)context)->inner;
    if (((const struct wrapped *)a)->immediate != ((const struct wrapped *)b)->immediate)
        return false;
    return inner->equal ? inner->equal(inner->context, unwrap(a), unwrap(b))
                        : memcmp(unwrap(a), unwrap(b), inner->op_size) == 0;
}

static size_t size(void *context, const void *op) {
    const struct ra_backend *inner = ((const struct mutant *)context)->inner;
    return inner->size(inner->context, unwrap(op));
}

static size_t encode(void *context, const void *op, uint8_t *bytes, size_t capacity) {
    const struct ra_backend *inner = ((const struct mutant *)context)->inner;
    return inner->encode(inner->context, unwrap(op), bytes, capacity);
}

static size_t assembly(void *context, const void *op, char *text, size_t capacity) {
    const struct ra_backend *inner = ((const struct mutant *)context)->inner;
    return inner->assembly(inner->context, unwrap(op), text, capacity);
}

static void flow(void *context, const void *op, struct ra_flow *out) {
    const struct ra_backend *inner = ((const struct mutant *)context)->inner;
    inner->flow(inner->context, unwrap(op), out);
}

void mutant_init(struct mutant *mutant, const struct ra_backend *inner) {
    memset(mutant, 0, sizeof *mutant);
    mutant->inner = inner;
    mutant->backend = (struct ra_backend){
        .version = RA_BACKEND_VERSION,
        .flags = inner->flags & ~(unsigned)RA_BACKEND_FLAT_OPS,
        .name = inner->name,
        .context = mutant,
        .register_count = inner->register_count,
        .reg_effect = reg_effect,
        .rewrite_op = rewrite_op,
        .registers = inner->registers,
        .classes = inner->classes,
        .class_count = inner->class_count,
        .free_op = free_op,
        .equal = inner->equal || (inner->flags & RA_BACKEND_FLAT_OPS) ? equal : nullptr,
        .print = inner->print ? print : nullptr,
        .catalogue = catalogue,
        .build = build,
        .flow = inner->flow ? flow : nullptr,
        .target = inner->target,
        .size = inner->size ? size : nullptr,
        .encode = inner->encode ? encode : nullptr,
        .assembly = inner->assembly ? assembly : nullptr,
    };
    if (!ra_maps_init(&mutant->maps, inner->register_count))
        abort();
}

void mutant_free(struct mutant *mutant) {
    ra_maps_free(&mutant->maps);
}

void mutant_select(struct mutant *mutant, uint32_t index) {
    mutant->cases[0] = index;
    mutant->case_count = 1;
    memset(&mutant->faulty, 0, sizeof mutant->faulty);
    if (!mutant->inner->catalogue(mutant->inner->context, index, &mutant->faulty))
        abort();
}
