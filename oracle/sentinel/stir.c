/* Builds the two maps that move every allocatable register, once for a backend.
 *
 * Registers with the same bank and the same classes form a ring. The use map takes one step round it and the def map
 * two, so each field gets two sentinels of its own, both in its class, with no work for each op. */
#include "oracle/sentinel/checker.h"

enum { SMALLEST_RING = 3, REGISTER_BITS = 16 };

static ra_reg register_of(uint64_t key) {
    return (ra_reg)(key & ((1U << REGISTER_BITS) - 1));
}

static uint64_t mixed(uint64_t key, uint32_t value) {
    return XXH3_64bits_withSeed(&value, sizeof value, key) << REGISTER_BITS;
}

/* Two rings that collide in the hash cost time, not truth: a sentinel outside its class only fails the screen. */
static uint32_t sort_into_rings(const struct ra_op_checker *checker, uint64_t *keys) {
    const struct ra_backend *backend = checker->backend;
    const struct ra_pools *pools = ra_assigner_pools(checker->assigner);
    for (ra_reg reg = 0; reg < backend->register_count; reg++)
        keys[reg] = mixed(0, ra_register_bank(backend, reg)) | reg;
    for (uint32_t c = 0; c < backend->class_count; c++) {
        uint64_t mark = mixed(1, c);
        for (uint32_t i = 0; i < pools->classes[c].count; i++)
            keys[pools->classes[c].at[i]] += mark;
    }
    uint32_t count = 0;
    for (ra_reg reg = 0; reg < backend->register_count; reg++)
        if (ra_register_allocatable(backend, reg))
            keys[count++] = keys[reg];
    ra_keys_sort(keys, count);
    return count;
}

static void set_targets(struct ra_op_checker *checker, ra_reg reg, ra_reg as_use, ra_reg as_def) {
    ra_maps_set_base(&checker->stirred, RA_USES, reg, as_use);
    ra_maps_set_base(&checker->stirred, RA_DEFS, reg, as_def);
    checker->sentinels[reg] = (struct ra_sentinels){{as_use, as_def, reg}};
}

static void stir_in_bank(struct ra_op_checker *checker, ra_reg reg) {
    struct ra_registers bank = ra_assigner_pools(checker->assigner)->bank_of[reg];
    uint32_t rank = ra_pool_rank(bank, reg), def_step = bank.count < SMALLEST_RING ? 1 : 2;
    set_targets(checker, reg, bank.at[(rank + 1) % bank.count], bank.at[(rank + def_step) % bank.count]);
    checker->sentinels[reg] = (struct ra_sentinels){{RA_NO_SENTINEL, RA_NO_SENTINEL, reg}};
}

static void stir_ring(struct ra_op_checker *checker, const uint64_t *ring, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        ra_reg reg = register_of(ring[i]);
        if (size < SMALLEST_RING)
            stir_in_bank(checker, reg);
        else
            set_targets(checker, reg, register_of(ring[(i + 1) % size]), register_of(ring[(i + 2) % size]));
    }
}

bool ra_stir(struct ra_op_checker *checker) {
    uint32_t register_count = checker->backend->register_count;
    checker->sentinels = calloc((size_t)register_count + 1, sizeof *checker->sentinels);
    uint64_t *keys = malloc(((size_t)register_count + 1) * sizeof *keys);
    bool ok = checker->sentinels && keys;
    if (ok) {
        for (ra_reg reg = 0; reg < register_count; reg++)
            set_targets(checker, reg, reg, reg);
        uint32_t count = sort_into_rings(checker, keys);
        for (uint32_t start = 0, end = 0; start < count; start = end) {
            while (end < count && keys[end] >> REGISTER_BITS == keys[start] >> REGISTER_BITS)
                end++;
            stir_ring(checker, keys + start, end - start);
        }
        checker->stirred.side[RA_USES].map.virtual_shift = 1;
        checker->stirred.side[RA_DEFS].map.virtual_shift = 2;
    }
    free(keys);
    return ok;
}
