#include "ra/text.h"

#include <stdio.h>
#include <string.h>

static bool make_room(struct ra_text *text, size_t length) {
    if (!text->failed && !ra_vec_reserve(text, text->length + length + 1))
        text->failed = true;
    return !text->failed;
}

void ra_text_append(struct ra_text *text, const char *bytes, size_t length) {
    if (!make_room(text, length))
        return;
    memcpy(text->at + text->length, bytes, length);
    text->length += (uint32_t)length;
    text->at[text->length] = '\0';
}

void ra_text_put(struct ra_text *text, const char *string) {
    ra_text_append(text, string, strlen(string));
}

void ra_text_vprintf(struct ra_text *text, const char *format, va_list arguments) {
    enum { USUAL_LENGTH = 127 };
    for (size_t room = USUAL_LENGTH; make_room(text, room);) {
        va_list copy;
        va_copy(copy, arguments);
        int length = vsnprintf(text->at + text->length, text->capacity - text->length, format, copy);
        va_end(copy);
        if (length >= 0 && (size_t)length < text->capacity - text->length) {
            text->length += (uint32_t)length;
            return;
        }
        text->at[text->length] = '\0';
        text->failed = length < 0;
        room = (size_t)length;
    }
}

void ra_text_printf(struct ra_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ra_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void ra_text_clear(struct ra_text *text) {
    text->length = 0;
    if (text->at)
        text->at[0] = '\0';
}

void ra_text_free(struct ra_text *text) {
    free(text->at);
    *text = (struct ra_text){};
}
