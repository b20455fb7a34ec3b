/* The operand shapes that the catalogue holds for each family of opcodes. */
#ifndef RA_THUMB2_SHAPES_H
#define RA_THUMB2_SHAPES_H

#include "ra/thumb2/op.h"

#define T2_PINNED_SLOTS 4U

/* The members are those of the op, but for the last three. */
struct t2_shape {
    const char *symbol;
    int32_t constant;
    uint8_t width, mode, shift, amount;
    bool sets_flags, writeback;
    uint8_t small[T2_MAX_SMALL];
    uint8_t list_length;
    uint8_t pinned[T2_PINNED_SLOTS]; /* sp, pc or zr, where the shape has one; else 0 */
    uint8_t last;                    /* likewise the list's last member: lr is chosen first, pc is pinned */
};

struct t2_shapes {
    const struct t2_shape *at;
    unsigned count;
};

struct t2_shapes ra_thumb2_shapes_of(enum t2_opcode opcode);

#endif
