/* One piece of the command's work. Nothing is printed while it runs: results gather here, and main prints them. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/options.h"
#include "ra/report.h"

#include <racheck/backend.h>

#include <pthread.h>

struct run {
    const struct options *options;
    const struct ra_backend *backend; /* the one that --backend loaded or named, or NULL */
    struct ra_report *report;
    struct ra_text out;      /* for standard output, from the commands that print no report */
    struct ra_text warnings; /* for standard error, from those commands */

    /* Why a status other than RA_OK came back. It ends the command with status 2, as `file:line: error: message`. */
    struct ra_error error;
    const char *error_file; /* may be NULL; must last until the command ends, as an input's name does */

    uint32_t workers; /* the most threads that run_jobs will use */
    uint32_t worker;  /* in a job: which of those this is, for indexing per-thread state */
    bool shows_progress;
};

/* Both return the status, so that `return run_blame(run, input->name, ra_something(..., &run->error));` works. */
enum ra_status run_blame(struct run *run, const char *file, enum ra_status status);
/* Bad input. */
enum ra_status run_fail(struct run *run, const char *file, uint32_t line, const char *format, ...) RA_PRINTF(4, 5);

struct jobs {
    const char *what; /* in the plural, for the progress line: "functions" */
    uint32_t count;
    uint32_t grain; /* about how many take a millisecond; less work than that gets no thread */
    enum ra_status (*work)(struct run *run, void *context, uint32_t index);
    void *context;
};

/* Does the jobs on up to run->workers threads. The report, the output and the error are those of doing them in order
 * and stopping at the first failure. Jobs may run jobs. */
enum ra_status run_jobs(struct run *run, const struct jobs *jobs);

/* Held by the job that uses LLVM, or that forks a process which will. */
extern pthread_mutex_t llvm_lock;

#endif
