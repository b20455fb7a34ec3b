/* Which registers each family of encodings can hold (ARMv7-M Architecture Reference Manual, A7). */
#include "ra/thumb2/encoding.h"

#define SP (1U << T2_SP)
#define PC (1U << T2_PC)
#define ZR (1U << T2_ZR)

static unsigned specials_in_sum(const struct t2_op *op, unsigned slot) {
    if (slot == 0)
        return op->regs[1] == T2_SP && (!op->shift || (op->shift == T2_SHIFT_LSL && op->amount <= 3)) ? SP : 0;
    if (slot == 1)
        return op->mode != T2_MODE_REGISTER && !op->sets_flags ? SP | PC : SP;
    /* Only the 16-bit `add sp, sp, sp` has sp there. */
    return op->opcode == T2_ADD && op->regs[0] == T2_SP && !op->sets_flags && !op->shift && op->width != T2_WIDE ? SP
                                                                                                                 : 0;
}

static unsigned specials_in_access(const struct t2_op *op, unsigned slot, unsigned data, bool may_be_literal) {
    unsigned base = t2_base_slot(op);
    if (slot != base)
        return slot < base ? data : 0;
    return may_be_literal && op->mode != T2_MODE_INDEX && !op->writeback ? SP | PC : SP;
}

static unsigned specials_in_move(const struct t2_op *op) {
    if (op->mode != T2_MODE_REGISTER || op->sets_flags)
        return 0;
    if (op->width == T2_WIDE)
        return op->regs[0] == op->regs[1] ? 0 : SP;
    return SP | PC;
}

static unsigned specials_in_compare(const struct t2_op *op, unsigned slot) {
    if (slot == 0)
        return op->opcode == T2_CMP || op->opcode == T2_CMN ? SP : 0;
    return op->opcode == T2_CMP && !op->shift && op->width != T2_WIDE ? SP : 0;
}

/* Which of sp, pc and zr may stand at `slot`. */
static unsigned specials_allowed(const struct t2_op *op, unsigned slot) {
    switch (t2_family_of(op)) {
    case T2_FAMILY_ADD:
    case T2_FAMILY_ADD_WIDE:
        return specials_in_sum(op, slot);
    case T2_FAMILY_ADD_PC:
    case T2_FAMILY_EXCHANGE:
        return op->opcode == T2_BLX ? SP : SP | PC;
    case T2_FAMILY_MOVE:
        return specials_in_move(op);
    case T2_FAMILY_COMPARE:
        return specials_in_compare(op, slot);
    case T2_FAMILY_LOAD_WORD:
        return specials_in_access(op, slot, SP | PC, true);
    case T2_FAMILY_STORE_WORD:
        return specials_in_access(op, slot, SP, false);
    case T2_FAMILY_LOAD:
    case T2_FAMILY_LOAD_DUAL:
    case T2_FAMILY_PRELOAD:
    case T2_FAMILY_FLOAT_LOAD:
    case T2_FAMILY_COPROCESSOR_MEMORY:
        return specials_in_access(op, slot, 0, true);
    case T2_FAMILY_STORE:
    case T2_FAMILY_STORE_DUAL:
    case T2_FAMILY_UNPRIVILEGED:
    case T2_FAMILY_EXCLUSIVE:
    case T2_FAMILY_EXCLUSIVE_WORD:
    case T2_FAMILY_FLOAT_STORE:
        return specials_in_access(op, slot, 0, false);
    case T2_FAMILY_TABLE_BYTE:
    case T2_FAMILY_TABLE_HALF:
        return slot == 0 ? PC : 0;
    case T2_FAMILY_LOAD_LIST:
        return slot == 0 ? SP : PC;
    case T2_FAMILY_POP:
        return PC;
    case T2_FAMILY_STORE_LIST:
    case T2_FAMILY_FLOAT_LIST:
    case T2_FAMILY_FLOAT_LIST_DOWN:
        return slot == 0 ? SP : 0;
    case T2_FAMILY_VECTOR_MEMORY:
    case T2_FAMILY_INTERLEAVE_2:
    case T2_FAMILY_INTERLEAVE_4:
        return op->writeback ? 0 : SP;
    case T2_FAMILY_SELECT:
        return slot > 0 && op->count == 3 ? ZR : 0;
    default:
        return 0;
    }
}

bool ra_thumb2_special_registers_fit(const struct t2_op *op) {
    for (unsigned i = 0; i < op->count; i++)
        if (t2_is_special(op->regs[i]) && !(specials_allowed(op, i) >> op->regs[i] & 1))
            return false;
    return true;
}

static bool is_among(const struct t2_op *op, unsigned slot, unsigned first, unsigned end) {
    for (unsigned i = first; i < end; i++)
        if (op->regs[i] == op->regs[slot])
            return true;
    return false;
}

/* A list is a bit mask, or a first register and a length. While it holds virtual registers, order binds only machine
 * registers that are neighbours, which is all that reg_effect can declare. */
static const char *list_fault(const struct t2_op *op, unsigned first, unsigned end, bool consecutive) {
    bool has_virtual = false;
    for (unsigned i = first + 1; i < end; i++) {
        bool is_free = t2_is_virtual(op->regs[i - 1]) || t2_is_virtual(op->regs[i]);
        has_virtual |= is_free;
        if (!is_free && consecutive && op->regs[i] != op->regs[i - 1] + 1)
            return "the registers must be consecutive";
        if (!is_free && op->regs[i] <= op->regs[i - 1])
            return "the list must ascend, and name each register once";
        if (has_virtual && is_among(op, i, first, i))
            return "a register is in the list twice";
    }
    return nullptr;
}

static const char *core_list_fault(const struct t2_op *op, unsigned first) {
    unsigned count = op->count;
    if (count > first + T2_SP + 1)
        return "the list is too long";
    if (count >= first + 2 && op->regs[count - 1] == T2_PC && op->regs[count - 2] == T2_LR)
        return "the list cannot hold both lr and pc";
    /* The 16-bit store may begin with its own base. */
    bool may_lead = op->opcode == T2_STM && op->width != T2_WIDE && t2_all_low(op, 0, count);
    if (op->writeback && is_among(op, 0, may_lead ? 2 : 1, count))
        return "a base that is written back cannot be in the list";
    return list_fault(op, first, count, false);
}

static const char *pair_fault(const struct t2_op *op, unsigned first) {
    return op->regs[first] == op->regs[first + 1] ? "the two results need different registers" : nullptr;
}

static const char *writeback_fault(const struct t2_op *op) {
    unsigned base = t2_base_slot(op);
    return op->writeback && is_among(op, base, 0, base) ? "a base that is written back cannot hold the data" : nullptr;
}

static const char *low_fault(const struct t2_op *op) {
    for (unsigned i = 0; i < op->count; i++)
        if (!t2_is_virtual(op->regs[i]) && op->regs[i] >= T2_R8)
            return "only r0-r7 can be encoded here";
    return nullptr;
}

static bool has_parity(ra_reg reg, unsigned parity) {
    return t2_is_virtual(reg) || reg % 2 == parity;
}

static const char *long_shift_fault(const struct t2_op *op) {
    if (!has_parity(op->regs[0], 0) || !has_parity(op->regs[1], 1) || op->regs[0] == op->regs[1])
        return "it needs an even register, then an odd one";
    return op->count == 3 && is_among(op, 2, 0, 2) ? "the amount needs a register of its own" : nullptr;
}

const char *ra_thumb2_constraint_fault(const struct t2_op *op) {
    const char *fault;
    switch (t2_family_of(op)) {
    case T2_FAMILY_PAIR:
        return pair_fault(op, 0);
    case T2_FAMILY_LOAD_DUAL:
        fault = pair_fault(op, 0);
        return fault ? fault : writeback_fault(op);
    case T2_FAMILY_LOAD_WORD:
    case T2_FAMILY_ADDRESS:
        return op->width == T2_NARROW ? low_fault(op) : writeback_fault(op);
    case T2_FAMILY_LOAD:
    case T2_FAMILY_STORE:
    case T2_FAMILY_STORE_WORD:
    case T2_FAMILY_STORE_DUAL:
        return writeback_fault(op);
    case T2_FAMILY_EXCLUSIVE:
    case T2_FAMILY_EXCLUSIVE_WORD:
        return op->count == 3 && is_among(op, 0, 1, 3) ? "the status needs a register of its own" : nullptr;
    case T2_FAMILY_MULTIPLY_SHORT:
    case T2_FAMILY_COMPARE_BRANCH:
        return low_fault(op);
    case T2_FAMILY_LOAD_LIST:
    case T2_FAMILY_STORE_LIST:
        return core_list_fault(op, 1);
    case T2_FAMILY_POP:
    case T2_FAMILY_PUSH:
        return core_list_fault(op, 0);
    case T2_FAMILY_FLOAT_LIST:
    case T2_FAMILY_FLOAT_LIST_DOWN:
        return list_fault(op, 1, op->count, true);
    case T2_FAMILY_FLOAT_STACK:
        return list_fault(op, 0, op->count, true);
    case T2_FAMILY_INTERLEAVE_2:
    case T2_FAMILY_INTERLEAVE_4:
        return list_fault(op, 0, op->count - 1U, true);
    case T2_FAMILY_SINGLES:
        if (op->opcode == T2_VMOV_TO_SINGLES)
            return list_fault(op, 0, 2, true);
        fault = pair_fault(op, 0);
        return fault ? fault : list_fault(op, 2, 4, true);
    case T2_FAMILY_COPROCESSOR:
        return op->opcode == T2_MRRC || op->opcode == T2_MRRC2 ? pair_fault(op, 0) : nullptr;
    case T2_FAMILY_LONG_SHIFT:
    case T2_FAMILY_LONG_SHIFT_RIGHT:
        return long_shift_fault(op);
    case T2_FAMILY_REDUCE:
        return has_parity(op->regs[0], 0) ? nullptr : "the sum needs an even register";
    default:
        return nullptr;
    }
}

const char *ra_thumb2_register_fault(const struct t2_op *op) {
    bool names_special = false;
    for (unsigned i = 0; i < op->count; i++) {
        if (!t2_is_in_bank(op->regs[i], t2_bank_at(op, i)) && !t2_is_virtual(op->regs[i]))
            return "a register is of the wrong bank";
        names_special |= t2_is_special(op->regs[i]);
    }
    if (names_special && !ra_thumb2_special_registers_fit(op))
        return "sp, pc or zr cannot stand there";
    return ra_thumb2_constraint_fault(op);
}
