/* The command's work on the fuzzers' inputs, without memory: the dump reader, the record judge, liveness, lowering. */
#include "cli/commands.h"
#include "tests/memory/failing.h"

#include <criterion/criterion.h>

#define INPUT(name) \
    (char[]) { \
        RA_SOURCE_ROOT "/tests/fuzz/inputs/" name \
    }
#define EXAMPLE(name) \
    (char[]) { \
        RA_SOURCE_ROOT "/docs/examples/inputs/" name \
    }

struct invocation {
    enum ra_status (*command)(struct run *);
    char *files[2];
    enum phase phase;
};

static enum ra_status invoke(const void *input, struct ra_report *report) {
    struct invocation invocation = *(const struct invocation *)input;
    struct options options = {
        .files = invocation.files, .file_count = invocation.files[1] ? 2 : 1, .jobs = 1, .phase = invocation.phase};
    struct run run = {.options = &options, .report = report, .workers = 1};
    enum ra_status status = invocation.command(&run);
    /* What would be printed must come out the same too. */
    if (status == RA_OK && run.out.length)
        ra_report_add_unchecked(report, RA_ORACLE_SENTINEL, &(struct ra_site){}, "%s", run.out.at);
    if (status == RA_OK && (run.out.failed || run.warnings.failed || report->failed))
        status = RA_NO_MEMORY;
    ra_text_free(&run.out);
    ra_text_free(&run.warnings);
    return status;
}

Test(commands, listings) {
    survive(invoke, &(struct invocation){command_check, .files = {INPUT("dump/gnu_objdump.txt")}}, RA_CONSISTENT);
    survive(invoke, &(struct invocation){command_check, .files = {INPUT("dump/assembly.s")}}, RA_INCOMPLETE);
    survive(invoke, &(struct invocation){command_check, .files = {INPUT("dump/macros.s")}}, RA_INCOMPLETE);
}

Test(commands, rewrite_records) {
    survive(invoke, &(struct invocation){command_check, .files = {INPUT("dump/rewrites.ops")}}, RA_FAULTY);
}

Test(commands, generic_dumps) {
    survive(invoke,
            &(struct invocation){command_alloc, .files = {EXAMPLE("lost.before.ops"), EXAMPLE("lost.after.ops")}},
            RA_FAULTY);
    survive(invoke,
            &(struct invocation){command_alloc, .files = {INPUT("generic/functions.ops"), EXAMPLE("lost.after.ops")}},
            RA_FAULTY);
    survive(invoke, &(struct invocation){command_hash, .files = {INPUT("generic/functions.ops")}}, RA_INCOMPLETE);
}

Test(commands, each_phase_of_a_listing) {
    for (enum phase phase = PHASE_OPS; phase <= PHASE_REWRITE; phase++)
        survive(invoke, &(struct invocation){command_print, {INPUT("dump/assembly.s")}, phase}, RA_INCOMPLETE);
    survive(invoke, &(struct invocation){command_hash, .files = {INPUT("dump/gnu_objdump.txt")}}, RA_INCOMPLETE);
}
