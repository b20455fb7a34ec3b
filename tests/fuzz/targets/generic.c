/* Generic dumps. Each function that is read prints as a dump that reads back, and then prints the same. */
#include "tests/fuzz/fuzz.h"

#include <racheck/generic.h>

static char *read_and_print(const char *text) {
    struct ra_vocabulary *vocabulary = ra_vocabulary_new();
    struct ra_function *function = ra_function_new(vocabulary);
    struct ra_error error = {};
    if (ra_read_function(function, text, strlen(text), nullptr, &error) != RA_OK)
        fuzz_fail(error.message, text);
    char *printed = ra_function_text(function);
    ra_function_free(function);
    ra_vocabulary_free(vocabulary);
    return printed;
}

static enum ra_status round_trip(void *, const char *name, const struct ra_function *function) {
    char *first = ra_function_text(function);
    promise(first, name);
    /* The first reading may put the declarations in another order. */
    char *second = read_and_print(first), *third = read_and_print(second);
    promise(strlen(first) == strlen(second) && strcmp(second, third) == 0, first);
    free(first);
    free(second);
    free(third);
    return RA_OK;
}

void fuzz(struct ra_view input) {
    struct ra_vocabulary *vocabulary = ra_vocabulary_new();
    struct ra_function *function = ra_function_new(vocabulary);
    struct ra_error error = {};
    fuzz_accepted(ra_read_functions(function, input.at, input.length, nullptr, round_trip, nullptr, &error), &error);
    ra_function_free(function);
    ra_vocabulary_free(vocabulary);
}
