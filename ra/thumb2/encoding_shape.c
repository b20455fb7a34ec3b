/* Which constants, shifts and addresses each family of encodings can hold (ARMv7-M Architecture Reference Manual, A7).
 */
#include "ra/thumb2/encoding.h"
#include "ra/thumb2/spelling.h"

#include <string.h>

static constexpr uint32_t BRANCH_REACH = 1U << 24;

static const char *const BAD_CONSTANT = "the constant cannot be encoded";
static const char *const BAD_SHIFT = "the shift cannot be encoded";
static const char *const BAD_ADDRESS = "the address cannot be encoded";

static const char *unless(bool fine, const char *fault) {
    return fine ? nullptr : fault;
}

/* A byte shifted anywhere, or repeated in one of three patterns. */
static bool is_modified_constant(uint32_t value) {
    uint32_t low = value & 0xff, high = value & 0xff00;
    return value == 0 || value >> __builtin_ctz(value) <= 0xff || value == low * 0x00010001U ||
           value == high * 0x00010001U || value == low * 0x01010101U;
}

static bool constant_fits_directly(const struct t2_op *op) {
    if (op->opcode == T2_ADDW || op->opcode == T2_SUBW)
        return op->constant < 4096;
    if (op->opcode == T2_ADD || op->opcode == T2_SUB) {
        if (!op->sets_flags && op->constant < 4096)
            return true;
        if (op->regs[1] == T2_PC)
            return false;
    }
    return is_modified_constant(op->constant) || (op->opcode == T2_MOV && !op->sets_flags && op->constant <= 0xffff);
}

struct t2_op ra_thumb2_as_encoded(const struct t2_op *op) {
    /* The opposite op takes the complement of the constant, plus `bias`. */
    static const struct {
        uint16_t pair[2];
        uint8_t bias;
    } opposites[] = {{{T2_ADD, T2_SUB}, 1}, {{T2_ADDW, T2_SUBW}, 1}, {{T2_CMP, T2_CMN}, 1}, {{T2_ADC, T2_SBC}, 0},
                     {{T2_AND, T2_BIC}, 0}, {{T2_ORR, T2_ORN}, 0},   {{T2_MOV, T2_MVN}, 0}};
    struct t2_op encoded = *op;
    /* -1 fits a wide sum as it is, but only the opposite op can be narrow. */
    bool steps_by_one = t2_family_of(op) == T2_FAMILY_ADD && op->constant == UINT32_MAX && op->width != T2_WIDE;
    if (op->constant <= 0xff || (constant_fits_directly(op) && !steps_by_one))
        return encoded;
    for (size_t i = 0; i < sizeof opposites / sizeof *opposites; i++) {
        if (op->opcode == opposites[i].pair[0] || op->opcode == opposites[i].pair[1]) {
            encoded.opcode = opposites[i].pair[op->opcode == opposites[i].pair[0]];
            encoded.constant = ~op->constant + opposites[i].bias;
        }
    }
    return encoded;
}

static bool constant_fits(const struct t2_op *op) {
    if (constant_fits_directly(op))
        return true;
    struct t2_op encoded = ra_thumb2_as_encoded(op);
    return constant_fits_directly(&encoded);
}

static bool shift_fits(unsigned shift, uint32_t amount) {
    return amount < 32 || (amount == 32 && (shift == T2_SHIFT_LSR || shift == T2_SHIFT_ASR));
}

static bool shift_is(const struct t2_op *op, enum t2_shift shift, unsigned most) {
    return op->shift == T2_NO_SHIFT || (op->shift == shift && op->amount <= most);
}

static const char *flexible_fault(const struct t2_op *op) {
    if (op->mode == T2_MODE_REGISTER)
        return unless(shift_fits(op->shift, op->amount), BAD_SHIFT);
    return unless(constant_fits(op), BAD_CONSTANT);
}

static const char *shift_op_fault(const struct t2_op *op) {
    bool rightward = op->opcode == T2_LSR || op->opcode == T2_ASR;
    return unless(!op->shift && shift_fits(rightward ? T2_SHIFT_LSR : T2_SHIFT_LSL, op->constant), BAD_SHIFT);
}

static const char *long_shift_fault(const struct t2_op *op) {
    if (op->mode == T2_MODE_REGISTER)
        return unless(!op->shift && op->opcode != T2_LSRL, BAD_SHIFT);
    return unless(op->symbol || op->constant - 1 < 32, BAD_SHIFT);
}

static const char *saturation_fault(const struct t2_op *op, unsigned bits) {
    unsigned least = op->opcode == T2_SSAT || op->opcode == T2_SSAT16;
    if (op->small[0] - least >= bits)
        return BAD_CONSTANT;
    return unless(shift_is(op, T2_SHIFT_LSL, 31) || shift_is(op, T2_SHIFT_ASR, 31), BAD_SHIFT);
}

static bool is_signed_scaled(uint32_t value, uint32_t most, uint32_t step) {
    return t2_is_scaled(value, most, step) || t2_is_scaled(0 - value, most, step);
}

static bool is_plain_offset(const struct t2_op *op) {
    return op->mode == T2_MODE_OFFSET && !op->writeback;
}

static bool has_offset(const struct t2_op *op) {
    return op->mode == T2_MODE_OFFSET || op->mode == T2_MODE_POST;
}

static bool single_address_fits(const struct t2_op *op, bool may_be_literal) {
    if (op->mode == T2_MODE_INDEX)
        return !op->writeback && shift_is(op, T2_SHIFT_LSL, 3);
    if (!has_offset(op))
        return op->mode == T2_MODE_LABEL ? may_be_literal : op->mode == T2_MODE_POOL && op->opcode == T2_LDR;
    if (op->regs[t2_base_slot(op)] == T2_PC)
        return is_signed_scaled(op->constant, 4095, 1);
    return is_signed_scaled(op->constant, 255, 1) || (!op->writeback && op->constant < 4096);
}

static bool word_offset_fits(const struct t2_op *op) {
    return has_offset(op) && is_signed_scaled(op->constant, 1020, 4);
}

static bool vector_address_fits(const struct t2_op *op) {
    uint32_t step = ra_thumb2_integer_bits(op->integer_type) / 8;
    return has_offset(op) && is_signed_scaled(op->constant, 127 * step, step);
}

static bool table_address_fits(const struct t2_op *op, unsigned amount) {
    return op->mode == T2_MODE_INDEX && !op->writeback && op->amount == amount && shift_is(op, T2_SHIFT_LSL, 1);
}

static bool address_fits(const struct t2_op *op) {
    bool is_label = op->mode == T2_MODE_LABEL;
    switch (t2_family_of(op)) {
    case T2_FAMILY_LOAD:
    case T2_FAMILY_LOAD_WORD:
        return single_address_fits(op, true);
    case T2_FAMILY_STORE:
    case T2_FAMILY_STORE_WORD:
        return single_address_fits(op, false);
    case T2_FAMILY_PRELOAD:
        return single_address_fits(op, true) && !op->writeback;
    case T2_FAMILY_LOAD_DUAL:
        return word_offset_fits(op) || is_label;
    case T2_FAMILY_STORE_DUAL:
        return word_offset_fits(op);
    case T2_FAMILY_COPROCESSOR_MEMORY:
        return word_offset_fits(op) || op->mode == T2_MODE_OPTION || is_label;
    case T2_FAMILY_FLOAT_LOAD:
        return (word_offset_fits(op) && !op->writeback) || is_label || op->mode == T2_MODE_POOL;
    case T2_FAMILY_FLOAT_STORE:
        return word_offset_fits(op) && !op->writeback;
    case T2_FAMILY_UNPRIVILEGED:
        return is_plain_offset(op) && op->constant <= 255;
    case T2_FAMILY_EXCLUSIVE:
        return is_plain_offset(op) && op->constant == 0;
    case T2_FAMILY_EXCLUSIVE_WORD:
        return is_plain_offset(op) && t2_is_scaled(op->constant, 1020, 4);
    case T2_FAMILY_TABLE_BYTE:
        return table_address_fits(op, 0);
    case T2_FAMILY_TABLE_HALF:
        return table_address_fits(op, 1);
    case T2_FAMILY_VECTOR_MEMORY:
        return vector_address_fits(op);
    case T2_FAMILY_ADDRESS:
        return is_signed_scaled(op->constant, 4095, 1);
    case T2_FAMILY_BRANCH:
    case T2_FAMILY_CALL:
        return t2_is_scaled(op->constant + BRANCH_REACH, 2 * BRANCH_REACH - 2, 2);
    case T2_FAMILY_COMPARE_BRANCH:
        return t2_is_scaled(op->constant, 126, 2);
    case T2_FAMILY_LOOP:
        return t2_is_scaled(op->opcode == T2_LE ? 0 - op->constant : op->constant, 4094, 2);
    default:
        return true;
    }
}

static bool coprocessor_numbers_fit(const struct t2_op *op) {
    const char *syntax = ra_thumb2_rows[op->opcode].syntax;
    const uint8_t *small = op->small;
    /* mcr and mrc, the ops with one core register or none, have only three bits for their first opcode. */
    bool short_opcode = strpbrk(syntax, "rN") && strchr(syntax, 'U');
    for (; *syntax; syntax++) {
        bool is_short = *syntax == 'U' || (*syntax == 'u' && short_opcode);
        if (strchr("pukU", *syntax) && *small++ > (is_short ? 7 : 15))
            return false;
    }
    return true;
}

static const char *fixed_point_fault(const struct t2_op *op) {
    unsigned bits = ra_thumb2_integer_bits(op->integer_type);
    return unless(op->small[0] <= bits && (op->small[0] > 0 || bits == 16), BAD_CONSTANT);
}

static const char *operand_fault(const struct t2_op *op) {
    switch (t2_family_of(op)) {
    case T2_FAMILY_ADD:
    case T2_FAMILY_ADD_WIDE:
    case T2_FAMILY_ALU:
    case T2_FAMILY_MOVE:
    case T2_FAMILY_MOVE_NOT:
    case T2_FAMILY_COMPARE:
        return flexible_fault(op);
    case T2_FAMILY_SHIFT:
        return shift_op_fault(op);
    case T2_FAMILY_LONG_SHIFT:
    case T2_FAMILY_LONG_SHIFT_RIGHT:
        return long_shift_fault(op);
    case T2_FAMILY_MOVE_HALF:
    case T2_FAMILY_UNDEFINED:
        return unless(op->constant <= 0xffff, BAD_CONSTANT);
    case T2_FAMILY_SUPERVISOR:
    case T2_FAMILY_BREAKPOINT:
        return unless(op->constant <= 0xff, BAD_CONSTANT);
    case T2_FAMILY_EXTEND:
    case T2_FAMILY_EXTEND_SHORT:
        return unless(shift_is(op, T2_SHIFT_ROR, 24) && op->amount % 8 == 0, BAD_SHIFT);
    case T2_FAMILY_PACK_BOTTOM:
        return unless(shift_is(op, T2_SHIFT_LSL, 31), BAD_SHIFT);
    case T2_FAMILY_PACK_TOP:
        return unless(shift_is(op, T2_SHIFT_ASR, 32), BAD_SHIFT);
    case T2_FAMILY_SATURATE:
        return saturation_fault(op, 32);
    case T2_FAMILY_SATURATE_HALVES:
        return saturation_fault(op, 16);
    case T2_FAMILY_BITFIELD:
        return unless(op->small[1] > 0 && op->small[0] + op->small[1] <= 32, "the bit field does not fit 32 bits");
    case T2_FAMILY_DEBUG:
    case T2_FAMILY_BARRIER:
        return unless(op->small[0] <= 15, BAD_CONSTANT);
    case T2_FAMILY_COPROCESSOR:
    case T2_FAMILY_COPROCESSOR_MEMORY:
        return unless(coprocessor_numbers_fit(op), BAD_CONSTANT);
    case T2_FAMILY_FIXED_POINT:
        return fixed_point_fault(op);
    case T2_FAMILY_LANE:
        return unless(op->small[0] <= 1, "the lane must be 0 or 1");
    case T2_FAMILY_FLOAT_LIST_DOWN:
        return unless(op->writeback, "the base needs a '!'");
    case T2_FAMILY_SELECT:
        return unless(op->small[0] != T2_ALWAYS, "the condition cannot be 'al'");
    case T2_FAMILY_INTERLEAVE_2:
        return unless(op->count == 3, "the list must have two registers");
    case T2_FAMILY_INTERLEAVE_4:
        return unless(op->count == 5, "the list must have four registers");
    default:
        return nullptr;
    }
}

/* The parser drops every other `.n` that can be honoured. */
static bool has_narrow_label(const struct t2_op *op) {
    return op->mode == T2_MODE_LABEL && (op->opcode == T2_B || op->opcode == T2_LDR || op->opcode == T2_ADR ||
                                         t2_family_of(op) == T2_FAMILY_COMPARE_BRANCH);
}

const char *ra_thumb2_shape_fault(const struct t2_op *op) {
    if (op->condition != T2_ALWAYS && t2_has_trait(op, T2_NEVER_IN_IT))
        return "it cannot be conditional";
    if (op->sets_flags && !t2_has_trait(op, T2_MAY_SET_FLAGS))
        return "it cannot set the flags with these operands";
    if (op->width == T2_WIDE && t2_has_trait(op, T2_ALWAYS_NARROW))
        return "it has no 32-bit encoding";
    if (op->width == T2_NARROW && !has_narrow_label(op))
        return "these operands have no 16-bit encoding";
    return address_fits(op) ? operand_fault(op) : BAD_ADDRESS;
}
