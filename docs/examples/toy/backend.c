#include "toy.h"

#include <racheck/meaning.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The two tables, which are all that a backend needs. */

static bool reg_effect(void *context, const void *opaque, struct ra_effect *effect) {
    (void)context;
    const struct toy_op *op = opaque;
    bool reads_a = op->opcode == TOY_STORE || op->opcode == TOY_SPILL;
    ra_effect_add(effect, op->a, reads_a ? RA_USE : RA_DEF);
    if (op->opcode == TOY_ADD || op->opcode == TOY_LOAD || op->opcode == TOY_STORE)
        ra_effect_add(effect, op->b, RA_USE);
    if (op->opcode == TOY_ADD)
        ra_effect_add(effect, op->c, RA_USE);
    return true;
}

static void *rewrite_op(void *context, const void *opaque, const struct ra_map *uses, const struct ra_map *defs,
                        void *scratch) {
    const bool *drifts = context;
    struct toy_op *op = memcpy(scratch, opaque, sizeof *op);
    switch (op->opcode) {
    case TOY_ADD:
        op->a = ra_map_get(defs, op->a);
        op->b = ra_map_get(uses, op->b);
        op->c = ra_map_get(uses, op->c);
        break;
    case TOY_LOAD:
        op->a = ra_map_get(defs, op->a);
        op->b = ra_map_get(uses, op->b);
        break;
    case TOY_STORE:
        /* The deliberate drift: this case was copied from the load above. */
        op->a = ra_map_get(*drifts ? defs : uses, op->a);
        op->b = ra_map_get(uses, op->b);
        break;
    default:
        op->a = ra_map_get(op->opcode == TOY_SPILL ? uses : defs, op->a);
    }
    return op;
}

/* For the allocation oracle: the ops that an allocator may add. */

static void meaning(void *context, const void *opaque, struct ra_meaning *out) {
    (void)context;
    const struct toy_op *op = opaque;
    if (op->opcode == TOY_SPILL || op->opcode == TOY_RELOAD)
        ra_meaning_only(out, op->opcode == TOY_SPILL ? RA_MOVE_SPILL : RA_MOVE_RELOAD, op->a, RA_NO_REGISTER,
                        op->number);
}

/* For findings and dumps: the op's text. */

static const struct {
    const char *name;
    uint32_t registers; /* where there is only one, a number follows it */
} forms[TOY_OPCODE_COUNT] = {{"const", 1}, {"add", 3}, {"load", 2}, {"store", 2}, {"spill", 1}, {"reload", 1}};

static size_t print(void *context, const void *opaque, char *text, size_t capacity) {
    (void)context;
    const struct toy_op *op = opaque;
    const ra_reg fields[] = {op->a, op->b, op->c};
    char names[3][16];
    for (size_t i = 0; i < 3; i++)
        snprintf(names[i], sizeof names[i], fields[i] & RA_VIRTUAL ? "%%%u" : "r%u", fields[i] & ~RA_VIRTUAL);
    if (forms[op->opcode].registers == 1)
        snprintf(names[1], sizeof names[1], "%d", op->number);
    bool has_third = forms[op->opcode].registers == 3;
    return (size_t)snprintf(text, capacity, "%s %s, %s%s%s", forms[op->opcode].name, names[0], names[1],
                            has_third ? ", " : "", has_third ? names[2] : "");
}

static bool parse_register(const char *word, ra_reg *reg) {
    char *end = NULL;
    unsigned long number = word[0] ? strtoul(word + 1, &end, 10) : 0;
    *reg = (word[0] == '%' ? RA_VIRTUAL : 0) | (ra_reg)number;
    return end > word + 1 && !*end &&
           (word[0] == '%' ? number < RA_VIRTUAL : word[0] == 'r' && number < TOY_REGISTER_COUNT);
}

static enum ra_parsed parse(void *context, const char *text, size_t length, void *scratch, void **parsed,
                            struct ra_error *error) {
    (void)context;
    char line[64], words[4][16] = {""}, *end = NULL;
    struct toy_op op = {0};
    snprintf(line, sizeof line, "%.*s", (int)length, text);
    sscanf(line, "%15s %15[^, ] , %15[^, ] , %15s", words[0], words[1], words[2], words[3]);
    while (op.opcode < TOY_OPCODE_COUNT && strcmp(words[0], forms[op.opcode].name) != 0)
        op.opcode++;
    if (op.opcode == TOY_OPCODE_COUNT)
        return RA_PARSE_UNKNOWN;
    ra_reg *fields[] = {&op.a, &op.b, &op.c};
    bool ok = true;
    for (uint32_t i = 0; i < forms[op.opcode].registers && i < 3; i++)
        ok &= parse_register(words[i + 1], fields[i]);
    if (forms[op.opcode].registers == 1)
        op.number = (int32_t)strtol(words[2], &end, 10);
    if (!ok || (end && (end == words[2] || *end))) {
        snprintf(error->message, sizeof error->message, "wrong operands for %s", words[0]);
        return RA_PARSE_MALFORMED;
    }
    *parsed = memcpy(scratch, &op, sizeof op);
    return RA_PARSED;
}

/* For `racheck tables`: one case of each opcode, and the op's constructor. */

static const char *opcode_name(void *context, uint32_t opcode) {
    (void)context;
    return forms[opcode].name;
}

static bool catalogue(void *context, uint32_t index, struct ra_case *out) {
    (void)context;
    if (index >= TOY_OPCODE_COUNT)
        return false;
    *out = (struct ra_case){.opcode = index, .register_count = forms[index].registers, .registers = {1, 2, 3}};
    return true;
}

static void *build(void *context, const struct ra_case *of, void *scratch) {
    (void)context;
    uint32_t count = forms[of->opcode].registers;
    struct toy_op op = {of->opcode, of->registers[0], count > 1 ? of->registers[1] : 0,
                        count > 2 ? of->registers[2] : 0, count == 1 ? 7 : 0};
    return memcpy(scratch, &op, sizeof op);
}

#define TOY_BACKEND(drifts) \
    {.version = RA_BACKEND_VERSION, \
     .flags = RA_BACKEND_FLAT_OPS, \
     .name = "toy", \
     .context = (drifts), \
     .op_size = sizeof(struct toy_op), \
     .register_count = TOY_REGISTER_COUNT, \
     .reg_effect = reg_effect, \
     .rewrite_op = rewrite_op, \
     .meaning = meaning, \
     .print = print, \
     .parse = parse, \
     .opcode_count = TOY_OPCODE_COUNT, \
     .opcode_name = opcode_name, \
     .catalogue = catalogue, \
     .build = build}

const struct ra_backend *toy_backend(bool drifts) {
    static bool no = false, yes = true;
    static const struct ra_backend backends[] = {TOY_BACKEND(&no), TOY_BACKEND(&yes)};
    return &backends[drifts];
}

/* What `racheck --backend toy.so` looks for. */
const struct ra_backend *racheck_backend(void) {
    return toy_backend(true);
}
