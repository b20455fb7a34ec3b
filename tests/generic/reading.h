/* Reading a function from a string, for tests. */
#ifndef TESTS_GENERIC_READING_H
#define TESTS_GENERIC_READING_H

#include "ra/function/function.h"

#include <racheck/generic.h>

struct reading {
    struct ra_vocabulary *vocabulary;
    struct ra_function *function;
    enum ra_status status;
    struct ra_error error;
};

/* The text is read from a buffer of its exact length, so that ASan sees any overrun. */
struct reading try_reading(const char *text, size_t length);
/* Fails the test unless the text is a function. */
struct reading read_text(const char *text);
void reading_free(struct reading *reading);

#endif
