/* One op to run, and what running it showed. The oracle's two halves meet here: one prepares experiments and reports
 * faults, and the other, in a process of its own, carries them out. */
#ifndef ORACLE_EXECUTION_EXPERIMENT_H
#define ORACLE_EXECUTION_EXPERIMENT_H

#include "oracle/execution/assembler.h"
#include "oracle/execution/places.h"
#include "ra/text.h"

#include <racheck/backend.h>
#include <racheck/report.h>

/* A register, and what is claimed of it. */
struct ra_claimed {
    const char *name;
    struct ra_spot place;
    uint16_t flags; /* enum ra_field_flag */
};

/* The op under one assignment of registers. Every form of an op has the same operands, in the same order. */
struct ra_form {
    const char *text;
    const char *failure; /* why it has no code */
    const uint8_t *code;
    uint32_t length;
    struct ra_sizes sizes;
    uint32_t estimate;      /* or RA_NONE */
    uint32_t assembly;      /* the text that is yet to be assembled, or RA_NONE */
    uint32_t first_operand; /* in the experiment's `operands` */
    /* A written operand and another that share a register here, but not in the first form; or RA_NONE. */
    uint32_t writer, victim;
};

struct ra_experiment {
    const struct ra_form *forms; /* the op as it was given, then its other assignments */
    uint32_t form_count;
    const struct ra_claimed *operands;
    uint32_t operand_count; /* of each form */
    const struct ra_mask *untracked;
    bool is_claim;                   /* from a claims line: no backend can be asked to encode it another way */
    const struct ra_claimed *naming; /* the backend's own names for the machine's registers */
    uint32_t naming_count;
};

enum { RA_BREACH_NOTES = 3 };

struct ra_breach {
    enum ra_rule rule; /* RA_RULE_COUNT if the op is unchecked, for the reason in `message` */
    bool undefined;    /* the emulator did not know the instruction: a fault only if it is none */
    uint32_t form;
    uint32_t offset; /* of the instruction at fault, or RA_NONE */
    char reg[RA_MAX_PLACE_NAME];
    char message[200], measured[200];
    char notes[RA_BREACH_NOTES][300];
};

struct ra_bench;

/* NULL if the machine does not open. */
struct ra_bench *ra_bench_new(const struct ra_machine_type *type);

/* Appends a struct ra_breach to `faults` for each. */
void ra_experiment_run(struct ra_bench *bench, const struct ra_experiment *experiment, struct ra_text *faults);

#endif
