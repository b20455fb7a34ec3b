/* A fast path for the lines that make up most of a dump: one space between tokens, short names that were met before,
 * no range, class or comment. It gives up on anything else and never reports a mistake; ops.c defines the syntax.
 * Tokens are taken eight bytes at a time, as a loop over their bytes costs a mispredicted branch for each. */
#include "ra/generic/state.h"

#include <endian.h>

#define EACH_BYTE(value) (0x0101010101010101U * (uint64_t)(value))

struct cursor {
    const char *at;
    struct ra_operand *next, *end;
};

static inline uint64_t peek(const char *at) {
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return le64toh(bytes);
}

/* How many bytes come before the first whose top bit is set. */
static inline unsigned before_first(uint64_t marks) {
    marks &= EACH_BYTE(0x80);
    return marks ? (unsigned)__builtin_ctzll(marks) / 8 : 8;
}

static inline bool take(struct cursor *cursor, const char *text) {
    if (memcmp(cursor->at, text, strlen(text)) != 0)
        return false;
    cursor->at += strlen(text);
    return true;
}

/* Up to eight digits. As with a word, the caller sees whether more follows. */
static inline bool take_number(struct cursor *cursor, uint32_t *number) {
    uint64_t digits = peek(cursor->at) ^ EACH_BYTE('0');
    unsigned length = before_first(digits | (digits + EACH_BYTE(0x80 - 10)));
    if (!length)
        return false;
    digits <<= 64 - 8 * length;
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffU;
    uint64_t quads = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffffU;
    *number = (uint32_t)(quads * 10000 + (quads >> 32));
    cursor->at += length;
    return true;
}

/* 0, whose role is never known, if the word is not among the recent ones. */
static inline ra_name take_word(struct ra_generic_reader *reader, struct cursor *cursor) {
    uint64_t bytes = peek(cursor->at);
    unsigned length = before_first((bytes - EACH_BYTE('0')) & ~bytes);
    if (!length)
        return 0;
    uint64_t tail = __builtin_bswap64(bytes) >> (64 - 8 * length);
    const struct ra_recent_word *recent = ra_recent_word(reader, tail);
    cursor->at += length;
    return recent->bytes == tail ? recent->name : 0;
}

/* Whether the name has been read as a bare word that is no keyword. */
static inline bool is_ordinary(const struct ra_name_role *role) {
    return role->is_classified && role->keyword == RA_KEYWORD_NONE;
}

static RA_INLINE bool take_operand(struct ra_generic_reader *reader, struct cursor *cursor, enum ra_operand_kind kind) {
    if (cursor->next == cursor->end)
        return false;
    struct ra_operand *operand = cursor->next++;
    *operand = (struct ra_operand){.kind = (uint8_t)kind};
    uint32_t number = 0;
    if (take(cursor, "%")) {
        if (!take_number(cursor, &number))
            return false;
        operand->place = ra_virtual(number);
    } else if (take(cursor, "[")) {
        if (!take_number(cursor, &number) || !take(cursor, "]"))
            return false;
        operand->place = ra_slot(number);
    } else if (ra_is_digit(*cursor->at)) {
        take_number(cursor, &number);
        operand->kind = RA_OPERAND_IMMEDIATE;
        operand->immediate = number;
        return kind == RA_OPERAND_USE;
    } else {
        const struct ra_name_role *role = &reader->roles.at[take_word(reader, cursor)];
        operand->place = role->reg;
        return role->reg.size && is_ordinary(role);
    }
    return true;
}

static RA_INLINE bool take_list(struct ra_generic_reader *reader, struct cursor *cursor, enum ra_operand_kind kind) {
    do {
        if (!take_operand(reader, cursor, kind))
            return false;
    } while (take(cursor, ", "));
    return true;
}

static inline bool take_label(struct ra_generic_reader *reader, struct cursor *cursor, uint32_t *block) {
    if (ra_char_class(*cursor->at) != RA_CHAR_LETTER)
        return false;
    reader->scanner.at = cursor->at;
    *block = ra_read_label(reader);
    cursor->at = reader->scanner.at;
    return reader->scanner.status == RA_OK;
}

static inline bool take_phi_inputs(struct ra_generic_reader *reader, struct cursor *cursor) {
    do {
        uint32_t from = 0;
        if (!take_label(reader, cursor, &from) || !take(cursor, ":") || !take_operand(reader, cursor, RA_OPERAND_USE))
            return false;
        cursor->next[-1].link = from;
    } while (take(cursor, ", "));
    return true;
}

static inline bool take_targets(struct ra_generic_reader *reader, struct cursor *cursor) {
    do {
        if (cursor->next == cursor->end)
            return false;
        *cursor->next = ra_target(0);
        if (!take_label(reader, cursor, &cursor->next++->block))
            return false;
    } while (take(cursor, ", "));
    return true;
}

static inline void take_defs(struct ra_generic_reader *reader, struct cursor *cursor) {
    struct cursor start = *cursor;
    uint8_t flags = take(cursor, "tied ") ? RA_OPERAND_TIED : take(cursor, "early ") ? RA_OPERAND_EARLY : 0;
    if (take_list(reader, cursor, RA_OPERAND_DEF) && take(cursor, " = "))
        start.next->flags = flags;
    else
        *cursor = start;
}

static inline bool take_rest(struct ra_generic_reader *reader, struct cursor *cursor) {
    if (cursor->at[0] == ' ' && cursor->at[1] != '-' && take(cursor, " ") && !take_list(reader, cursor, RA_OPERAND_USE))
        return false;
    if (*cursor->at == '\n')
        return true;
    if (take(cursor, " clobber") && !(take(cursor, "s ") && take_list(reader, cursor, RA_OPERAND_CLOBBER)))
        return false;
    return !take(cursor, " -> ") || take_targets(reader, cursor);
}

const char *ra_read_plain_op(struct ra_generic_reader *reader, const char *line, struct ra_op_head *head) {
    struct cursor cursor = {ra_skip_spaces(line), reader->operands.at, reader->operands.at + reader->operands.capacity};
    take_defs(reader, &cursor);
    head->name = take_word(reader, &cursor);
    const struct ra_name_role *role = &reader->roles.at[head->name];
    head->kind = ra_kind_of_keyword((enum ra_keyword)role->keyword, RA_OP_ORDERED);
    if (head->kind == RA_OP_ORDERED && !is_ordinary(role))
        return nullptr;
    if (!(head->kind == RA_OP_PHI ? take(&cursor, " ") && take_phi_inputs(reader, &cursor)
                                  : take_rest(reader, &cursor)))
        return nullptr;
    reader->operands.count = (uint32_t)(cursor.next - reader->operands.at);
    return take(&cursor, "\n") || take(&cursor, "\r\n") ? cursor.at : nullptr;
}
