#include "ra/status.h"

#include <stdio.h>

const char *ra_status_text(enum ra_status status) {
    switch (status) {
    case RA_OK:
        return "no error";
    case RA_NO_MEMORY:
        return "out of memory";
    case RA_BAD_INPUT:
        return "bad input";
    case RA_BAD_BACKEND:
        return "unusable backend";
    case RA_IO_ERROR:
        return "cannot read or write a file";
    }
    return "unknown status";
}

const char *ra_version(void) {
    return RA_VERSION;
}

enum ra_status ra_vfail(struct ra_error *error, enum ra_status status, uint32_t line, const char *format,
                        va_list arguments) {
    if (error) {
        error->line = line;
        vsnprintf(error->message, sizeof error->message, format, arguments);
    }
    return status;
}

enum ra_status ra_fail(struct ra_error *error, enum ra_status status, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ra_vfail(error, status, line, format, arguments);
    va_end(arguments);
    return status;
}
