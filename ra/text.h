/* A growing string. A zeroed one is empty. Allocation failure sticks, so that it is tested once, at the end. */
#ifndef RA_TEXT_H
#define RA_TEXT_H

#include "ra/vec.h"

struct ra_text {
    char *at;
    uint32_t length, capacity;
    bool failed;
};

void ra_text_append(struct ra_text *text, const char *bytes, size_t length);
void ra_text_put(struct ra_text *text, const char *string);
void ra_text_printf(struct ra_text *text, const char *format, ...) RA_PRINTF(2, 3);
void ra_text_vprintf(struct ra_text *text, const char *format, va_list arguments) RA_PRINTF(2, 0);
/* Keeps the memory, and any failure. */
void ra_text_clear(struct ra_text *text);
void ra_text_free(struct ra_text *text);

/* Never NULL. */
static inline const char *ra_text_string(const struct ra_text *text) {
    return text->at ? text->at : "";
}

#endif
