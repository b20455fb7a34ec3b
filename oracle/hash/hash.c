/* The execution hash: an interpreter that shares no analysis with the allocation oracle.
 *
 * Why a correct allocation has its source's hash: the two run the same ordered ops on the same values, and nothing else
 * is looked at. An op's results, the way it branches, the end of a run and the number of runs all depend only on the
 * ordered ops that have run and on what they read. Copies, jumps and pure ops are not counted. Labels and places are
 * never hashed, and neither is the width of a read, which a virtual register need not state. */
#include "oracle/hash/ops.h"

#include <racheck/hash.h>

/* A step is one ordered op. Chance alone would seldom reach what lies behind many branches, so the first seed explores:
 * it comes back to each branch and takes every other way out of it. The later seeds only follow their inputs, for as
 * long as the number of ops that were found allows. */
enum {
    STEPS_ON_KNOWN_GROUND = 32, /* in a row, after which exploring turns back */
    RUN_STEPS = 256,
    RUN_STEPS_PER_OP = 4,
    TOTAL_STEPS = 2048,
    TOTAL_STEPS_PER_OP = 12,
    MOST_SEEDS = 32
};

enum event { LOST_REGISTER, ENDED, SPINS, STOPPED };

/* The next op to run. */
struct position {
    uint32_t block, op;
};

/* A branch with ways still to explore. A way is a target operand, or the op's end for going on in the block. */
struct fork {
    struct position after;
    uint32_t first_way, latest_way;
    uint32_t history_length;
};

struct interpreter {
    struct ra_hash_machine machine;
    uint64_t hash;
    bool is_exploring;
    uint64_t last_step; /* that the current run may take */
    bool *is_found;     /* by op */
    uint64_t found_count;
    RA_VEC(struct fork) forks;
};

static void observe(struct interpreter *state, uint64_t event) {
    state->hash = ra_hash_pair(state->hash, event);
}

/* Registers that were kept add nothing, so that the source need not say which are callee-saved. */
static void observe_preserved(struct interpreter *state) {
    const struct ra_function *function = state->machine.function;
    for (uint32_t i = 0; i < function->preserved.count; i++) {
        if (!ra_hash_holds_entry_value(&state->machine.memory, function->preserved.at[i])) {
            observe(state, LOST_REGISTER);
            return;
        }
    }
}

/* Goes round the ways out of the op that comes before `after`. */
static uint32_t next_way(const struct ra_function *function, struct position after, uint32_t way) {
    const struct ra_op *op = &function->ops.at[after.op - 1];
    do
        way++;
    while (way < op->end && function->operands.at[way].kind != RA_OPERAND_TARGET);
    bool may_go_on = after.op < function->blocks.at[after.block].end_op;
    return way < op->end + may_go_on ? way : op->targets;
}

static uint32_t choose_way(const struct ra_function *function, struct position after, uint64_t hash) {
    uint32_t first = function->ops.at[after.op - 1].targets;
    uint32_t count = 1;
    uint32_t way = next_way(function, after, first);
    for (; way != first; way = next_way(function, after, way))
        count++;
    for (uint64_t skipped = hash % count; skipped; skipped--)
        way = next_way(function, after, way);
    return way;
}

static struct position follow(struct interpreter *state, struct position after, uint32_t way) {
    const struct ra_function *function = state->machine.function;
    const struct ra_op *op = &function->ops.at[after.op - 1];
    if (way == op->end)
        return after;
    uint32_t block = ra_hash_take_edge(&state->machine, after.block, op, way);
    return (struct position){block, function->blocks.at[block].body};
}

static struct position run_step(struct interpreter *state, struct position after) {
    struct ra_hash_machine *machine = &state->machine;
    const struct ra_op *op = &machine->function->ops.at[after.op - 1];
    bool is_new = state->is_exploring && !state->is_found[after.op - 1];
    machine->steps++;
    if (is_new) {
        state->is_found[after.op - 1] = true;
        state->found_count++;
        state->last_step = machine->steps + STEPS_ON_KNOWN_GROUND;
    }
    if (op->flags & RA_OP_RETURNS)
        observe_preserved(state);
    uint64_t hash = ra_hash_run_opaque(machine, op);
    observe(state, hash);
    if (op->targets == op->end)
        return after;
    uint32_t way = choose_way(machine->function, after, hash);
    if (is_new) {
        machine->memory.keeps_history = true;
        machine->memory.failed |=
            !ra_vec_push(&state->forks, (struct fork){after, way, way, machine->memory.history.count});
    }
    return follow(state, after, way);
}

static enum event run_from(struct interpreter *state, struct position at, uint64_t steps) {
    struct ra_hash_machine *machine = &state->machine;
    const struct ra_function *function = machine->function;
    uint32_t jumps = 0; /* since the last step; with more than there are blocks, no step will ever come */
    state->last_step = machine->steps + steps;
    while (at.op < function->blocks.at[at.block].end_op && !machine->memory.failed) {
        const struct ra_op *op = &function->ops.at[at.op++];
        if (op->kind == RA_OP_COPY) {
            ra_hash_run_copy(machine, op);
        } else if (op->kind == RA_OP_PURE) {
            ra_hash_run_opaque(machine, op);
        } else if (op->kind == RA_OP_JUMP) {
            if (++jumps > function->layout.count)
                return SPINS;
            at = follow(state, at, op->targets);
        } else {
            if (machine->steps == state->last_step)
                return STOPPED;
            at = run_step(state, at);
            jumps = 0;
        }
    }
    return ENDED;
}

static void run_seed(struct interpreter *state, uint64_t steps) {
    const struct ra_function *function = state->machine.function;
    uint32_t entry = function->layout.at[0];
    ra_hash_next_run(&state->machine.memory);
    observe(state, run_from(state, (struct position){entry, function->blocks.at[entry].body}, steps));
}

static void explore(struct interpreter *state) {
    struct ra_hash_memory *memory = &state->machine.memory;
    state->is_exploring = true;
    run_seed(state, STEPS_ON_KNOWN_GROUND);
    while (state->forks.count && !memory->failed) {
        struct fork *fork = ra_vec_last(&state->forks);
        fork->latest_way = next_way(memory->function, fork->after, fork->latest_way);
        if (fork->latest_way == fork->first_way) {
            state->forks.count--;
            continue;
        }
        ra_hash_rewind(memory, fork->history_length);
        observe(state, run_from(state, follow(state, fork->after, fork->latest_way), STEPS_ON_KNOWN_GROUND));
    }
    state->is_exploring = memory->keeps_history = false;
}

static void run_seeds(struct interpreter *state) {
    explore(state);
    uint64_t last_step = state->machine.steps + TOTAL_STEPS + TOTAL_STEPS_PER_OP * state->found_count;
    while (state->machine.steps < last_step && state->machine.memory.run < MOST_SEEDS)
        run_seed(state, RUN_STEPS + RUN_STEPS_PER_OP * state->found_count);
}

enum ra_status ra_hash_function(const struct ra_function *function, struct ra_hash *hash) {
    *hash = (struct ra_hash){};
    if (!function->finished)
        return RA_BAD_INPUT;
    struct interpreter *state = calloc(1, sizeof *state);
    if (!state)
        return RA_NO_MEMORY;
    struct ra_hash_machine *machine = &state->machine;
    machine->function = function;
    state->is_found = calloc((size_t)function->ops.count + 1, sizeof *state->is_found);
    bool has_memory = ra_hash_memory_init(&machine->memory, function) && state->is_found;
    if (has_memory)
        run_seeds(state);
    enum ra_status status = has_memory && !machine->memory.failed ? RA_OK : RA_NO_MEMORY;
    *hash = (struct ra_hash){state->hash, machine->read_undefined, machine->undefined_tag};
    ra_hash_memory_free(&machine->memory);
    free(machine->staged.at);
    free(machine->words.at);
    free(state->is_found);
    free(state->forks.at);
    free(state);
    return status;
}
