/* Finds dense ids by hash. The keys stay in the caller's flat arrays, so an entry costs no allocation of its own.
 * Hashes only find candidates: the caller compares keys. A zeroed index is empty.
 *
 *     struct ra_probe probe = ra_index_probe(&index, hash);
 *     for (uint32_t id; (id = ra_index_next(&index, &probe)) != RA_NONE;)
 *         if (same(keys[id], key))
 *             return id;
 *     ra_index_add(&index, hash, new_id);
 */
#ifndef RA_INDEX_H
#define RA_INDEX_H

#include "ra/status.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct ra_index_entry {
    uint32_t hash;
    uint32_t id_plus_one;
};

struct ra_index {
    struct ra_index_entry *entries;
    uint32_t count, capacity;
};

struct ra_probe {
    uint32_t hash, position;
};

static inline struct ra_probe ra_index_probe(const struct ra_index *index, uint64_t hash) {
    struct ra_probe probe = {(uint32_t)hash, (uint32_t)hash & (index->capacity - 1)};
    return probe;
}

/* The next id that was added under the probe's hash, or RA_NONE. */
static inline uint32_t ra_index_next(const struct ra_index *index, struct ra_probe *probe) {
    if (!index->count)
        return RA_NONE;
    for (;;) {
        struct ra_index_entry entry = index->entries[probe->position];
        probe->position = (probe->position + 1) & (index->capacity - 1);
        if (!entry.id_plus_one || entry.hash == probe->hash)
            return entry.id_plus_one - 1;
    }
}

/* False without memory. */
bool ra_index_add(struct ra_index *index, uint64_t hash, uint32_t id);
void ra_index_clear(struct ra_index *index);
void ra_index_free(struct ra_index *index);

#endif
