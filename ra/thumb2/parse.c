/* One instruction's text to an op. It keeps no state, so a conditional op is known by its own suffix. */
#include "ra/status.h"
#include "ra/thumb2/encoding.h"
#include "ra/thumb2/mnemonic.h"
#include "ra/thumb2/operands.h"
#include "ra/thumb2/thumb2.h"

#include <string.h>

#define QUOTED_LENGTH 40
static constexpr uint32_t LONGEST_TEXT = 1U << 30;

struct parser {
    struct t2_scanner operands;
    struct t2_mnemonic mnemonic;
    bool types_matched;
    struct t2_mismatch mismatch;
};

static int quoted_length(const char *start, const char *end) {
    return end - start < QUOTED_LENGTH ? (int)(end - start) : QUOTED_LENGTH;
}

static bool read_as(struct parser *parser, unsigned opcode, bool shorthand, struct t2_op *op) {
    const struct t2_mnemonic *mnemonic = &parser->mnemonic;
    *op = (struct t2_op){.opcode = (uint16_t)opcode,
                         .condition = mnemonic->condition,
                         .width = mnemonic->width,
                         .sets_flags = mnemonic->sets_flags};
    if (opcode == T2_IT)
        op->small[1] = mnemonic->it_pattern;
    struct t2_reading reading = {.in = parser->operands, .op = op, .shorthand = shorthand};
    if (!ra_thumb2_match_types(mnemonic->types, op, &reading.precision_known))
        return false;
    parser->types_matched = true;
    if (ra_thumb2_read_operands(&reading))
        return true;
    if (!parser->mismatch.at || reading.mismatch.at > parser->mismatch.at ||
        (reading.mismatch.at == parser->mismatch.at && reading.mismatch.kind > parser->mismatch.kind))
        parser->mismatch = reading.mismatch;
    return false;
}

/* Without a type, `vmov s0, s1` is a copy too, and either operand may show its width. */
static bool read_as_float_copy(struct parser *parser, struct t2_op *op) {
    if (parser->mnemonic.first_row != T2_VMOV || parser->mnemonic.types[0])
        return false;
    memcpy(parser->mnemonic.types, ".f32", sizeof ".f32");
    if (read_as(parser, T2_VMOV, false, op))
        return true;
    memcpy(parser->mnemonic.types, ".f64", sizeof ".f64");
    return read_as(parser, T2_VMOV, false, op);
}

/* The destination must be the last operand, but a product may be written either way round. */
static bool read_as_commuted_product(struct parser *parser, struct t2_op *op) {
    if (parser->mnemonic.first_row != T2_MULS || !read_as(parser, T2_MUL, false, op) || op->regs[0] != op->regs[1])
        return false;
    op->opcode = T2_MULS;
    op->regs[1] = op->regs[2];
    op->regs[2] = 0;
    op->count = 2;
    return true;
}

static bool read_any_row(struct parser *parser, struct t2_op *op) {
    for (unsigned row = parser->mnemonic.first_row; row < parser->mnemonic.end_row; row++) {
        const char *syntax = ra_thumb2_rows[row].syntax;
        if (read_as(parser, row, false, op) || (*syntax && syntax[1] == '?' && read_as(parser, row, true, op)))
            return true;
    }
    return read_as_float_copy(parser, op) || read_as_commuted_product(parser, op);
}

/* The encodings want sp as the first source, and the pc only with the destination there. */
static void normalise_add(struct t2_op *op) {
    if (op->mode != T2_MODE_REGISTER || op->shift)
        return;
    bool names_pc = op->regs[0] == T2_PC || op->regs[1] == T2_PC || op->regs[2] == T2_PC;
    if (names_pc ? op->regs[0] == op->regs[2] : op->regs[2] == T2_SP) {
        ra_reg second = op->regs[2];
        op->regs[2] = op->regs[1];
        op->regs[1] = second;
    }
    if (names_pc && op->regs[0] == op->regs[1] && !op->sets_flags) {
        op->opcode = T2_ADD_PC;
        op->mode = T2_MODE_NONE;
        op->regs[1] = op->regs[2];
        op->regs[2] = op->banks[2] = 0;
        op->count = 2;
    }
}

static void normalise_shifted_move(struct t2_op *op) {
    static const uint16_t opcodes[] = {[T2_SHIFT_LSL] = T2_LSL,
                                       [T2_SHIFT_LSR] = T2_LSR,
                                       [T2_SHIFT_ASR] = T2_ASR,
                                       [T2_SHIFT_ROR] = T2_ROR,
                                       [T2_SHIFT_RRX] = T2_RRX};
    op->opcode = opcodes[op->shift];
    if (op->count == 2)
        op->mode = op->shift == T2_SHIFT_RRX ? T2_MODE_NONE : T2_MODE_CONSTANT;
    op->constant = op->amount;
    op->shift = op->amount = 0;
}

static void normalise_shift_by_zero(struct t2_op *op) {
    op->opcode = T2_MOV;
    op->mode = T2_MODE_REGISTER;
}

/* Gives each instruction that has several spellings the one that the tables know. */
static void normalise(struct t2_op *op) {
    op->is_far_jump = ra_thumb2_is_far_jump(op);
    if (op->opcode == T2_ADD)
        normalise_add(op);
    else if (op->opcode == T2_MOV && op->shift)
        normalise_shifted_move(op);
    else if (t2_family_of(op) == T2_FAMILY_SHIFT && op->mode == T2_MODE_CONSTANT && !op->constant && !op->symbol)
        normalise_shift_by_zero(op);
    /* An assembler picks the narrow form unasked, so `.n` matters only where the distance to a label decides. Dropping
     * it leaves the op free to take any register. */
    if (op->width == T2_NARROW && op->mode != T2_MODE_LABEL && (ra_thumb2_fits_narrow(op) || t2_names_virtual(op)))
        op->width = T2_ANY_WIDTH;
}

/* Compilers emit a trap as `.inst 0xdeff`. Other raw words are not decoded. */
static bool read_raw_trap(const char *text, size_t length, struct t2_op *op) {
    struct t2_scanner in = {text, text + length};
    uint32_t word;
    if (!t2_take(&in, '.') || !(ra_thumb2_scan_keyword(&in, "inst") || ra_thumb2_scan_keyword(&in, "inst.n")) ||
        !ra_thumb2_scan_number(&in, &word) || t2_peek(&in) || word >> 8 != 0xde)
        return false;
    *op = (struct t2_op){.opcode = T2_UDF, .constant = word & 0xff};
    return true;
}

/* The vector extensions reuse the floating-point mnemonics, with q registers and d16-d31. */
static bool names_vector_register(struct t2_scanner in) {
    for (const char *at = in.at; at + 1 < in.end; at++) {
        if (t2_is_letter(at[-1]) || !t2_is_digit(at[1]))
            continue;
        bool two_digits = at + 2 < in.end && t2_is_digit(at[2]);
        int number = two_digits ? (at[1] - '0') * 10 + at[2] - '0' : 0;
        if (t2_lower(*at) == 'q' || (t2_lower(*at) == 'd' && number >= 16 && number < 32))
            return true;
    }
    return false;
}

/* Whether operands that fit no row may be right for an extension or a profile that is not modelled. */
static bool has_form_in_other_profile(const struct parser *parser) {
    static const struct t2_word system_registers[] = {{"p0", 0},     {"vpr", 0},     {"fpscr", 0}, {"fpscr_nzcvqc", 0},
                                                      {"fpcxts", 0}, {"fpcxtns", 0}, {nullptr, 0}};
    struct t2_scanner operands = parser->operands;
    uint8_t ignored;
    switch (parser->mnemonic.first_row) {
    case T2_LE:  /* a loop with no counter */
    case T2_BLX: /* a call to Arm code */
        return ra_thumb2_scan_symbol(&operands, &(struct t2_op){});
    case T2_VDUP:
    case T2_VORR:
        return true;
    default:
        return ra_thumb2_rows[parser->mnemonic.first_row].mnemonic[0] == 'v' &&
               (names_vector_register(operands) || ra_thumb2_scan_word(&operands, system_registers, &ignored));
    }
}

/* A word that could be a mnemonic or a macro is unknown. Anything else is no assembly at all. */
static enum ra_parsed explain_first_word(struct t2_scanner operands, const char *text, struct ra_error *error) {
    bool is_word =
        operands.at > text && !t2_is_digit(*text) && (operands.at == operands.end || t2_is_blank(*operands.at));
    if (is_word)
        ra_fail(error, RA_BAD_INPUT, 0, "unknown instruction '%.*s'", quoted_length(text, operands.at), text);
    else
        ra_fail(error, RA_BAD_INPUT, 0, "expected an instruction at '%.*s'", quoted_length(text, operands.end), text);
    return is_word ? RA_PARSE_UNKNOWN : RA_PARSE_MALFORMED;
}

static enum ra_parsed explain_mismatch(const struct parser *parser, const char *text, struct ra_error *error) {
    const struct t2_mismatch *mismatch = &parser->mismatch;
    const char *end = parser->operands.end;
    if (!parser->types_matched)
        return explain_first_word(parser->operands, text, error);
    if (mismatch->at == end)
        ra_fail(error, RA_BAD_INPUT, 0, "expected %s at the end of the line", mismatch->wanted);
    else
        ra_fail(error, RA_BAD_INPUT, 0, "expected %s at '%.*s'", mismatch->wanted, quoted_length(mismatch->at, end),
                mismatch->at);
    return mismatch->kind == T2_MAY_BE_VALID || has_form_in_other_profile(parser) ? RA_PARSE_UNKNOWN
                                                                                  : RA_PARSE_MALFORMED;
}

/* Virtual registers can hide which way a `vmov` goes. */
static bool is_ambiguous_move(struct parser *parser, const struct t2_op *op) {
    struct t2_op other;
    switch (op->opcode) {
    case T2_VMOV_FROM_SINGLE:
        return read_as(parser, T2_VMOV_TO_SINGLE, false, &other);
    case T2_VMOV_FROM_SINGLES:
        return read_as(parser, T2_VMOV_TO_SINGLES, false, &other);
    case T2_VMOV_FROM_DOUBLE:
        return read_as(parser, T2_VMOV_TO_DOUBLE, false, &other);
    default:
        return false;
    }
}

static enum ra_parsed check_encoding(struct parser *parser, const struct t2_op *op, struct ra_error *error) {
    const char *mnemonic = ra_thumb2_rows[op->opcode].mnemonic;
    const char *fault = ra_thumb2_shape_fault(op);
    if (!fault && !ra_thumb2_special_registers_fit(op)) {
        /* A disassembler prints these for data, and for ops of a later architecture than it knows. */
        ra_fail(error, RA_BAD_INPUT, 0, "%s is unpredictable with sp, pc or zr in that place", mnemonic);
        return RA_PARSE_UNKNOWN;
    }
    if (!fault)
        fault = ra_thumb2_register_fault(op);
    if (!fault && is_ambiguous_move(parser, op))
        fault = "mark the floating-point register, as %1:s or %1:d, or write vmov.f32 for a copy";
    if (!fault)
        return RA_PARSED;
    ra_fail(error, RA_BAD_INPUT, 0, "%s: %s", mnemonic, fault);
    /* Vector loads have many more forms than are modelled. */
    return t2_family_of(op) == T2_FAMILY_VECTOR_MEMORY ? RA_PARSE_UNKNOWN : RA_PARSE_MALFORMED;
}

enum ra_parsed ra_thumb2_parse(void *, const char *text, size_t length, void *scratch, void **op,
                               struct ra_error *error) {
    size_t name_length = 0;
    while (name_length < length && (t2_is_letter(text[name_length]) || t2_is_digit(text[name_length]) ||
                                    text[name_length] == '.' || text[name_length] == '_'))
        name_length++;
    struct parser parser = {.operands = {text + name_length, text + length}};
    if (length > LONGEST_TEXT || !ra_thumb2_split_mnemonic(text, name_length, &parser.mnemonic)) {
        if (!read_raw_trap(text, length, scratch))
            return explain_mismatch(&parser, text, error);
    } else {
        if (!read_any_row(&parser, scratch))
            return explain_mismatch(&parser, text, error);
        normalise(scratch);
        enum ra_parsed verdict = check_encoding(&parser, scratch, error);
        if (verdict != RA_PARSED)
            return verdict;
    }
    *op = scratch;
    return RA_PARSED;
}
