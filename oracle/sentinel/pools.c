#include "oracle/sentinel/pools.h"

enum { VIRTUAL_POOL_SIZE = RA_MAX_FIELDS * 2 };

static int compare_keys(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

void ra_keys_sort(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        if (keys[i] < keys[i - 1]) {
            qsort(keys, count, sizeof *keys, compare_keys);
            return;
        }
    }
}

/* Each of these returns the first member that it left free. */
static ra_reg *fill_banks(struct ra_pools *pools, const struct ra_backend *backend, uint64_t *keys, ra_reg *members) {
    uint32_t count = 0;
    for (ra_reg reg = 0; reg < backend->register_count; reg++)
        if (ra_register_allocatable(backend, reg))
            keys[count++] = (uint64_t)ra_register_bank(backend, reg) << 32 | reg;
    ra_keys_sort(keys, count);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && keys[end] >> 32 == keys[start] >> 32; end++)
            members[end] = (ra_reg)keys[end];
        for (uint32_t i = start; i < end; i++)
            pools->bank_of[members[i]] = (struct ra_registers){members + start, end - start};
    }
    return members + count;
}

static ra_reg *fill_class(struct ra_pools *pools, const struct ra_backend *backend, uint32_t index, uint64_t *keys,
                          ra_reg *members) {
    const struct ra_register_class *class = &backend->classes[index];
    for (uint32_t i = 0; i < class->member_count; i++)
        keys[i] = class->members[i];
    ra_keys_sort(keys, class->member_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < class->member_count; i++)
        if (ra_register_allocatable(backend, (ra_reg)keys[i]) && (!i || keys[i] != keys[i - 1]))
            members[count++] = (ra_reg)keys[i];
    pools->classes[index] = (struct ra_registers){members, count};
    return members + count;
}

bool ra_pools_init(struct ra_pools *pools, const struct ra_backend *backend) {
    size_t total = (size_t)backend->register_count + VIRTUAL_POOL_SIZE;
    for (uint32_t i = 0; i < backend->class_count; i++)
        total += backend->classes[i].member_count;
    pools->members = malloc(total * sizeof *pools->members);
    pools->bank_of = calloc((size_t)backend->register_count + backend->class_count + 1, sizeof *pools->bank_of);
    uint64_t *keys = malloc(((size_t)backend->register_count + 1) * sizeof *keys);
    bool ok = pools->members && pools->bank_of && keys;
    if (ok) {
        pools->classes = pools->bank_of + backend->register_count;
        ra_reg *spare = fill_banks(pools, backend, keys, pools->members);
        for (uint32_t i = 0; i < backend->class_count; i++)
            spare = fill_class(pools, backend, i, keys, spare);
        for (uint32_t i = 0; i < VIRTUAL_POOL_SIZE; i++)
            spare[i] = RA_VIRTUAL | i;
        pools->virtuals = (struct ra_registers){spare, VIRTUAL_POOL_SIZE};
    }
    free(keys);
    return ok;
}

void ra_pools_free(struct ra_pools *pools) {
    free(pools->members);
    free(pools->bank_of);
}

uint32_t ra_pool_rank(struct ra_registers pool, ra_reg reg) {
    uint32_t low = 0, high = pool.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (pool.at[middle] < reg)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
