#include "cli/commands.h"
#include "plugin/output/output.h"

static enum ra_status add_reports(struct run *run, void *, uint32_t index) {
    const char *path = run->options->files[index];
    struct ra_source source;
    /* A module's whole report is one line. */
    enum ra_status status = ra_source_load_up_to(&source, path, RA_MAX_FILE_SIZE, &run->error);
    if (status == RA_OK && source.size)
        status = ra_read_json(run->report, source.text, source.size, &run->error);
    else if (status == RA_OK)
        status = ra_fail(&run->error, RA_BAD_INPUT, 1, "nothing to total: the file holds no report");
    ra_source_free(&source);
    return run_blame(run, input_name(path), status);
}

enum ra_status command_summary(struct run *run) {
    return run_jobs(run, &(struct jobs){"files", run->options->file_count, 1, add_reports, nullptr});
}
