#include "oracle/sentinel/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

static bool is_sigil(char c) {
    return c == '%' || c == '$';
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || (unsigned char)c > 127 || is_sigil(c) || c == '_' || c == '.' || c == '@';
}

static struct ra_word word_from(const char *at) {
    while (*at && !in_word(*at))
        at++;
    struct ra_word word = {at, 0};
    while (in_word(at[word.length]))
        word.length++;
    return word;
}

bool ra_word_next(const char *op_text, struct ra_word *word) {
    if (!word->text) {
        /* In `r0 = add r1, r2` and `r0, r1 = pair`, the first word is no mnemonic. */
        *word = word_from(op_text);
        const char *after = word->text + word->length;
        after += strspn(after, " \t");
        if (word->length && (*after == '=' || *after == ','))
            return true;
    }
    for (;;) {
        *word = word_from(word->text + word->length);
        if (!word->length)
            return false;
        const char *after = word->text + word->length;
        bool key = *after == '=' || (*after == ':' && (after[1] == ' ' || after[1] == ':'));
        if (!key && !isdigit((unsigned char)word->text[0]) && word->text[0] != '@')
            return true;
    }
}

bool ra_word_is(struct ra_word word, const char *name) {
    /* A sigil before a digit is all that tells %7 from an immediate. */
    if (word.length > 1 && is_sigil(word.text[0]) && !is_sigil(name[0]) && !isdigit((unsigned char)word.text[1]))
        word = (struct ra_word){word.text + 1, word.length - 1};
    else if (is_sigil(name[0]) && !is_sigil(word.text[0]))
        name++;
    size_t length = strlen(name);
    /* v0.4s is v0. */
    bool ends = length == word.length || (length < word.length && word.text[length] == '.');
    return ends && strncasecmp(word.text, name, length) == 0;
}

bool ra_text_names(const char *op_text, const char *name) {
    for (struct ra_word word = {}; ra_word_next(op_text, &word);)
        if (ra_word_is(word, name))
            return true;
    return false;
}

static bool in_list(const char *op_text, struct ra_word word) {
    const char *open = word.text, *close = word.text;
    while (open > op_text && (in_word(open[-1]) || strchr(" \t,-/|", open[-1])))
        open--;
    while (*close && (in_word(*close) || strchr(" \t,-/|", *close)))
        close++;
    return open > op_text && ((open[-1] == '{' && *close == '}') || (open[-1] == '[' && *close == ']'));
}

bool ra_text_names_alone(const char *op_text, const char *name) {
    bool named = false;
    for (struct ra_word word = {}; ra_word_next(op_text, &word);) {
        if (!ra_word_is(word, name))
            continue;
        if (in_list(op_text, word))
            return false;
        named = true;
    }
    return named;
}

bool ra_names_fall(const char *first, const char *second) {
    size_t stem = strcspn(first, digits);
    return first[stem] && stem == strcspn(second, digits) && second[stem] && strncmp(first, second, stem) == 0 &&
           strtoul(second + stem, nullptr, 10) < strtoul(first + stem, nullptr, 10);
}

bool ra_words_fall(const char *first, const char *second) {
    return !strpbrk(first, digits) && !strpbrk(second, digits) && strcasecmp(second, first) < 0;
}
