/* The execution hash: an interpreter that shares no analysis with the allocation oracle.
 *
 * Why a correct allocation has its source's hash: the two run the same ordered ops on the same values, and nothing else
 * is looked at. An op's results, the way it branches, the end of a run and the number of runs all depend only on the
 * ordered ops that have run and on what they read. Copies, jumps and pure ops are not counted. Labels and places are
 * never hashed, and neither is the width of a read, which a virtual register need not state. */
#include "oracle/hash/memory.h"

#include <endian.h>
#include <racheck/hash.h>

/* A step is one ordered op. Bounds grow with the distinct ops reached, so a long function is run to its end. */
enum {
    RUN_STEPS = 256,
    RUN_STEPS_PER_OP = 8,
    TOTAL_STEPS = 4096,
    TOTAL_STEPS_PER_OP = 24,
    LEAST_RUNS = 4,
    MOST_IDLE_RUNS = 32 /* in a row, that take no new way */
};

/* Keeps apart the kinds of thing that are hashed. */
enum mark { VALUE, NUMBER, SYMBOL, IGNORED, LOST_REGISTER, ENDED, SPINS, STOPPED };

struct visits {
    uint32_t latest_run;
    uint32_t ways_tried, first_way;
};

struct interpreter {
    const struct ra_function *function;
    struct ra_hash_memory memory;
    struct ra_hash hash;
    struct visits *visits;  /* by op */
    RA_VEC(ra_cell) staged; /* of copies under way: each source's count of cells, then the cells */
    RA_VEC(uint64_t) words; /* of one op, to be hashed */
    ra_cell cells[RA_MAX_PLACE_BYTES];
    uint64_t run_steps, run_ops, total_steps, total_ops;
    uint32_t idle_runs;
    bool failed;
};

static void observe(struct interpreter *state, uint64_t event) {
    state->hash.value = ra_hash_pair(state->hash.value, event);
}

static uint64_t hash_name(const struct interpreter *state, ra_name name) {
    const struct ra_name_entry *entry = &state->function->vocabulary->names.entries.at[name];
    return XXH3_64bits(entry->text, entry->length);
}

static bool is_undefined(ra_cell cell) {
    return cell == RA_CELL_UNDEFINED || cell == RA_CELL_VACANT;
}

/* What follows a cell within one value: the next made-up byte, or a number's sign. */
static ra_cell cell_after(ra_cell cell) {
    if (cell < RA_CELL_UNDEFINED)
        return cell >= 0x80 ? 0xff : 0;
    return is_undefined(cell) ? cell : cell + 1;
}

static void note_undefined(struct interpreter *state, const struct ra_op *op) {
    if (!state->hash.read_undefined)
        state->hash.undefined_tag = op->tag;
    state->hash.read_undefined = true;
}

/* Only the cells that break from those before them count, so one value hashes alike at any width. */
static uint64_t hash_use(struct interpreter *state, const struct ra_op *op, struct ra_place place) {
    uint32_t count = ra_hash_load(&state->memory, place, state->cells);
    uint64_t hash = VALUE;
    for (uint32_t i = 0; i < count; i++) {
        ra_cell cell = state->cells[i];
        if (i && cell == cell_after(state->cells[i - 1]))
            continue;
        if (is_undefined(cell))
            note_undefined(state, op);
        hash = ra_hash_pair(hash + i, cell);
    }
    return hash;
}

static uint64_t hash_input(struct interpreter *state, const struct ra_op *op, const struct ra_operand *input) {
    switch (input->kind) {
    case RA_OPERAND_IMMEDIATE:
        return ra_hash_pair(NUMBER, (uint64_t)input->immediate);
    case RA_OPERAND_SYMBOL:
        return ra_hash_pair(SYMBOL, hash_name(state, input->symbol));
    case RA_OPERAND_UNDEF:
        note_undefined(state, op);
        return IGNORED;
    default:
        return input->flags & RA_OPERAND_DOUBTFUL ? IGNORED : hash_use(state, op, input->place);
    }
}

static void order_commuting_inputs(const struct ra_function *function, const struct ra_op *op, uint64_t *inputs) {
    const struct ra_operand *second = ra_nth_use(function, op, 1);
    if (!second)
        return;
    uint64_t *low = &inputs[ra_nth_use(function, op, 0) - &function->operands.at[op->inputs]];
    uint64_t *high = &inputs[second - &function->operands.at[op->inputs]];
    if (le64toh(*low) > le64toh(*high)) {
        uint64_t swapped = *low;
        *low = *high;
        *high = swapped;
    }
}

/* An ordered op also depends on when it runs, as a load does. */
static uint64_t hash_op(struct interpreter *state, const struct ra_op *op) {
    enum { LEADING_WORDS = 3 };
    uint32_t count = op->clobbers - op->inputs;
    if (!ra_vec_reserve(&state->words, LEADING_WORDS + count)) {
        state->failed = true;
        return 0;
    }
    uint64_t *words = state->words.at;
    words[0] = htole64(state->memory.run);
    words[1] = htole64(op->kind == RA_OP_ORDERED ? state->run_steps : 0);
    words[2] = htole64(hash_name(state, op->name));
    for (uint32_t i = 0; i < count; i++)
        words[LEADING_WORDS + i] = htole64(hash_input(state, op, &state->function->operands.at[op->inputs + i]));
    if (op->flags & RA_OP_COMMUTATIVE)
        order_commuting_inputs(state->function, op, &words[LEADING_WORDS]);
    return XXH3_64bits(words, (LEADING_WORDS + (size_t)count) * sizeof *words);
}

static void spoil(struct interpreter *state, struct ra_place place) {
    ra_hash_store(&state->memory, place, NULL, 0);
}

static void spoil_clobbers(struct interpreter *state, const struct ra_op *op) {
    for (uint32_t i = op->clobbers; i < op->targets; i++)
        spoil(state, state->function->operands.at[i].place);
}

static void store_rests(struct interpreter *state, const struct ra_op *op) {
    for (uint32_t i = op->defs; i < op->inputs; i++)
        ra_hash_store_rest(&state->memory, &state->function->operands.at[i]);
}

static void make_up(ra_cell *cells, uint32_t count, uint64_t hash) {
    for (uint32_t i = 0; i < count; i++)
        cells[i] = ra_cell_of_hash(hash) + i;
}

static bool is_allocated(const struct ra_operand *operand) {
    return operand->kind != RA_OPERAND_UNDEF && ra_place_kind(operand->place) != RA_PLACE_VIRTUAL;
}

/* As on a machine, an op that works in place cannot leave its result anywhere else. */
static bool breaks_tie(struct interpreter *state, const struct ra_op *op, const struct ra_operand *def) {
    if (!(def->flags & RA_OPERAND_TIED) || !is_allocated(def))
        return false;
    const struct ra_operand *use = ra_nth_use(state->function, op, def->link);
    return is_allocated(use) &&
           ra_hash_address(&state->memory, def->place) != ra_hash_address(&state->memory, use->place);
}

static uint64_t run_opaque(struct interpreter *state, const struct ra_op *op) {
    const struct ra_operand *operands = state->function->operands.at;
    for (uint32_t i = op->defs; i < op->inputs; i++)
        if ((operands[i].flags & (RA_OPERAND_EARLY | RA_OPERAND_TIED)) == RA_OPERAND_EARLY &&
            is_allocated(&operands[i]))
            spoil(state, operands[i].place);
    uint64_t hash = hash_op(state, op);
    spoil_clobbers(state, op);
    store_rests(state, op);
    for (uint32_t i = op->defs; i < op->inputs; i++) {
        uint32_t count = breaks_tie(state, op, &operands[i]) ? 0 : ra_place_size(state->function, operands[i].place);
        make_up(state->cells, count, ra_hash_pair(hash, i - op->defs));
        ra_hash_store(&state->memory, operands[i].place, state->cells, count);
    }
    return hash;
}

static void stage(struct interpreter *state, const struct ra_operand *def, const struct ra_operand *source) {
    if (!ra_vec_reserve(&state->staged, (size_t)state->staged.count + 1 + RA_MAX_PLACE_BYTES)) {
        state->failed = true;
        return;
    }
    ra_cell *cells = &state->staged.at[state->staged.count + 1];
    uint32_t count = source->kind == RA_OPERAND_UNDEF ? 0 : ra_place_size(state->function, def->place);
    if (source->kind == RA_OPERAND_USE) {
        count = ra_hash_load(&state->memory, source->place, cells);
    } else if (source->kind == RA_OPERAND_SYMBOL) {
        make_up(cells, count, hash_name(state, source->symbol));
    } else {
        for (uint32_t i = 0; i < count; i++)
            cells[i] = i < sizeof(uint64_t) ? (uint64_t)source->immediate >> 8 * i & 0xff : cell_after(cells[i - 1]);
    }
    state->staged.at[state->staged.count] = count;
    state->staged.count += 1 + count;
}

/* Stores what was staged into the defs of these ops. */
static void commit(struct interpreter *state, const struct ra_op *ops, uint32_t count) {
    const ra_cell *staged = state->staged.at;
    for (const struct ra_op *op = ops; op < ops + count && !state->failed; op++) {
        store_rests(state, op);
        for (uint32_t i = op->defs; i < op->inputs; i++, staged += 1 + *staged)
            ra_hash_store(&state->memory, state->function->operands.at[i].place, staged + 1, (uint32_t)*staged);
    }
    state->staged.count = 0;
}

static void run_copy(struct interpreter *state, const struct ra_op *op) {
    const struct ra_operand *operands = state->function->operands.at;
    for (uint32_t i = 0; i < op->inputs - op->defs; i++)
        stage(state, &operands[op->defs + i], &operands[op->inputs + i]);
    spoil_clobbers(state, op);
    commit(state, op, 1);
}

/* Returns the block that the edge leads to. `target` is an operand of `op`. */
static uint32_t take_edge(struct interpreter *state, uint32_t from, const struct ra_op *op, uint32_t target) {
    const struct ra_function *function = state->function;
    const struct ra_operand *operands = function->operands.at;
    for (uint32_t i = target + 1; i < op->end && operands[i].kind == RA_OPERAND_OVERWRITE; i++)
        spoil(state, operands[i].place);
    const struct ra_block *block = &function->blocks.at[operands[target].block];
    for (uint32_t i = block->first_op; i < block->body; i++)
        stage(state, &operands[function->ops.at[i].defs], ra_phi_input(function, &function->ops.at[i], from));
    commit(state, &function->ops.at[block->first_op], block->body - block->first_op);
    return operands[target].block;
}

/* The target operand to take, or RA_NONE to go on in the block. An op's inputs choose, except that its first visits try
 * each of its ways in turn: chance alone would seldom reach what lies behind many branches. */
static uint32_t choose_way(struct interpreter *state, const struct ra_op *op, bool may_go_on, uint64_t hash) {
    const struct ra_operand *operands = state->function->operands.at;
    uint32_t ways = may_go_on;
    for (uint32_t i = op->targets; i < op->end; i++)
        ways += operands[i].kind == RA_OPERAND_TARGET;
    if (!ways)
        return RA_NONE;
    struct visits *visits = &state->visits[op - state->function->ops.at];
    uint32_t way = (uint32_t)(hash % ways);
    if (!visits->ways_tried)
        visits->first_way = way;
    if (visits->ways_tried < ways) {
        way = (visits->first_way + visits->ways_tried++) % ways;
        state->idle_runs = 0;
    }
    for (uint32_t i = op->targets; i < op->end; i++)
        if (operands[i].kind == RA_OPERAND_TARGET && way-- == 0)
            return i;
    return RA_NONE;
}

/* Registers that were kept add nothing, so that the source need not say which are callee-saved. */
static void observe_preserved(struct interpreter *state) {
    for (uint32_t i = 0; i < state->function->preserved.count; i++) {
        if (!ra_hash_holds_entry_value(&state->memory, state->function->preserved.at[i])) {
            observe(state, LOST_REGISTER);
            return;
        }
    }
}

static uint32_t run_step(struct interpreter *state, const struct ra_op *op, bool may_go_on) {
    struct visits *visits = &state->visits[op - state->function->ops.at];
    state->total_ops += !visits->latest_run;
    state->run_ops += visits->latest_run != state->memory.run;
    visits->latest_run = state->memory.run;
    state->run_steps++;
    if (op->flags & RA_OP_RETURNS)
        observe_preserved(state);
    uint64_t hash = run_opaque(state, op);
    observe(state, hash);
    return op->targets < op->end ? choose_way(state, op, may_go_on, hash) : RA_NONE;
}

static enum mark run(struct interpreter *state) {
    const struct ra_function *function = state->function;
    uint32_t number = function->layout.at[0];
    uint32_t jumps = 0; /* since the last step; with more than there are blocks, no step will ever come */
    for (uint32_t at = function->blocks.at[number].body; at < function->blocks.at[number].end_op && !state->failed;) {
        const struct ra_op *op = &function->ops.at[at++];
        uint32_t target = RA_NONE;
        if (op->kind == RA_OP_COPY) {
            run_copy(state, op);
        } else if (op->kind == RA_OP_PURE) {
            run_opaque(state, op);
        } else if (op->kind == RA_OP_JUMP) {
            if (++jumps > function->layout.count)
                return SPINS;
            target = op->targets;
        } else {
            if (state->run_steps >= RUN_STEPS + RUN_STEPS_PER_OP * state->run_ops)
                return STOPPED;
            target = run_step(state, op, at < function->blocks.at[number].end_op);
            jumps = 0;
        }
        if (target != RA_NONE) {
            number = take_edge(state, number, op, target);
            at = function->blocks.at[number].body;
        }
    }
    return ENDED;
}

static bool wants_another_run(const struct interpreter *state) {
    return state->memory.run < LEAST_RUNS || (state->idle_runs < MOST_IDLE_RUNS &&
                                              state->total_steps < TOTAL_STEPS + TOTAL_STEPS_PER_OP * state->total_ops);
}

static void run_all(struct interpreter *state) {
    while (wants_another_run(state) && !state->failed) {
        ra_hash_next_run(&state->memory);
        state->run_steps = state->run_ops = 0;
        state->idle_runs++;
        observe(state, run(state));
        state->total_steps += state->run_steps;
    }
}

enum ra_status ra_hash_function(const struct ra_function *function, struct ra_hash *hash) {
    *hash = (struct ra_hash){0};
    if (!function->finished)
        return RA_BAD_INPUT;
    struct interpreter *state = calloc(1, sizeof *state);
    if (!state)
        return RA_NO_MEMORY;
    state->function = function;
    state->visits = calloc((size_t)function->ops.count + 1, sizeof *state->visits);
    state->failed = !ra_hash_memory_init(&state->memory, function) || !state->visits;
    run_all(state);
    enum ra_status status = state->failed ? RA_NO_MEMORY : RA_OK;
    *hash = state->hash;
    ra_hash_memory_free(&state->memory);
    free(state->visits);
    free(state->staged.at);
    free(state->words.at);
    free(state);
    return status;
}
