/* The allocatable registers of each bank and class, in ascending order. */
#ifndef ORACLE_SENTINEL_POOLS_H
#define ORACLE_SENTINEL_POOLS_H

#include "ra/backend.h"

struct ra_registers {
    const ra_reg *at; /* ascending */
    uint32_t count;
};

struct ra_pools {
    ra_reg *members;
    struct ra_registers *bank_of; /* by register; empty for one that is not allocatable */
    struct ra_registers *classes;
    struct ra_registers virtuals; /* the first few: enough to move every field of any op */
};

/* False without memory; free the pools either way. */
bool ra_pools_init(struct ra_pools *pools, const struct ra_backend *backend);
void ra_pools_free(struct ra_pools *pools);

static inline struct ra_registers ra_pool_of(const struct ra_pools *pools, struct ra_field field) {
    if (ra_is_virtual(field.reg))
        return pools->virtuals;
    return field.reg_class ? pools->classes[field.reg_class - 1] : pools->bank_of[field.reg];
}

/* How many members are numbered below `reg`. */
uint32_t ra_pool_rank(struct ra_registers pool, ra_reg reg);

static inline bool ra_pool_has(struct ra_registers pool, ra_reg reg) {
    uint32_t rank = ra_pool_rank(pool, reg);
    return rank < pool.count && pool.at[rank] == reg;
}

/* Sorts, at the cost of one pass where the keys are in order already. */
void ra_keys_sort(uint64_t *keys, uint32_t count);

#endif
