/* Lists of numbers filed under dense keys: a node's predecessors, or the ops that read a register. */
#ifndef RA_LIVENESS_SETS_LISTS_H
#define RA_LIVENESS_SETS_LISTS_H

#include "ra/vec.h"

struct ra_list_entry {
    uint32_t value, next;
};

/* A zeroed one has no keys. */
struct ra_lists {
    ra_ids heads;
    RA_VEC(struct ra_list_entry) entries;
};

/* Gives a key's values, latest first. */
struct ra_list_walk {
    const struct ra_lists *lists;
    uint32_t next, value;
};

static inline struct ra_list_walk ra_list_walk(const struct ra_lists *lists, uint32_t key) {
    return (struct ra_list_walk){lists, lists->heads.at[key], RA_NONE};
}

static inline bool ra_list_next(struct ra_list_walk *walk) {
    if (walk->next == RA_NONE)
        return false;
    walk->value = walk->lists->entries.at[walk->next].value;
    walk->next = walk->lists->entries.at[walk->next].next;
    return true;
}

/* These two are false without memory. */
static inline bool ra_lists_reset(struct ra_lists *lists, size_t keys) {
    lists->entries.count = 0;
    return ra_ids_fill(&lists->heads, keys, RA_NONE);
}

static inline bool ra_lists_add(struct ra_lists *lists, uint32_t key, uint32_t value) {
    if (!ra_vec_push(&lists->entries, (struct ra_list_entry){value, lists->heads.at[key]}))
        return false;
    lists->heads.at[key] = lists->entries.count - 1;
    return true;
}

static inline void ra_lists_free(struct ra_lists *lists) {
    ra_vec_free(&lists->heads);
    ra_vec_free(&lists->entries);
}

#endif
