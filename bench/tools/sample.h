/* A random function on a machine of 16 registers, and a correct allocation of it. */
#ifndef BENCH_TOOLS_SAMPLE_H
#define BENCH_TOOLS_SAMPLE_H

#include "tests/generic/random/source.h"

#include <stdio.h>

struct sample {
    struct machine machine;
    struct source source;
    struct program programs[2]; /* before and after */
    struct ra_function *functions[2];
};

static inline void sample_init(struct sample *sample) {
    *sample = (struct sample){};
    machine_plain(&sample->machine);
    for (int side = 0; side < 2; side++) {
        sample->functions[side] = ra_function_new(sample->machine.vocabulary);
        must(sample->functions[side]);
    }
}

/* Fills in the programs. The function's number is its seed. `ops` includes the phis, about three in five. */
static inline void sample_generate(struct sample *sample, uint32_t number, uint32_t ops) {
    struct random random = seeded(number);
    source_generate(&sample->source, &sample->machine, ops * 2 / 5, true, &random);
    source_write(&sample->source, true, &sample->programs[0]);
    source_allocate(&sample->source, &random, &sample->programs[1]);
}

static inline void sample_build(struct sample *sample, uint32_t number) {
    char name[16];
    snprintf(name, sizeof name, "f%u", number);
    for (int side = 0; side < 2; side++)
        must(program_build(&sample->programs[side], &sample->machine, name, sample->functions[side]));
}

static inline void sample_free(struct sample *sample) {
    for (int side = 0; side < 2; side++) {
        ra_function_free(sample->functions[side]);
        program_free(&sample->programs[side]);
    }
    source_free(&sample->source);
    machine_free(&sample->machine);
}

#endif
