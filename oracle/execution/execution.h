/* The execution and size oracles. Ops are queued, then judged all at once, so that they are assembled in batches and
 * spread over the cores; results come out in the order of the queue. An op that repeats is judged once. */
#ifndef ORACLE_EXECUTION_EXECUTION_H
#define ORACLE_EXECUTION_EXECUTION_H

#include "oracle/execution/assembler.h"
#include "oracle/execution/machine.h"
#include "oracle/sentinel/catalogue.h"
#include "ra/dump/dump.h"
#include "ra/report.h"

#include <racheck/backend.h>

/* Each is called at most once, when it is first needed. NULL, with a message, if the module is missing. */
struct ra_equipment {
    const struct ra_emulator *(*emulator)(struct ra_error *error);
    const struct ra_assembler *(*assembler)(struct ra_error *error);
};

struct ra_execution;

/* `backend` may be NULL if only claims will be added; else it has passed validation. `target` is what the code runs
 * on, or NULL for the backend's. All three outlive the result, which is NULL without memory. */
struct ra_execution *ra_execution_new(const struct ra_equipment *equipment, const struct ra_backend *backend,
                                      const char *target);
void ra_execution_free(struct ra_execution *execution);

/* Has ra_execution_finish tell `watch`, which may be NULL, how many ops have run. Its `what` is NULL. */
void ra_execution_watch(struct ra_execution *execution, const struct ra_watch *watch);

/* Queues a claims line under a `ticket` of the caller's choice.
 * Fails with RA_BAD_INPUT if it names a register or a target that does not exist. */
enum ra_status ra_execution_add_claims(struct ra_execution *execution, const struct ra_dump *dump,
                                       const struct ra_dump_op *op, const struct ra_site *site, uint32_t ticket,
                                       struct ra_error *error);

/* Queues one of the backend's ops, which need not outlive the call. Lines with equal `site->op` are taken to be equal;
 * with NULL there, the op is printed. With `reassign` it is also tried under other register assignments. */
enum ra_status ra_execution_add_op(struct ra_execution *execution, const void *op, bool reassign,
                                   const struct ra_site *site, uint32_t ticket, struct ra_error *error);

/* Judges the queue in up to `jobs` processes, and adds the results to the report. Call it once.
 * It counts nothing: it clears checked[ticket] for each op that it could not judge. */
enum ra_status ra_execution_finish(struct ra_execution *execution, unsigned jobs, struct ra_report *report,
                                   bool *checked, struct ra_error *error);

#endif
