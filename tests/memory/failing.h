/* Fails each allocation of a piece of work in turn. The linker sends malloc and its kin through failing.c. */
#ifndef TESTS_MEMORY_FAILING_H
#define TESTS_MEMORY_FAILING_H

#include <racheck/report.h>

/* Does some work from nothing, frees all that it made, and returns its first failure. It must not call Criterion. */
typedef enum ra_status work_fn(const void *input, struct ra_report *report);

/* With enough memory the work must reach this verdict. Then each allocation fails, alone and with all that follow:
 * the work must return RA_NO_MEMORY or reach the very same report, and leave nothing allocated. */
void survive(work_fn *work, const void *input, enum ra_verdict expected);

/* For work that keeps state between calls: whether a call has just failed and memory is back, so that a second try
 * with the same state must succeed. It then empties the report. */
bool may_try_again(enum ra_status status, struct ra_report *report);

#endif
