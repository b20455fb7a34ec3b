/* What GNU objdump -d and llvm-objdump -d print, with or without bytes, relocations and source lines. */
#include "ra/dump/reader.h"

enum { MOST_ADDRESS_DIGITS = 16, MOST_BYTES_A_LINE = 32, LONGEST_STEP = 16 };

/* `   12:  e8df f000   tbb [pc, r0]` */
struct row {
    uint64_t address;
    uint8_t bytes[MOST_BYTES_A_LINE];
    uint32_t byte_count;
    size_t unit;     /* the bytes in the first group of digits */
    bool is_aligned; /* the address is laid out as a disassembler would do it */
    bool has_tab;    /* between the bytes and the text */
    struct ra_view text;
};

static size_t read_hex(struct ra_view text, uint64_t *value) {
    size_t length = 0;
    uint64_t number = 0;
    for (int digit; length < text.length && (digit = ra_hex_digit(text.at[length])) >= 0; length++)
        number = number << 4 | (uint64_t)digit;
    *value = number;
    return length;
}

/* Takes a number that is printed as a whole, so that its low byte comes first in memory. */
static bool take_bytes(struct row *row) {
    uint64_t value;
    size_t digits = read_hex(row->text, &value);
    struct ra_view rest = ra_view_after(row->text, digits);
    if ((digits != 2 && digits != 4 && digits != 8) || row->byte_count + digits / 2 > MOST_BYTES_A_LINE)
        return false;
    /* A mnemonic such as `fadd` is followed by a tab, and bytes by a space. */
    if (rest.length && rest.at[0] != ' ' && (rest.at[0] != '\t' || value == 0xfadd))
        return false;
    if (row->byte_count && digits / 2 != row->unit)
        return false;
    row->unit = digits / 2;
    for (size_t i = 0; i < row->unit; i++)
        row->bytes[row->byte_count++] = (uint8_t)(value >> 8 * i);
    row->text = ra_view_after(rest, rest.length && rest.at[0] == ' ');
    return true;
}

/* What --visualize-jumps draws with. */
static bool is_arrow(char c) {
    return c == 'X' || c == '|' || c == '/' || c == '\\' || c == '-' || c == '+' || c == '>' || c == ',' || c == '\'';
}

static void split_bytes(struct row *row, struct ra_view text) {
    while (text.length && (ra_is_blank(text.at[0]) || is_arrow(text.at[0])))
        text = ra_view_after(text, 1);
    row->text = text;
    while (take_bytes(row)) {
    }
    struct ra_view trimmed = ra_view_trim(row->text);
    row->has_tab = memchr(row->text.at, '\t', (size_t)(trimmed.at - row->text.at)) != nullptr;
    row->text = trimmed;
}

static bool parse_row(struct ra_view line, struct row *row) {
    struct ra_view text = ra_view_trim(line);
    uint64_t address;
    size_t digits = read_hex(text, &address);
    if (!digits || digits > MOST_ADDRESS_DIGITS || digits + 1 >= text.length || text.at[digits] != ':' ||
        !ra_is_blank(text.at[digits + 1]))
        return false;
    size_t indent = (size_t)(text.at - line.at);
    size_t column = indent + digits;
    bool is_aligned = column % 4 == 0 && (column > 4 || text.at[digits + 1] == '\t') && !memchr(line.at, '\t', indent);
    *row = (struct row){.address = address, .is_aligned = is_aligned};
    split_bytes(row, ra_view_after(text, digits + 1));
    return true;
}

/* `00000010 <name>:`, or under --prefix-addresses `00000014 <name+0x4> op`. `rest` starts at the name. */
static bool parse_symbol(struct ra_view line, uint64_t *address, struct ra_view *rest) {
    size_t digits = read_hex(line, address);
    if (digits != 8 && digits != MOST_ADDRESS_DIGITS)
        return false;
    *rest = ra_view_trim(ra_view_after(line, digits));
    if (!ra_view_starts(*rest, "<") || !ra_view_find(*rest, ">"))
        return false;
    *rest = ra_view_after(*rest, 1);
    return true;
}

/* `a.o:     file format elf32-littlearm` */
static bool parse_header(struct ra_view line, struct ra_view *member, struct ra_view *format) {
    static const char marker[] = "file format ";
    const char *found = memchr(line.at, ':', line.length) ? ra_view_find(line, marker) : nullptr;
    if (!found)
        return false;
    *member = ra_view_trim(ra_view_between(line.at, found));
    *format = ra_view_between(found + strlen(marker), ra_view_end(line));
    if (member->length < 2 || member->at[--member->length] != ':' || ra_view_find(*format, "\""))
        return false;
    return ra_view_starts(*format, "elf") || ra_view_starts(*format, "pe") || ra_view_starts(*format, "coff") ||
           ra_view_starts(*format, "mach-o") || ra_view_is(*format, "binary") || ra_view_is(*format, "ihex");
}

static bool is_section_header(struct ra_view line) {
    return ra_view_starts(line, "disassembly of section ");
}

bool ra_starts_disassembly(struct ra_view line) {
    struct ra_view text = ra_view_trim(line), first, second;
    if (!text.length || text.at[text.length - 1] != ':') {
        struct row row;
        if (parse_row(line, &row))
            return row.byte_count && row.text.length && ra_is_letter(row.text.at[0]);
        return text.length && !ra_is_blank(line.at[0]) && !strchr("@#;", line.at[0]) && !ra_view_starts(line, "//") &&
               parse_header(text, &first, &second);
    }
    uint64_t address;
    return ra_view_starts(text, "in archive ") || is_section_header(text) || parse_symbol(text, &address, &first);
}

static bool starts_comment(const struct ra_reader *reader, struct ra_view text) {
    enum ra_char_role role = reader->roles[(unsigned char)text.at[0]];
    return role == RA_CHAR_COMMENT || role == RA_CHAR_SEPARATOR ||
           (role == RA_CHAR_SLASH && ra_view_starts(text, "//"));
}

/* Between < and > lies a symbol, which may hold comment characters and, if demangled, further brackets. */
static struct ra_view without_comment(const struct ra_reader *reader, struct ra_view text) {
    const char *end = ra_view_end(text);
    const char *symbol = memchr(text.at, '<', text.length);
    for (const char *at = text.at; (at = ra_reader_skip_plain(reader, at, end)) < end; at++)
        if (starts_comment(reader, ra_view_between(at, end)) && (!symbol || at <= symbol || ra_is_blank(at[-1])))
            return ra_view_trim(ra_view_between(text.at, at));
    return text;
}

/* `text` is `R_ARM_THM_CALL name`. */
static bool read_relocation(struct ra_reader *reader, uint64_t address, struct ra_view text) {
    struct ra_dump *dump = reader->dump;
    ra_view_take_word(&text);
    const char *symbol = ra_reader_keep(reader, text);
    if (reader->scope == RA_SCOPE_NONE || !text.length)
        return symbol != nullptr;
    const struct ra_dump_function *function = ra_vec_last(&dump->functions);
    if (dump->ops.count > function->ops.first && ra_vec_last(&dump->ops)->address == address)
        ra_vec_last(&dump->ops)->relocation = symbol;
    else if (dump->data.count > function->data.first && ra_vec_last(&dump->data)->address == address)
        ra_vec_last(&dump->data)->relocation = symbol;
    return symbol != nullptr;
}

/* Under --wide a relocation follows its op on the same line. */
static struct ra_view take_relocation(struct ra_view *text) {
    const char *found = memchr(text->at, ':', text->length) ? ra_view_find(*text, ": R_") : nullptr;
    if (!found)
        return ra_view_of("");
    struct ra_view relocation = ra_view_between(found + 2, ra_view_end(*text));
    while (found > text->at && !ra_is_blank(found[-1]))
        found--;
    *text = ra_view_trim(ra_view_between(text->at, found));
    return relocation;
}

/* Under --file-offsets, this follows each symbol: `1c <f+0x1c> (File Offset: 0x50)`. */
static const char file_offset[] = " (File Offset: ";

static struct ra_view without_file_offset(struct ra_view text) {
    const char *found = text.length && text.at[text.length - 1] == ')' ? ra_view_find(text, file_offset) : nullptr;
    return found ? ra_view_between(text.at, found) : text;
}

static bool add_op(struct ra_reader *reader, const struct row *row, struct ra_view text) {
    struct ra_dump *dump = reader->dump;
    const char *undecoded = reader->disassembly.marks_source
                                ? "the disassembler could not decode it; llvm-objdump may need --mcpu"
                                : "the disassembler could not decode it";
    bool is_undecoded = !text.length || text.at[0] == '<' || text.at[0] == '(';
    struct ra_dump_op *op =
        ra_reader_add_op(reader, text.length ? text : row->text, is_undecoded ? undecoded : nullptr);
    if (!op || !ra_reader_had_memory(reader, ra_vec_reserve(&dump->bytes, dump->bytes.count + row->byte_count)))
        return false;
    op->address = row->address;
    op->is_a32 =
        row->unit == 4 && dump->file_format && strstr(dump->file_format, "arm") && !strstr(dump->file_format, "arm64");
    op->bytes = (struct ra_range){dump->bytes.count, row->byte_count};
    for (uint32_t i = 0; i < row->byte_count; i++)
        dump->bytes.at[dump->bytes.count++] = row->bytes[i];
    reader->disassembly.shows_bytes = row->byte_count != 0;
    return true;
}

static bool read_row(struct ra_reader *reader, const struct row *row) {
    if (ra_view_starts(row->text, "r_") && row->text.at[0] == 'R')
        return read_relocation(reader, row->address, row->text);
    reader->disassembly.address = row->address;
    reader->disassembly.stray_line = 0;
    /* The bytes of a data object are shown beside one character for each. */
    if (!row->has_tab && row->text.length <= row->byte_count)
        return true;
    struct ra_view text = row->text, before, claims;
    bool has_claims = ra_find_claims(text, &before, &claims);
    struct ra_view relocation = take_relocation(&text);
    text = without_file_offset(without_comment(reader, text));
    bool added;
    if (ra_is_data_directive(text))
        added = ra_reader_add_datum(reader, text, row->address);
    else
        added = add_op(reader, row, text) && (!has_claims || ra_read_claims(reader, claims));
    return added && (!relocation.length || read_relocation(reader, row->address, relocation));
}

/* Under GNU objdump -S, a line of assembly source such as `1: ldr r0, [r1]` looks much like a row without bytes. */
static bool is_credible(const struct ra_disassembly_state *state, const struct row *row) {
    if (row->byte_count || state->marks_source || ra_view_starts(row->text, "r_"))
        return true;
    if (state->shows_bytes)
        return row->is_aligned && row->address > state->address;
    return row->is_aligned || (row->address % 2 == 0 && row->address - state->address <= LONGEST_STEP);
}

static bool start_function(struct ra_reader *reader, struct ra_view name, uint64_t address) {
    reader->disassembly.address = address;
    reader->disassembly.in_section = true;
    bool is_mapping_symbol = name.length >= 2 && name.at[0] == '$' && (name.length == 2 || name.at[2] == '.');
    return is_mapping_symbol || ra_reader_open_function(reader, name, RA_SCOPE_DECLARED);
}

static bool read_symbol(struct ra_reader *reader, uint64_t address, struct ra_view rest) {
    const char *tab = memchr(rest.at, '\t', rest.length);
    const char *close = memrchr(rest.at, '>', tab ? (size_t)(tab - rest.at) : rest.length);
    struct ra_view name = ra_view_between(rest.at, close ? close : rest.at);
    if (rest.at[rest.length - 1] == ':')
        return start_function(reader, name, address);
    if (!ra_view_find(name, "+0x") && !start_function(reader, name, address))
        return false;
    struct row row = {.address = address};
    rest = ra_view_after(rest, name.length + 1);
    if (ra_view_find(rest, file_offset) == rest.at)
        ra_view_take_until(&rest, ')');
    split_bytes(&row, rest);
    return read_row(reader, &row);
}

static bool read_header(struct ra_reader *reader, struct ra_view member, struct ra_view format) {
    ra_reader_close_function(reader);
    reader->disassembly = (struct ra_disassembly_state){
        .active = true, .marks_source = member.at[member.length + 1] == '\t', .member = ra_reader_keep(reader, member)};
    reader->dump->file_format = ra_reader_keep(reader, format);
    return reader->status == RA_OK;
}

static bool add_stray(struct ra_reader *reader, struct ra_view text) {
    text.length = text.length > RA_MAX_OP_LENGTH ? RA_MAX_OP_LENGTH : text.length;
    return ra_reader_add_op(reader, text, "this line is no part of a disassembly") != nullptr;
}

static bool read_other(struct ra_reader *reader, struct ra_view text) {
    struct ra_disassembly_state *state = &reader->disassembly;
    const struct ra_dump *dump = reader->dump;
    if (ra_view_starts(text, ".rewrite ") && dump->ops.count && ra_vec_last(&dump->ops)->claims != RA_NONE)
        return ra_read_directive(reader, text);
    if (!state->in_section || text.at[0] == ';' || ra_view_starts(text, "//") || ra_view_is(text, "...") ||
        ra_view_starts(text, "in archive ") || ra_view_find(text, ": warning: "))
        return true;
    if (!dump->ops.count && text.at[0] == '<' && text.at[text.length - 1] == ':')
        return ra_reader_fail(reader, "this disassembly has no addresses; list it with them");
    if (state->marks_source)
        return add_stray(reader, text);
    if (!state->stray_line) {
        state->stray = text;
        state->stray_line = reader->line;
    }
    return true;
}

bool ra_read_disassembly(struct ra_reader *reader, struct ra_view line) {
    struct ra_disassembly_state *state = &reader->disassembly;
    struct row row;
    if (parse_row(line, &row) && is_credible(state, &row) && (state->in_section || !state->member))
        return read_row(reader, &row);
    struct ra_view text = ra_view_trim(line), first, second;
    uint64_t address;
    if (parse_symbol(text, &address, &first))
        return read_symbol(reader, address, first);
    if (is_section_header(text)) {
        ra_reader_close_function(reader);
        state->in_section = true;
        return true;
    }
    if (parse_header(text, &first, &second))
        return read_header(reader, first, second);
    /* An excerpt starts anywhere. */
    state->in_section |= !state->member && reader->dump->ops.count;
    return !text.length || read_other(reader, text);
}

/* Source is shown above its ops, so what follows the last op is something else. */
bool ra_finish_disassembly(struct ra_reader *reader) {
    reader->line = reader->disassembly.stray_line;
    return !reader->line || add_stray(reader, reader->disassembly.stray);
}
