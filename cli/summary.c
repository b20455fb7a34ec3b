#include "cli/commands.h"
#include "plugin/output/output.h"

#include <errno.h>

/* A module's whole report is one line, so the limit on the lines of other input does not apply. Reading stops at
 * binary data, which ra_read_json refuses. */
static enum ra_status read_reports(struct run *run, FILE *file, const char *name, struct ra_text *text) {
    char piece[BUFSIZ];
    while (!text->failed && !feof(file) && !ferror(file)) {
        size_t length = fread(piece, 1, sizeof piece, file);
        if (text->length + length > RA_MAX_FILE_SIZE)
            return run_fail(run, name, 1, "the file is larger than the limit of %zu MiB", RA_MAX_FILE_SIZE >> 20);
        ra_text_append(text, piece, length);
        if (memchr(piece, '\0', length))
            break;
    }
    if (text->failed)
        return ra_fail_memory(&run->error);
    if (ferror(file))
        return run_fail(run, name, 0, "cannot read it: %s", strerror(errno));
    return text->length ? RA_OK : run_fail(run, name, 1, "nothing to total: the file holds no report");
}

static enum ra_status add_reports(struct run *run, void *, uint32_t index) {
    const char *path = run->options->files[index], *name = input_name(path);
    FILE *file = name == path ? fopen(path, "re") : stdin;
    if (!file)
        return run_fail(run, name, 0, "cannot read it: %s", strerror(errno));
    struct ra_text text = {};
    enum ra_status status = read_reports(run, file, name, &text);
    if (status == RA_OK)
        status = run_blame(run, name, ra_read_json(run->report, text.at, text.length, &run->error));
    ra_text_free(&text);
    if (name == path)
        fclose(file);
    return status;
}

enum ra_status command_summary(struct run *run) {
    return run_jobs(run, &(struct jobs){"files", run->options->file_count, 1, add_reports, nullptr});
}
