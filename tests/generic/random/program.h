/* One side of an allocation as a list of building calls, which a mutation can edit. */
#ifndef TESTS_GENERIC_RANDOM_PROGRAM_H
#define TESTS_GENERIC_RANDOM_PROGRAM_H

#include "tests/generic/random/machine.h"

struct statement {
    uint32_t block; /* that it starts; RA_NONE for an op */
    struct ra_op_head head;
    uint32_t first_operand, operand_count;
};

/* A zeroed one is empty. */
struct program {
    RA_VEC(struct statement) statements;
    RA_VEC(struct ra_operand) operands;
};

void program_block(struct program *program, uint32_t number);
void program_op(struct program *program, struct ra_op_head head);
/* Adds to the latest op. */
void program_operand(struct program *program, struct ra_operand operand);
void program_copy(struct program *program, struct ra_place to, struct ra_place from);
void program_jump(struct program *program, uint32_t block);
void program_append(struct program *program, const struct program *more);
void program_clear(struct program *program);
void program_free(struct program *program);

/* False if the builder refuses it. */
bool program_build(const struct program *program, const struct machine *machine, const char *name,
                   struct ra_function *function);

/* Makes one random edit, which may or may not be a fault. */
void program_mutate(struct program *program, const struct machine *machine, struct random *random);

#endif
