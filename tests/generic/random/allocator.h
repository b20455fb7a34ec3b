/* A randomised allocator that is correct by construction: it tracks where each variable is, and saves a variable that
 * is still needed before anything overwrites its last copy. */
#ifndef TESTS_GENERIC_RANDOM_ALLOCATOR_H
#define TESTS_GENERIC_RANDOM_ALLOCATOR_H

#include "tests/generic/random/source.h"

enum { IN_REGISTER, IN_SLOT, HOME_COUNT };

/* The first unit of each variable's copies, or NOWHERE. Variables with equal values may share units. */
struct homes {
    uint8_t of[MOST_VARIABLES][HOME_COUNT];
};

struct entry {
    struct homes homes;
    bool is_chosen;
};

enum lock { READ = 1, WRITTEN = 2 };

struct allocator {
    const struct source *source;
    const struct machine *machine;
    struct random *random;
    struct program *out;
    struct homes homes;
    variable_set needed;
    uint8_t locks[UNIT_COUNT]; /* enum lock, for the op under way */
    struct entry *entries;     /* by block */
};

static inline uint32_t width_of(const struct allocator *allocator, uint32_t variable) {
    return allocator->source->variables[variable].width;
}

static inline bool units_overlap(uint32_t a, uint32_t a_width, uint32_t b, uint32_t b_width) {
    return a < b + b_width && b < a + a_width;
}

/* homes.c */
void forget(struct allocator *allocator, variable_set variables);
void set_home(struct allocator *allocator, uint32_t variable, uint32_t unit);
void lock_units(struct allocator *allocator, uint32_t unit, uint32_t width, enum lock lock);
/* Units that are unlocked and hold no variable. If a register will do and one is free, it is a register. */
uint32_t free_units(struct allocator *allocator, uint32_t width, bool register_will_do);
void emit_move(struct allocator *allocator, uint32_t to, uint32_t from, uint32_t width);
/* Where the variable is, once it has been computed if it was nowhere. */
uint32_t fetch(struct allocator *allocator, uint32_t variable);
/* Makes these units safe to overwrite. They keep their contents until then. */
void vacate(struct allocator *allocator, uint32_t unit, uint32_t width);

/* edges.c */
/* Decides where the block expects its variables, if that is still open, keeping them where they are for the most part.
 */
void choose_entry(struct allocator *allocator, uint32_t block, const struct edge *edge);
/* Emits whatever puts the variables where the edge's target expects them. */
void resolve_edge(struct allocator *allocator, const struct edge *edge);

#endif
