/* Reads an operand list by a row's syntax. */
#ifndef RA_THUMB2_OPERANDS_H
#define RA_THUMB2_OPERANDS_H

#include "ra/thumb2/scan.h"

enum t2_mismatch_kind {
    T2_OTHER_ROW, /* the row is for one particular register, so another row will explain better */
    T2_WRONG,
    T2_MAY_BE_VALID /* an assembler could know better: a named constant, a register of another profile */
};

/* Why a reading failed. Of several, the one that got furthest explains best, and then the later kind. */
struct t2_mismatch {
    const char *at;
    const char *wanted;
    enum t2_mismatch_kind kind;
};

struct t2_reading {
    struct t2_scanner in;
    struct t2_op *op;
    bool shorthand;       /* leave out the register that the syntax marks `?` */
    bool precision_known; /* op->is_double is settled */

    struct t2_mismatch mismatch;
};

/* Reads to the end of the text, or fills in `mismatch`. */
bool ra_thumb2_read_operands(struct t2_reading *reading);

#endif
