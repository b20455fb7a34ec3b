/* A random function over a few variables, from which both sides of an allocation are made.
 *
 * A plain variable is assigned freely. A derived one always equals its recipe, a pure op on earlier variables, so an
 * allocator may compute it wherever it likes: the source computes an eager one after each change to what it depends on,
 * and a lazy one before each use. A saved one stands for a callee-saved register, which the source never mentions. */
#ifndef TESTS_GENERIC_RANDOM_SOURCE_H
#define TESTS_GENERIC_RANDOM_SOURCE_H

#include "tests/generic/random/program.h"

enum { MOST_VARIABLES = 24, MOST_TERMS = 10 };

typedef uint32_t variable_set;

static inline variable_set only(uint32_t variable) {
    return (variable_set)1 << variable;
}

/* An operand. */
struct term {
    uint8_t kind, flags;
    uint8_t variable, lane, width;
    uint8_t constraint;
    uint8_t tied_use;
    uint32_t value; /* an immediate, a symbol or an edge */
};

/* Its terms are defs, then inputs, then targets. */
struct source_op {
    struct ra_op_head head;
    uint8_t clobbers; /* a bit for each low unit */
    uint8_t term_count;
    struct term terms[MOST_TERMS];
    variable_set live_before, live_after;
};

enum variable_role { PLAIN, EAGER, LAZY, SAVED };

struct variable {
    enum variable_role role;
    uint8_t width;
    uint8_t arrives_in; /* the unit that holds it at entry, or NOWHERE */
    bool is_unsized;    /* the source never gives its size, or names a lane of it */
    variable_set roots; /* the plain variables that a derived one depends on */
    struct source_op recipe;
};

struct edge {
    uint32_t from, to;
    uint32_t next_in;   /* another edge to the same block, or RA_NONE */
    uint8_t overwrites; /* a bit for each low unit */
};

struct source_block {
    uint32_t first_op, end_op;
    uint32_t first_in;
    variable_set phis;
    variable_set live; /* after the phis */
    bool is_reachable;
};

struct source {
    const struct machine *machine;
    struct variable variables[MOST_VARIABLES];
    uint8_t variable_count;
    variable_set undefined; /* never set before their first use */
    RA_VEC(struct source_op) ops;
    RA_VEC(struct source_block) blocks;
    RA_VEC(struct edge) edges;
};

/* Makes a function of roughly this many ops. A sound one reads nothing undefined. */
void source_generate(struct source *source, const struct machine *machine, uint32_t size, bool is_sound,
                     struct random *random);
void source_free(struct source *source);
/* Fills in what is live and what is reachable. */
void source_analyse(struct source *source);

/* The variable whose value `variable` takes along the edge. */
uint32_t source_incoming(const struct source *source, const struct edge *edge, uint32_t variable);

static inline bool is_derived(const struct variable *variable) {
    return variable->role == EAGER || variable->role == LAZY;
}

/* Whether a def leaves the variable's other lanes as they were. */
static inline bool is_partial(const struct source *source, const struct term *def) {
    return def->width < source->variables[def->variable].width &&
           !(def->flags & (RA_OPERAND_ZERO_REST | RA_OPERAND_DROP_REST));
}

/* Adds an op, given the operand's place for each def and use, and the block for each target. */
void source_emit(const struct source *source, const struct source_op *op, const struct ra_operand *chosen,
                 struct program *program);

/* The side before allocation. */
void source_write(const struct source *source, bool as_ssa, struct program *program);
/* A correct allocation, different for each state of `random`. */
void source_allocate(const struct source *source, struct random *random, struct program *program);

#endif
