/* Runs programs for the tests. Running out of memory or processes aborts. */
#ifndef TESTS_CLI_PROCESS_H
#define TESTS_CLI_PROCESS_H

#include "ra/status.h"

struct outcome {
    int status; /* 128 + the signal, if one ended it */
    char *out, *err;
};

/* `arguments` ends with NULL, and the first is looked up in PATH. Standard input is empty. */
struct outcome run_program(const char *folder, const char *const *arguments);
void outcome_free(struct outcome *outcome);

/* The caller frees both. The second is NULL if the file cannot be read. */
char *formatted(const char *format, ...) RA_PRINTF(1, 2);
char *read_file(const char *path);
bool write_file(const char *path, const char *text);

#endif
