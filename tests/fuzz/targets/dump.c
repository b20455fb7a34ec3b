/* Dumps and listings, with claims and .rewrite records, through the sentinel oracle and each view of --print. */
#include "cli/sentinel.h"
#include "tests/fuzz/command.h"

/* As the command does, but without the emulator and the assembler. */
static enum ra_status check_listing(struct run *run, const struct input *input) {
    struct listing listing;
    enum ra_status status = listing_read(run, input, PARSE_UNCLAIMED, &listing);
    bool *checked = calloc((size_t)listing.dump.ops.count + 1, sizeof *checked);
    if (status == RA_OK)
        status = sentinel_check_ops(run, &listing, checked);
    promise(!run->report->findings.count, fuzz_shown(run->report));
    if (status == RA_OK)
        status = sentinel_check_records(run, &listing, checked);
    free(checked);
    listing_free(&listing);
    return status;
}

static enum ra_status check(struct run *run) {
    return input_for_each(run, check_listing);
}

void fuzz(struct ra_view input) {
    struct ra_report report = {};
    if (fuzz_command(check, (struct options){}, &input, 1, &report)) {
        fuzz_render(&report);
        enum phase phase = (enum phase)(input.length % (PHASE_REWRITE + 1));
        fuzz_command(command_print, (struct options){.phase = phase}, &input, 1, nullptr);
    }
    ra_report_clear(&report);
}
