#include "cli/run.h"

#include "cli/crash.h"
#include "cli/progress.h"

#include <stdatomic.h>

/* Enough that one slow batch leaves the other threads something to do. */
enum { BATCHES_PER_WORKER = 32 };

pthread_mutex_t llvm_lock = PTHREAD_MUTEX_INITIALIZER;

enum ra_status run_blame(struct run *run, const char *file, enum ra_status status) {
    if (status != RA_OK)
        run->error_file = file;
    return status;
}

enum ra_status run_fail(struct run *run, const char *file, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ra_vfail(&run->error, RA_BAD_INPUT, line, format, arguments);
    va_end(arguments);
    return run_blame(run, file, RA_BAD_INPUT);
}

struct shared {
    const struct jobs *jobs;
    bool shows_progress;
    atomic_uint next_worker, next_batch, done;
    atomic_uint failed; /* some job that failed, so that none after it is needed; or RA_NONE */
};

/* Consecutive jobs, with a run of their own. */
struct batch {
    struct run run;
    struct ra_report report;
    enum ra_status status;
};

static enum ra_status run_range(struct run *run, struct shared *shared, uint32_t first, uint32_t end) {
    const struct jobs *jobs = shared->jobs;
    for (uint32_t index = first; index < end && index < shared->failed; index++) {
        enum ra_status status = jobs->work(run, jobs->context, index);
        crash_unwatch();
        if (status != RA_OK) {
            shared->failed = index;
            return status;
        }
        if (shared->shows_progress)
            progress_show(jobs->what, ++shared->done, jobs->count);
    }
    return RA_OK;
}

static enum ra_status run_in_turn(struct run *run, struct shared *shared) {
    struct run outer = *run;
    run->worker = 0;
    /* A single job's own jobs say more. */
    run->shows_progress &= shared->jobs->count == 1;
    shared->shows_progress &= shared->jobs->count > 1;
    enum ra_status status = run_range(run, shared, 0, shared->jobs->count);
    run->worker = outer.worker;
    run->shows_progress = outer.shows_progress;
    return status;
}

static enum ra_status take_batch(struct run *run, struct batch *batch) {
    if (batch->status != RA_OK) {
        run->error = batch->run.error;
        return run_blame(run, batch->run.error_file, batch->status);
    }
    ra_text_append(&run->out, ra_text_string(&batch->run.out), batch->run.out.length);
    ra_text_append(&run->warnings, ra_text_string(&batch->run.warnings), batch->run.warnings.length);
    run->out.failed |= batch->run.out.failed || batch->run.warnings.failed;
    return ra_report_merge(run->report, &batch->report);
}

struct team {
    const struct run *run;
    struct shared *shared;
    struct batch *batches;
    uint32_t batch_count;
};

static void *work_on_batches(void *context) {
    const struct team *team = context;
    const struct run *run = team->run;
    struct shared *shared = team->shared;
    uint32_t worker = shared->next_worker++, count = team->batch_count;
    uint64_t job_count = shared->jobs->count;
    for (uint32_t i; (i = shared->next_batch++) < count;) {
        struct batch *batch = &team->batches[i];
        batch->report.wants_subjects = run->report->wants_subjects;
        batch->run = (struct run){
            .options = run->options, .backend = run->backend, .report = &batch->report, .workers = 1, .worker = worker};
        batch->status =
            run_range(&batch->run, shared, (uint32_t)(job_count * i / count), (uint32_t)(job_count * (i + 1) / count));
    }
    return nullptr;
}

/* A thread that cannot be started, as under a limit on memory or processes, leaves its share to the others. */
static void work_on_threads(struct team *team, uint32_t threads) {
    pthread_t *helpers = calloc(threads, sizeof *helpers);
    uint32_t started = 0;
    while (helpers && started + 1 < threads && pthread_create(&helpers[started], nullptr, work_on_batches, team) == 0)
        started++;
    work_on_batches(team);
    while (started)
        pthread_join(helpers[--started], nullptr);
    free(helpers);
}

static enum ra_status run_in_batches(struct run *run, struct shared *shared, uint32_t threads) {
    uint32_t count = ra_min(shared->jobs->count, threads * BATCHES_PER_WORKER);
    struct batch *batches = calloc(count, sizeof *batches);
    if (!batches)
        return ra_fail_memory(&run->error);
    work_on_threads(&(struct team){run, shared, batches, count}, threads);
    enum ra_status status = RA_OK;
    for (uint32_t i = 0; i < count; i++) {
        if (status == RA_OK)
            status = take_batch(run, &batches[i]);
        ra_report_clear(&batches[i].report);
        ra_text_free(&batches[i].run.out);
        ra_text_free(&batches[i].run.warnings);
    }
    free(batches);
    return status;
}

enum ra_status run_jobs(struct run *run, const struct jobs *jobs) {
    struct shared shared = {.jobs = jobs, .shows_progress = run->shows_progress, .failed = RA_NONE};
    uint32_t threads = ra_min(run->workers, jobs->count / ra_max(jobs->grain, 1));
    return threads > 1 ? run_in_batches(run, &shared, threads) : run_in_turn(run, &shared);
}
