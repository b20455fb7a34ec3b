#include "ra/names.h"

#include <string.h>

enum { FIRST_CHUNK_SIZE = 1024, MOST_DOUBLINGS = 8 };

static uint32_t find(const struct ra_names *names, uint64_t hash, const void *text, size_t length) {
    struct ra_probe probe = ra_index_probe(&names->index, hash);
    for (uint32_t id; (id = ra_index_next(&names->index, &probe)) != RA_NONE;) {
        const struct ra_name_entry *entry = &names->entries.at[id];
        if (entry->length == length && memcmp(entry->text, text, length) == 0)
            return id;
    }
    return RA_NONE;
}

static const char *store(struct ra_names *names, const void *text, size_t length) {
    if (length >= names->spare_size) {
        size_t size = ((size_t)FIRST_CHUNK_SIZE << ra_min(names->chunks.count, MOST_DOUBLINGS)) + length;
        char *chunk = malloc(size);
        if (!chunk || !ra_vec_push(&names->chunks, chunk)) {
            free(chunk);
            return nullptr;
        }
        names->spare = chunk;
        names->spare_size = size;
    }
    char *copy = memcpy(names->spare, text, length);
    copy[length] = '\0';
    names->spare += length + 1;
    names->spare_size -= length + 1;
    return copy;
}

uint32_t ra_names_find(const struct ra_names *names, const void *text, size_t length) {
    return find(names, XXH3_64bits(text, length), text, length);
}

uint32_t ra_names_intern(struct ra_names *names, const void *text, size_t length) {
    uint64_t hash = XXH3_64bits(text, length);
    uint32_t id = find(names, hash, text, length);
    if (id != RA_NONE)
        return id;
    id = names->entries.count;
    const char *copy = store(names, text, length);
    if (!copy || !ra_vec_reserve(&names->entries, id + 1) || !ra_index_add(&names->index, hash, id))
        return RA_NONE;
    names->entries.at[names->entries.count++] = (struct ra_name_entry){copy, length};
    return id;
}

void ra_names_free(struct ra_names *names) {
    for (uint32_t i = 0; i < names->chunks.count; i++)
        free(names->chunks.at[i]);
    free(names->chunks.at);
    free(names->entries.at);
    ra_index_free(&names->index);
    *names = (struct ra_names){};
}
