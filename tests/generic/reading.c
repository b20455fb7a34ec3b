#include "tests/generic/reading.h"

#include <criterion/criterion.h>
#include <string.h>

struct reading try_reading(const char *text, size_t length) {
    struct reading reading = {.vocabulary = ra_vocabulary_new()};
    reading.function = ra_function_new(reading.vocabulary);
    char *exact = memcpy(malloc(length ? length : 1), text, length);
    reading.status = ra_read_function(reading.function, exact, length, "test.ops", &reading.error);
    free(exact);
    return reading;
}

struct reading read_text(const char *text) {
    struct reading reading = try_reading(text, strlen(text));
    cr_assert_eq(reading.status, RA_OK, "line %u: %s, in:\n%s", reading.error.line, reading.error.message, text);
    return reading;
}

void reading_free(struct reading *reading) {
    ra_function_free(reading->function);
    ra_vocabulary_free(reading->vocabulary);
}
