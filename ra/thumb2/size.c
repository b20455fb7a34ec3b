/* The size estimator. An op is 16 bits when one of the narrow encodings holds its operands and `.w` does not forbid it.
 * Most narrow data-processing encodings set the flags outside an IT block and leave them inside one. The `it` is an op
 * of its own, and a literal pool is not counted. */
#include "ra/thumb2/encoding.h"
#include "ra/thumb2/thumb2.h"

static bool all_low(const struct t2_op *op) {
    return t2_all_low(op, 0, op->count);
}

static bool flags_suit(const struct t2_op *op) {
    return op->sets_flags == (op->condition == T2_ALWAYS);
}

static bool narrow_sum(const struct t2_op *op) {
    ra_reg to = op->regs[0], from = op->regs[1];
    bool low = all_low(op) && flags_suit(op), quiet_add = op->opcode == T2_ADD && !op->sets_flags;
    if (op->mode == T2_MODE_REGISTER)
        return low || (quiet_add && (to == from || to == op->regs[2]));
    if (to == T2_SP)
        return !op->sets_flags && t2_is_scaled(op->constant, 508, 4);
    if (from == T2_SP || from == T2_PC)
        return quiet_add && to < T2_R8 && t2_is_scaled(op->constant, 1020, 4);
    return low && op->constant <= (to == from ? 255 : 7);
}

static bool narrow_logic(const struct t2_op *op) {
    if (!all_low(op) || !flags_suit(op) || op->opcode == T2_ORN)
        return false;
    if (op->opcode == T2_RSB)
        return op->mode == T2_MODE_CONSTANT && op->constant == 0;
    bool commutes = op->opcode != T2_BIC && op->opcode != T2_SBC;
    return op->mode == T2_MODE_REGISTER && (op->regs[0] == op->regs[1] || (commutes && op->regs[0] == op->regs[2]));
}

static bool narrow_move(const struct t2_op *op) {
    if (op->mode == T2_MODE_REGISTER)
        return !op->sets_flags || (all_low(op) && flags_suit(op));
    return all_low(op) && flags_suit(op) && op->constant <= 255;
}

static bool narrow_compare(const struct t2_op *op) {
    if (op->mode == T2_MODE_CONSTANT)
        return op->opcode == T2_CMP && all_low(op) && op->constant <= 255;
    return op->opcode == T2_CMP || (op->opcode != T2_TEQ && all_low(op));
}

static bool narrow_shift(const struct t2_op *op) {
    if (!all_low(op) || !flags_suit(op))
        return false;
    return op->mode == T2_MODE_REGISTER ? op->regs[0] == op->regs[1] : op->opcode != T2_ROR;
}

static bool narrow_access(const struct t2_op *op) {
    bool is_word = op->opcode == T2_LDR || op->opcode == T2_STR;
    if (op->writeback || op->regs[0] >= T2_R8)
        return false;
    if (op->mode == T2_MODE_INDEX)
        return all_low(op);
    if (op->mode != T2_MODE_OFFSET)
        return is_word;
    if (op->regs[1] == T2_SP || op->regs[1] == T2_PC)
        return is_word && t2_is_scaled(op->constant, 1020, 4);
    uint32_t step = is_word ? 4 : op->opcode == T2_LDRH || op->opcode == T2_STRH ? 2 : 1;
    return op->opcode != T2_LDRSB && op->opcode != T2_LDRSH && all_low(op) &&
           t2_is_scaled(op->constant, 31 * step, step);
}

static bool narrow_stack_list(const struct t2_op *op, unsigned first, ra_reg extra) {
    return t2_all_low(op, first, op->count - (op->regs[op->count - 1] == extra ? 1U : 0U));
}

static bool narrow_list(const struct t2_op *op) {
    if (op->opcode == T2_STM)
        return all_low(op) && op->writeback;
    if (op->opcode != T2_LDM)
        return false;
    /* The narrow load writes its base back unless it loads it. */
    bool loads_base = false;
    for (unsigned i = 1; i < op->count; i++)
        loads_base |= op->regs[i] == op->regs[0];
    return all_low(op) && op->writeback != loads_base;
}

static bool narrow_branch(const struct t2_op *op) {
    uint32_t reach = op->condition == T2_ALWAYS ? 2048 : 256;
    return op->constant + reach < 2 * reach;
}

static bool narrow_form_exists(const struct t2_op *op) {
    switch (t2_family_of(op)) {
    case T2_FAMILY_ADD:
        return narrow_sum(op);
    case T2_FAMILY_ALU:
        return narrow_logic(op);
    case T2_FAMILY_UNARY:
        return op->opcode == T2_NEG && all_low(op) && flags_suit(op);
    case T2_FAMILY_MOVE:
        return narrow_move(op);
    case T2_FAMILY_MOVE_NOT:
        return op->mode == T2_MODE_REGISTER && all_low(op) && flags_suit(op);
    case T2_FAMILY_COMPARE:
        return narrow_compare(op);
    case T2_FAMILY_SHIFT:
        return narrow_shift(op);
    case T2_FAMILY_ADDRESS:
        return all_low(op) && t2_is_scaled(op->constant, 1020, 4);
    case T2_FAMILY_MULTIPLY:
        return all_low(op) && flags_suit(op) && (op->regs[0] == op->regs[1] || op->regs[0] == op->regs[2]);
    case T2_FAMILY_REVERSE:
    case T2_FAMILY_EXTEND_SHORT:
        return all_low(op);
    case T2_FAMILY_LOAD:
    case T2_FAMILY_LOAD_WORD:
    case T2_FAMILY_STORE:
    case T2_FAMILY_STORE_WORD:
        return narrow_access(op);
    case T2_FAMILY_LOAD_LIST:
    case T2_FAMILY_STORE_LIST:
        return narrow_list(op);
    case T2_FAMILY_POP:
        return narrow_stack_list(op, 0, T2_PC);
    case T2_FAMILY_PUSH:
        return narrow_stack_list(op, 0, T2_LR);
    case T2_FAMILY_BRANCH:
        return narrow_branch(op);
    case T2_FAMILY_UNDEFINED:
        return op->constant <= 255;
    case T2_FAMILY_HINT:
        return true;
    default:
        return t2_has_trait(op, T2_ALWAYS_NARROW);
    }
}

bool ra_thumb2_fits_narrow(const struct t2_op *op) {
    struct t2_op encoded = ra_thumb2_as_encoded(op);
    return !op->shift && narrow_form_exists(&encoded);
}

/* A disassembler prints an address, and marks the wide forms. A name may turn out to be anything, or anywhere. */
static bool may_outgrow_narrow(const struct t2_op *op) {
    if (op->mode == T2_MODE_POOL)
        return true;
    /* A relocation such as :upper8_15: takes what the encoding can hold. */
    if (!op->symbol || *op->symbol == ':')
        return false;
    return op->mode != T2_MODE_LABEL || op->symbol[op->symbol_length - 1] != '>';
}

size_t ra_thumb2_size(void *, const void *opaque) {
    const struct t2_op *op = opaque;
    if (op->width == T2_NARROW || t2_has_trait(op, T2_ALWAYS_NARROW))
        return 2;
    return op->width != T2_WIDE && !may_outgrow_narrow(op) && ra_thumb2_fits_narrow(op) ? 2 : 4;
}
