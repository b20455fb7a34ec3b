/* An op as text that LLVM can assemble alone: no labels, no literal pool and no named constants. */
#include "ra/thumb2/encoding.h"
#include "ra/thumb2/thumb2.h"

#include <string.h>

/* Within reach of every encoding. */
static void set_near_label(struct t2_op *op) {
    op->mode = T2_MODE_LABEL;
    op->constant = 0;
    op->symbol = op->opcode == T2_LE ? ".-64" : ".+64";
    op->symbol_length = (uint32_t)strlen(op->symbol);
}

/* A literal is an offset from the pc rounded down to a word, so that it fits wherever the op is placed. */
static void remove_symbol(struct t2_op *op) {
    bool is_label = op->mode == T2_MODE_LABEL || op->mode == T2_MODE_POOL;
    if (is_label && strchr(ra_thumb2_rows[op->opcode].syntax, 'm')) {
        op->mode = T2_MODE_OFFSET;
        op->constant = 64;
        t2_append_register(op, T2_PC, T2_CORE);
    } else if (is_label && op->opcode == T2_ADR) {
        op->mode = T2_MODE_CONSTANT;
        op->constant = 64;
    } else if (is_label) {
        set_near_label(op);
        return;
    }
    op->symbol = NULL;
    op->symbol_length = 0;
}

size_t ra_thumb2_assembly(void *context, const void *opaque, char *text, size_t capacity) {
    struct t2_op op = ra_thumb2_as_encoded(opaque);
    for (unsigned i = 0; i < op.count; i++)
        if (t2_is_virtual(op.regs[i]))
            return 0;
    /* The width is forced only where the text asked for it or a name hid the distance, and there is a choice: LLVM
     * refuses `.w` on some ops that have none. Everywhere else LLVM chooses, and so checks the estimate. */
    bool forced_wide =
        op.width == T2_WIDE || ((op.symbol || op.mode == T2_MODE_POOL) && ra_thumb2_size(context, &op) == 4);
    remove_symbol(&op);
    op.width = forced_wide && ra_thumb2_fits_narrow(&op) ? T2_WIDE : T2_ANY_WIDTH;
    return ra_thumb2_print(context, &op, text, capacity);
}
