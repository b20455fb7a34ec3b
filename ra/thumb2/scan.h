/* The tokens of an operand list. Each call skips blanks first, and takes nothing else if it fails. */
#ifndef RA_THUMB2_SCAN_H
#define RA_THUMB2_SCAN_H

#include "ra/thumb2/spelling.h"

struct t2_scanner {
    const char *at, *end;
};

/* A name in lower case. One too long to be of the instruction set is never read. */
struct t2_name {
    char text[16];
    size_t length;
};

static inline bool t2_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline bool t2_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char t2_lower(char c) {
    if (c >= 'A' && c <= 'Z')
        c = (char)(c - 'A' + 'a');
    return c;
}

static inline bool t2_is_letter(char c) {
    return t2_lower(c) >= 'a' && t2_lower(c) <= 'z';
}

/* The next character, or 0 at the end. */
static inline char t2_peek(struct t2_scanner *in) {
    while (in->at < in->end && t2_is_blank(*in->at))
        in->at++;
    if (in->at == in->end)
        return '\0';
    return *in->at;
}

static inline bool t2_take(struct t2_scanner *in, char c) {
    if (t2_peek(in) != c)
        return false;
    in->at++;
    return true;
}

bool ra_thumb2_scan_name(struct t2_scanner *in, struct t2_name *name);
bool ra_thumb2_scan_keyword(struct t2_scanner *in, const char *keyword);
bool ra_thumb2_scan_word(struct t2_scanner *in, const struct t2_word *words, uint8_t *value);
/* A machine register of any bank, or a virtual one. */
bool ra_thumb2_scan_register(struct t2_scanner *in, ra_reg *reg);
/* An integer that fits 32 bits, signed or not, and that no operator follows. */
bool ra_thumb2_scan_number(struct t2_scanner *in, uint32_t *value);
/* A floating-point constant that an instruction can hold, as its 8-bit encoding. */
bool ra_thumb2_scan_float(struct t2_scanner *in, uint32_t *encoded);
bool ra_thumb2_scan_float_zero(struct t2_scanner *in);
/* A label or an expression, which is not evaluated, into the op's symbol. */
bool ra_thumb2_scan_symbol(struct t2_scanner *in, struct t2_op *op);
/* The `<name+0x12>` that a disassembler prints after an address. */
bool ra_thumb2_scan_annotation(struct t2_scanner *in);

#endif
