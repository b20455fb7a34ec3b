/* An op as text that LLVM can assemble alone: no labels, no literal pool and no named constants. */
#include "ra/thumb2/encoding.h"
#include "ra/thumb2/thumb2.h"

#include <string.h>

/* An offset from the pc that every encoding can reach. */
static constexpr uint32_t NEARBY = 60U;

static void remove_symbol(struct t2_op *op) {
    op->symbol = nullptr;
    op->symbol_length = 0;
    if (op->mode != T2_MODE_LABEL && op->mode != T2_MODE_POOL)
        return;
    op->constant = op->opcode == T2_LE ? 0 - NEARBY : NEARBY;
    op->mode = strchr(ra_thumb2_rows[op->opcode].syntax, 'm') ? T2_MODE_OFFSET : T2_MODE_CONSTANT;
    if (op->mode == T2_MODE_OFFSET)
        t2_append_register(op, T2_PC, T2_CORE);
}

/* Where LLVM takes fewer spellings than GNU objdump prints. */
static void respell(struct t2_op *op) {
    if (op->opcode == T2_ADD && op->regs[1] == T2_PC) {
        op->opcode = T2_ADR;
        op->count = 1;
    }
    if (op->opcode == T2_UDF || op->opcode == T2_TRAP || op->opcode == T2_CSDB)
        op->condition = T2_ALWAYS;
    if (op->opcode == T2_UDF && op->constant > UINT8_MAX)
        op->width = T2_WIDE;
}

size_t ra_thumb2_assembly(void *context, const void *opaque, char *text, size_t capacity) {
    if (t2_names_virtual(opaque))
        return 0;
    struct t2_op op = ra_thumb2_as_encoded(opaque);
    /* The width is forced only where the text asked for it or a name hid the distance, and only if there is a choice,
     * as LLVM refuses `.w` on some ops that have none. Everywhere else LLVM chooses, and so checks the estimate. */
    bool is_hidden = op.symbol || op.mode == T2_MODE_POOL;
    bool forced_wide = op.width == T2_WIDE || (is_hidden && ra_thumb2_size(context, &op) == 4);
    remove_symbol(&op);
    op.width = T2_ANY_WIDTH;
    if (forced_wide && ra_thumb2_fits_narrow(&op))
        op.width = T2_WIDE;
    respell(&op);
    return ra_thumb2_print(context, &op, text, capacity);
}
