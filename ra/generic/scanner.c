#include "ra/generic/scanner.h"

#include <stdckdint.h>

enum { MOST_QUOTED_BYTES = 24 };

uint32_t ra_count_bytes(const char *at, const char *end, char wanted) {
    enum { CHUNK = 240 }; /* a fixed length, and a count that fits a byte, let the compiler vectorise the loop */
    uint32_t count = 0;
    for (; end - at >= CHUNK; at += CHUNK) {
        uint8_t in_chunk = 0;
        for (int i = 0; i < CHUNK; i++)
            in_chunk = (uint8_t)(in_chunk + (at[i] == wanted));
        count += in_chunk;
    }
    for (; at < end; at++)
        count += *at == wanted;
    return count;
}

void ra_scanner_free(struct ra_scanner *scanner) {
    ra_text_free(&scanner->last_line);
    ra_text_free(&scanner->unquoted);
}

bool ra_scan_line(struct ra_scanner *scanner, struct ra_lines *lines) {
    struct ra_view line;
    if (scanner->status != RA_OK || !ra_lines_next(lines, &line))
        return false;
    scanner->line = lines->number;
    if (ra_view_end(line) == lines->end || *ra_view_end(line) == '\0') {
        ra_text_clear(&scanner->last_line);
        ra_text_append(&scanner->last_line, line.at, line.length);
        ra_text_put(&scanner->last_line, "\n");
        if (scanner->last_line.failed) {
            ra_scan_fail_memory(scanner);
            return false;
        }
        line.at = scanner->last_line.at;
    }
    scanner->at = ra_skip_spaces(line.at);
    return true;
}

void ra_scan_fail(struct ra_scanner *scanner, const char *format, ...) {
    if (scanner->status == RA_OK) {
        va_list arguments;
        va_start(arguments, format);
        scanner->status = ra_vfail(&scanner->error, RA_BAD_INPUT, scanner->line, format, arguments);
        va_end(arguments);
    }
    scanner->at = "\n";
}

void ra_scan_fail_memory(struct ra_scanner *scanner) {
    if (scanner->status == RA_OK)
        scanner->status = ra_fail_memory(&scanner->error);
    scanner->at = "\n";
}

void ra_scan_adopt(struct ra_scanner *scanner, enum ra_status status, const struct ra_error *error) {
    if (status == RA_NO_MEMORY)
        ra_scan_fail_memory(scanner);
    else if (status != RA_OK)
        ra_scan_fail(scanner, "%s", error->message);
}

void ra_scan_expected(struct ra_scanner *scanner, const char *wanted) {
    const char *at = scanner->at;
    int length = 0;
    while (length < MOST_QUOTED_BYTES && at[length] > ' ' && at[length] <= '~' && (!length || at[length] != ','))
        length++;
    if (ra_is_line_break(*at))
        ra_scan_fail(scanner, "expected %s before the end of the line", wanted);
    else if (length)
        ra_scan_fail(scanner, "expected %s, not '%.*s'", wanted, length, at);
    else if ((unsigned char)*at > 0x7f)
        ra_scan_fail(scanner, "expected %s, not a character past ASCII, such as a no-break space", wanted);
    else
        ra_scan_fail(scanner, "expected %s, not the byte 0x%02x", wanted, (unsigned char)*at);
}

void ra_scan_require(struct ra_scanner *scanner, char c) {
    if (!ra_scan_take(scanner, c))
        ra_scan_expected(scanner, (char[]){'\'', c, '\'', '\0'});
}

void ra_scan_end(struct ra_scanner *scanner) {
    if (!ra_ends_line(scanner->at))
        ra_scan_expected(scanner, "the end of the line");
}

/* Past any base, for what is no digit. */
static unsigned digit_value(char c) {
    return (unsigned)ra_hex_digit(c);
}

static char scan_quoted_byte(struct ra_scanner *scanner) {
    const char *at = scanner->at;
    if (*at != '\\')
        return *scanner->at++;
    if (at[1] == '"' || at[1] == '\\') {
        scanner->at += 2;
        return at[1];
    }
    if (ra_lower(at[1]) == 'x' && digit_value(at[2]) < 16 && digit_value(at[3]) < 16) {
        scanner->at += 4;
        return (char)(digit_value(at[2]) * 16 + digit_value(at[3]));
    }
    ra_scan_expected(scanner, "one of the escapes \\\", \\\\ and \\xHH");
    return '?';
}

struct ra_word ra_scan_quoted(struct ra_scanner *scanner) {
    struct ra_text *text = &scanner->unquoted;
    ra_text_clear(text);
    for (scanner->at++; *scanner->at != '"' && !ra_is_line_break(*scanner->at);)
        ra_text_append(text, (char[]){scan_quoted_byte(scanner)}, 1);
    ra_scan_require(scanner, '"');
    if (text->failed)
        ra_scan_fail_memory(scanner);
    return (struct ra_word){ra_text_string(text), text->length, true, 0};
}

/* Past the fraction and exponent at `at`, if there are any. */
static const char *skip_fraction(const char *at) {
    if (*at == '.')
        for (at++; ra_char_class(*at) == RA_CHAR_DIGIT;)
            at++;
    if (ra_lower(*at) != 'e')
        return at;
    const char *digits = at + 1 + (at[1] == '-' || at[1] == '+');
    for (; ra_char_class(*digits) == RA_CHAR_DIGIT; at = digits)
        digits++;
    return at;
}

bool ra_scan_integer(struct ra_scanner *scanner, int64_t *value, struct ra_word *spelling) {
    const char *start = scanner->at;
    bool is_negative = *start == '-';
    const char *at = start + (is_negative || *start == '+');
    unsigned base = at[0] == '0' && ra_lower(at[1]) == 'x' ? 16 : 10;
    const char *digits = at += base == 16 ? 2 : 0;
    uint64_t magnitude = 0;
    bool overflows = false;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++)
        overflows |= ckd_mul(&magnitude, magnitude, base) || ckd_add(&magnitude, magnitude, digit);
    const char *end = skip_fraction(at);
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    *spelling = (struct ra_word){start, (uint32_t)(end - start), true, 0};
    if (at == digits || ra_is_word_char(*end))
        ra_scan_expected(scanner, "a number");
    else if (end == at && (overflows || (is_negative && *value > 0)))
        ra_scan_expected(scanner, "a number that fits 64 bits");
    else
        scanner->at = ra_skip_spaces(end);
    return end == at;
}
