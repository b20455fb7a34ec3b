/* The allocation oracle: proves that every op of `after` reads the value that it read in `before`, on every path. */
#ifndef RACHECK_ALLOCATION_H
#define RACHECK_ALLOCATION_H

#include <racheck/function.h>
#include <racheck/report.h>

/* Working memory, kept so that checking many functions allocates almost nothing. One thread at a time may use it. */
struct ra_prover;

/* NULL without memory. */
RA_API struct ra_prover *ra_prover_new(void);
RA_API void ra_prover_free(struct ra_prover *prover);

/* Checks two finished functions of one vocabulary, and counts them as one function, checked or unchecked.
 * `prover` may be NULL for a single check. */
RA_API enum ra_status ra_check_allocation(struct ra_prover *prover, const struct ra_function *before,
                                          const struct ra_function *after, struct ra_report *report);

#endif
