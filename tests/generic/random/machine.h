/* A made-up machine. Its storage is a row of units: first the registers', then the slots'. A value fills 1, 2 or 4
 * aligned units, which are its lanes, least significant first. */
#ifndef TESTS_GENERIC_RANDOM_MACHINE_H
#define TESTS_GENERIC_RANDOM_MACHINE_H

#include "tests/generic/random/random.h"

#include <racheck/function.h>

enum {
    WIDEST = 4,
    LOW_UNITS = 8, /* the class `low`, and what a call clobbers */
    MOST_REGISTER_UNITS = 24,
    UNIT_COUNT = 252,
    NOWHERE = 255
};

enum constraint { ANYWHERE, LOW, FIXED_FIRST, FIXED_SECOND, CONSTRAINT_COUNT };

struct machine {
    struct ra_vocabulary *vocabulary;
    bool has_lanes; /* otherwise every value is one undeclared register or one unsized slot */
    bool big_endian;
    uint8_t register_units;
    uint8_t root_width; /* of the registers that have storage of their own */
    uint8_t callee_saved_count;
    struct ra_place registers[WIDEST + 1][MOST_REGISTER_UNITS]; /* by width and first unit */
    uint16_t classes[WIDEST + 1][CONSTRAINT_COUNT];
};

void machine_plain(struct machine *machine);
void machine_random(struct machine *machine, struct random *random);
void machine_free(struct machine *machine);

static inline uint32_t unit_bytes(const struct machine *machine) {
    return machine->has_lanes ? 4 : RA_WORD_BYTES;
}

static inline uint8_t fixed_unit(enum constraint constraint) {
    return (uint8_t)((constraint - FIXED_FIRST) * WIDEST);
}

/* Each is one unit wide. */
static inline uint8_t callee_saved_unit(const struct machine *machine, uint32_t index) {
    return (uint8_t)(machine->register_units - 1 - index);
}

struct ra_place machine_place(const struct machine *machine, uint32_t unit, uint32_t width);
ra_name machine_name(const struct machine *machine, const char *text);

#endif
