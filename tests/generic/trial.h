/* One seed of the property test, in which the execution hash judges the allocation oracle. */
#ifndef TESTS_GENERIC_TRIAL_H
#define TESTS_GENERIC_TRIAL_H

#include "tests/generic/random/source.h"

#include <racheck/allocation.h>

/* A random function and a correct allocation of it. */
struct trial {
    struct random random;
    struct machine machine;
    struct source source;
    struct program source_side, allocated_side;
    struct ra_function *before, *after;
};

struct tally {
    uint64_t allocations, mutants;
    uint64_t changed_hashes; /* mutants that the hash shows to be faults */
    uint64_t findings;       /* mutants that the oracle objects to */
};

void trial_begin(struct trial *trial, uint64_t seed);
void trial_end(struct trial *trial);

/* Judges the allocation, then mutants of it. Returns NULL, or what went wrong with the pair now in the trial. */
const char *trial_judge(struct trial *trial, struct ra_prover *prover, uint32_t mutants, struct tally *tally);

#endif
