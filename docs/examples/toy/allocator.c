/* Linear scan over straight-line code. It knows ops only through reg_effect and rewrite_op, as a real allocator does.
 */
#include "toy.h"

#define SPILLED UINT32_MAX

struct interval {
    uint32_t start, end; /* its def and its last use */
    ra_reg reg;          /* or SPILLED, to the slot of its own number */
};

static void read_effect(const struct ra_backend *backend, const struct toy_op *op, struct ra_effect *effect) {
    effect->count = 0;
    backend->reg_effect(backend->context, op, effect);
}

/* Values are numbered in the order of their defs. Returns how many there are. */
static uint32_t find_intervals(const struct ra_backend *backend, const struct toy_function *function,
                               struct interval *intervals) {
    struct ra_effect effect;
    uint32_t count = 0;
    for (uint32_t at = 0; at < function->count; at++) {
        read_effect(backend, &function->ops[at], &effect);
        for (uint32_t i = 0; i < effect.count; i++) {
            if (effect.fields[i].flags & RA_DEF)
                intervals[count++] = (struct interval){at, at, SPILLED};
            else
                intervals[effect.fields[i].reg & ~RA_VIRTUAL].end = at;
        }
    }
    return count;
}

/* Where no register is free, the value that is needed last goes to its slot. */
static void scan(struct interval *intervals, uint32_t count) {
    struct interval *holders[TOY_ALLOCATABLE] = {0};
    for (struct interval *next = intervals; next < intervals + count; next++) {
        ra_reg reg = 0, latest = 0;
        for (; reg < TOY_ALLOCATABLE && holders[reg] && holders[reg]->end > next->start; reg++)
            latest = holders[reg]->end > holders[latest]->end ? reg : latest;
        if (reg == TOY_ALLOCATABLE) {
            if (holders[latest]->end <= next->end)
                continue;
            holders[latest]->reg = SPILLED;
            reg = latest;
        }
        next->reg = reg;
        holders[reg] = next;
    }
}

/* The two maps differ only for a spilled value, so only there can the drift do harm. */
static void rewrite(const struct ra_backend *backend, const struct toy_op *op, const struct interval *intervals,
                    struct toy_function *out) {
    struct ra_effect effect;
    struct ra_rename uses[3], defs[3];
    struct toy_op renamed, spill = {TOY_OPCODE_COUNT, TOY_DEF_SCRATCH, 0, 0, 0};
    ra_reg scratch = TOY_USE_SCRATCH;
    read_effect(backend, op, &effect);
    for (uint32_t i = 0; i < effect.count; i++) {
        ra_reg value = effect.fields[i].reg;
        int32_t number = (int32_t)(value & ~RA_VIRTUAL);
        uses[i] = defs[i] = (struct ra_rename){value, intervals[number].reg};
        if (intervals[number].reg != SPILLED)
            continue;
        defs[i].to = TOY_DEF_SCRATCH;
        uses[i].to = scratch;
        if (effect.fields[i].flags & RA_USE) {
            out->ops[out->count++] = (struct toy_op){TOY_RELOAD, scratch++, 0, 0, number};
        } else {
            spill.opcode = TOY_SPILL;
            spill.number = number;
        }
    }
    struct ra_map use_map = {.virtuals = uses, .virtual_count = effect.count};
    struct ra_map def_map = {.virtuals = defs, .virtual_count = effect.count};
    out->ops[out->count++] = *(struct toy_op *)backend->rewrite_op(backend->context, op, &use_map, &def_map, &renamed);
    if (spill.opcode == TOY_SPILL)
        out->ops[out->count++] = spill;
}

static void linear_scan(const struct ra_backend *backend, struct toy_function *function) {
    struct interval intervals[TOY_MOST_VALUES] = {0};
    struct toy_function allocated = {.name = function->name};
    scan(intervals, find_intervals(backend, function, intervals));
    for (uint32_t at = 0; at < function->count; at++)
        rewrite(backend, &function->ops[at], intervals, &allocated);
    *function = allocated;
}

static struct ra_code as_code(const struct toy_function *function, const char *stage, struct ra_item *items) {
    for (uint32_t at = 0; at < function->count; at++)
        items[at] = (struct ra_item){.kind = RA_ITEM_OP, .op = &function->ops[at]};
    return (struct ra_code){.name = function->name, .file = stage, .items = items, .count = function->count};
}

enum ra_status toy_allocate(const struct ra_backend *backend, struct toy_function *function, struct ra_hook *hook,
                            struct ra_report *report, struct ra_error *error) {
    struct ra_item items[TOY_MOST_OPS];
    struct ra_pass *pass = NULL;
    enum ra_status status = RA_OK;
    if (hook) {
        struct ra_code code = as_code(function, "before", items);
        status = ra_hook_before(hook, &code, &pass, error);
    }
    linear_scan(backend, function);
    if (pass) {
        struct ra_code code = as_code(function, "after", items);
        status = ra_hook_after(pass, &code, report, error);
    }
    return status;
}

#define V(number) (RA_VIRTUAL | (number))

struct toy_function toy_sample(void) {
    return (struct toy_function){"sample",
                                 {{TOY_CONST, V(0), 0, 0, 1},
                                  {TOY_CONST, V(1), 0, 0, 2},
                                  {TOY_CONST, V(2), 0, 0, 10},
                                  {TOY_CONST, V(3), 0, 0, 12},
                                  {TOY_CONST, V(4), 0, 0, 18},
                                  {TOY_ADD, V(5), V(2), V(3), 0},
                                  {TOY_ADD, V(6), V(5), V(4), 0},
                                  {TOY_STORE, V(0), V(6), 0, 0},
                                  {TOY_STORE, V(1), V(5), 0, 0}},
                                 9};
}
