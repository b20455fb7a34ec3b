#include "ra/dump/lines.h"
#include "ra/dump/reader.h"

#define NO_BREAK_SPACE "\xc2\xa0"

struct ra_view ra_dump_peek_target(const char *text, size_t size) {
    struct ra_lines lines;
    if (ra_lines_open(&lines, text, size, nullptr) != RA_OK)
        return ra_view_of("");
    bool in_comment = false;
    for (struct ra_view line; ra_lines_next(&lines, &line);) {
        line = ra_view_trim(line);
        if (in_comment || ra_view_starts(line, "/*")) {
            const char *close = ra_view_find(line, "*/");
            in_comment = !close;
            line = ra_view_between(close ? close + 2 : ra_view_end(line), ra_view_end(line));
        }
        line = ra_without_comment(line);
        struct ra_view first = ra_view_take_word(&line);
        if (ra_view_is(first, ".target"))
            return ra_view_take_word(&line);
        if (first.length && !strchr(".@#;", first.at[0]) && first.at[first.length - 1] != ':')
            break;
    }
    return ra_view_of("");
}

static void assign_roles(struct ra_reader *reader, const char *comment_starts) {
    reader->roles[';'] = RA_CHAR_SEPARATOR;
    reader->roles['/'] = RA_CHAR_SLASH;
    reader->roles['"'] = RA_CHAR_QUOTE;
    reader->roles['\''] = RA_CHAR_TICK;
    for (const char *start = comment_starts; start && *start; start++)
        reader->roles[(unsigned char)*start] = RA_CHAR_COMMENT;
}

/* Until claims or macros appear, each text so far is one bare op, and so is a line that equals it. Most lines do. */
static uint32_t repeated_op(const struct ra_reader *reader, struct ra_view text) {
    const struct ra_dump *dump = reader->dump;
    const struct ra_assembly_state *state = &reader->assembly;
    if (!text.length || !ra_is_letter(text.at[0]) || dump->claims.count || dump->has_macros ||
        state->macros.entries.count)
        return RA_NONE;
    return ra_names_find(&dump->texts, text.at, text.length);
}

static bool read_line(struct ra_reader *reader, struct ra_view line) {
    if (!reader->disassembly.active && !reader->assembly.comment_line) {
        struct ra_view text = ra_view_trim(line);
        /* Debug information makes most lines indented directives. */
        if (text.at != line.at && ra_view_starts(text, "."))
            return ra_read_assembly(reader, text);
        uint32_t repeated = repeated_op(reader, text);
        if (repeated != RA_NONE)
            return ra_reader_add_known_op(reader, repeated) != nullptr;
        reader->disassembly.active = ra_starts_disassembly(line);
    }
    return reader->disassembly.active ? ra_read_disassembly(reader, line) : ra_read_assembly(reader, line);
}

/* The length of the ESC [ ... m that starts `text`, or 0. */
static size_t colour_length(struct ra_view text) {
    if (!ra_view_starts(text, "\033["))
        return 0;
    size_t length = 2;
    while (length < text.length && (ra_is_digit(text.at[length]) || text.at[length] == ';'))
        length++;
    return length < text.length && text.at[length] == 'm' ? length + 1 : 0;
}

/* Disassemblers colour their output on a terminal, and text from a web page has no-break spaces. */
static bool is_decorated(struct ra_view text) {
    return memchr(text.at, '\033', text.length) ||
           (memchr(text.at, NO_BREAK_SPACE[0], text.length) && ra_view_find(text, NO_BREAK_SPACE));
}

static bool make_plain(struct ra_reader *reader, struct ra_view *line) {
    ra_text_clear(&reader->joined);
    for (struct ra_view rest = *line; rest.length;) {
        bool is_space = ra_view_starts(rest, NO_BREAK_SPACE);
        size_t colour = colour_length(rest);
        ra_text_append(&reader->joined, is_space ? " " : rest.at, !colour);
        rest = ra_view_after(rest, colour ? colour : is_space ? strlen(NO_BREAK_SPACE) : 1);
    }
    return ra_reader_keep_joined(reader, line);
}

static bool read_lines(struct ra_reader *reader, struct ra_lines *lines) {
    const struct ra_dump *dump = reader->dump;
    bool has_decoration = is_decorated(ra_view_between(lines->next, lines->end));
    for (struct ra_view line; ra_lines_next(lines, &line);) {
        reader->line = lines->number;
        if ((has_decoration && is_decorated(line) && !make_plain(reader, &line)) || !read_line(reader, line))
            return false;
        if (dump->ops.count + dump->labels.count + dump->data.count > RA_MAX_DUMP_ITEMS)
            return ra_reader_fail(reader, "there are more ops, labels and data than the limit of %u",
                                  RA_MAX_DUMP_ITEMS);
    }
    return ra_finish_assembly(reader) && ra_finish_disassembly(reader);
}

enum ra_status ra_dump_read(struct ra_dump *dump, const char *text, size_t size, const char *comment_starts,
                            struct ra_error *error) {
    *dump = (struct ra_dump){};
    struct ra_lines lines;
    struct ra_reader reader = {.dump = dump, .error = error, .status = ra_lines_open(&lines, text, size, error)};
    assign_roles(&reader, comment_starts);
    if (reader.status == RA_OK && read_lines(&reader, &lines))
        ra_reader_close_function(&reader);
    ra_names_free(&reader.assembly.entries);
    ra_names_free(&reader.assembly.macros);
    ra_names_free(&reader.folded_registers);
    ra_vec_free(&reader.is_untracked);
    ra_text_free(&reader.folded);
    ra_text_free(&reader.joined);
    return reader.status;
}

void ra_dump_free(struct ra_dump *dump) {
    free(dump->functions.at);
    free(dump->ops.at);
    free(dump->labels.at);
    free(dump->data.at);
    free(dump->claims.at);
    free(dump->rewrites.at);
    free(dump->bytes.at);
    free(dump->listed.at);
    ra_names_free(&dump->texts);
    ra_names_free(&dump->registers);
    ra_names_free(&dump->strings);
    *dump = (struct ra_dump){};
}
