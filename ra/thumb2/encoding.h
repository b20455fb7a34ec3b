/* What the instruction set can encode. These are facts of the bit fields, and say nothing of roles.
 * A fault is a phrase for a message, or NULL where there is none. A virtual register fits anywhere. */
#ifndef RA_THUMB2_ENCODING_H
#define RA_THUMB2_ENCODING_H

#include "ra/thumb2/op.h"

/* In all that renaming leaves alone: suffixes, constants, shifts, the kind of address, the length of a list. */
const char *ra_thumb2_shape_fault(const struct t2_op *op);
/* Whether sp, pc and zr stand only where they may. */
bool ra_thumb2_special_registers_fit(const struct t2_op *op);
/* In registers that must differ, ascend, be consecutive or lie in a part of their bank. */
const char *ra_thumb2_constraint_fault(const struct t2_op *op);
/* In the registers: their banks, and both of the above. */
const char *ra_thumb2_register_fault(const struct t2_op *op);

/* Where the constant does not fit, an assembler takes the opposite op: `add r0, #-5` is `sub r0, #5`. */
struct t2_op ra_thumb2_as_encoded(const struct t2_op *op);
/* Whether a 16-bit encoding exists, given a label within its reach. A virtual register may be high, so it has none. */
bool ra_thumb2_fits_narrow(const struct t2_op *op);

/* Whether `value` is a multiple of `step` from 0 to `most`. */
static inline bool t2_is_scaled(uint32_t value, uint32_t most, uint32_t step) {
    return value <= most && value % step == 0;
}

static inline bool t2_names_virtual(const struct t2_op *op) {
    for (unsigned i = 0; i < op->count; i++)
        if (t2_is_virtual(op->regs[i]))
            return true;
    return false;
}

static inline bool t2_all_low(const struct t2_op *op, unsigned first, unsigned end) {
    ra_reg all = 0;
    for (unsigned i = first; i < end; i++)
        all |= op->regs[i];
    return all < T2_R8;
}

#endif
