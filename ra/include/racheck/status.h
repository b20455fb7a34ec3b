/* How every call reports failure. The library never prints, exits or keeps mutable globals. */
#ifndef RACHECK_STATUS_H
#define RACHECK_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RA_API extern "C" __attribute__((visibility("default")))
#else
#define RA_API __attribute__((visibility("default")))
#endif

/* Whether a call could do its work. What the work found is in the report. */
enum ra_status {
    RA_OK,
    RA_NO_MEMORY,
    RA_BAD_INPUT,   /* malformed, or past a stated limit */
    RA_BAD_BACKEND, /* a wrong version, a missing table, or nonsense from a callback */
    RA_IO_ERROR
};

/* Why a call failed. Calls accept NULL in its place. */
struct ra_error {
    uint32_t line; /* 0 where no line is at fault */
    char message[252];
};

RA_API const char *ra_status_text(enum ra_status status);
RA_API const char *ra_version(void);

#endif
