/* The execution and size oracles: are the tables true? Each op's real bytes are run on an emulator, and what they do is
 * held against what is claimed of them.
 *
 * Each call adds to `report`. A status other than RA_OK means that the work could not be finished; what the work found
 * is in ra_report_verdict. The emulator and the assembler are modules, loaded on first use: without one, the ops that
 * need it are unchecked, and the report names it. Both run in child processes, which have ended when a call returns.
 * `jobs` is the most that run at once, and does not change the results. */
#ifndef RACHECK_EXECUTE_H
#define RACHECK_EXECUTE_H

#include <racheck/backend.h>
#include <racheck/report.h>

/* All that ra_check_tables does, and then runs and measures each case, under other register assignments too.
 * Execution needs `target`, and `encode` or `assembly`; size needs `size` and one of those two. */
RA_API enum ra_status ra_execute_tables(const struct ra_backend *backend, unsigned jobs, struct ra_report *report,
                                        struct ra_error *error);

/* The same for an array of ops, as ra_check_ops takes it. Needs no catalogue. */
RA_API enum ra_status ra_execute_ops(const struct ra_backend *backend, const void *ops, size_t count, size_t stride,
                                     unsigned jobs, struct ra_report *report, struct ra_error *error);

/* Runs and measures the claims lines of an op dump, which is `size` bytes of `text`. `file` is its name in findings, or
 * NULL. An op with no claims is unchecked. */
RA_API enum ra_status ra_execute_claims(const char *text, size_t size, const char *file, unsigned jobs,
                                        struct ra_report *report, struct ra_error *error);

#endif
