#include "ra/generic/dump.h"

static const struct ra_word unnamed = {RA_UNNAMED_FUNCTION, sizeof RA_UNNAMED_FUNCTION - 1, true, 0};

static const char *const directives[] = {
    [RA_GENERIC_TARGET] = ".target", [RA_GENERIC_FUNCTION] = ".function",
    [RA_GENERIC_STOP] = ".stop",     [RA_GENERIC_REGISTER] = ".register",
    [RA_GENERIC_CLASS] = ".class",   [RA_GENERIC_CALLEE_SAVED] = ".callee_saved",
    [RA_GENERIC_ENDIAN] = ".endian",
};

enum ra_generic_directive ra_scan_directive(struct ra_scanner *scanner) {
    const char *start = scanner->at;
    if (*start != '.')
        return RA_GENERIC_NO_DIRECTIVE;
    struct ra_word word = ra_scan_word(scanner, "a directive");
    bool is_label = *scanner->at == ':';
    for (unsigned i = RA_GENERIC_TARGET; i < RA_COUNT_OF(directives) && !is_label; i++)
        if (ra_word_is(word, directives[i]))
            return (enum ra_generic_directive)i;
    scanner->at = start;
    if (!is_label)
        ra_scan_expected(scanner, ".function, .register, .class, .callee_saved, .endian, .stop or .target");
    return RA_GENERIC_NO_DIRECTIVE;
}

/* Unquoted, it is the rest of the line: names as compilers print them need no escapes. */
static struct ra_word scan_function_name(struct ra_scanner *scanner) {
    if (*scanner->at == '"')
        return ra_scan_quoted(scanner);
    const char *start = scanner->at;
    const char *end = start;
    while (!ra_ends_line(scanner->at)) {
        for (end = scanner->at; !ra_is_line_break(*end) && ra_char_class(*end) != RA_CHAR_SPACE;)
            end++;
        scanner->at = ra_skip_spaces(end);
    }
    if (end == start || ((unsigned char)*start > 0x7f && !ra_is_word_char(*start))) {
        scanner->at = start;
        ra_scan_expected(scanner, "the function's name");
    }
    return (struct ra_word){start, (uint32_t)(end - start), false, 0};
}

static void start_function(struct ra_generic_dump *dump, struct ra_scanner *scanner, struct ra_word name,
                           struct ra_lines rest) {
    if (memchr(name.text, '\0', name.length))
        ra_scan_fail(scanner, "a function's name cannot hold a NUL byte");
    uint32_t index = ra_names_intern(&dump->names, name.text, name.length);
    if (index < dump->functions.count) {
        ra_scan_fail(scanner, "there is already a function '%.80s', on line %u", ra_names_text(&dump->names, index),
                     ra_generic_function_line(dump, index));
        return;
    }
    if (dump->functions.count)
        ra_vec_last(&dump->functions)->end = rest.next;
    if (index == RA_NONE || !ra_vec_push(&dump->functions, rest))
        ra_scan_fail_memory(scanner);
}

static void check_target(struct ra_scanner *scanner) {
    const char *start = scanner->at;
    struct ra_word target = ra_scan_word(scanner, "the target's name");
    if (!ra_word_is(target, "generic")) {
        scanner->at = start;
        ra_scan_expected(scanner, "the target 'generic'");
    }
    ra_scan_end(scanner);
}

/* `rest` runs from this line to the end of the text. */
static void index_line(struct ra_generic_dump *dump, struct ra_scanner *scanner, struct ra_lines rest) {
    switch (ra_scan_directive(scanner)) {
    case RA_GENERIC_NO_DIRECTIVE:
    case RA_GENERIC_STOP:
        if (!dump->functions.count && !ra_ends_line(scanner->at))
            start_function(dump, scanner, unnamed, rest);
        break;
    case RA_GENERIC_TARGET:
        check_target(scanner);
        break;
    case RA_GENERIC_FUNCTION:
        start_function(dump, scanner, scan_function_name(scanner), rest);
        ra_scan_end(scanner);
        break;
    default:
        if (!ra_vec_push(&dump->declarations, rest))
            ra_scan_fail_memory(scanner);
    }
}

static void skip_lines_without_dots(struct ra_lines *lines) {
    const char *dot = memchr(lines->next, '.', (size_t)(lines->end - lines->next));
    const char *last_break = memrchr(lines->next, '\n', (size_t)((dot ? dot : lines->end) - lines->next));
    if (last_break) {
        lines->number += ra_count_bytes(lines->next, last_break + 1, '\n');
        lines->next = last_break + 1;
    }
}

enum ra_status ra_generic_index(struct ra_generic_dump *dump, const char *text, size_t length, const char *file,
                                struct ra_error *error) {
    struct ra_scanner scanner = {};
    struct ra_lines lines;
    dump->file = file;
    scanner.status = ra_lines_open(&lines, text, length, &scanner.error);
    for (struct ra_lines rest = lines; ra_scan_line(&scanner, &lines); rest = lines) {
        if (*scanner.at == '.' || !dump->functions.count)
            index_line(dump, &scanner, rest);
        if (dump->functions.count && !lines.has_returns)
            skip_lines_without_dots(&lines);
    }
    ra_scanner_free(&scanner);
    if (scanner.status != RA_OK && error)
        *error = scanner.error;
    return scanner.status;
}

void ra_generic_dump_free(struct ra_generic_dump *dump) {
    ra_vec_free(&dump->functions);
    ra_vec_free(&dump->declarations);
    ra_names_free(&dump->names);
}
