/* The characters and keywords of the generic format, which the reader and the printer must agree on. */
#ifndef RA_GENERIC_SYNTAX_H
#define RA_GENERIC_SYNTAX_H

#include "ra/dump/view.h"
#include "ra/function/function.h"

/* Each with the flag that it sets, if it is a modifier. */
#define RA_KEYWORDS(X) \
    X(EARLY, "early", RA_OPERAND_EARLY) \
    X(TIED, "tied", RA_OPERAND_TIED) \
    X(ZEXT, "zext", RA_OPERAND_ZERO_REST) \
    X(FRESH, "fresh", RA_OPERAND_DROP_REST) \
    X(MAYBE, "maybe", RA_OPERAND_DOUBTFUL) \
    X(PURE, "pure", 0) \
    X(COMMUTATIVE, "commutative", 0) \
    X(RETURNS, "returns", 0) \
    X(NORETURN, "noreturn", 0) \
    X(COPY, "copy", 0) \
    X(PHI, "phi", 0) \
    X(JUMP, "jump", 0) \
    X(UNDEF, "undef", 0) \
    X(CLOBBERS, "clobbers", 0) \
    X(OVERWRITES, "overwrites", 0)

#define RA_KEYWORD_ENUM(id, text, flag) RA_KEYWORD_##id,
enum ra_keyword { RA_KEYWORD_NONE, RA_KEYWORDS(RA_KEYWORD_ENUM) RA_KEYWORD_COUNT };
#undef RA_KEYWORD_ENUM

struct ra_keyword_entry {
    const char *text;
    uint8_t operand_flag;
};

extern const struct ra_keyword_entry ra_keywords[RA_KEYWORD_COUNT];

enum ra_keyword ra_keyword_spelled(const char *text, size_t length);

static inline enum ra_op_kind ra_kind_of_keyword(enum ra_keyword keyword, enum ra_op_kind otherwise) {
    return keyword == RA_KEYWORD_COPY   ? RA_OP_COPY
           : keyword == RA_KEYWORD_PHI  ? RA_OP_PHI
           : keyword == RA_KEYWORD_JUMP ? RA_OP_JUMP
                                        : otherwise;
}

enum ra_char_class { RA_CHAR_OTHER, RA_CHAR_SPACE, RA_CHAR_DIGIT, RA_CHAR_LETTER };

extern const uint8_t ra_char_classes[256];

static inline enum ra_char_class ra_char_class(char c) {
    return (enum ra_char_class)ra_char_classes[(unsigned char)c];
}

static inline bool ra_is_word_char(char c) {
    return ra_char_class(c) >= RA_CHAR_DIGIT;
}

static inline bool ra_ends_in_branch(const struct ra_function *function, const struct ra_block *block) {
    return block->end_op > block->first_op &&
           function->ops.at[block->end_op - 1].targets < function->ops.at[block->end_op - 1].end;
}

/* Whether a block whose last ordered op is this one ends the function rather than falling through. */
static inline bool ra_op_ends_function(const struct ra_op *op) {
    return op->targets == op->end && (op->defs == op->inputs || (op->flags & RA_OP_RETURNS));
}

#endif
