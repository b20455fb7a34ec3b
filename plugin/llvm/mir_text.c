#include "plugin/llvm/mir_text.h"

static bool is_instruction(struct ra_view line) {
    static const char *const others[] = {";", "}", "bb.", "successors:", "liveins:"};
    for (size_t i = 0; i < RA_COUNT_OF(others); i++)
        if (ra_view_starts(line, others[i]))
            return false;
    return line.length != 0;
}

static bool add_line(struct mir_text *text, struct ra_view line, uint32_t number, bool *in_body) {
    bool is_key = line.length && !ra_is_blank(line.at[0]) && line.at[0] != '#';
    if (!ra_view_starts(line, "failedisel:"))
        ra_text_append(&text->for_parser, line.at, line.length);
    ra_text_put(&text->for_parser, "\n");
    if (is_key)
        *in_body = text->functions.count && ra_view_starts(line, "body:");
    if (ra_view_starts(line, "name:")) {
        ra_text_put(&text->for_parser, "failedISel: true\n");
        ra_view_take_word(&line);
        return ra_vec_push(&text->functions, (struct mir_document){number, text->lines.count, 0, ra_view_trim(line)});
    }
    if (is_key || !*in_body || !is_instruction(ra_view_trim(line)))
        return true;
    ra_vec_last(&text->functions)->instruction_count++;
    return ra_vec_push(&text->lines, number) && ra_vec_push(&text->instructions, ra_view_trim(line));
}

enum ra_status mir_text_load(struct mir_text *text, const char *path, struct ra_error *error) {
    struct ra_lines lines;
    enum ra_status status = ra_source_load(&text->source, path, error);
    if (status != RA_OK || (status = ra_lines_open(&lines, text->source.text, text->source.size, error)) != RA_OK)
        return status;
    bool in_body = false;
    for (struct ra_view line; ra_lines_next(&lines, &line);)
        if (!add_line(text, line, lines.number, &in_body))
            return ra_fail_memory(error);
    if (text->for_parser.failed)
        return ra_fail_memory(error);
    return text->functions.count ? RA_OK : ra_fail(error, RA_BAD_INPUT, 0, "there is no machine function in it");
}

void mir_text_free(struct mir_text *text) {
    ra_source_free(&text->source);
    ra_text_free(&text->for_parser);
    free(text->functions.at);
    free(text->lines.at);
    free(text->instructions.at);
}

uint32_t mir_text_original_line(const struct mir_text *text, uint32_t line) {
    for (uint32_t i = 0; i < text->functions.count && text->functions.at[i].line < line; i++)
        line--;
    return line;
}

uint32_t mir_text_line_named_in(const struct mir_text *text, const char *message) {
    const char *quote = strchr(message, '\'');
    for (uint32_t i = text->functions.count; quote && i-- > 0;) {
        struct ra_view name = text->functions.at[i].name;
        if (strncmp(quote + 1, name.at, name.length) == 0 && quote[1 + name.length] == '\'')
            return text->functions.at[i].line;
    }
    return 0;
}
