/* Text files as people save them, a line at a time. Every format that racheck reads starts here.
 *
 *     struct ra_lines lines;
 *     if (ra_lines_open(&lines, text, size, error) == RA_OK)
 *         for (struct ra_view line; ra_lines_next(&lines, &line);)
 *             parse(ra_without_comment(line), lines.number);
 */
#ifndef RA_DUMP_LINES_H
#define RA_DUMP_LINES_H

#include "ra/dump/view.h"

static constexpr size_t RA_MAX_FILE_SIZE = (size_t)1 << 30;
static constexpr size_t RA_MAX_LINE_LENGTH = (size_t)16 << 20;

struct ra_source {
    char *text; /* NUL-terminated */
    size_t size;
};

/* Reads a whole text file, or standard input for "-". It stops early at binary data or at the size limit.
 * Messages leave out the path. On failure there is nothing to free, and after RA_IO_ERROR errno says why. */
enum ra_status ra_source_load_up_to(struct ra_source *source, const char *path, size_t longest_line,
                                    struct ra_error *error);

static inline enum ra_status ra_source_load(struct ra_source *source, const char *path, struct ra_error *error) {
    return ra_source_load_up_to(source, path, RA_MAX_LINE_LENGTH, error);
}

void ra_source_free(struct ra_source *source);

struct ra_lines {
    const char *next, *end;
    uint32_t number; /* of the line that was last given out */
    bool has_returns;
};

/* Skips a byte-order mark, and refuses UTF-16, binary data and whatever is past the limits, so that reading cannot
 * fail. `text` need not be NUL-terminated. */
enum ra_status ra_lines_open_up_to(struct ra_lines *lines, const char *text, size_t size, size_t longest_line,
                                   struct ra_error *error);

static inline enum ra_status ra_lines_open(struct ra_lines *lines, const char *text, size_t size,
                                           struct ra_error *error) {
    return ra_lines_open_up_to(lines, text, size, RA_MAX_LINE_LENGTH, error);
}

/* The next line, untrimmed, without its LF, CRLF or lone CR. False at the end. */
bool ra_lines_next(struct ra_lines *lines, struct ra_view *line);

/* What comes before two slashes, trimmed. */
struct ra_view ra_without_comment(struct ra_view line);

#endif
