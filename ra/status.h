#ifndef RA_STATUS_H
#define RA_STATUS_H

#include <racheck/status.h>

#include <stdarg.h>

#define RA_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
/* For the few calls that an inner loop makes for each operand, and the rare paths that would crowd them. */
#define RA_INLINE inline __attribute__((always_inline))
#define RA_OUT_OF_LINE __attribute__((noinline))
#define RA_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* No index. */
#define RA_NONE UINT32_MAX

/* Fills in `error`, which may be NULL, and returns `status`. */
enum ra_status ra_fail(struct ra_error *error, enum ra_status status, uint32_t line, const char *format, ...)
    RA_PRINTF(4, 5);
enum ra_status ra_vfail(struct ra_error *error, enum ra_status status, uint32_t line, const char *format,
                        va_list arguments) RA_PRINTF(4, 0);

static inline enum ra_status ra_fail_memory(struct ra_error *error) {
    ra_fail(error, RA_NO_MEMORY, 0, "%s", ra_status_text(RA_NO_MEMORY));
    return RA_NO_MEMORY;
}

static inline uint32_t ra_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t ra_max(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

#endif
