#include "ra/index.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

static void place(struct ra_index *index, struct ra_index_entry entry) {
    uint32_t position = entry.hash & (index->capacity - 1);
    while (index->entries[position].id_plus_one)
        position = (position + 1) & (index->capacity - 1);
    index->entries[position] = entry;
}

static bool grow(struct ra_index *index) {
    if (index->capacity > UINT32_MAX / 2)
        return false;
    struct ra_index grown = {.count = index->count, .capacity = ra_max(index->capacity * 2, FIRST_CAPACITY)};
    grown.entries = calloc(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < index->capacity; i++)
        if (index->entries[i].id_plus_one)
            place(&grown, index->entries[i]);
    free(index->entries);
    *index = grown;
    return true;
}

bool ra_index_add(struct ra_index *index, uint64_t hash, uint32_t id) {
    if (index->count >= index->capacity / 2 && !grow(index))
        return false;
    place(index, (struct ra_index_entry){(uint32_t)hash, id + 1});
    index->count++;
    return true;
}

void ra_index_clear(struct ra_index *index) {
    if (!index->count)
        return;
    /* A table that one large input grew must not be wiped again for each small one after it. */
    if (index->capacity > FIRST_CAPACITY * 16 && index->count < index->capacity / 16) {
        ra_index_free(index);
        return;
    }
    memset(index->entries, 0, index->capacity * sizeof *index->entries);
    index->count = 0;
}

void ra_index_free(struct ra_index *index) {
    free(index->entries);
    *index = (struct ra_index){};
}
