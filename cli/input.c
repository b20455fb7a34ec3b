#include "cli/input.h"

#include "ra/dump/dump.h"

#include <errno.h>
#include <strings.h>

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* A pipe has no extension, but LLVM's tools start their output in few ways. */
static enum input_kind kind_of_text(const struct ra_source *source) {
    struct ra_view text = {source->text, source->size};
    if (ra_view_starts(text, "; moduleid = ") || ra_view_starts(text, "source_filename = ") ||
        ra_view_starts(text, "target triple = ") || ra_view_starts(text, "target datalayout = "))
        return INPUT_IR;
    return ra_view_starts(text, "--- |") ? INPUT_MIR : INPUT_DUMP;
}

static enum ra_status copy_for_llvm(struct run *run, struct input *input) {
    const struct ra_source *source = &input->source;
    input->copy = tmpfile();
    if (!input->copy || fwrite(source->text, 1, source->size, input->copy) != source->size || fflush(input->copy) != 0)
        return run_fail(run, input->name, 0, "cannot copy it for LLVM: %s", strerror(errno));
    snprintf(input->copy_path, sizeof input->copy_path, "/proc/self/fd/%d", fileno(input->copy));
    input->path = input->copy_path;
    return RA_OK;
}

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

enum ra_status input_open(struct run *run, const char *path, struct input *input) {
    *input = (struct input){.path = path, .name = input_name(path), .target = ra_view_of("")};
    if (has_extension(path, ".ll") || has_extension(path, ".bc") || has_extension(path, ".mir")) {
        input->kind = has_extension(path, ".mir") ? INPUT_MIR : INPUT_IR;
        return RA_OK;
    }
    enum ra_status status = ra_source_load(&input->source, path, &run->error);
    if (status != RA_OK)
        return run_blame(run, input->name, status);
    input->kind = kind_of_text(&input->source);
    if (input->kind != INPUT_DUMP)
        return copy_for_llvm(run, input);
    input->target = ra_dump_peek_target(input->source.text, input->source.size);
    const char *backend = run->options->backend;
    if (ra_view_is(input->target.length || !backend ? input->target : ra_view_of(backend), "generic"))
        input->kind = INPUT_GENERIC;
    return RA_OK;
}

void input_close(struct input *input) {
    ra_source_free(&input->source);
    if (input->copy)
        fclose(input->copy);
    input->copy = nullptr;
}

uint32_t input_target_line(const struct input *input) {
    if (!input->target.length)
        return 0;
    struct ra_lines lines;
    ra_lines_open(&lines, input->source.text, (size_t)(input->target.at - input->source.text), nullptr);
    for (struct ra_view line; ra_lines_next(&lines, &line);) {
    }
    return lines.number;
}

static enum ra_status visit_file(struct run *run, void *context, uint32_t index) {
    input_visitor *const *visit = context;
    struct input input;
    enum ra_status status = input_open(run, run->options->files[index], &input);
    if (status == RA_OK)
        status = (*visit)(run, &input);
    input_close(&input);
    return status;
}

enum ra_status input_for_each(struct run *run, input_visitor *visit) {
    return run_jobs(run, &(struct jobs){"files", run->options->file_count, 1, visit_file, (void *)&visit});
}
