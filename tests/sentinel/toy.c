#include "tests/sentinel/toy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SP, FLAGS, S0, D0 = S0 + 8, SPECIAL_COUNT = D0 + 4, LOW = 1, COUNTER = 2, LOW_COUNT = 4, COUNTER_REGISTER = 1 };

/* A field's `reg` is the catalogue's choice: a general register, or with SPECIAL one of those after them. */
enum { SPECIAL = 1 << 20, LISTED = RA_USE | RA_IN_LIST };

static const struct row {
    const char *name;
    uint32_t count;
    struct ra_field fields[TOY_MAX_OPERANDS];
} rows[TOY_OPCODE_COUNT] = {
    [TOY_NOP] = {"nop", 0, {{0}}},
    [TOY_ADD] = {"add", 3, {{0, RA_DEF, 0, 0}, {1, RA_USE, 0, 0}, {2, RA_USE, 0, 0}}},
    [TOY_ADDI] = {"addi", 2, {{0, RA_DEF, 0, 0}, {1, RA_USE, 0, 0}}},
    [TOY_MOVT] = {"movt", 1, {{0, RA_RMW, 0, 0}}},
    [TOY_STORE] = {"store", 2, {{1, RA_USE, 0, 0}, {0, RA_USE, 0, 0}}},
    [TOY_UMULL] = {"umull", 4, {{0, RA_DEF, 0, 1}, {1, RA_DEF, 0, 1}, {2, RA_USE, 0, 0}, {3, RA_USE, 0, 0}}},
    [TOY_UMLAL] = {"umlal", 4, {{0, RA_RMW, 0, 1}, {1, RA_RMW, 0, 1}, {2, RA_USE, 0, 0}, {3, RA_USE, 0, 0}}},
    [TOY_EXPAND] = {"expand", 3, {{0, RA_DEF | RA_EARLY, 0, 1}, {1, RA_USE, 0, 0}, {2, RA_CLOBBER, 0, 1}}},
    [TOY_PUSH] = {"push", 3, {{1, RA_USE, 0, 0}, {2, LISTED, 0, 0}, {5, LISTED, 0, 0}}},
    [TOY_LDM] = {"ldm", 3, {{0, RA_RMW, 0, 1}, {2, RA_DEF, 0, 1}, {3, RA_DEF | RA_IN_LIST, 0, 1}}},
    [TOY_LDRD] = {"ldrd", 3, {{2, RA_DEF, 0, 0}, {3, RA_DEF | RA_CONSECUTIVE, 0, 0}, {0, RA_USE, 0, 0}}},
    [TOY_CALL] = {"call", 1, {{3, RA_USE, 0, 0}}},
    [TOY_LOW] = {"low", 2, {{0, RA_RMW, LOW, 0}, {1, RA_USE, LOW, 0}}},
    [TOY_SHIFT] = {"shift", 2, {{0, RA_RMW, 0, 0}, {COUNTER_REGISTER, RA_USE, COUNTER, 0}}},
    [TOY_SPILL] = {"spill", 2, {{4, RA_USE, 0, 0}, {SPECIAL | SP, RA_USE, 0, 0}}},
    [TOY_WIDEN] = {"widen", 2, {{SPECIAL | D0, RA_DEF | RA_EARLY, 0, 0}, {SPECIAL | (S0 + 2), RA_USE, 0, 0}}},
};

static bool reg_effect(void *context, const void *opaque, struct ra_effect *effect) {
    struct toy *toy = context;
    const struct toy_op *op = opaque;
    toy->calls++;
    if (op->opcode >= TOY_OPCODE_COUNT)
        return false;
    for (uint32_t i = 0; i < op->count; i++) {
        struct ra_field field = rows[op->opcode].fields[i];
        field.reg = op->regs[i];
        ra_effect_add_field(effect, field);
    }
    if (op->opcode == TOY_CALL) {
        ra_effect_add(effect, 0, RA_RMW | RA_IMPLICIT);
        ra_effect_add(effect, 1, RA_CLOBBER | RA_IMPLICIT);
    }
    if (op->opcode == TOY_ADD && toy->registers)
        ra_effect_add(effect, toy->general + FLAGS, RA_DEF | RA_IMPLICIT);
    return true;
}

static int compare_registers(const void *a, const void *b) {
    ra_reg x = *(const ra_reg *)a, y = *(const ra_reg *)b;
    return (x > y) - (x < y);
}

static void store_as_mask(struct toy_op *op, uint32_t first) {
    qsort(op->regs + first, op->count - first, sizeof *op->regs, compare_registers);
    uint32_t kept = first + 1;
    for (uint32_t i = kept; i < op->count; i++)
        if (op->regs[i] != op->regs[kept - 1])
            op->regs[kept++] = op->regs[i];
    for (; op->count > kept; op->count--)
        op->regs[op->count - 1] = 0;
}

static bool is_encodable(const struct toy *toy, const struct toy_op *op) {
    const ra_reg *r = op->regs;
    switch (op->opcode) {
    case TOY_UMULL:
    case TOY_UMLAL:
        return r[0] != r[1];
    case TOY_EXPAND:
        return r[0] != r[1] && r[0] != r[2];
    case TOY_LDM:
        return r[0] != r[1] && (op->count < 3 || r[0] != r[2]);
    case TOY_LDRD:
        return r[1] == r[0] + 1;
    case TOY_LOW:
        return r[0] < LOW_COUNT && r[1] < LOW_COUNT;
    case TOY_SHIFT:
        return r[1] == COUNTER_REGISTER;
    case TOY_WIDEN:
        return r[0] - toy->general - D0 != (r[1] - toy->general - S0) / 2;
    default:
        return true;
    }
}

static void *finish(const struct toy *toy, struct toy_op op, void *scratch) {
    if (op.opcode == TOY_PUSH || op.opcode == TOY_LDM)
        store_as_mask(&op, op.opcode == TOY_LDM);
    struct toy_op *made = nullptr;
    if (is_encodable(toy, &op))
        made = toy->traits & TOY_HEAP ? malloc(sizeof op) : scratch;
    if (made)
        *made = op;
    return made;
}

static void *rewrite_op(void *context, const void *opaque, const struct ra_map *uses, const struct ra_map *defs,
                        void *scratch) {
    struct toy *toy = context;
    struct toy_op op = *(const struct toy_op *)opaque;
    toy->calls++;
    if (op.opcode >= TOY_OPCODE_COUNT)
        return nullptr;
    for (uint32_t i = 0; i < op.count; i++) {
        unsigned flags = rows[op.opcode].fields[i].flags;
        if ((flags & RA_RMW) == RA_RMW && ra_map_get(uses, op.regs[i]) != ra_map_get(defs, op.regs[i]))
            return nullptr;
        op.regs[i] = ra_map_get(flags & RA_USE ? uses : defs, op.regs[i]);
    }
    return finish(toy, op, scratch);
}

static bool catalogue(void *context, uint32_t index, struct ra_case *out) {
    const struct toy *toy = context;
    out->opcode = index / TOY_SHAPES;
    out->shape = index % TOY_SHAPES;
    if (out->opcode >= toy->backend.opcode_count)
        return false;
    out->register_count = rows[out->opcode].count;
    for (uint32_t i = 0; i < out->register_count; i++) {
        ra_reg reg = rows[out->opcode].fields[i].reg;
        out->registers[i] = reg & SPECIAL ? toy->general + (reg - SPECIAL) : reg;
        if ((toy->traits & TOY_VIRTUAL) && out->opcode < TOY_PUSH)
            out->registers[i] = RA_VIRTUAL | (reg * 7 + 1);
    }
    return true;
}

static void *build(void *context, const struct ra_case *of, void *scratch) {
    struct toy_op op = {of->opcode, (uint32_t)of->shape, of->register_count, {0}};
    memcpy(op.regs, of->registers, op.count * sizeof *op.regs);
    return finish(context, op, scratch);
}

static const char *opcode_name(void *, uint32_t opcode) {
    return opcode < TOY_OPCODE_COUNT ? rows[opcode].name : "unknown";
}

static size_t print(void *context, const void *opaque, char *text, size_t capacity) {
    const struct toy *toy = context;
    const struct toy_op *op = opaque;
    char line[128];
    int length = sprintf(line, "%s", opcode_name(context, op->opcode));
    for (uint32_t i = 0; i < op->count; i++) {
        ra_reg reg = op->regs[i];
        if (reg < toy->backend.register_count && toy->registers)
            length += sprintf(line + length, " %s,", toy->names[reg]);
        else
            length += sprintf(line + length, " %c%u,", reg & RA_VIRTUAL ? '%' : 'r', reg & ~RA_VIRTUAL);
    }
    return (size_t)snprintf(text, capacity, "%s #%u", line, op->immediate);
}

static bool equal(void *, const void *a, const void *b) {
    return memcmp(a, b, sizeof(struct toy_op)) == 0;
}

static void free_op(void *, void *op) {
    free(op);
}

static void name_register(struct toy *toy, ra_reg reg, const char *stem, uint32_t number, struct ra_register rest) {
    snprintf(toy->names[reg], sizeof toy->names[reg], strlen(stem) > 1 ? "%s" : "%s%u", stem, number);
    rest.name = toy->names[reg];
    toy->registers[reg] = rest;
}

static void add_table(struct toy *toy) {
    static const ra_reg low[LOW_COUNT] = {3, 1, 0, 2}, counter[] = {COUNTER_REGISTER};
    uint32_t general = toy->general, count = general + SPECIAL_COUNT;
    toy->registers = calloc(count, sizeof *toy->registers);
    toy->names = calloc(count, sizeof *toy->names);
    if (!toy->registers || !toy->names)
        abort();
    for (uint32_t i = 0; i < general; i++)
        name_register(toy, i, "x", i, (struct ra_register){});
    name_register(toy, general + SP, "sp", 0, (struct ra_register){.flags = RA_REGISTER_RESERVED});
    name_register(toy, general + FLAGS, "flags", 0, (struct ra_register){.bank = 3, .flags = RA_REGISTER_RESERVED});
    for (uint32_t i = 0; i < D0 - S0; i++)
        name_register(toy, general + S0 + i, "s", i, (struct ra_register){.bank = 2, .offset = i * 4, .size = 4});
    for (uint32_t i = 0; i < SPECIAL_COUNT - D0; i++)
        name_register(toy, general + D0 + i, "d", i, (struct ra_register){.bank = 1, .offset = i * 8, .size = 8});
    toy->classes[0] = (struct ra_register_class){"low", low, LOW_COUNT};
    toy->classes[1] = (struct ra_register_class){"counter", counter, 1};
    toy->backend.register_count = count;
    toy->backend.registers = toy->registers;
    toy->backend.classes = toy->classes;
    toy->backend.class_count = 2;
    toy->backend.opcode_count = TOY_OPCODE_COUNT;
}

struct toy *toy_new(uint32_t general, unsigned traits) {
    struct toy *toy = calloc(1, sizeof *toy);
    if (!toy)
        abort();
    toy->general = general;
    toy->traits = traits;
    toy->backend = (struct ra_backend){
        .version = RA_BACKEND_VERSION,
        .flags = traits & TOY_FLAT ? RA_BACKEND_FLAT_OPS : 0,
        .name = "toy",
        .context = toy,
        .op_size = traits & TOY_HEAP ? 0 : sizeof(struct toy_op),
        .register_count = general,
        .reg_effect = reg_effect,
        .rewrite_op = rewrite_op,
        .free_op = traits & TOY_HEAP ? free_op : nullptr,
        .equal = traits & TOY_EQUAL ? equal : nullptr,
        .print = traits & TOY_PRINT ? print : nullptr,
        .opcode_count = general < 6 ? TOY_PLAIN_COUNT : TOY_GENERAL_COUNT,
        .opcode_name = opcode_name,
        .catalogue = catalogue,
        .build = build,
    };
    if (traits & TOY_TABLE)
        add_table(toy);
    return toy;
}

void toy_free(struct toy *toy) {
    free(toy->registers);
    free(toy->names);
    free(toy);
}
