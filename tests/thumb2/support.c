#include "tests/thumb2/support.h"

#include <stdlib.h>
#include <string.h>

enum ra_parsed try_parse(const char *text, size_t length, struct op *op, struct ra_error *error) {
    void *result;
    cr_assert_leq(THUMB2->op_size, sizeof *op);
    return THUMB2->parse(nullptr, text, length, op, &result, error);
}

struct op parsed(const char *text) {
    struct op op;
    struct ra_error error = {};
    enum ra_parsed verdict = try_parse(text, strlen(text), &op, &error);
    cr_assert_eq(verdict, RA_PARSED, "%s: %s", text, error.message);
    return op;
}

struct line printed(const void *op) {
    struct line line;
    cr_assert_lt(THUMB2->print(nullptr, op, line.text, sizeof line.text), sizeof line.text);
    return line;
}

void assert_round_trip(const void *op) {
    struct line line = printed(op);
    struct op again = parsed(line.text);
    cr_assert(THUMB2->equal(nullptr, op, &again), "%s reads back as another op", line.text);
}

ra_reg register_named(const char *name) {
    if (*name == '%')
        return RA_VIRTUAL | (ra_reg)strtoul(name + 1, nullptr, 10);
    ra_reg reg = 0;
    while (reg < THUMB2->register_count && strcmp(THUMB2->registers[reg].name, name) != 0)
        reg++;
    cr_assert_lt(reg, THUMB2->register_count, "no register %s", name);
    return reg;
}
