/* A sound backend with every awkward kind of op, in as many guises as the interface allows. */
#ifndef TESTS_SENTINEL_TOY_H
#define TESTS_SENTINEL_TOY_H

#include <racheck/backend.h>

enum toy_opcode {
    TOY_NOP,
    TOY_ADD,
    TOY_ADDI,
    TOY_MOVT,
    TOY_STORE,
    TOY_PLAIN_COUNT, /* those above need no more than two registers */
    TOY_UMULL = TOY_PLAIN_COUNT,
    TOY_UMLAL,
    TOY_EXPAND,        /* an early def and a scratch field */
    TOY_PUSH,          /* a bit mask */
    TOY_LDM,           /* a bit mask, apart from its written-back base */
    TOY_LDRD,          /* a pair */
    TOY_CALL,          /* implicit registers */
    TOY_GENERAL_COUNT, /* those below need the register table */
    TOY_LOW = TOY_GENERAL_COUNT,
    TOY_SHIFT, /* a class of one */
    TOY_SPILL, /* a reserved register in a field */
    TOY_WIDEN, /* overlapping banks */
    TOY_OPCODE_COUNT
};

enum toy_trait {
    TOY_HEAP = 1,
    TOY_FLAT = 2,
    TOY_EQUAL = 4,
    TOY_PRINT = 8,
    TOY_TABLE = 16,
    TOY_VIRTUAL = 32 /* the catalogue's plain ops hold virtual registers */
};

enum { TOY_MAX_OPERANDS = 5, TOY_SHAPES = 2 };

struct toy_op {
    uint32_t opcode, immediate, count;
    ra_reg regs[TOY_MAX_OPERANDS];
};

struct toy {
    struct ra_backend backend;
    uint32_t general; /* then sp, flags, 8 singles and 4 doubles, if it has a table */
    unsigned traits;
    uint64_t calls; /* of either table */
    struct ra_register *registers;
    char (*names)[12];
    struct ra_register_class classes[2];
};

struct toy *toy_new(uint32_t general, unsigned traits);
void toy_free(struct toy *toy);

#endif
