#include "ra/thumb2/operands.h"

#include <string.h>

static bool fail(struct t2_reading *r, enum t2_mismatch_kind kind, const char *wanted) {
    t2_peek(&r->in);
    r->mismatch = (struct t2_mismatch){r->in.at, wanted, kind};
    return false;
}

static bool expected(struct t2_reading *r, const char *wanted) {
    return fail(r, T2_WRONG, wanted);
}

static bool not_modelled(struct t2_reading *r, const char *wanted) {
    return fail(r, T2_MAY_BE_VALID, wanted);
}

static bool expect(struct t2_reading *r, char c, const char *wanted) {
    return t2_take(&r->in, c) || expected(r, wanted);
}

static bool at_register(struct t2_scanner in) {
    ra_reg reg;
    return ra_thumb2_scan_register(&in, &reg);
}

/* Registers */

static bool scan_in_bank(struct t2_reading *r, enum t2_bank bank, ra_reg *reg) {
    static const char *const wanted[] = {"a core register", "one of s0-s31", "one of d0-d15", "one of q0-q7"};
    struct t2_scanner ahead = r->in;
    if (!ra_thumb2_scan_register(&ahead, reg) || (!t2_is_virtual(*reg) && !t2_is_in_bank(*reg, bank)))
        return expected(r, wanted[bank]);
    /* `%1:s` is a single and `%1:d` a double, where nothing else says so. */
    static const char *const marks[] = {"r", "s", "d", "q"};
    if (t2_is_virtual(*reg) && t2_take(&ahead, ':') && !ra_thumb2_scan_keyword(&ahead, marks[bank]))
        return expected(r, wanted[bank]);
    r->in = ahead;
    return true;
}

static bool read_register(struct t2_reading *r, enum t2_bank bank) {
    ra_reg reg;
    if (!scan_in_bank(r, bank, &reg))
        return false;
    t2_append_register(r->op, reg, bank);
    return true;
}

/* Where no suffix gives the precision, the first register does. A virtual one is then a single. */
static enum t2_bank float_bank(struct t2_reading *r) {
    if (!r->precision_known)
        r->op->is_double = t2_lower(t2_peek(&r->in)) == 'd';
    r->precision_known = true;
    return r->op->is_double ? T2_DOUBLE : T2_SINGLE;
}

static bool read_first_again(struct t2_reading *r) {
    struct t2_scanner ahead = r->in;
    ra_reg reg;
    if (!ra_thumb2_scan_register(&ahead, &reg) || reg != r->op->regs[0])
        return expected(r, "the first register again");
    r->in = ahead;
    return true;
}

static bool read_exactly(struct t2_reading *r, ra_reg wanted) {
    struct t2_scanner ahead = r->in;
    ra_reg reg;
    if (!ra_thumb2_scan_register(&ahead, &reg) || reg != wanted)
        return fail(r, T2_OTHER_ROW, ra_thumb2_registers[wanted].name);
    r->in = ahead;
    return true;
}

/* An assembler sorts a list of machine registers; a virtual register keeps its place. */
static bool add_to_list(struct t2_reading *r, unsigned first, ra_reg reg, enum t2_bank bank) {
    struct t2_op *op = r->op;
    if (op->count == T2_MAX_REGISTERS)
        return expected(r, "a shorter list");
    t2_append_register(op, reg, bank);
    for (unsigned i = op->count - 1U; i > first && !t2_is_virtual(op->regs[i - 1]) && op->regs[i - 1] > reg; i--) {
        op->regs[i] = op->regs[i - 1];
        op->regs[i - 1] = reg;
    }
    return true;
}

static bool read_list(struct t2_reading *r, char letter) {
    if (!expect(r, '{', "a register list"))
        return false;
    enum t2_bank bank = letter == 'v' ? float_bank(r) : letter == 'Q' ? T2_QUAD : T2_CORE;
    unsigned first = r->op->count;
    do {
        ra_reg low, high;
        if (!scan_in_bank(r, bank, &low))
            return false;
        high = low;
        if (t2_take(&r->in, '-') && !scan_in_bank(r, bank, &high))
            return false;
        if (high < low || t2_is_virtual(high) != t2_is_virtual(low))
            return expected(r, "a range that ascends");
        for (uint32_t step = 0; step <= high - low; step++)
            if (!add_to_list(r, first, low + step, bank))
                return false;
    } while (t2_take(&r->in, ','));
    return expect(r, '}', "'}'");
}

/* Constants */

static bool take_hash(struct t2_reading *r) {
    return t2_take(&r->in, '#') || t2_take(&r->in, '$');
}

static bool is_plain_number(const struct t2_op *op) {
    const char *text = op->symbol + (*op->symbol == '-');
    size_t length = op->symbol_length - (size_t)(text - op->symbol), plain = 0;
    while (plain < length && (t2_is_digit(text[plain]) || t2_is_letter(text[plain]) || text[plain] == '.'))
        plain++;
    return plain == length && t2_is_digit(*text);
}

/* A bare name is no constant: it is more likely a register misspelt. */
static bool read_constant(struct t2_reading *r) {
    bool marked = take_hash(r);
    if (ra_thumb2_scan_number(&r->in, &r->op->constant))
        return true;
    struct t2_scanner ahead = r->in;
    if ((!marked && t2_is_letter(t2_peek(&ahead))) || !ra_thumb2_scan_symbol(&ahead, r->op) || is_plain_number(r->op))
        return expected(r, marked ? "a constant of 32 bits" : "a register or a constant");
    r->in = ahead;
    return true;
}

static bool read_small(struct t2_reading *r, uint8_t *small) {
    bool braced = t2_take(&r->in, '{'), marked = take_hash(r);
    struct t2_scanner ahead = r->in;
    uint32_t value;
    if (!ra_thumb2_scan_number(&ahead, &value)) {
        struct t2_op ignored;
        bool named = marked && ra_thumb2_scan_symbol(&ahead, &ignored) && !is_plain_number(&ignored);
        return named ? not_modelled(r, "a plain number") : expected(r, "a number");
    }
    if (value > UINT8_MAX)
        return expected(r, "a smaller number");
    r->in = ahead;
    *small = (uint8_t)value;
    return !braced || expect(r, '}', "'}'");
}

/* `p15` or `15`; `c7` or `cr7`. */
static bool read_numbered(struct t2_reading *r, const char *prefix, uint8_t *small) {
    t2_peek(&r->in);
    for (; *prefix && r->in.at < r->in.end && t2_lower(*r->in.at) == *prefix; prefix++)
        r->in.at++;
    return read_small(r, small);
}

static bool read_optional_shift(struct t2_reading *r) {
    struct t2_op *op = r->op;
    if (!t2_take(&r->in, ','))
        return true;
    if (!ra_thumb2_scan_word(&r->in, ra_thumb2_shifts, &op->shift))
        return expected(r, "a shift");
    if (op->shift == T2_SHIFT_RRX)
        return true;
    if (op->opcode == T2_MOV && at_register(r->in))
        return read_register(r, T2_CORE);
    if (!read_small(r, &op->amount))
        return false;
    if (op->amount == 0)
        op->shift = T2_NO_SHIFT;
    return true;
}

static bool read_flexible(struct t2_reading *r) {
    ra_reg reg;
    if (!scan_in_bank(r, T2_CORE, &reg)) {
        r->op->mode = T2_MODE_CONSTANT;
        return read_constant(r);
    }
    t2_append_register(r->op, reg, T2_CORE);
    r->op->mode = T2_MODE_REGISTER;
    return read_optional_shift(r);
}

/* Addresses */

static bool read_target(struct t2_reading *r) {
    struct t2_op *op = r->op;
    if (t2_peek(&r->in) == '#') {
        op->mode = T2_MODE_CONSTANT;
        return read_constant(r);
    }
    op->mode = T2_MODE_LABEL;
    if (!ra_thumb2_scan_symbol(&r->in, op))
        return expected(r, "a label");
    /* In an object that is not linked, only the annotation tells two callees apart. */
    if (ra_thumb2_scan_annotation(&r->in))
        op->symbol_length = (uint32_t)(r->in.at - op->symbol);
    return true;
}

static bool read_literal(struct t2_reading *r) {
    struct t2_op *op = r->op;
    if (t2_take(&r->in, '=')) {
        op->mode = T2_MODE_POOL;
        t2_take(&r->in, '#'); /* a `$` here starts a name */
        return ra_thumb2_scan_number(&r->in, &op->constant) || ra_thumb2_scan_symbol(&r->in, op) ||
               expected(r, "a constant or a label");
    }
    if (t2_peek(&r->in) == '#' || at_register(r->in))
        return expected(r, "an address");
    return read_target(r);
}

static bool read_post_index(struct t2_reading *r) {
    struct t2_op *op = r->op;
    if (t2_peek(&r->in) == '{') {
        uint8_t option = 0;
        bool read = read_small(r, &option);
        op->mode = T2_MODE_OPTION;
        op->constant = option;
        return read;
    }
    op->mode = T2_MODE_POST;
    op->writeback = true;
    return read_constant(r);
}

static bool read_offset(struct t2_reading *r) {
    t2_take(&r->in, '+');
    if (!at_register(r->in))
        return read_constant(r);
    r->op->mode = T2_MODE_INDEX;
    return read_register(r, T2_CORE) && read_optional_shift(r);
}

static bool read_address(struct t2_reading *r) {
    if (!t2_take(&r->in, '['))
        return read_literal(r);
    r->op->mode = T2_MODE_OFFSET;
    if (!read_register(r, T2_CORE))
        return false;
    bool has_offset = t2_take(&r->in, ',');
    if ((has_offset && !read_offset(r)) || !expect(r, ']', "']'"))
        return false;
    if (!has_offset && t2_take(&r->in, ','))
        return read_post_index(r);
    r->op->writeback = t2_take(&r->in, '!');
    return true;
}

static bool read_lane(struct t2_reading *r, uint8_t *lane) {
    return read_register(r, T2_DOUBLE) && expect(r, '[', "'['") && read_small(r, lane) && expect(r, ']', "']'");
}

/* Named operands */

/* small[0] is the register, and small[1] the parts of the status register that the op touches. */
static bool read_special(struct t2_reading *r) {
    uint8_t *number = &r->op->small[0], *parts = &r->op->small[1];
    struct t2_scanner ahead = r->in;
    struct t2_name name;
    if (at_register(r->in) || !ra_thumb2_scan_name(&ahead, &name))
        return expected(r, "a special register");
    if (!ra_thumb2_find_word(ra_thumb2_special_registers, name.text, name.length, number)) {
        const char *bar = strchr(name.text, '_');
        if (!bar || r->op->opcode != T2_MSR ||
            !ra_thumb2_find_word(ra_thumb2_special_registers, name.text, (size_t)(bar - name.text), number) ||
            *number >= T2_SPECIAL_IPSR ||
            !ra_thumb2_find_word(ra_thumb2_status_suffixes, bar + 1, strlen(bar + 1), parts))
            return not_modelled(r, "a special register of the M profile");
    } else if (*number < T2_SPECIAL_IPSR && r->op->opcode == T2_MSR) {
        *parts = T2_PART_NZCVQ;
    }
    r->in = ahead;
    return true;
}

static bool read_float_status(struct t2_reading *r) {
    if (ra_thumb2_scan_keyword(&r->in, "fpscr"))
        return true;
    return t2_is_letter(t2_peek(&r->in)) && !at_register(r->in) ? not_modelled(r, "fpscr") : expected(r, "fpscr");
}

static bool read_interrupts(struct t2_reading *r, uint8_t *masks) {
    static const struct t2_word words[] = {{"i", T2_MASK_INTERRUPTS},
                                           {"f", T2_MASK_FAULTS},
                                           {"if", T2_MASK_INTERRUPTS | T2_MASK_FAULTS},
                                           {"fi", T2_MASK_INTERRUPTS | T2_MASK_FAULTS},
                                           {nullptr, 0}};
    return ra_thumb2_scan_word(&r->in, words, masks) || expected(r, "i or f");
}

static bool read_operand(struct t2_reading *r, char letter, uint8_t **small) {
    struct t2_op *op = r->op;
    switch (letter) {
    case 'r':
    case 'z':
    case '+':
        return read_register(r, T2_CORE);
    case 's':
        return read_register(r, T2_SINGLE);
    case 'd':
        return read_register(r, T2_DOUBLE);
    case 'q':
        return read_register(r, T2_QUAD);
    case 'f':
        return read_register(r, float_bank(r));
    case 'w':
    case 'M':
        if ((letter == 'M' && !expect(r, '[', "'['")) || !read_register(r, T2_CORE) ||
            (letter == 'M' && !expect(r, ']', "']'")))
            return false;
        op->writeback = t2_take(&r->in, '!');
        return true;
    case '=':
        return read_first_again(r);
    case 'L':
        return read_exactly(r, T2_LR);
    case 'P':
        return read_exactly(r, T2_PC);
    case 'N':
        return ra_thumb2_scan_keyword(&r->in, "apsr_nzcv") || fail(r, T2_OTHER_ROW, "APSR_nzcv");
    case 'Y':
        return read_float_status(r);
    case 'D':
        return read_lane(r, (*small)++);
    case 'l':
    case 'v':
    case 'Q':
        return read_list(r, letter);
    case 'o':
        return read_flexible(r);
    case 'm':
        return read_address(r);
    case 't':
        return read_target(r);
    case 'i':
    case 'I':
        return read_constant(r);
    case 'F':
        take_hash(r);
        return ra_thumb2_scan_float(&r->in, &op->constant) || expected(r, "a floating-point constant that fits 8 bits");
    case '0':
        take_hash(r);
        return ra_thumb2_scan_float_zero(&r->in) || expected(r, "#0.0");
    case 'c':
        return ra_thumb2_scan_word(&r->in, ra_thumb2_conditions, (*small)++) || expected(r, "a condition");
    case 'b':
        return ra_thumb2_scan_word(&r->in, ra_thumb2_barriers, *small) || read_small(r, *small);
    case 'e':
        return read_interrupts(r, *small);
    case 'y':
        return read_special(r);
    case 'p':
        return read_numbered(r, "p", (*small)++);
    case 'k':
        return read_numbered(r, "cr", (*small)++);
    default:
        return read_small(r, (*small)++);
    }
}

/* Whether the text leaves out an operand that it may. If so, the op gets the default. */
static bool is_left_out(struct t2_reading *r, char letter) {
    struct t2_op *op = r->op;
    struct t2_scanner ahead = r->in;
    switch (letter) {
    case 'b':
        op->small[0] = T2_BARRIER_SY;
        return !t2_peek(&ahead);
    case 'I':
    case 'U':
        return !t2_peek(&ahead);
    case '=':
        return op->opcode == T2_MULS && !t2_peek(&ahead);
    case '+':
        if (op->regs[0] >= T2_PC || (t2_take(&ahead, ',') && at_register(ahead)))
            return false;
        t2_append_register(op, op->regs[0] + 1, T2_CORE);
        return true;
    default:
        return false;
    }
}

bool ra_thumb2_read_operands(struct t2_reading *r) {
    struct t2_op *op = r->op;
    const char *syntax = ra_thumb2_rows[op->opcode].syntax;
    uint8_t *small = op->small;
    for (const char *letter = syntax; *letter; letter++) {
        if (*letter == '?') {
            if (r->shorthand) {
                t2_append_register(op, op->regs[0], t2_bank_at(op, 0));
                letter++;
            }
        } else if (*letter == 'x') {
            if (!read_optional_shift(r))
                return false;
        } else if (!is_left_out(r, *letter)) {
            if ((letter != syntax && !expect(r, ',', "',' and another operand")) || !read_operand(r, *letter, &small))
                return false;
        }
    }
    ra_thumb2_scan_annotation(&r->in);
    t2_peek(&r->in);
    return r->in.at == r->in.end || expected(r, "the end of the instruction");
}
