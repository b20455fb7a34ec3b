/* The Thumb-2 ops that only move bytes: copies, constants, loads and stores at a constant offset, and the additions
 * that make such addresses. */
#include "liveness/thumb2_meaning/meaning.h"

enum { WORD = 4 };

static uint16_t size_at(const struct t2_op *op, unsigned slot) {
    enum t2_bank bank = t2_bank_at(op, slot);
    return bank == T2_QUAD ? 4 * WORD : bank == T2_DOUBLE ? 2 * WORD : WORD;
}

static void add(struct ra_meaning *meaning, enum ra_move_kind kind, ra_reg reg, ra_reg from, uint32_t offset,
                uint16_t size) {
    meaning->flags |= RA_MEANS_ONLY_MOVES;
    ra_meaning_add_move(meaning, (struct ra_move){kind, reg, from, (int32_t)offset, size, 0, 0});
}

static void copy_word(struct ra_meaning *meaning, ra_reg to, unsigned to_word, ra_reg from, unsigned from_word) {
    add(meaning, RA_MOVE_COPY, to, from, 0, WORD);
    meaning->moves[meaning->move_count - 1].reg_byte = (uint16_t)(to_word * WORD);
    meaning->moves[meaning->move_count - 1].from_byte = (uint16_t)(from_word * WORD);
}

static void narrow_result(struct ra_meaning *meaning, uint16_t size, bool is_signed) {
    meaning->result_size = size;
    meaning->flags |= is_signed ? RA_MEANS_SIGN_EXTENDS : 0;
}

static void extend(const struct t2_op *op, struct ra_meaning *meaning, uint16_t size, bool is_signed) {
    narrow_result(meaning, size, is_signed);
    if (!op->amount)
        add(meaning, RA_MOVE_COPY, op->regs[0], op->regs[1], 0, size);
}

/* `size` is 0 for whole registers. */
static void transfer(const struct t2_op *op, struct ra_meaning *meaning, enum ra_move_kind kind, uint16_t size) {
    unsigned base = t2_base_slot(op);
    if ((op->mode != T2_MODE_OFFSET && op->mode != T2_MODE_POST) || op->symbol || op->regs[base] == T2_PC)
        return;
    uint32_t offset = op->mode == T2_MODE_POST ? 0 : op->constant;
    for (unsigned i = 0; i < base; i++)
        add(meaning, kind, op->regs[i], op->regs[base], offset + i * WORD, size ? size : size_at(op, i));
    if (op->writeback)
        add(meaning, RA_MOVE_ADD, op->regs[base], op->regs[base], op->constant, WORD);
}

static void load_narrow(const struct t2_op *op, struct ra_meaning *meaning, uint16_t size, bool is_signed) {
    narrow_result(meaning, size, is_signed);
    transfer(op, meaning, RA_MOVE_LOAD, size);
}

static void store_narrow(const struct t2_op *op, struct ra_meaning *meaning, uint16_t size) {
    meaning->first_use_size = size;
    transfer(op, meaning, RA_MOVE_STORE, size);
}

/* The list starts at `first`: 0 where the base is the stack pointer and goes unnamed. */
static void transfer_list(const struct t2_op *op, struct ra_meaning *meaning, enum ra_move_kind kind, unsigned first,
                          bool descends) {
    ra_reg base = first ? op->regs[0] : T2_SP;
    uint16_t size = size_at(op, first);
    uint32_t total = (op->count - first) * size, start = descends ? -total : 0;
    for (unsigned i = first; i < op->count; i++)
        add(meaning, kind, op->regs[i], base, start + (i - first) * size, size);
    if (op->writeback || !first) {
        add(meaning, RA_MOVE_ADD, base, base, descends ? start : total, WORD);
        meaning->flags |= RA_MEANS_WRITES_BACK;
    }
}

static void move_or_constant(const struct t2_op *op, struct ra_meaning *meaning, uint32_t inverted) {
    if (t2_has_number(op))
        add(meaning, RA_MOVE_CONSTANT, op->regs[0], RA_NO_REGISTER, op->constant ^ inverted, WORD);
    else if (!inverted && op->mode == T2_MODE_REGISTER && op->regs[0] != T2_PC && op->regs[1] != T2_PC)
        add(meaning, RA_MOVE_COPY, op->regs[0], op->regs[1], 0, WORD);
}

static void add_number(const struct t2_op *op, struct ra_meaning *meaning, uint32_t number) {
    if (t2_has_number(op) && op->regs[1] != T2_PC)
        add(meaning, number ? RA_MOVE_ADD : RA_MOVE_COPY, op->regs[0], op->regs[1], number, WORD);
}

static void mask(const struct t2_op *op, struct ra_meaning *meaning) {
    uint16_t size = op->constant <= UINT8_MAX ? 1 : 2;
    if (t2_has_number(op) && op->constant == UINT8_MAX)
        extend(op, meaning, size, false);
    else if (t2_has_number(op) && op->constant <= UINT16_MAX)
        narrow_result(meaning, size, false);
}

static void describe_float_moves(const struct t2_op *op, struct ra_meaning *meaning) {
    const ra_reg *regs = op->regs;
    // clang-format off
    switch (op->opcode) {
    case T2_VMOV: case T2_VMOV_QUAD: case T2_VMOV_FROM_SINGLE: case T2_VMOV_TO_SINGLE:
        add(meaning, RA_MOVE_COPY, regs[0], regs[1], 0, size_at(op, 0));
        break;
    case T2_VMOV_FROM_SINGLES: case T2_VMOV_TO_SINGLES:
        copy_word(meaning, regs[0], 0, regs[2], 0);
        copy_word(meaning, regs[1], 0, regs[3], 0);
        break;
    case T2_VMOV_FROM_DOUBLE:
        copy_word(meaning, regs[0], 0, regs[2], 0);
        copy_word(meaning, regs[1], 0, regs[2], 1);
        break;
    case T2_VMOV_TO_DOUBLE:
        copy_word(meaning, regs[0], 0, regs[1], 0);
        copy_word(meaning, regs[0], 1, regs[2], 0);
        break;
    case T2_VMOV_FROM_LANE: copy_word(meaning, regs[0], 0, regs[1], op->small[0]); break;
    case T2_VMOV_TO_LANE: copy_word(meaning, regs[0], op->small[0], regs[1], 0); break;
    default: break;
    }
    // clang-format on
}

void ra_thumb2_describe_moves(const struct t2_op *op, struct ra_meaning *meaning) {
    // clang-format off
    switch (op->opcode) {
    case T2_NOP: case T2_IT: case T2_BX_LR: case T2_MOV_PC_LR: meaning->flags |= RA_MEANS_ONLY_MOVES; break;
    case T2_MOV: move_or_constant(op, meaning, 0); break;
    case T2_MVN: move_or_constant(op, meaning, UINT32_MAX); break;
    case T2_MOVT:
        if (t2_has_number(op)) {
            add(meaning, RA_MOVE_CONSTANT, op->regs[0], RA_NO_REGISTER, op->constant, 2);
            meaning->moves[0].reg_byte = 2;
        }
        break;
    case T2_ADD: add_number(op, meaning, op->constant); break;
    case T2_SUB: add_number(op, meaning, -op->constant); break;
    case T2_AND: mask(op, meaning); break;
    case T2_LSR: case T2_ASR:
        if (t2_has_number(op) && op->constant >= 16)
            narrow_result(meaning, op->constant >= 24 ? 1 : 2, op->opcode == T2_ASR);
        break;
    case T2_UXTB: extend(op, meaning, 1, false); break;
    case T2_UXTH: extend(op, meaning, 2, false); break;
    case T2_SXTB: extend(op, meaning, 1, true); break;
    case T2_SXTH: extend(op, meaning, 2, true); break;

    case T2_LDR: case T2_LDRD: case T2_VLDR: transfer(op, meaning, RA_MOVE_LOAD, 0); break;
    case T2_STR: case T2_STRD: case T2_VSTR: transfer(op, meaning, RA_MOVE_STORE, 0); break;
    case T2_LDRB: load_narrow(op, meaning, 1, false); break;
    case T2_LDRH: load_narrow(op, meaning, 2, false); break;
    case T2_LDRSB: load_narrow(op, meaning, 1, true); break;
    case T2_LDRSH: load_narrow(op, meaning, 2, true); break;
    case T2_STRB: store_narrow(op, meaning, 1); break;
    case T2_STRH: store_narrow(op, meaning, 2); break;
    case T2_POP: case T2_VPOP: transfer_list(op, meaning, RA_MOVE_LOAD, 0, false); break;
    case T2_PUSH: case T2_VPUSH: transfer_list(op, meaning, RA_MOVE_STORE, 0, true); break;
    case T2_LDM: case T2_VLDM: transfer_list(op, meaning, RA_MOVE_LOAD, 1, false); break;
    case T2_STM: case T2_VSTM: transfer_list(op, meaning, RA_MOVE_STORE, 1, false); break;
    case T2_LDMDB: case T2_VLDMDB: transfer_list(op, meaning, RA_MOVE_LOAD, 1, true); break;
    case T2_STMDB: case T2_VSTMDB: transfer_list(op, meaning, RA_MOVE_STORE, 1, true); break;
    default: describe_float_moves(op, meaning);
    }
    // clang-format on
}
