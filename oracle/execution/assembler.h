/* An assembler and a disassembler, as the execution and size oracles see them. A module provides them. */
#ifndef ORACLE_EXECUTION_ASSEMBLER_H
#define ORACLE_EXECUTION_ASSEMBLER_H

#include "ra/status.h"

/* The sizes that an op can have. They differ where its text leaves the choice open: a label at an unknown distance,
 * or an instruction with an optional compressed form. */
struct ra_sizes {
    uint32_t least, most;
};

struct ra_assembled {
    const char *error; /* one line; the rest is set only if this is NULL */
    /* What to run. It may start with an instruction that the op needs before it, which `sizes` leaves out. */
    const uint8_t *code;
    uint32_t length;
    struct ra_sizes sizes;
};

typedef void ra_take_assembled(void *context, const struct ra_assembled *assembled);

struct ra_assembler {
    /* Calls `take` for each text, in order. No text affects another. False without memory. */
    bool (*assemble)(const char *target, const char *const *texts, uint32_t count, ra_take_assembled *take,
                     void *context);
    /* Prints the instruction at `offset`, and returns its length; 0 if the bytes there are none. */
    uint32_t (*disassemble)(const char *target, const uint8_t *code, uint32_t length, uint32_t offset, char *text,
                            size_t capacity);
};

#endif
