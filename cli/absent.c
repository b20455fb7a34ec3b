/* Lets the command link while some of its parts are missing. Each refuses to work. */
#include "cli/run.h"

#include <stdio.h>

#define ABSENT(name) \
    void name(void); \
    __attribute__((weak)) void name(void) { \
        fputs("racheck: error: " #name " is not built\n", stderr); \
        _Exit(2); \
    }

ABSENT(execute_listing)
ABSENT(execute_tables)
ABSENT(llvm_check_ir)
ABSENT(llvm_check_mir)

void ra_code_checker_free(void *checker);
__attribute__((weak)) void ra_code_checker_free(void *checker) {
    (void)checker;
}
