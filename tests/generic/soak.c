/* The property test at any length:  soak MUTANTS [FIRST_SEED]
 * Each failing pair is saved in the current folder, for `racheck alloc`. */
#include "tests/generic/trial.h"

#include <inttypes.h>
#include <racheck/generic.h>
#include <stdio.h>

enum { MUTANTS_PER_SEED = 20, MOST_FAILURES = 50 };

static void save(uint64_t seed, const char *side, const struct ra_function *function) {
    char path[64];
    snprintf(path, sizeof path, "seed_%" PRIu64 ".%s.ops", seed, side);
    char *text = ra_function_text(function);
    FILE *file = fopen(path, "w");
    must(text && file && fputs(text, file) >= 0 && fclose(file) == 0);
    free(text);
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("usage: soak MUTANTS [FIRST_SEED]\n", stderr);
        return 2;
    }
    uint64_t mutants = strtoull(arguments[1], nullptr, 10);
    struct ra_prover *prover = ra_prover_new();
    struct tally tally = {};
    unsigned failures = 0;
    for (uint64_t seed = count > 2 ? strtoull(arguments[2], nullptr, 10) : 0;
         tally.mutants < mutants && failures < MOST_FAILURES; seed++) {
        struct trial trial;
        trial_begin(&trial, seed);
        const char *problem = trial_judge(&trial, prover, MUTANTS_PER_SEED, &tally);
        if (problem) {
            printf("seed %" PRIu64 ": %s\n", seed, problem);
            save(seed, "before", trial.before);
            save(seed, "after", trial.after);
            failures++;
        }
        trial_end(&trial);
    }
    printf("%" PRIu64 " allocations, %" PRIu64 " mutants: %" PRIu64 " changed the hash, %" PRIu64
           " gave a finding, %u failures\n",
           tally.allocations, tally.mutants, tally.changed_hashes, tally.findings, failures);
    ra_prover_free(prover);
    return failures != 0;
}
