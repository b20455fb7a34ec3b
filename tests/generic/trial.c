#include "tests/generic/trial.h"

#include <racheck/hash.h>

void trial_begin(struct trial *trial, uint64_t seed) {
    static const uint32_t sizes[] = {4, 8, 12, 18, 24, 36, 48, 90};
    *trial = (struct trial){.random = seeded(seed)};
    struct random *random = &trial->random;
    machine_random(&trial->machine, random);
    bool is_sound = !one_in(random, 12);
    source_generate(&trial->source, &trial->machine, sizes[below(random, RA_COUNT_OF(sizes))], is_sound, random);
    /* Two allocations of one source are each a renaming of the other's machine registers. */
    if (is_sound && one_in(random, 4))
        source_allocate(&trial->source, random, &trial->source_side);
    else
        source_write(&trial->source, one_in(random, 2), &trial->source_side);
    source_allocate(&trial->source, random, &trial->allocated_side);
    trial->before = ra_function_new(trial->machine.vocabulary);
    trial->after = ra_function_new(trial->machine.vocabulary);
    must(trial->before && program_build(&trial->source_side, &trial->machine, "f", trial->before));
    must(trial->after && program_build(&trial->allocated_side, &trial->machine, "f", trial->after));
}

void trial_end(struct trial *trial) {
    ra_function_free(trial->before);
    ra_function_free(trial->after);
    program_free(&trial->source_side);
    program_free(&trial->allocated_side);
    source_free(&trial->source);
    machine_free(&trial->machine);
}

static struct ra_hash hash_of(const struct ra_function *function) {
    struct ra_hash hash;
    must(ra_hash_function(function, &hash) == RA_OK);
    return hash;
}

static enum ra_verdict verdict_on(const struct trial *trial, struct ra_prover *prover) {
    struct ra_report *report = ra_report_new();
    must(report && ra_check_allocation(prover, trial->before, trial->after, report) == RA_OK);
    enum ra_verdict verdict = ra_report_verdict(report);
    ra_report_free(report);
    return verdict;
}

static void build_mutant(struct trial *trial, struct program *mutant) {
    do {
        program_clear(mutant);
        program_append(mutant, &trial->allocated_side);
        program_mutate(mutant, &trial->machine, &trial->random);
    } while (!program_build(mutant, &trial->machine, "f", trial->after));
}

const char *trial_judge(struct trial *trial, struct ra_prover *prover, uint32_t mutants, struct tally *tally) {
    struct ra_hash source = hash_of(trial->before);
    tally->allocations++;
    if (source.read_undefined && !trial->source.undefined)
        return "a sound source read something undefined";
    if (!source.read_undefined && hash_of(trial->after).value != source.value)
        return "a correct allocation has another hash";
    if (verdict_on(trial, prover) != RA_CONSISTENT)
        return "the oracle does not accept a correct allocation";

    const char *problem = nullptr;
    struct program mutant = {};
    for (uint32_t i = 0; i < mutants && !source.read_undefined && !problem; i++) {
        build_mutant(trial, &mutant);
        bool differs = hash_of(trial->after).value != source.value;
        enum ra_verdict verdict = verdict_on(trial, prover);
        bool objects = verdict == RA_FAULTY;
        tally->mutants++;
        tally->changed_hashes += differs;
        tally->findings += objects;
        if (differs && !objects)
            problem = verdict == RA_CONSISTENT ? "the oracle passes a fault that changes the hash"
                                               : "the oracle gives up on a fault that changes the hash";
    }
    program_free(&mutant);
    return problem;
}
