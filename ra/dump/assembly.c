/* Splits assembly into statements as GNU as does, and tells labels, directives and ops apart. */
#include "ra/dump/lines.h"
#include "ra/dump/reader.h"

static bool is_symbol_char(char c) {
    return ra_is_letter(c) || ra_is_digit(c) || c == '_' || c == '.' || c == '$' || (unsigned char)c >= 0x80;
}

/* Just past the string that opens at `at`. One that is never closed runs to the end. */
static const char *skip_string(const char *at, const char *end) {
    for (const char *inside = at + 1; inside < end; inside += *inside == '\\' && inside + 1 < end ? 2 : 1)
        if (*inside == '"')
            return inside + 1;
    return end;
}

/* Just past a character constant, such as ';' or '\''. */
static const char *skip_character(const char *at, const char *end) {
    ptrdiff_t length = end - at > 1 && at[1] == '\\' ? 4 : 3;
    return end - at >= length && at[length - 1] == '\'' ? at + length : at + 1;
}

static struct ra_view leading_symbol(struct ra_view text) {
    const char *at = text.at, *end = ra_view_end(text);
    if (at < end && *at == '"')
        return ra_view_between(at, skip_string(at, end));
    while (at < end && is_symbol_char(*at))
        at++;
    return ra_view_between(text.at, at);
}

/* `Op::Add` is no label. */
static bool take_label(struct ra_view *statement, struct ra_view *name) {
    *name = leading_symbol(*statement);
    struct ra_view rest = ra_view_trim(ra_view_after(*statement, name->length));
    if (!name->length || !ra_view_starts(rest, ":") || ra_view_starts(rest, "::"))
        return false;
    *statement = ra_view_trim(ra_view_after(rest, 1));
    return true;
}

static bool read_label(struct ra_reader *reader, struct ra_view name) {
    struct ra_assembly_state *state = &reader->assembly;
    const struct ra_dump *dump = reader->dump;
    bool is_local = name.at[0] == '.' || name.at[0] == '$' || ra_is_digit(name.at[0]);
    if (!is_local && (state->entry_follows || ra_names_find(&state->entries, name.at, name.length) != RA_NONE)) {
        state->entry_follows = false;
        return ra_reader_open_function(reader, name, RA_SCOPE_DECLARED) && ra_reader_add_label(reader, name);
    }
    if (state->in_data)
        return true;
    bool may_name =
        reader->scope == RA_SCOPE_NONE || (reader->scope == RA_SCOPE_GUESSED && !ra_vec_last(&dump->functions)->name &&
                                           ra_vec_last(&dump->functions)->ops.first == dump->ops.count);
    if (!is_local && may_name && !ra_reader_open_function(reader, name, RA_SCOPE_GUESSED))
        return false;
    return ra_reader_add_label(reader, name);
}

static bool read_op(struct ra_reader *reader, struct ra_view statement, struct ra_view name, struct ra_view rest) {
    const char *unreadable = nullptr;
    if (ra_view_starts(rest, ".req") && ra_view_is(leading_symbol(rest), ".req")) {
        reader->dump->has_macros = true;
        unreadable = "register aliases are not expanded";
    } else if (reader->assembly.macros.entries.count) {
        if (!ra_reader_fold(reader, name, &name))
            return false;
        if (ra_names_find(&reader->assembly.macros, name.at, name.length) != RA_NONE)
            unreadable = "macros are not expanded";
    }
    return ra_reader_add_op(reader, statement, unreadable) != nullptr;
}

static bool read_statement(struct ra_reader *reader, struct ra_view statement) {
    bool is_skipped = reader->assembly.skipped.depth != 0;
    struct ra_view name;
    while (take_label(&statement, &name))
        if (!is_skipped && !read_label(reader, name))
            return false;
    if (!statement.length)
        return true;
    struct ra_view rest = ra_view_trim(ra_view_after(statement, name.length));
    bool has_dot = statement.at[0] == '.';
    /* In an op dump, `r0 = r1` may well be an op. */
    if (name.length && ra_view_starts(rest, "=") && (has_dot || reader->assembly.saw_directive))
        return true;
    if (has_dot)
        return ra_read_directive(reader, statement);
    return is_skipped || read_op(reader, statement, name, rest);
}

/* Where the statement at `at` is interrupted: by a separator, by a comment of either kind, or by the line's end. */
static const char *find_break(const struct ra_reader *reader, const char *at, const char *end) {
    while ((at = ra_reader_skip_plain(reader, at, end)) < end) {
        enum ra_char_role role = reader->roles[(unsigned char)*at];
        if (role == RA_CHAR_QUOTE)
            at = skip_string(at, end);
        else if (role == RA_CHAR_TICK)
            at = skip_character(at, end);
        else if (role == RA_CHAR_SLASH && (at + 1 == end || (at[1] != '/' && at[1] != '*')))
            at += 1;
        else
            break;
    }
    return at;
}

/* What follows the open block comment on this line. */
static struct ra_view leave_comment(struct ra_reader *reader, struct ra_view line) {
    const char *close = ra_view_find(line, "*/");
    if (!close)
        return ra_view_after(line, line.length);
    reader->assembly.comment_line = 0;
    return ra_view_between(close + 2, ra_view_end(line));
}

/* Compilers pad a statement out to the column of its comment, which is slow to trim a blank at a time. */
static struct ra_view without_padding(struct ra_view text) {
    enum { STEP = 8 };
    while (text.length >= STEP && memcmp(ra_view_end(text) - STEP, "        ", STEP) == 0)
        text.length -= STEP;
    return text;
}

/* Takes the next statement off `line`, and leaves what ended it. Its block comments become blanks. */
static bool take_statement(struct ra_reader *reader, struct ra_view *line, struct ra_view *statement) {
    const char *end = ra_view_end(*line);
    struct ra_text *joined = &reader->joined;
    for (bool is_whole = true;; is_whole = false) {
        const char *stop = find_break(reader, line->at, end);
        *statement = ra_view_trim(without_padding(ra_view_between(line->at, stop)));
        *line = ra_view_between(stop, end);
        bool goes_on = ra_view_starts(*line, "/*");
        if (is_whole && !goes_on)
            return true;
        if (is_whole)
            ra_text_clear(joined);
        ra_text_append(joined, " ", joined->length && statement->length);
        ra_text_append(joined, statement->at, statement->length);
        if (!goes_on)
            break;
        reader->assembly.comment_line = reader->line;
        *line = leave_comment(reader, ra_view_after(*line, 2));
    }
    return ra_reader_keep_joined(reader, statement);
}

static bool read_statements(struct ra_reader *reader, struct ra_view line) {
    for (struct ra_view statement;; line = ra_view_after(line, 1)) {
        if (!take_statement(reader, &line, &statement) || !read_statement(reader, statement))
            return false;
        if (!line.length)
            return true;
        if (!ra_refuse_misspelt_claims(reader, line))
            return false;
        if (reader->roles[(unsigned char)line.at[0]] != RA_CHAR_SEPARATOR)
            return true;
    }
}

/* A line that starts with # is a comment (#APP, # 1 "a.c"), unless the C preprocessor was meant to see it. */
static bool read_hash_line(struct ra_reader *reader, struct ra_view line) {
    static const char *const commands[] = {"include", "define", "if", "ifdef", "ifndef"};
    struct ra_view command = leading_symbol(ra_view_after(line, 1));
    for (size_t i = 0; i < RA_COUNT_OF(commands); i++) {
        if (ra_view_equal(command, ra_view_of(commands[i]))) {
            reader->dump->has_macros = true;
            return ra_reader_add_op(reader, line, "the C preprocessor is not run") != nullptr;
        }
    }
    return true;
}

/* Whether the op's last word is the label, or `1b` for the label `1`. */
static bool refers_to(struct ra_view op, struct ra_view label) {
    const char *end = ra_view_end(op), *start = end;
    while (start > op.at && is_symbol_char(start[-1]))
        start--;
    return ra_view_equal(ra_view_between(start, end - (start < end && ra_is_digit(label.at[0]))), label);
}

/* With bytes the text is free-form, and a loop or a sequence needs its labels, so only otherwise is one split off. */
static bool read_claimed_op(struct ra_reader *reader, struct ra_view text, struct ra_view claims) {
    struct ra_view rest = text, label;
    if (take_label(&rest, &label) && rest.length && !ra_view_find(rest, ";") && !ra_view_find(claims, "bytes") &&
        !refers_to(rest, label)) {
        if (!read_label(reader, label))
            return false;
        text = rest;
    }
    if (!text.length)
        return ra_reader_fail(reader, "claims go on the same line as their op, after it");
    return ra_reader_add_op(reader, text, nullptr) && ra_read_claims(reader, claims);
}

/* Whether what precedes `// ra:` is an op, and not the start of a comment or of a string. */
static bool can_have_claims(const struct ra_reader *reader, struct ra_view before) {
    if (!before.length)
        return true;
    enum ra_char_role role = reader->roles[(unsigned char)before.at[0]];
    if (role == RA_CHAR_COMMENT || role == RA_CHAR_SLASH)
        return false;
    struct ra_view label;
    while (take_label(&before, &label)) {
    }
    return !ra_view_starts(before, ".") || !ra_view_find(before, "\"");
}

bool ra_read_assembly(struct ra_reader *reader, struct ra_view line) {
    line = ra_view_trim(reader->assembly.comment_line ? leave_comment(reader, line) : line);
    while (ra_view_starts(line, "/*")) {
        reader->assembly.comment_line = reader->line;
        line = ra_view_trim(leave_comment(reader, ra_view_after(line, 2)));
    }
    if (!line.length)
        return true;
    if (line.at[0] == '#')
        return read_hash_line(reader, line);
    struct ra_view before, claims;
    if (ra_find_claims(line, &before, &claims) && can_have_claims(reader, before) && !reader->assembly.skipped.depth)
        return read_claimed_op(reader, ra_without_comment(before), claims);
    return read_statements(reader, line);
}

bool ra_finish_assembly(struct ra_reader *reader) {
    const struct ra_assembly_state *state = &reader->assembly;
    if (state->comment_line) {
        reader->line = state->comment_line;
        return ra_reader_fail(reader, "this comment is never closed");
    }
    if (state->skipped.depth) {
        reader->line = state->skipped.line;
        return ra_reader_fail(reader, "this has no `%s`", state->skipped.is_macro ? ".endm" : ".endr");
    }
    return true;
}
