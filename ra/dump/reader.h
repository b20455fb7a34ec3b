/* The state that the parts of the dump reader share. Each call is false after a failure, which `status` then holds. */
#ifndef RA_DUMP_READER_H
#define RA_DUMP_READER_H

#include "ra/dump/dump.h"
#include "ra/text.h"

enum ra_scope {
    RA_SCOPE_NONE,    /* between functions */
    RA_SCOPE_GUESSED, /* in a function that only a bare label, or nothing, announced */
    RA_SCOPE_DECLARED
};

enum ra_char_role { RA_CHAR_PLAIN, RA_CHAR_COMMENT, RA_CHAR_SEPARATOR, RA_CHAR_SLASH, RA_CHAR_QUOTE, RA_CHAR_TICK };

/* The body of a macro or a repetition, which is not read. */
struct ra_skipped_body {
    uint32_t depth, line;
    bool is_macro;
};

struct ra_assembly_state {
    uint32_t comment_line; /* where the open block comment began, or 0 */
    struct ra_skipped_body skipped;
    struct ra_names entries; /* labels that were declared as functions or exported */
    struct ra_names macros;  /* in lower case */
    bool entry_follows;
    bool in_data, was_in_data; /* this section, and the one before */
    bool is_a32;
    bool saw_directive; /* one of an assembler's own */
};

struct ra_disassembly_state {
    bool active;
    bool in_section;
    bool marks_source; /* llvm-objdump starts each line of source with a semicolon; GNU objdump does not */
    bool shows_bytes;
    const char *member;
    uint64_t address;     /* of the latest symbol, op or datum */
    struct ra_view stray; /* the first line since the latest op that is no part of a disassembly */
    uint32_t stray_line;
};

struct ra_reader {
    struct ra_dump *dump;
    struct ra_error *error;
    enum ra_status status;
    uint32_t line;
    uint8_t roles[256]; /* enum ra_char_role */
    enum ra_scope scope;
    struct ra_assembly_state assembly;
    struct ra_disassembly_state disassembly;

    struct ra_names folded_registers; /* in lower case, with the ids of dump->registers */
    struct ra_range untracked;
    ra_ids is_untracked; /* for each register, as far as it reaches */
    struct ra_text folded, joined;
};

/* The first character that has a role, or `end`. */
static inline const char *ra_reader_skip_plain(const struct ra_reader *reader, const char *at, const char *end) {
    const uint8_t *roles = reader->roles;
    for (; end - at >= 4; at += 4) {
        const unsigned char *next = (const unsigned char *)at;
        if (roles[next[0]] | roles[next[1]] | roles[next[2]] | roles[next[3]])
            break;
    }
    while (at < end && roles[(unsigned char)*at] == RA_CHAR_PLAIN)
        at++;
    return at;
}

/* reader.c */
bool ra_reader_fail(struct ra_reader *reader, const char *format, ...) RA_PRINTF(2, 3);
/* Returns `allocated`, and fails if it is false. */
bool ra_reader_had_memory(struct ra_reader *reader, bool allocated);
/* A copy that the dump owns, or NULL. */
const char *ra_reader_keep(struct ra_reader *reader, struct ra_view text);
/* A copy of `joined` that the dump owns. */
bool ra_reader_keep_joined(struct ra_reader *reader, struct ra_view *kept);
/* In lower case, until the next call. */
bool ra_reader_fold(struct ra_reader *reader, struct ra_view text, struct ra_view *folded);

bool ra_reader_open_function(struct ra_reader *reader, struct ra_view name, enum ra_scope scope);
void ra_reader_close_function(struct ra_reader *reader);
/* NULL on failure. `unreadable` is a literal, or NULL. */
struct ra_dump_op *ra_reader_add_op(struct ra_reader *reader, struct ra_view text, const char *unreadable);
struct ra_dump_op *ra_reader_add_known_op(struct ra_reader *reader, uint32_t text);
bool ra_reader_add_label(struct ra_reader *reader, struct ra_view name);
bool ra_reader_add_datum(struct ra_reader *reader, struct ra_view text, uint64_t address);

/* assembly.c: a line of an op dump or of a compiler's listing. */
bool ra_read_assembly(struct ra_reader *reader, struct ra_view line);
bool ra_finish_assembly(struct ra_reader *reader);

/* directives.c: a statement that starts with a dot. */
bool ra_read_directive(struct ra_reader *reader, struct ra_view statement);
bool ra_is_data_directive(struct ra_view statement);

/* disassembly.c */
bool ra_starts_disassembly(struct ra_view line);
bool ra_read_disassembly(struct ra_reader *reader, struct ra_view line);
bool ra_finish_disassembly(struct ra_reader *reader);

/* claims.c */
/* Splits a line at `// ra:`, if it has that. */
bool ra_find_claims(struct ra_view line, struct ra_view *before, struct ra_view *claims);
/* Fails for a comment that was surely meant as claims, which would otherwise go unchecked. */
bool ra_refuse_misspelt_claims(struct ra_reader *reader, struct ra_view comment);
/* These two are about the latest op. */
bool ra_read_claims(struct ra_reader *reader, struct ra_view text);
bool ra_read_rewrite(struct ra_reader *reader, struct ra_view text);
bool ra_read_untracked(struct ra_reader *reader, struct ra_view text);

#endif
