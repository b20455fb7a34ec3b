#include "ra/thumb2/scan.h"

#include <string.h>

static bool is_name_part(char c) {
    return t2_is_letter(c) || t2_is_digit(c) || c == '_' || c == '.' || c == '$' || (unsigned char)c >= 0x80;
}

bool ra_thumb2_scan_name(struct t2_scanner *in, struct t2_name *name) {
    if (!t2_is_letter(t2_peek(in)))
        return false;
    const char *at = in->at;
    size_t length = 0;
    for (; at < in->end && is_name_part(*at); at++) {
        if (length == sizeof name->text - 1)
            return false;
        name->text[length++] = t2_lower(*at);
    }
    name->text[length] = '\0';
    name->length = length;
    in->at = at;
    return true;
}

bool ra_thumb2_scan_word(struct t2_scanner *in, const struct t2_word *words, uint8_t *value) {
    struct t2_scanner ahead = *in;
    struct t2_name name;
    if (!ra_thumb2_scan_name(&ahead, &name) || !ra_thumb2_find_word(words, name.text, name.length, value))
        return false;
    *in = ahead;
    return true;
}

bool ra_thumb2_scan_keyword(struct t2_scanner *in, const char *keyword) {
    const struct t2_word words[] = {{keyword, 0}, {nullptr, 0}};
    uint8_t ignored;
    return ra_thumb2_scan_word(in, words, &ignored);
}

static unsigned digit_value(char c) {
    if (t2_is_digit(c))
        return (unsigned)(c - '0');
    return t2_is_letter(c) ? (unsigned)(t2_lower(c) - 'a') + 10 : 16;
}

/* Fails without a digit, or above 32 bits. */
static bool scan_digits(struct t2_scanner *in, unsigned radix, uint32_t *value) {
    const char *start = in->at;
    uint64_t sum = 0;
    for (; in->at < in->end && digit_value(*in->at) < radix; in->at++) {
        sum = sum * radix + digit_value(*in->at);
        if (sum > UINT32_MAX)
            return false;
    }
    *value = (uint32_t)sum;
    return in->at > start;
}

static bool number_register(char prefix, uint32_t number, ra_reg *reg) {
    static const struct {
        char prefix;
        uint8_t lowest, highest, first;
    } series[] = {{'r', 0, 15, T2_R0}, {'s', 0, 31, T2_S0}, {'d', 0, 15, T2_D0},
                  {'q', 0, 7, T2_Q0},  {'a', 1, 4, T2_R0},  {'v', 1, 8, T2_R0 + 4}};
    for (size_t i = 0; i < sizeof series / sizeof *series; i++) {
        if (series[i].prefix == prefix) {
            *reg = series[i].first + number - series[i].lowest;
            return number >= series[i].lowest && number <= series[i].highest;
        }
    }
    *reg = RA_VIRTUAL | number;
    return prefix == '%' && number < RA_VIRTUAL;
}

bool ra_thumb2_scan_register(struct t2_scanner *in, ra_reg *reg) {
    static const struct t2_word named[] = {{"sp", T2_SP}, {"lr", T2_LR}, {"pc", T2_PC}, {"ip", T2_IP}, {"fp", 11},
                                           {"sl", 10},    {"sb", 9},     {"zr", T2_ZR}, {nullptr, 0}};
    char prefix = t2_lower(t2_peek(in));
    if (in->end - in->at < 2)
        return false;
    if (!t2_is_digit(in->at[1])) {
        uint8_t value = 0;
        bool found = ra_thumb2_scan_word(in, named, &value);
        *reg = value;
        return found;
    }
    struct t2_scanner ahead = {in->at + 1, in->end};
    uint32_t number;
    if (!scan_digits(&ahead, 10, &number) || (ahead.at < ahead.end && is_name_part(*ahead.at)) ||
        !number_register(prefix, number, reg))
        return false;
    *in = ahead;
    return true;
}

/* Takes any prefix that gives the radix. */
static unsigned scan_radix(struct t2_scanner *in) {
    if (t2_peek(in) != '0' || in->end - in->at < 3)
        return in->end - in->at == 2 && *in->at == '0' ? 8 : 10;
    char mark = t2_lower(in->at[1]);
    if (mark != 'x' && mark != 'b')
        return 8;
    in->at += 2;
    return mark == 'x' ? 16 : 2;
}

static bool scan_sign(struct t2_scanner *in) {
    return !t2_take(in, '+') && t2_take(in, '-');
}

bool ra_thumb2_scan_annotation(struct t2_scanner *in) {
    if (t2_peek(in) != '<' || !t2_is_blank(in->at[-1]) || in->end[-1] != '>')
        return false;
    in->at = in->end;
    return true;
}

static bool at_operand_end(struct t2_scanner in) {
    char next = t2_peek(&in);
    return in.at == in.end || next == ',' || next == ']' || next == '}' || ra_thumb2_scan_annotation(&in);
}

bool ra_thumb2_scan_number(struct t2_scanner *in, uint32_t *value) {
    struct t2_scanner ahead = *in;
    bool negative = scan_sign(&ahead);
    unsigned radix = scan_radix(&ahead);
    uint32_t magnitude;
    if (!scan_digits(&ahead, radix, &magnitude) || !at_operand_end(ahead))
        return false;
    *value = negative ? 0 - magnitude : magnitude;
    *in = ahead;
    return true;
}

/* An unsigned decimal such as 9.375e-1, exactly, in T2_FLOAT_UNITS_IN_ONE. Unlike strtod, it ignores the locale. */
static bool scan_decimal(struct t2_scanner *in, uint64_t *units) {
    const uint64_t limit = UINT64_C(1) << 58;
    int64_t exponent = 7; /* of T2_FLOAT_UNITS_IN_ONE */
    bool past_point = false;
    if (!t2_is_digit(t2_peek(in)))
        return false;
    for (*units = 0; in->at < in->end && (t2_is_digit(*in->at) || (*in->at == '.' && !past_point)); in->at++) {
        if (*in->at == '.') {
            past_point = true;
        } else if (*units < limit) {
            *units = *units * 10 + digit_value(*in->at);
            exponent -= past_point;
        } else if (*in->at != '0' || !past_point) {
            return false;
        }
    }
    if (t2_take(in, 'e') || t2_take(in, 'E')) {
        bool negative = scan_sign(in);
        uint32_t power;
        if (!scan_digits(in, 10, &power))
            return false;
        exponent += negative ? -(int64_t)power : power;
    }
    for (; *units && *units < limit && exponent > 0; exponent--)
        *units *= 10;
    for (; *units && *units % 10 == 0 && exponent < 0; exponent++)
        *units /= 10;
    return *units == 0 || exponent == 0;
}

bool ra_thumb2_scan_float(struct t2_scanner *in, uint32_t *encoded) {
    /* A whole number is the encoding itself: that is what GNU objdump prints. */
    struct t2_scanner ahead = *in;
    if (ra_thumb2_scan_number(&ahead, encoded) && *encoded < 256) {
        *in = ahead;
        return true;
    }
    ahead = *in;
    uint32_t sign = scan_sign(&ahead) ? 128 : 0;
    uint64_t units;
    if (!scan_decimal(&ahead, &units))
        return false;
    for (uint32_t candidate = 0; candidate < 128; candidate++) {
        if (ra_thumb2_float_units(candidate) == units) {
            *encoded = sign | candidate;
            *in = ahead;
            return true;
        }
    }
    return false;
}

bool ra_thumb2_scan_float_zero(struct t2_scanner *in) {
    struct t2_scanner ahead = *in;
    uint64_t units;
    if (!scan_decimal(&ahead, &units) || units != 0)
        return false;
    *in = ahead;
    return true;
}

/* A name, a number, a quoted name or a character. */
static bool scan_term(struct t2_scanner *in) {
    const char *start = in->at;
    if (*start == '"' || *start == '\'') {
        const char *close = memchr(start + 1, *start, (size_t)(in->end - start) - 1);
        in->at = close ? close + 1 : start;
    } else {
        while (in->at < in->end && is_name_part(*in->at))
            in->at++;
    }
    return in->at > start;
}

/* Terms must alternate with operators, and parentheses balance. A relocation such as :lower16: or (PLT) passes too. */
bool ra_thumb2_scan_symbol(struct t2_scanner *in, struct t2_op *op) {
    t2_peek(in);
    struct t2_scanner ahead = *in;
    size_t depth = 0;
    bool after_term = false;
    while (!at_operand_end(ahead)) {
        char next = t2_peek(&ahead);
        if (next && strchr("+-~:(", next)) {
            depth += next == '(';
            after_term = false;
            ahead.at++;
        } else if (next && strchr("*/%&|^<>", next) && ahead.at > in->at) {
            after_term = false;
            ahead.at++;
        } else if (next == ')' && depth > 0 && after_term) {
            depth--;
            ahead.at++;
        } else if (!after_term && scan_term(&ahead)) {
            after_term = true;
        } else {
            return false;
        }
    }
    if (!after_term || depth > 0)
        return false;
    op->symbol = in->at;
    op->symbol_length = (uint32_t)(ahead.at - in->at);
    *in = ahead;
    return true;
}
