/* What the parts of the reader share. Failures stick in the scanner. */
#ifndef RA_GENERIC_STATE_H
#define RA_GENERIC_STATE_H

#include "ra/generic/endings.h"
#include "ra/generic/reader.h"

enum { RA_RECENT_WORD_BITS = 10, RA_PLAIN_MARGIN = 8 };

/* What a name has been found to mean. Zeroed, nothing is known. */
struct ra_name_role {
    struct ra_place reg;     /* of size 0 until the name is used as a register */
    uint32_t block_plus_one; /* in the function being read */
    uint8_t keyword;         /* enum ra_keyword */
    bool is_classified;
};

struct ra_recent_word {
    uint64_t bytes;
    ra_name name;
};

struct ra_label_use {
    ra_name label;
    uint32_t line; /* where it was first met, then where it starts its block */
    bool is_started;
};

enum ra_byte_order { RA_ORDER_UNSAID, RA_ORDER_LITTLE, RA_ORDER_BIG };

struct ra_generic_reader {
    struct ra_scanner scanner;
    struct ra_vocabulary *vocabulary;
    RA_VEC(struct ra_name_role) roles;                      /* by name */
    struct ra_recent_word recent[1 << RA_RECENT_WORD_BITS]; /* spares short words the hashing and comparing */

    struct ra_names lower_names; /* of the vocabulary's first `lowered_count` registers */
    ra_ids register_of_lower;    /* RA_NONE where several differ only in letter case */
    uint32_t lowered_count;
    struct ra_text lower;

    RA_VEC(struct ra_place) listed; /* the registers of one declaration */
    RA_VEC(struct ra_place) callee_saved;
    enum ra_byte_order byte_order;

    RA_VEC(struct ra_label_use) labels; /* by block number */
    RA_VEC(struct ra_operand) operands; /* of one op */

    RA_VEC(struct ra_guessed_ending) guesses; /* of one function */
};

/* An op as its line gives it, with its operands in the reader. */
struct ra_read_op {
    struct ra_op_head head;
    bool is_noreturn;
};

/* The name, which `roles` then reaches. */
ra_name ra_read_new_name(struct ra_generic_reader *reader, struct ra_word word);

static inline struct ra_recent_word *ra_recent_word(struct ra_generic_reader *reader, uint64_t tail) {
    return &reader->recent[tail * XXH_PRIME64_1 >> (64 - RA_RECENT_WORD_BITS)];
}

static inline ra_name ra_read_name(struct ra_generic_reader *reader, struct ra_word word) {
    if (word.is_quoted || word.length > sizeof word.tail)
        return ra_read_new_name(reader, word);
    struct ra_recent_word *recent = ra_recent_word(reader, word.tail);
    if (recent->bytes != word.tail)
        *recent = (struct ra_recent_word){word.tail, ra_read_new_name(reader, word)};
    return recent->name;
}

struct ra_place ra_read_new_register(struct ra_generic_reader *reader, ra_name name);

static inline struct ra_place ra_read_register(struct ra_generic_reader *reader, ra_name name) {
    struct ra_place known = reader->roles.at[name].reg;
    return known.size ? known : ra_read_new_register(reader, name);
}

/* Narrows a place by the byte range at the scanner. */
struct ra_place ra_read_range(struct ra_generic_reader *reader, struct ra_place whole);
/* The class of this name, or else the class of this one register. */
uint16_t ra_read_class(struct ra_generic_reader *reader);
/* The number of the block whose label is at the scanner. */
uint32_t ra_read_label(struct ra_generic_reader *reader);
struct ra_read_op ra_read_op(struct ra_generic_reader *reader, bool has_defs);
/* Reads a line if it is an op in the plainest form, and returns the start of the next; otherwise NULL. The line's break
 * must be followed by RA_PLAIN_MARGIN bytes that can be read. */
const char *ra_read_plain_op(struct ra_generic_reader *reader, const char *line, struct ra_op_head *head);

/* Hands over the scanner's failure, if any, and forgets it. */
enum ra_status ra_read_outcome(struct ra_generic_reader *reader, struct ra_error *error);

#endif
