/* A piece of someone else's text. It is not NUL-terminated. */
#ifndef RA_DUMP_VIEW_H
#define RA_DUMP_VIEW_H

#include "ra/status.h"

#include <string.h>

struct ra_view {
    const char *at;
    size_t length;
};

/* The arguments of "%.*s" that quote a view in a message, cut to a readable length. */
#define RA_QUOTE(view) (int)((view).length < 60 ? (view).length : 60), (view).at

/* These ignore the locale, which belongs to the host. */
static inline bool ra_is_blank(char c) {
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\f' || c == '\v');
}

static inline bool ra_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char ra_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool ra_is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* -1 if it is no hex digit. */
static inline int ra_hex_digit(char c) {
    int lower = c | 0x20;
    return ra_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static inline struct ra_view ra_view_of(const char *string) {
    return (struct ra_view){string, strlen(string)};
}

static inline struct ra_view ra_view_between(const char *start, const char *end) {
    return (struct ra_view){start, (size_t)(end - start)};
}

static inline const char *ra_view_end(struct ra_view view) {
    return view.at + view.length;
}

static inline struct ra_view ra_view_after(struct ra_view view, size_t skipped) {
    return (struct ra_view){view.at + skipped, view.length - skipped};
}

static inline struct ra_view ra_view_trim(struct ra_view view) {
    while (view.length && ra_is_blank(view.at[0]))
        view = ra_view_after(view, 1);
    while (view.length && ra_is_blank(view.at[view.length - 1]))
        view.length--;
    return view;
}

static inline bool ra_view_equal(struct ra_view a, struct ra_view b) {
    return a.length == b.length && (!a.length || memcmp(a.at, b.at, a.length) == 0);
}

/* Whether it starts with `prefix`, which is in lower case, in any letter case. */
static inline bool ra_view_starts(struct ra_view view, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (i == view.length || ra_lower(view.at[i]) != prefix[i])
            return false;
    return true;
}

/* Whether it is `word`, which is in lower case, in any letter case. */
static inline bool ra_view_is(struct ra_view view, const char *word) {
    return ra_view_starts(view, word) && view.length == strlen(word);
}

/* NULL if it is not there. */
static inline const char *ra_view_find(struct ra_view view, const char *string) {
    return memmem(view.at, view.length, string, strlen(string));
}

/* Takes what comes before the first blank off a trimmed view, and leaves the rest trimmed. */
static inline struct ra_view ra_view_take_word(struct ra_view *rest) {
    struct ra_view word = {rest->at, 0};
    while (word.length < rest->length && !ra_is_blank(word.at[word.length]))
        word.length++;
    *rest = ra_view_trim(ra_view_after(*rest, word.length));
    return word;
}

/* Takes what comes before the first `separator`, or all of it, and the separator too. Both parts are trimmed. */
static inline struct ra_view ra_view_take_until(struct ra_view *rest, char separator) {
    const char *found = memchr(rest->at, separator, rest->length);
    struct ra_view item = found ? ra_view_between(rest->at, found) : *rest;
    *rest = ra_view_trim(ra_view_after(*rest, item.length + (found != nullptr)));
    return ra_view_trim(item);
}

#endif
