/* A piece of someone else's text. It is not NUL-terminated. */
#ifndef RA_DUMP_SPAN_H
#define RA_DUMP_SPAN_H

#include "ra/status.h"

#include <string.h>

struct ra_span {
    const char *at;
    size_t length;
};

/* The arguments of "%.*s" that quote a span in a message, cut to a readable length. */
#define RA_QUOTE(span) (int)((span).length < 60 ? (span).length : 60), (span).at

/* These ignore the locale, which belongs to the host. */
static inline bool ra_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static inline bool ra_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char ra_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool ra_is_letter(char c) {
    return ra_lower(c) >= 'a' && ra_lower(c) <= 'z';
}

/* -1 if it is no hex digit. */
static inline int ra_hex_digit(char c) {
    char lower = ra_lower(c);
    return ra_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static inline struct ra_span ra_span_of(const char *string) {
    return (struct ra_span){string, strlen(string)};
}

static inline struct ra_span ra_span_between(const char *start, const char *end) {
    return (struct ra_span){start, (size_t)(end - start)};
}

static inline const char *ra_span_end(struct ra_span span) {
    return span.at + span.length;
}

static inline struct ra_span ra_span_after(struct ra_span span, size_t skipped) {
    return (struct ra_span){span.at + skipped, span.length - skipped};
}

static inline struct ra_span ra_span_trim(struct ra_span span) {
    while (span.length && ra_is_blank(span.at[0]))
        span = ra_span_after(span, 1);
    while (span.length && ra_is_blank(span.at[span.length - 1]))
        span.length--;
    return span;
}

static inline bool ra_span_equal(struct ra_span a, struct ra_span b) {
    return a.length == b.length && (!a.length || memcmp(a.at, b.at, a.length) == 0);
}

/* Whether it starts with `prefix`, which is in lower case, in any letter case. */
static inline bool ra_span_starts(struct ra_span span, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (i == span.length || ra_lower(span.at[i]) != prefix[i])
            return false;
    return true;
}

/* Whether it is `word`, which is in lower case, in any letter case. */
static inline bool ra_span_is(struct ra_span span, const char *word) {
    return ra_span_starts(span, word) && span.length == strlen(word);
}

/* NULL if it is not there. */
static inline const char *ra_span_find(struct ra_span span, const char *string) {
    return memmem(span.at, span.length, string, strlen(string));
}

/* Takes what comes before the first blank off a trimmed span, and leaves the rest trimmed. */
static inline struct ra_span ra_span_take_word(struct ra_span *rest) {
    struct ra_span word = {rest->at, 0};
    while (word.length < rest->length && !ra_is_blank(word.at[word.length]))
        word.length++;
    *rest = ra_span_trim(ra_span_after(*rest, word.length));
    return word;
}

/* Takes what comes before the first `separator`, or all of it, and the separator too. Both parts are trimmed. */
static inline struct ra_span ra_span_take_until(struct ra_span *rest, char separator) {
    const char *found = memchr(rest->at, separator, rest->length);
    struct ra_span item = found ? ra_span_between(rest->at, found) : *rest;
    *rest = ra_span_trim(ra_span_after(*rest, item.length + (found != NULL)));
    return ra_span_trim(item);
}

#endif
