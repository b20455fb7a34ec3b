#include "cli/commands.h"
#include "plugin/output/output.h"

static enum ra_status add_reports(struct run *run, const struct input *input) {
    const struct ra_source *source = &input->source;
    if (!source->size)
        return run_fail(run, input->name, 1, "nothing to total: the file holds no report");
    return run_blame(run, input->name, ra_read_json(run->report, source->text, source->size, &run->error));
}

enum ra_status command_summary(struct run *run) {
    return input_for_each(run, add_reports);
}
