/* Growable arrays that return allocation failure. A zeroed one is empty. The macros evaluate `vec` more than once. */
#ifndef RA_VEC_H
#define RA_VEC_H

#include "ra/status.h"

#include <stdlib.h>

#define RA_VEC(type) \
    struct { \
        type *at; /* NOLINT(bugprone-macro-parentheses): a type */ \
        uint32_t count, capacity; \
    }

typedef RA_VEC(uint32_t) ra_ids;

/* `items` is the address of the array's pointer. */
bool ra_vec_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size);

/* Each is false without memory, and leaves the array as it was. */
#define ra_vec_reserve(vec, wanted) \
    ((size_t)(wanted) <= (vec)->capacity || ra_vec_grow(&(vec)->at, &(vec)->capacity, wanted, sizeof *(vec)->at))
#define ra_vec_push(vec, ...) \
    (ra_vec_reserve(vec, (size_t)(vec)->count + 1) && ((vec)->at[(vec)->count] = (__VA_ARGS__), (vec)->count++, true))
/* New items are not initialised. */
#define ra_vec_resize(vec, wanted) (ra_vec_reserve(vec, wanted) && ((vec)->count = (uint32_t)(wanted), true))

#define ra_vec_last(vec) (&(vec)->at[(vec)->count - 1])
#define ra_vec_free(vec) (free((vec)->at), (vec)->at = nullptr, (vec)->count = (vec)->capacity = 0)

/* Makes `ids` hold `count` copies of `value`. */
bool ra_ids_fill(ra_ids *ids, size_t count, uint32_t value);
/* Lengthens `ids` with copies of `value` until it has an item at `index`. */
bool ra_ids_reach(ra_ids *ids, uint32_t index, uint32_t value);

#endif
