#include "tests/generic/trial.h"

#include <criterion/criterion.h>

static struct tally judge_seeds(uint64_t first, uint64_t count, uint32_t mutants) {
    struct ra_prover *prover = ra_prover_new();
    struct tally tally = {};
    for (uint64_t seed = first; seed < first + count; seed++) {
        struct trial trial;
        trial_begin(&trial, seed);
        const char *problem = trial_judge(&trial, prover, mutants, &tally);
        if (problem)
            cr_expect_fail("%s; `soak 1 %llu` saves the pair", problem, (unsigned long long)seed);
        trial_end(&trial);
    }
    ra_prover_free(prover);
    return tally;
}

Test(property, the_oracle_accepts_every_correct_allocation) {
    cr_expect_eq(judge_seeds(1000, 1500, 0).allocations, 1500);
}

Test(property, the_oracle_objects_whenever_the_hash_changes) {
    struct tally tally = judge_seeds(0, 300, 20);
    cr_expect_gt(tally.changed_hashes, tally.mutants / 2, "too few mutants are faults to show anything");
    cr_expect_gt(tally.changed_hashes, tally.findings * 97 / 100, "the hash sees too few of the faults");
}
