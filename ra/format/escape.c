#include "ra/format/escape.h"

/* The length of the character at `bytes`, or 0 if that is not UTF-8. The terminator ends any sequence. */
static size_t decode(const unsigned char *bytes, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;
    size_t length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

/* C0, DEL and C1; then what separates lines or turns the direction of writing. */
static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void put_escaped(struct ra_text *text, const char *string, bool escapes_controls) {
    const char *plain = string;
    while (*string) {
        uint32_t code;
        size_t length = decode((const unsigned char *)string, &code);
        if (length && !(escapes_controls && is_control(code))) {
            string += length;
            continue;
        }
        ra_text_append(text, plain, (size_t)(string - plain));
        if (*string == '\t')
            ra_text_put(text, " ");
        else
            ra_text_printf(text, "\\x%02x", (unsigned char)*string);
        plain = ++string;
    }
    ra_text_append(text, plain, (size_t)(string - plain));
}

void ra_text_put_printable(struct ra_text *text, const char *string) {
    put_escaped(text, string, true);
}

void ra_text_put_utf8(struct ra_text *text, const char *string) {
    put_escaped(text, string, false);
}
