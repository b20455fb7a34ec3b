/* Draws the states that an op is run from. Uniform noise almost never makes a comparison succeed, a loop short or an
 * address aligned, so each state is drawn in one of several styles. The same calls give the same states. */
#ifndef ORACLE_EXECUTION_INPUTS_H
#define ORACLE_EXECUTION_INPUTS_H

#include "oracle/execution/memory.h"

enum ra_input_style {
    RA_STYLE_NOISE,
    RA_STYLE_SMALL,
    RA_STYLE_CORNERS,   /* 0, 1, -1, widths, sign bits, the op's own constants */
    RA_STYLE_ADDRESSES, /* aligned, in memory too */
    RA_STYLE_EQUAL,     /* most registers, and memory, hold one corner value */
    RA_STYLE_MIXED,     /* each register in a style of its own */
    RA_STYLE_COUNT
};

struct ra_sample {
    enum ra_input_style style;
    struct ra_contents memory;
    uint8_t state[RA_STATE_SIZE];
};

enum { RA_REMEMBERED_SAMPLES = 80 };

/* A zeroed one is ready for ra_inputs_start, always with the same machine. */
struct ra_inputs {
    const struct ra_machine_type *type;
    uint64_t position;
    uint32_t drawn[RA_STYLE_COUNT];
    /* Until an op has constants of its own, its samples are those of every other op. */
    uint32_t remembered_count[RA_STYLE_COUNT];
    struct ra_sample remembered[RA_STYLE_COUNT][RA_REMEMBERED_SAMPLES];
    uint32_t constant_count;
    uint64_t constants[RA_MAX_CONSTANTS];
};

void ra_inputs_start(struct ra_inputs *inputs, const struct ra_machine_type *type);
/* Makes a value that the op mentions or computes one of the corner values. */
void ra_inputs_learn(struct ra_inputs *inputs, uint64_t constant);
void ra_inputs_draw(struct ra_inputs *inputs, enum ra_input_style style, struct ra_sample *sample);

#endif
