/* The pass hook: a backend calls it before and after its allocator, and each allocation is proved.
 *
 *     struct ra_pass *pass = NULL;
 *     if (hook)
 *         ra_hook_before(hook, &code, &pass, &error);
 *     allocate(function);
 *     if (pass)
 *         ra_hook_after(pass, &allocated_code, report, &error);
 */
#ifndef RACHECK_HOOK_H
#define RACHECK_HOOK_H

#include <racheck/code.h>

/* What the host leaves at 0 is taken from the environment variable beside it. */
struct ra_hook_options {
    bool enabled;            /* RACHECK=1 */
    const char *gaps_file;   /* RACHECK_GAPS: known gaps to apply */
    const char *dump_folder; /* RACHECK_DUMP: where a failing pair is saved, for `racheck alloc` to replay */
};

/* Any number of threads may use one hook at once. */
struct ra_hook;
/* One function on its way through the allocator. */
struct ra_pass;

/* `options` may be NULL, and `backend` must outlive the hook. A hook that is off is NULL: it holds nothing, and each
 * call with it does nothing. */
RA_API enum ra_status ra_hook_new(const struct ra_backend *backend, const struct ra_hook_options *options,
                                  struct ra_hook **hook, struct ra_error *error);
/* Every pass must have ended. */
RA_API void ra_hook_free(struct ra_hook *hook);

/* Takes all that it needs from `code`, which the allocator may then change in place or free. `*pass` is NULL if the
 * hook is off or the call fails. */
RA_API enum ra_status ra_hook_before(struct ra_hook *hook, const struct ra_code *code, struct ra_pass **pass,
                                     struct ra_error *error);
/* Ends the pass, whatever the status. It adds to `report` what the allocation oracle found in the pair, and the
 * sentinel oracle in each shape of op, less the known gaps. */
RA_API enum ra_status ra_hook_after(struct ra_pass *pass, const struct ra_code *code, struct ra_report *report,
                                    struct ra_error *error);
/* Ends a pass whose allocator gave up. */
RA_API void ra_hook_abandon(struct ra_pass *pass);

#endif
