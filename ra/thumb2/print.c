/* An op as unified assembly, which the parser reads back as an equal op. */
#include "ra/thumb2/encoding.h"
#include "ra/thumb2/spelling.h"
#include "ra/thumb2/thumb2.h"

#include <string.h>

struct printer {
    char *text;
    size_t capacity, length; /* the length runs on past the capacity */
    const struct t2_op *op;
    unsigned slot, small; /* the next of each to print */
};

static void put_bytes(struct printer *p, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++, p->length++)
        if (p->length < p->capacity)
            p->text[p->length] = bytes[i];
}

static void put(struct printer *p, const char *text) {
    put_bytes(p, text, strlen(text));
}

static void put_number(struct printer *p, const char *prefix, uint32_t value, uint32_t radix, size_t least_digits) {
    char digits[10];
    size_t at = sizeof digits;
    for (; value || sizeof digits - at < least_digits; value /= radix)
        digits[--at] = "0123456789abcdef"[value % radix];
    put(p, prefix);
    put_bytes(p, digits + at, sizeof digits - at);
}

static void put_decimal(struct printer *p, const char *prefix, uint32_t value) {
    put_number(p, prefix, value, 10, 1);
}

static void put_constant(struct printer *p, const char *prefix) {
    const struct t2_op *op = p->op;
    put(p, prefix);
    if (op->symbol)
        put_bytes(p, op->symbol, op->symbol_length);
    else if (op->constant <= 0xffff)
        put_decimal(p, "", op->constant);
    else if (0 - op->constant <= 0xffff)
        put_decimal(p, "-", 0 - op->constant);
    else
        put_number(p, "0x", op->constant, 16, 1);
}

static void put_float(struct printer *p) {
    uint32_t units = ra_thumb2_float_units(p->op->constant), fraction = units % T2_FLOAT_UNITS_IN_ONE;
    size_t digits = 7;
    for (; digits > 1 && fraction % 10 == 0; digits--)
        fraction /= 10;
    put_decimal(p, p->op->constant & 128 ? "#-" : "#", units / T2_FLOAT_UNITS_IN_ONE);
    put_number(p, ".", fraction, 10, digits);
}

static void put_register(struct printer *p, ra_reg reg) {
    if (t2_is_virtual(reg))
        put_decimal(p, "%", reg & ~RA_VIRTUAL);
    else
        put(p, ra_thumb2_registers[reg].name);
}

static void put_next_register(struct printer *p) {
    put_register(p, p->op->regs[p->slot++]);
}

/* In a `vmov` with no type, only the mark says which bank a virtual register is of. */
static void put_float_register(struct printer *p, char bank) {
    bool needs_mark =
        t2_is_virtual(p->op->regs[p->slot]) && strcmp(ra_thumb2_rows[p->op->opcode].mnemonic, "vmov") == 0;
    put_next_register(p);
    put_bytes(p, (const char[]){':', bank}, needs_mark ? 2 : 0);
}

static void put_list(struct printer *p, unsigned end) {
    for (const char *before = "{"; p->slot < end; before = ", ") {
        put(p, before);
        put_next_register(p);
    }
    put(p, "}");
}

static void put_shift(struct printer *p) {
    if (p->op->shift == T2_NO_SHIFT)
        return;
    put(p, ", ");
    put(p, ra_thumb2_word(ra_thumb2_shifts, p->op->shift));
    if (p->op->shift != T2_SHIFT_RRX)
        put_decimal(p, " #", p->op->amount);
}

static void put_based_address(struct printer *p) {
    const struct t2_op *op = p->op;
    put(p, "[");
    put_next_register(p);
    if (op->mode == T2_MODE_POST) {
        put_constant(p, "], #");
    } else if (op->mode == T2_MODE_OPTION) {
        put_constant(p, "], {");
        put(p, "}");
    } else {
        if (op->mode == T2_MODE_INDEX) {
            put(p, ", ");
            put_next_register(p);
            put_shift(p);
        } else if (op->constant || op->symbol || op->regs[p->slot - 1] == T2_PC ||
                   (op->writeback && op->mode == T2_MODE_OFFSET)) {
            put_constant(p, ", #");
        }
        put(p, op->writeback ? "]!" : "]");
    }
}

static void put_by_mode(struct printer *p) {
    switch (p->op->mode) {
    case T2_MODE_CONSTANT:
        put_constant(p, "#");
        break;
    case T2_MODE_LABEL:
        put_constant(p, "");
        break;
    case T2_MODE_POOL:
        put_constant(p, "=");
        break;
    case T2_MODE_REGISTER:
        put_next_register(p);
        put_shift(p);
        break;
    default:
        put_based_address(p);
    }
}

static void put_special(struct printer *p) {
    put(p, ra_thumb2_word(ra_thumb2_special_registers, p->op->small[0]));
    if (p->op->small[1]) {
        put(p, "_");
        put(p, ra_thumb2_word(ra_thumb2_status_suffixes, p->op->small[1]));
    }
}

/* `isb` takes only `sy` by name. */
static void put_barrier(struct printer *p) {
    const char *name = ra_thumb2_word(ra_thumb2_barriers, p->op->small[0]);
    if (name && (p->op->opcode != T2_ISB || p->op->small[0] == T2_BARRIER_SY))
        put(p, name);
    else
        put_decimal(p, "#", p->op->small[0]);
}

static const char *fixed_text(char letter) {
    switch (letter) {
    case 'L':
        return "lr";
    case 'P':
        return "pc";
    case 'N':
        return "APSR_nzcv";
    case 'Y':
        return "fpscr";
    default:
        return "#0.0";
    }
}

static void put_operand(struct printer *p, char letter) {
    const struct t2_op *op = p->op;
    switch (letter) {
    case '=':
        put_register(p, op->regs[0]);
        break;
    case 'w':
        put_next_register(p);
        put(p, op->writeback ? "!" : "");
        break;
    case 's':
    case 'd':
    case 'q':
        put_float_register(p, letter);
        break;
    case 'D':
        put_next_register(p);
        put_decimal(p, "[", op->small[0]);
        put(p, "]");
        break;
    case 'l':
    case 'v':
    case 'Q':
        put_list(p, letter == 'Q' ? op->count - 1U : op->count);
        break;
    case 'o':
    case 'm':
    case 'M':
    case 't':
        put_by_mode(p);
        break;
    case 'i':
    case 'I':
        put_constant(p, "#");
        break;
    case 'u':
    case 'U':
    case 'p':
    case 'k':
        put_decimal(p, letter == 'p' ? "p" : letter == 'k' ? "c" : "#", op->small[p->small++]);
        break;
    case 'F':
        put_float(p);
        break;
    case 'c':
        put(p, ra_thumb2_word(ra_thumb2_conditions, op->small[0]));
        break;
    case 'b':
        put_barrier(p);
        break;
    case 'e':
        put(p, op->small[0] & T2_MASK_INTERRUPTS ? "i" : "");
        put(p, op->small[0] & T2_MASK_FAULTS ? "f" : "");
        break;
    case 'y':
        put_special(p);
        break;
    case 'L':
    case 'P':
    case 'N':
    case 'Y':
    case '0':
        put(p, fixed_text(letter));
        break;
    default:
        put_next_register(p);
    }
}

/* Only a virtual double needs the optional width to be read back. */
static void put_optional_width(struct printer *p) {
    const struct t2_op *op = p->op;
    bool is_list = strchr(ra_thumb2_rows[op->opcode].syntax, 'w');
    if (t2_family_of(op) == T2_FAMILY_LANE)
        put(p, ".32");
    else if (op->is_double && t2_is_virtual(op->regs[is_list]))
        put(p, ".64");
}

static void put_mnemonic(struct printer *p) {
    const struct t2_op *op = p->op;
    const struct t2_row *row = &ra_thumb2_rows[op->opcode];
    put(p, row->mnemonic);
    for (unsigned bit = 4; op->opcode == T2_IT && bit; bit /= 2)
        if (op->small[1] >= 2 * bit)
            put(p, op->small[1] & bit ? "e" : "t");
    put(p, op->sets_flags ? "s" : "");
    put(p, op->condition == T2_ALWAYS ? "" : ra_thumb2_word(ra_thumb2_conditions, op->condition));
    put(p, op->width == T2_WIDE ? ".w" : op->width == T2_NARROW ? ".n" : "");
    for (const char *type = row->types; *type; type++) {
        if (*type == '*')
            put_optional_width(p);
        else if (*type == 'F')
            put(p, op->is_double ? "f64" : "f32");
        else if (ra_thumb2_types_of(*type))
            put(p, ra_thumb2_word(ra_thumb2_integer_types, op->integer_type));
        else
            put_bytes(p, type, 1);
    }
}

size_t ra_thumb2_print(void *, const void *op, char *text, size_t capacity) {
    struct printer p = {.text = text, .capacity = capacity, .op = op};
    put_mnemonic(&p);
    const char *syntax = ra_thumb2_rows[p.op->opcode].syntax;
    for (const char *letter = syntax; *letter; letter++) {
        if (*letter == 'x') {
            put_shift(&p);
        } else if (*letter != '?') {
            put(&p, letter == syntax ? " " : ", ");
            put_operand(&p, *letter);
        }
    }
    if (capacity)
        text[p.length < capacity ? p.length : capacity - 1] = '\0';
    return p.length;
}
