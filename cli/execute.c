/* The execution and size oracles, on listings and on a backend's catalogue. */
#include "plugin/execute/execute.h"
#include "cli/commands.h"
#include "cli/crash.h"
#include "cli/progress.h"

static enum ra_status add_line(struct run *run, struct ra_execution *execution, const struct listing *listing,
                               uint32_t index) {
    const struct ra_dump_op *line = &listing->dump.ops.at[index];
    struct ra_site site = listing_site(listing, index);
    if (line->claims != RA_NONE)
        return ra_execution_add_claims(execution, &listing->dump, line, &site, index, &run->error);
    const void *op = run->options->execute ? listing_op(listing, index, nullptr) : nullptr;
    if (!op)
        return RA_OK;
    crash_watch(site);
    /* Where there is a catalogue, `racheck tables` tries the other assignments, once for each shape. */
    enum ra_status status = ra_execution_add_op(execution, op, !listing->backend->catalogue, &site, index, &run->error);
    crash_unwatch();
    return status;
}

static void show_progress(void *, uint32_t done, uint32_t total, const char *) {
    progress_show("ops", done, total);
}

enum ra_status execute_listing(struct run *run, const struct listing *listing, bool *checked) {
    struct ra_execution *execution = ra_execution_new(&ra_installed_equipment, listing->backend, listing->target);
    enum ra_status status = execution ? RA_OK : ra_fail_memory(&run->error);
    for (uint32_t i = 0; i < listing->dump.ops.count && status == RA_OK; i++)
        status = add_line(run, execution, listing, i);
    if (status == RA_OK) {
        static const struct ra_watch progress = {show_progress, nullptr};
        ra_execution_watch(execution, run->shows_progress ? &progress : nullptr);
        /* It uses every job by itself, and must not fork while another thread holds one of LLVM's locks. */
        pthread_mutex_lock(&llvm_lock);
        status = ra_execution_finish(execution, run->options->jobs, run->report, checked, &run->error);
        pthread_mutex_unlock(&llvm_lock);
    }
    ra_execution_free(execution);
    return run_blame(run, listing->file, status);
}

enum ra_status execute_tables(struct run *run, const struct ra_backend *backend, const struct ra_watch *watch) {
    return ra_execute_catalogue(backend, watch, run->options->jobs, run->report, &run->error);
}
