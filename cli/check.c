/* `racheck FILE...` and `racheck tables`: which oracles see what. */
#include "cli/commands.h"
#include "cli/crash.h"
#include "cli/progress.h"
#include "cli/sentinel.h"
#include "oracle/sentinel/sentinel.h"

#include <racheck/thumb2.h>

static void skip_execution(struct ra_report *report, const char *reason) {
    ra_report_skip(report, RA_ORACLE_EXECUTION, reason);
    ra_report_skip(report, RA_ORACLE_SIZE, reason);
}

static enum ra_status run_oracles(struct run *run, const struct listing *listing, bool *checked) {
    const struct ra_dump *dump = &listing->dump;
    bool has_claims = dump->claims.count != 0, has_others = dump->claims.count < dump->ops.count;
    enum ra_status status = has_others ? sentinel_check_ops(run, listing, checked) : RA_OK;
    if (status == RA_OK && has_claims)
        status = sentinel_check_records(run, listing, checked);
    if (has_others && !(listing->target && run->options->execute) && run->report->ran[RA_ORACLE_SENTINEL])
        ra_sentinel_note_no_catalogue(run->report);
    if (!listing->target)
        skip_execution(run->report, listing->backend ? "the backend names no target" : "the dump has no .target");
    else if (has_others && !run->options->execute)
        skip_execution(run->report, "no --execute");
    if (status == RA_OK && listing->target && (has_claims || run->options->execute))
        status = execute_listing(run, listing, checked);
    return status;
}

static enum ra_status check_listing(struct run *run, const struct listing *listing) {
    uint32_t count = listing->dump.ops.count;
    bool *checked = malloc(count);
    if (!checked)
        return ra_fail_memory(&run->error);
    memset(checked, true, count);
    uint32_t first_finding = run->report->findings.count, first_unchecked = run->report->unchecked.count;
    enum ra_status status = run_oracles(run, listing, checked);
    ra_report_sort(run->report, first_finding, first_unchecked);
    for (uint32_t i = 0; i < count; i++) {
        run->report->counts.ops_checked += checked[i];
        run->report->counts.ops_unchecked += !checked[i];
    }
    free(checked);
    return status == RA_OK && run->report->failed ? ra_fail_memory(&run->error) : status;
}

static enum ra_status check_input(struct run *run, const struct input *input) {
    if (input->kind == INPUT_GENERIC || input->kind == INPUT_MIR)
        return run_fail(run, input->name, input_target_line(input),
                        "%s is one side of an allocation; use `racheck alloc BEFORE AFTER`%s",
                        input->kind == INPUT_MIR ? "a MIR file" : "a generic dump",
                        input->kind == INPUT_MIR ? "" : ", or `racheck hash FILE`");
    enum ra_status status = RA_OK;
    if (input->kind == INPUT_IR) {
        pthread_mutex_lock(&llvm_lock);
        status = llvm_check_ir(run, input);
        pthread_mutex_unlock(&llvm_lock);
        return status;
    }
    struct listing listing;
    status = listing_read(run, input, PARSE_UNCLAIMED, &listing);
    if (status == RA_OK)
        status = check_listing(run, &listing);
    listing_free(&listing);
    return status;
}

enum ra_status command_check(struct run *run) {
    return input_for_each(run, check_input);
}

static void watch_case(void *context, uint32_t done, uint32_t total, const char *what) {
    const struct run *run = context;
    crash_watch((struct ra_site){.file = run->options->backend, .op = what});
    if (run->shows_progress)
        progress_show("cases", done, total);
}

enum ra_status command_tables(struct run *run) {
    const char *name = run->options->backend;
    if (name && !run->backend)
        return run_fail(run, nullptr, 0, "%s has no built-in tables; name your module with --backend PATH.so", name);
    const struct ra_backend *backend = run->backend ? run->backend : ra_thumb2_backend();
    struct ra_watch watch = {watch_case, run};
    enum ra_status status;
    crash_watch((struct ra_site){.file = name});
    if (run->options->execute) {
        status = execute_tables(run, backend, &watch);
    } else {
        skip_execution(run->report, "no --execute");
        status = ra_sentinel_tables(backend, &(struct ra_tables_extras){.watch = &watch}, run->report, &run->error);
    }
    crash_unwatch();
    return run_blame(run, name, status);
}
