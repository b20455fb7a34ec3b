/* The tokens of one line of a generic dump. A line always ends in a line break, so that no loop needs a bound.
 *
 * The first failure sticks and moves the scanner to the end of a line, where every loop stops. Callers may therefore go
 * on with the meaningless results, and test the status once. Each call leaves the scanner past any following spaces. */
#ifndef RA_GENERIC_SCANNER_H
#define RA_GENERIC_SCANNER_H

#include "ra/dump/lines.h"
#include "ra/generic/syntax.h"
#include "ra/text.h"

struct ra_scanner {
    const char *at;
    uint32_t line;
    enum ra_status status;
    struct ra_error error;
    struct ra_text last_line; /* a copy, with a newline where the file has its end or a NUL */
    struct ra_text unquoted;
};

/* A bare word, or what a quoted string stands for. The text lasts until the next word is scanned. */
struct ra_word {
    const char *text;
    uint32_t length;
    bool is_quoted;
    uint64_t tail; /* of a bare word, its last eight bytes */
};

/* `lower` is in lower case; the word may be in any. */
static inline bool ra_word_is(struct ra_word word, const char *lower) {
    return ra_view_is((struct ra_view){word.text, word.length}, lower);
}

uint32_t ra_count_bytes(const char *at, const char *end, char wanted);

void ra_scanner_free(struct ra_scanner *scanner);
/* Starts on the next line. False at the end, or after a failure. */
bool ra_scan_line(struct ra_scanner *scanner, struct ra_lines *lines);

void ra_scan_fail(struct ra_scanner *scanner, const char *format, ...) RA_PRINTF(2, 3);
void ra_scan_fail_memory(struct ra_scanner *scanner);
/* Takes over a failure of something else. */
void ra_scan_adopt(struct ra_scanner *scanner, enum ra_status status, const struct ra_error *error);
/* Fails with what was wanted and what was met. */
void ra_scan_expected(struct ra_scanner *scanner, const char *wanted);

static inline const char *ra_skip_spaces(const char *at) {
    while (ra_char_class(*at) == RA_CHAR_SPACE)
        at++;
    return at;
}

static inline bool ra_is_line_break(char c) {
    return c == '\n' || c == '\r';
}

static inline bool ra_ends_line(const char *at) {
    return ra_is_line_break(*at) || *at == ';' || *at == '#' || (*at == '/' && at[1] == '/');
}

static inline bool ra_starts_word(const char *at) {
    return ra_char_class(*at) == RA_CHAR_LETTER || *at == '"';
}

static inline bool ra_scan_take(struct ra_scanner *scanner, char c) {
    if (*scanner->at != c)
        return false;
    scanner->at = ra_skip_spaces(scanner->at + 1);
    return true;
}

void ra_scan_require(struct ra_scanner *scanner, char c);
void ra_scan_end(struct ra_scanner *scanner);

struct ra_word ra_scan_quoted(struct ra_scanner *scanner);

static inline struct ra_word ra_scan_word(struct ra_scanner *scanner, const char *wanted) {
    const char *start = scanner->at;
    if (*start == '"')
        return ra_scan_quoted(scanner);
    const char *at = start;
    uint64_t tail = 0;
    for (; ra_is_word_char(*at) || (*at == '-' && at > start && ra_is_word_char(at[1])); at++)
        tail = tail << 8 | (unsigned char)*at;
    scanner->at = ra_skip_spaces(at);
    if (at == start)
        ra_scan_expected(scanner, wanted);
    return (struct ra_word){start, (uint32_t)(at - start), false, tail};
}

/* A decimal number up to `most`, which is below UINT32_MAX. */
static inline uint32_t ra_scan_count(struct ra_scanner *scanner, uint32_t most, const char *wanted) {
    const char *at = scanner->at;
    uint64_t value = 0;
    for (; ra_char_class(*at) == RA_CHAR_DIGIT && value <= most; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    if (at == scanner->at || value > most || ra_is_word_char(*at)) {
        ra_scan_expected(scanner, wanted);
        return 0;
    }
    scanner->at = ra_skip_spaces(at);
    return (uint32_t)value;
}

/* A number with an optional sign. If it has a fraction or an exponent, the result is false and `spelling` is set. */
bool ra_scan_integer(struct ra_scanner *scanner, int64_t *value, struct ra_word *spelling);

#endif
