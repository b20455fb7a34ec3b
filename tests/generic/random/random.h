/* Seeded chance, the same on any machine. */
#ifndef TESTS_GENERIC_RANDOM_RANDOM_H
#define TESTS_GENERIC_RANDOM_RANDOM_H

#include "ra/index.h"
#include "ra/vec.h"

struct random {
    uint64_t state;
};

static inline uint32_t below(struct random *random, uint32_t bound) {
    return (uint32_t)((XXH3_64bits_withSeed("racheck", 7, random->state++) >> 32) * bound >> 32);
}

static inline struct random seeded(uint64_t seed) {
    return (struct random){seed * XXH_PRIME64_1};
}

static inline bool one_in(struct random *random, uint32_t odds) {
    return below(random, odds) == 0;
}

static inline void must(bool succeeded) {
    if (!succeeded)
        abort();
}

#endif
