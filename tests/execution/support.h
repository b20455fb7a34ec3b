/* Shared by the tests of the execution and size oracles. */
#ifndef TESTS_EXECUTION_SUPPORT_H
#define TESTS_EXECUTION_SUPPORT_H

#include "ra/status.h"

#include <criterion/criterion.h>
#include <racheck/execute.h>
#include <stdio.h>
#include <string.h>

/* A claims line, and its outcome as `outcome_at` gives it. */
struct row {
    const char *line, *outcome;
};

/* Checks the claims in `text`. The caller frees the report. */
struct ra_report *run_claims(const char *text, unsigned jobs);

/* Such as "hidden-write r7, size-mismatch", then "unchecked: " and the reason if there is one. Valid until the next
 * call. */
const char *outcome_at(const struct ra_report *report, uint32_t line);

/* Checks the rows as one file, which starts with `head`. A row's reason for being unchecked need only be a prefix. */
void expect_rows(const char *head, const struct row *rows, size_t count);
#define EXPECT_ROWS(head, ...) \
    do { \
        static const struct row rows[] = {__VA_ARGS__}; \
        expect_rows(head, rows, RA_COUNT_OF(rows)); \
    } while (0)

bool has_note(const struct ra_finding *finding, const char *part);

#endif
