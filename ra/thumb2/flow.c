/* Where control goes after an op. */
#include "ra/thumb2/scan.h"
#include "ra/thumb2/thumb2.h"

#include <string.h>

/* gcc names its blocks .L5, and clang .LBB0_5. */
bool ra_thumb2_is_far_jump(const struct t2_op *op) {
    return op->opcode == T2_BL && op->symbol_length > 2 && memcmp(op->symbol, ".L", 2) == 0 &&
           (t2_is_digit(op->symbol[2]) || (op->symbol_length > 4 && memcmp(op->symbol, ".LBB", 4) == 0));
}

static bool writes_pc(const struct t2_op *op) {
    switch (t2_family_of(op)) {
    case T2_FAMILY_LOAD_LIST:
    case T2_FAMILY_POP:
        return op->regs[op->count - 1] == T2_PC;
    case T2_FAMILY_LOAD_WORD:
    case T2_FAMILY_MOVE:
    case T2_FAMILY_ADD_PC:
        return op->regs[0] == T2_PC;
    default:
        return false;
    }
}

bool ra_thumb2_returns(const struct t2_op *op) {
    switch (op->opcode) {
    case T2_BX_LR:
    case T2_MOV_PC_LR:
        return true;
    case T2_POP:
        return writes_pc(op);
    case T2_LDM:
    case T2_LDMDB:
        return writes_pc(op) && op->regs[0] == T2_SP;
    case T2_LDR:
        return writes_pc(op) && op->mode == T2_MODE_POST && op->regs[1] == T2_SP;
    default:
        return false;
    }
}

static enum ra_flow_kind kind_of(const struct t2_op *op) {
    switch (op->opcode) {
    case T2_B:
    case T2_CBZ:
    case T2_CBNZ:
    case T2_LE:
    case T2_WLS:
        return op->mode == T2_MODE_LABEL ? RA_FLOW_JUMP : RA_FLOW_INDIRECT;
    case T2_BL:
    case T2_BLX:
    case T2_BLXNS:
        return op->is_far_jump ? RA_FLOW_JUMP : RA_FLOW_CALL;
    case T2_BX:
    case T2_TBB:
    case T2_TBH:
        return RA_FLOW_INDIRECT;
    case T2_BXNS:
        return RA_FLOW_RETURN;
    case T2_UDF:
    case T2_TRAP:
        return RA_FLOW_TRAP;
    default:
        return ra_thumb2_returns(op) ? RA_FLOW_RETURN : writes_pc(op) ? RA_FLOW_INDIRECT : RA_FLOW_NEXT;
    }
}

/* The label or the address, without a disassembler's annotation. */
static size_t target_length(const struct t2_op *op) {
    size_t length = 0;
    if (op->symbol[op->symbol_length - 1] != '>')
        return op->symbol_length;
    while (length < op->symbol_length && !t2_is_blank(op->symbol[length]))
        length++;
    return length;
}

void ra_thumb2_flow(void *, const void *opaque, struct ra_flow *flow) {
    const struct t2_op *op = opaque;
    flow->kind = kind_of(op);
    if (flow->kind == RA_FLOW_NEXT)
        return;
    enum t2_family family = t2_family_of(op);
    flow->conditional = op->condition != T2_ALWAYS || family == T2_FAMILY_COMPARE_BRANCH || family == T2_FAMILY_LOOP;
    if (op->mode == T2_MODE_LABEL && flow->kind != RA_FLOW_INDIRECT) {
        flow->target = op->symbol;
        flow->target_length = target_length(op);
    }
}
