#include "ra/vec.h"

#include <string.h>

bool ra_vec_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted >= RA_NONE)
        return false;
    size_t doubled = *capacity ? (size_t)*capacity * 2 : 16;
    size_t grown = doubled > wanted && doubled < RA_NONE ? doubled : wanted;
    void *old = nullptr;
    memcpy(&old, items, sizeof old);
    void *memory = realloc(old, grown * item_size);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = (uint32_t)grown;
    return true;
}

static bool extend(ra_ids *ids, size_t count, uint32_t value) {
    if (!ra_vec_reserve(ids, count))
        return false;
    uint32_t *at = ids->at;
    if (count > ids->count && (value == 0 || value == RA_NONE))
        memset(at + ids->count, (uint8_t)value, (count - ids->count) * sizeof *at);
    else
        for (size_t i = ids->count; i < count; i++)
            at[i] = value;
    ids->count = (uint32_t)count;
    return true;
}

bool ra_ids_fill(ra_ids *ids, size_t count, uint32_t value) {
    ids->count = 0;
    return extend(ids, count, value);
}

bool ra_ids_reach(ra_ids *ids, uint32_t index, uint32_t value) {
    return index < ids->count || extend(ids, (size_t)index + 1, value);
}
