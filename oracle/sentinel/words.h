/* Reads an op's text for the registers that it names, knowing no syntax. */
#ifndef ORACLE_SENTINEL_WORDS_H
#define ORACLE_SENTINEL_WORDS_H

#include <stddef.h>

struct ra_word {
    const char *text; /* a zeroed word lies before the first */
    size_t length;
};

/* Steps to the next word that could be a register: not the mnemonic, a number, a `key:` or an `@symbol`. */
bool ra_word_next(const char *op_text, struct ra_word *word);

/* In any letter case, and with or without a leading % or $. */
bool ra_word_is(struct ra_word word, const char *name);

bool ra_text_names(const char *op_text, const char *name);

/* Whether the text shows the register to be an operand of its own, outside any list such as {r4, r5} or [R4, R5]. */
bool ra_text_names_alone(const char *op_text, const char *name);

/* Whether two names differ only in a final number, which is lower in the second: r10 then r9. */
bool ra_names_fall(const char *first, const char *second);
/* Whether neither name has a number, and the second comes first in the alphabet: y then x. */
bool ra_words_fall(const char *first, const char *second);

#endif
