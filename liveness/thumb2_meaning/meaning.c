/* What a Thumb-2 op means to the allocation oracle. Spellings that compute the same value get one identity: `.w` or
 * `.n`, two operands or three, with or without the `s` suffix. */
#include "liveness/thumb2_meaning/meaning.h"

#include "liveness/thumb2/reg_effect.h"
#include "ra/dump/view.h"
#include "ra/index.h"

#define SINGLE(n) {T2_S0 + (n), (n) == 0, (n) < 8}

/* The procedure call standard, with floating-point arguments in registers. */
static const struct ra_argument arguments[] = {{T2_R0, true, true},
                                               {T2_R0 + 1, false, true},
                                               {T2_R0 + 2, false, false},
                                               {T2_R0 + 3, false, false},
                                               SINGLE(0),
                                               SINGLE(1),
                                               SINGLE(2),
                                               SINGLE(3),
                                               SINGLE(4),
                                               SINGLE(5),
                                               SINGLE(6),
                                               SINGLE(7),
                                               SINGLE(8),
                                               SINGLE(9),
                                               SINGLE(10),
                                               SINGLE(11),
                                               SINGLE(12),
                                               SINGLE(13),
                                               SINGLE(14),
                                               SINGLE(15)};

static const struct ra_convention convention = {.stack_pointer = T2_SP,
                                                .link_register = T2_LR,
                                                .program_counter = T2_PC,
                                                .status_register = T2_FLAGS,
                                                .word_size = 4,
                                                .arguments = arguments,
                                                .argument_count = RA_COUNT_OF(arguments)};

static void respell(struct t2_op *op, enum t2_opcode opcode, enum t2_mode mode) {
    op->opcode = (uint16_t)opcode;
    op->mode = (uint8_t)mode;
}

/* Keeps the registers as they are, so the effect still fits. */
static void choose_one_spelling(struct t2_op *op, struct ra_meaning *meaning) {
    // clang-format off
    switch (op->opcode) {
    case T2_ADDW: respell(op, T2_ADD, T2_MODE_CONSTANT); break;
    case T2_SUBW: respell(op, T2_SUB, T2_MODE_CONSTANT); break;
    case T2_MOVW: respell(op, T2_MOV, T2_MODE_CONSTANT); break;
    case T2_MOVT: respell(op, T2_MOVT, T2_MODE_CONSTANT); break;
    case T2_NEG: respell(op, T2_RSB, T2_MODE_CONSTANT); break;
    case T2_MULS: respell(op, T2_MUL, T2_MODE_NONE); break;
    case T2_TBH: respell(op, T2_TBB, T2_MODE_INDEX); break;
    case T2_CBNZ: respell(op, T2_CBZ, op->mode); meaning->flags |= RA_MEANS_INVERSE; break;
    /* Its register has the width, which the text need not give for a virtual one. */
    case T2_VLDR: case T2_VSTR: op->is_double = false; break;
    case T2_LDR:
        if (op->mode == T2_MODE_POOL)
            respell(op, T2_MOV, T2_MODE_CONSTANT);
        break;
    default: break;
    }
    // clang-format on
    if (op->opcode == T2_TBB)
        op->shift = op->amount = 0;
}

static void describe_table(const struct t2_op *op, struct ra_meaning *meaning) {
    bool is_offsets = op->opcode == T2_TBB || op->opcode == T2_TBH;
    if (is_offsets || (op->opcode == T2_LDR && op->regs[0] == T2_PC && op->mode == T2_MODE_INDEX)) {
        meaning->table_entry_size = is_offsets ? 1U + (op->opcode == T2_TBH) : 4;
        meaning->table_scale = is_offsets ? 2 : 0;
    }
}

/* The bytes that a load from a literal pool reads; 0 for any other op. */
static uint32_t literal_size(const struct t2_op *op) {
    // clang-format off
    switch (op->opcode) {
    case T2_LDRB: case T2_LDRSB: return 1;
    case T2_LDRH: case T2_LDRSH: return 2;
    case T2_LDR: return 4;
    case T2_LDRD: return 8;
    case T2_VLDR: return t2_bank_at(op, 0) == T2_DOUBLE ? 8 : 4;
    default: return 0;
    }
    // clang-format on
}

/* The op is left without the place of its literal, which the oracle replaces by the contents. */
static void describe_literal(struct t2_op *op, struct ra_meaning *meaning) {
    enum { PC_AHEAD = 4 };
    bool is_offset = op->mode == T2_MODE_OFFSET || op->mode == T2_MODE_CONSTANT;
    bool from_pc = is_offset && op->count > 1 && op->regs[op->count - 1] == T2_PC;
    bool takes_address = op->opcode == T2_ADR || (from_pc && (op->opcode == T2_ADD || op->opcode == T2_SUB));
    if (!takes_address && !(literal_size(op) && (from_pc || op->mode == T2_MODE_LABEL)))
        return;
    meaning->flags |= RA_MEANS_PURE;
    meaning->has_literal = true;
    meaning->literal_label = op->symbol;
    meaning->literal_label_length = op->symbol_length;
    meaning->literal_offset =
        op->symbol ? 0 : (int32_t)((op->opcode == T2_SUB ? -op->constant : op->constant) + PC_AHEAD);
    meaning->literal_size = literal_size(op);
    meaning->effect->count = op->count - (uint32_t)from_pc;
    respell(op, takes_address ? T2_ADR : op->opcode, T2_MODE_LABEL);
    op->constant = op->symbol_length = 0;
    op->symbol = nullptr;
}

static bool is_pure(const struct t2_op *op, const struct ra_effect *effect) {
    for (uint32_t i = 0; i < effect->count; i++)
        if (effect->fields[i].reg == T2_PC ||
            (effect->fields[i].reg > T2_FLAGS && !t2_is_virtual(effect->fields[i].reg)))
            return false;
    // clang-format off
    switch (t2_family_of(op)) {
    case T2_FAMILY_ADD: case T2_FAMILY_ALU: case T2_FAMILY_UNARY: case T2_FAMILY_MOVE: case T2_FAMILY_MOVE_NOT:
    case T2_FAMILY_MOVE_HALF: case T2_FAMILY_COMPARE: case T2_FAMILY_SHIFT: case T2_FAMILY_MULTIPLY:
    case T2_FAMILY_REVERSE: case T2_FAMILY_EXTEND: case T2_FAMILY_EXTEND_SHORT: case T2_FAMILY_BITFIELD:
    case T2_FAMILY_FLOAT_CONSTANT:
        return true;
    default:
        return op->opcode == T2_CLZ || op->opcode == T2_RBIT || op->opcode == T2_VABS || op->opcode == T2_VNEG;
    }
    // clang-format on
}

/* The accumulators go last, so that the factors are the first two uses. */
static void put_factors_first(struct ra_effect *effect, unsigned accumulators) {
    struct ra_field fields[4];
    memcpy(fields, effect->fields + accumulators, 2 * sizeof *fields);
    memcpy(fields + 2, effect->fields, accumulators * sizeof *fields);
    memcpy(effect->fields, fields, (accumulators + 2) * sizeof *fields);
}

static bool commutes(const struct t2_op *op, struct ra_effect *effect) {
    // clang-format off
    switch (op->opcode) {
    case T2_ADD: case T2_ADC: case T2_AND: case T2_ORR: case T2_EOR: case T2_TST: case T2_TEQ: case T2_CMN:
        return op->mode == T2_MODE_REGISTER && op->shift == T2_NO_SHIFT;
    case T2_MUL: case T2_MLA: case T2_MLS: case T2_SMULL: case T2_UMULL: case T2_SMMUL: case T2_SMMLA: case T2_SMULBB:
    case T2_SMULTT: case T2_SMLABB: case T2_SMLATT: case T2_VADD: case T2_VMUL: case T2_VNMUL:
        return true;
    case T2_SMLAL: case T2_UMLAL: case T2_UMAAL:
        put_factors_first(effect, 2);
        return true;
    case T2_VMLA: case T2_VMLS: case T2_VFMA: case T2_VFMS: case T2_VFNMA: case T2_VFNMS: case T2_VNMLA: case T2_VNMLS:
        put_factors_first(effect, 1);
        return true;
    default:
        return false;
    }
    // clang-format on
}

/* Functions that the C and C++ standards and their run-time libraries declare never to return. */
static bool never_returns(const struct t2_op *op) {
    static const char *const names[] = {"abort",         "exit",          "_exit",         "_Exit",
                                        "longjmp",       "__assert_func", "__assert_fail", "__stack_chk_fail",
                                        "__chk_fail",    "__cxa_throw",   "__cxa_rethrow", "__cxa_end_cleanup",
                                        "_Unwind_Resume"};
    if (op->opcode != T2_BL || !op->symbol)
        return false;
    struct ra_view callee = {op->symbol, op->symbol_length};
    if (ra_view_find(callee, "<")) {
        ra_view_take_until(&callee, '<');
        callee = ra_view_take_until(&callee, '>');
    }
    for (size_t i = 0; i < RA_COUNT_OF(names); i++)
        if (ra_view_equal(callee, ra_view_of(names[i])))
            return true;
    return false;
}

/* A tag and a number in hex, unless that is 0. This runs for every op, and printf would be most of its cost. */
static char *put_part(char *at, char tag, uint64_t number) {
    if (!number)
        return at;
    *at++ = '.';
    *at++ = tag;
    for (int shift = (63 - __builtin_clzll(number)) / 4 * 4; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[number >> shift & 15];
    return at;
}

static void identify(const struct t2_op *op, char *at) {
    enum { LONGEST_SYMBOL = RA_MAX_IDENTITY / 2 };
    uint64_t small = 0;
    for (size_t i = 0; i < T2_MAX_SMALL; i++)
        small |= (uint64_t)op->small[i] << 8 * i;
    at = stpcpy(at, ra_thumb2_rows[op->opcode].name);
    at = put_part(at, 'm', op->mode | (unsigned)op->writeback << 4);
    at = put_part(at, 'c', op->constant);
    at = put_part(at, 's', op->shift | (unsigned)op->amount << 4);
    at = put_part(at, 't', op->is_double | (unsigned)op->integer_type << 4);
    at = put_part(at, 'u', small);
    if (!op->symbol || op->mode == T2_MODE_LABEL)
        return;
    if (op->symbol_length > LONGEST_SYMBOL)
        at = put_part(at, 'h', XXH3_64bits(op->symbol, op->symbol_length));
    *at++ = ' ';
    memcpy(at, op->symbol, ra_min(op->symbol_length, LONGEST_SYMBOL));
}

void ra_thumb2_meaning(void *context, const void *opaque, struct ra_meaning *meaning) {
    const struct t2_op *given = opaque;
    struct t2_op op = *given;
    meaning->convention = &convention;
    ra_thumb2_describe_condition((enum t2_condition)op.condition, meaning);
    op.condition = T2_ALWAYS;
    if (given->condition != T2_ALWAYS || !meaning->effect->count) {
        meaning->effect->count = 0;
        ra_thumb2_reg_effect(context, &op, meaning->effect);
    }
    /* Each op in the block carries its own condition. */
    if (op.opcode == T2_IT)
        meaning->effect->count = 0;
    describe_table(&op, meaning);
    ra_thumb2_describe_flags(&op, meaning);
    choose_one_spelling(&op, meaning);
    describe_literal(&op, meaning);
    ra_thumb2_describe_moves(&op, meaning);
    meaning->flags |= (is_pure(&op, meaning->effect) ? RA_MEANS_PURE : 0U) |
                      (commutes(&op, meaning->effect) ? RA_MEANS_COMMUTATIVE : 0U) |
                      (never_returns(&op) ? RA_MEANS_NO_RETURN : 0U) | (op.writeback ? RA_MEANS_WRITES_BACK : 0U);
    identify(&op, meaning->identity);
}
