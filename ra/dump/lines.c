#include "ra/dump/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_READ_SIZE = 64 << 10, LARGEST_READ_SIZE = 4 << 20 };

static bool has_magic(struct ra_view text, const char *magic) {
    return text.length >= strlen(magic) && memcmp(text.at, magic, strlen(magic)) == 0;
}

static const char *find_line_end(const char *at, const char *end, bool has_returns) {
    if (!has_returns) {
        const char *found = memchr(at, '\n', (size_t)(end - at));
        return found ? found : end;
    }
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

bool ra_lines_next(struct ra_lines *lines, struct ra_view *line) {
    if (lines->next == lines->end)
        return false;
    const char *stop = find_line_end(lines->next, lines->end, lines->has_returns);
    /* A NUL can only be the one that find_stray_nul lets pass, and no reader should see it. */
    *line = ra_view_between(lines->next, stop - (stop > lines->next && !stop[-1]));
    lines->number++;
    if (lines->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n')
        stop++;
    lines->next = stop + (stop < lines->end);
    return true;
}

static uint32_t line_holding(const char *text, const char *byte) {
    struct ra_lines lines = {text, byte + 1, 0, true};
    for (struct ra_view line; ra_lines_next(&lines, &line);) {
    }
    return lines.number;
}

/* Under -g, clang may echo a byte of data as the whole text of a comment, even a NUL. */
static const char *find_stray_nul(struct ra_view text, size_t from) {
    const char *end = ra_view_end(text);
    for (const char *nul = text.at + from; (nul = memchr(nul, '\0', (size_t)(end - nul))); nul++) {
        bool starts_comment = nul - text.at >= 2 && nul[-1] == ' ' && nul[-2] && strchr("@#/;", nul[-2]);
        if (!starts_comment || (nul + 1 < end && nul[1] != '\n' && nul[1] != '\r'))
            return nul;
    }
    return nullptr;
}

/* What precedes `from` has passed already. */
static enum ra_status refuse_binary(struct ra_view text, size_t from, struct ra_error *error) {
    if (has_magic(text, "\xff\xfe") || has_magic(text, "\xfe\xff"))
        return ra_fail(error, RA_BAD_INPUT, 1, "this is UTF-16 text; save it as UTF-8");
    if (has_magic(text, "\177ELF") || has_magic(text, "!<arch>\n"))
        return ra_fail(error, RA_BAD_INPUT, 1, "this is a binary object or archive; give its `objdump -d` listing");
    if (has_magic(text, "BC\xc0\xde"))
        return ra_fail(error, RA_BAD_INPUT, 1, "this is binary LLVM bitcode; give it as a file whose name ends in .bc");
    const char *nul = find_stray_nul(text, from);
    if (!nul)
        return RA_OK;
    if (nul - text.at < 2 && ra_view_end(text) - nul > 2 && nul[1] && !nul[2])
        return ra_fail(error, RA_BAD_INPUT, 1, "this is UTF-16 text or binary data; save text as UTF-8");
    return ra_fail(error, RA_BAD_INPUT, line_holding(text.at, nul), "this is binary data, not text (a NUL byte)");
}

static enum ra_status refuse_size(struct ra_error *error) {
    return ra_fail(error, RA_BAD_INPUT, 1, "the file is larger than the limit of %zu MiB", RA_MAX_FILE_SIZE >> 20);
}

/* Hops from `*start`, where a line begins, to the last line end within the limit, so most text is never looked at. */
static enum ra_status refuse_long_lines(struct ra_view text, size_t longest, size_t *start, struct ra_error *error) {
    while (text.length - *start > longest) {
        const char *line = text.at + *start;
        const char *last = memrchr(line, '\n', longest + 1);
        if (!last)
            last = memrchr(line, '\r', longest + 1);
        if (!last)
            return ra_fail(error, RA_BAD_INPUT, line_holding(text.at, line),
                           "the line is longer than the limit of %zu MiB", longest >> 20);
        *start = (size_t)(last + 1 - text.at);
    }
    return RA_OK;
}

enum ra_status ra_lines_open_up_to(struct ra_lines *lines, const char *text, size_t size, size_t longest_line,
                                   struct ra_error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct ra_view all = {size ? text : "", size};
    *lines = (struct ra_lines){};
    size_t line_start = 0;
    enum ra_status status = size > RA_MAX_FILE_SIZE ? refuse_size(error) : refuse_binary(all, 0, error);
    if (status == RA_OK)
        status = refuse_long_lines(all, longest_line, &line_start, error);
    if (status != RA_OK)
        return status;
    if (has_magic(all, byte_order_mark))
        all = ra_view_after(all, strlen(byte_order_mark));
    *lines = (struct ra_lines){all.at, ra_view_end(all), 0, memchr(all.at, '\r', all.length) != nullptr};
    return RA_OK;
}

struct ra_view ra_without_comment(struct ra_view line) {
    const char *end = ra_view_end(line);
    for (const char *at = line.at; (at = memchr(at, '/', (size_t)(end - at))); at++)
        if (at + 1 < end && at[1] == '/')
            return ra_view_trim(ra_view_between(line.at, at));
    return ra_view_trim(line);
}

static enum ra_status fail_to_read(struct ra_error *error) {
    char buffer[128];
    int cause = errno;
    ra_fail(error, RA_IO_ERROR, 0, "cannot read it: %s", strerror_r(cause, buffer, sizeof buffer));
    errno = cause;
    return RA_IO_ERROR;
}

/* Checks each piece as it arrives, so that an endless or a huge bad input is refused before it fills memory. */
static enum ra_status read_all(struct ra_source *source, int file, size_t first_capacity, size_t longest_line,
                               struct ra_error *error) {
    for (size_t capacity = 0, line_start = 0;;) {
        if (source->size == capacity) {
            capacity = capacity ? capacity * 2 : first_capacity;
            capacity = capacity > RA_MAX_FILE_SIZE ? RA_MAX_FILE_SIZE + 1 : capacity;
            char *grown = realloc(source->text, capacity + 1);
            if (!grown)
                return ra_fail_memory(error);
            source->text = grown;
        }
        size_t from = source->size;
        ssize_t got = read(file, source->text + from, ra_min((uint32_t)(capacity - from), LARGEST_READ_SIZE));
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return fail_to_read(error);
        source->size += (size_t)got;
        source->text[source->size] = '\0';
        if (!got)
            return RA_OK;
        struct ra_view text = {source->text, source->size};
        enum ra_status status = text.length > RA_MAX_FILE_SIZE ? refuse_size(error) : refuse_binary(text, from, error);
        if (status == RA_OK)
            status = refuse_long_lines(text, longest_line, &line_start, error);
        if (status != RA_OK)
            return status;
    }
}

static enum ra_status read_file(struct ra_source *source, int file, size_t longest_line, struct ra_error *error) {
    struct stat about;
    if (fstat(file, &about) != 0)
        return fail_to_read(error);
    size_t size = S_ISREG(about.st_mode) ? (size_t)about.st_size : 0;
    if (size > RA_MAX_FILE_SIZE)
        return refuse_size(error);
    return read_all(source, file, size ? size + 1 : FIRST_READ_SIZE, longest_line, error);
}

enum ra_status ra_source_load_up_to(struct ra_source *source, const char *path, size_t longest_line,
                                    struct ra_error *error) {
    *source = (struct ra_source){};
    bool is_stdin = strcmp(path, "-") == 0;
    int file = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_to_read(error);
    enum ra_status status = read_file(source, file, longest_line, error);
    int cause = errno;
    if (!is_stdin)
        close(file);
    if (status != RA_OK)
        ra_source_free(source);
    errno = cause;
    return status;
}

void ra_source_free(struct ra_source *source) {
    free(source->text);
    *source = (struct ra_source){};
}
