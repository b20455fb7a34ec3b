/* A backend module with one op, `mov rD, rS`. The variable TOY_FAULT picks a way for it to go wrong on r3. */
#include <racheck/backend.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REGISTERS = 8, CURSED = 3 };

struct move {
    ra_reg to, from;
};

static bool has_fault(const char *name) {
    const char *fault = getenv("TOY_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static unsigned recurse(unsigned depth) {
    volatile unsigned frame[256] = {depth};
    return depth == UINT32_MAX ? 0 : recurse(depth + 1) + frame[0];
}

static bool reg_effect(void *, const void *op, struct ra_effect *effect) {
    const struct move *move = op;
    if (move->to == CURSED && has_fault("crash"))
        raise(SIGSEGV);
    if (move->to == CURSED && has_fault("exit"))
        exit(0);
    if (move->to == CURSED && has_fault("recursion"))
        return recurse(0);
    ra_effect_add(effect, has_fault("nonsense") ? 1000 : move->to, RA_DEF);
    ra_effect_add(effect, move->from, RA_USE);
    return true;
}

static void *rewrite_op(void *, const void *op, const struct ra_map *uses, const struct ra_map *defs, void *scratch) {
    const struct move *move = op;
    *(struct move *)scratch =
        (struct move){ra_map_get(defs, move->to), ra_map_get(has_fault("drift") ? defs : uses, move->from)};
    return scratch;
}

static size_t print(void *, const void *op, char *text, size_t capacity) {
    const struct move *move = op;
    return (size_t)snprintf(text, capacity, "mov r%u, r%u", move->to, move->from);
}

static enum ra_parsed parse(void *, const char *text, size_t length, void *scratch, void **op, struct ra_error *) {
    if (length < 4 || strncmp(text, "mov ", 4) != 0)
        return RA_PARSE_UNKNOWN;
    if (length != strlen("mov r0, r1"))
        return RA_PARSE_MALFORMED;
    *(struct move *)scratch = (struct move){(ra_reg)(text[5] - '0') % REGISTERS, (ra_reg)(text[9] - '0') % REGISTERS};
    *op = has_fault("no-op") ? nullptr : scratch;
    return RA_PARSED;
}

static bool catalogue(void *, uint32_t index, struct ra_case *out) {
    *out = (struct ra_case){.register_count = 2, .registers = {CURSED, 1}};
    return index == 0;
}

static void *build(void *, const struct ra_case *of, void *scratch) {
    *(struct move *)scratch = (struct move){of->registers[0], of->registers[1]};
    return scratch;
}

const struct ra_backend *racheck_backend(void) {
    static struct ra_backend toy = {.flags = RA_BACKEND_FLAT_OPS,
                                    .name = "toy",
                                    .op_size = sizeof(struct move),
                                    .register_count = REGISTERS,
                                    .reg_effect = reg_effect,
                                    .rewrite_op = rewrite_op,
                                    .print = print,
                                    .opcode_count = 1,
                                    .catalogue = catalogue,
                                    .build = build,
                                    .parse = parse};
    toy.version = RA_BACKEND_VERSION + (has_fault("version") ? 98 : 0);
    return has_fault("null") ? nullptr : &toy;
}
