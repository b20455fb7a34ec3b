/* Allocates a source op by op. */
#include "tests/generic/random/allocator.h"

#include <string.h>

struct allocation {
    struct allocator allocator;
    struct program edge_blocks, edge_moves;
    uint32_t block_count;
    bool keeps_unreachable;
};

/* A register that has none of these locks, or NOWHERE. A free one is preferred. */
static uint32_t choose_register(struct allocator *allocator, uint32_t width, enum constraint constraint,
                                unsigned locks) {
    if (constraint >= FIXED_FIRST)
        return fixed_unit(constraint);
    uint32_t limit = constraint == LOW ? LOW_UNITS : allocator->machine->register_units;
    uint32_t unit = free_units(allocator, width, true);
    if (unit < limit && !one_in(allocator->random, 8))
        return unit;
    uint32_t start = below(allocator->random, limit / width) * width;
    for (uint32_t i = 0; i < limit; i += width) {
        unsigned found = 0;
        unit = (start + i) % limit;
        for (uint32_t lane = 0; lane < width; lane++)
            found |= allocator->locks[unit + lane];
        if (!(found & locks))
            return unit;
    }
    return NOWHERE;
}

/* Copies lanes of a variable into a register, and holds them there for the op. */
static void load(struct allocator *allocator, struct term term, uint32_t unit) {
    bool is_whole = term.width == width_of(allocator, term.variable);
    if (fetch(allocator, term.variable) + term.lane != unit) {
        lock_units(allocator, unit, term.width, READ);
        vacate(allocator, unit, term.width);
        emit_move(allocator, unit, fetch(allocator, term.variable) + term.lane, term.width);
        if (is_whole)
            set_home(allocator, term.variable, unit);
    }
    lock_units(allocator, unit, term.width, READ);
}

static uint32_t place_use(struct allocator *allocator, struct term use) {
    uint32_t unit = fetch(allocator, use.variable) + use.lane;
    bool in_register = unit < allocator->machine->register_units;
    bool stays = use.constraint == ANYWHERE ? in_register || one_in(allocator->random, 4)
                                            : use.constraint == LOW && unit < LOW_UNITS;
    uint32_t chosen = stays ? NOWHERE : choose_register(allocator, use.width, use.constraint, READ);
    if (chosen != NOWHERE)
        load(allocator, use, unit = chosen);
    lock_units(allocator, unit, use.width, READ);
    return unit;
}

static void restore_callee_saved(struct allocator *allocator) {
    for (uint32_t i = 0; i < allocator->source->variable_count; i++)
        if (allocator->source->variables[i].role == SAVED)
            load(allocator, (struct term){.variable = i, .width = 1}, allocator->source->variables[i].arrives_in);
}

static uint32_t nth_use(const struct source_op *op, uint32_t n) {
    uint32_t i = 0;
    while (op->terms[i].kind != RA_OPERAND_USE)
        i++;
    return i + n;
}

/* The first unit of the whole variable. `units` holds those of the uses, and of a partial def's old value. */
static uint32_t place_def(struct allocator *allocator, const struct source_op *op, uint32_t index,
                          const uint32_t *units) {
    const struct term *def = &op->terms[index];
    uint32_t width = width_of(allocator, def->variable);
    uint32_t unit = units[index];
    if (def->flags & RA_OPERAND_TIED) {
        unit = units[nth_use(op, def->tied_use)];
    } else if (!is_partial(allocator->source, def)) {
        unit = choose_register(allocator, width, def->constraint, WRITTEN | (def->flags & RA_OPERAND_EARLY ? READ : 0));
        if (unit == NOWHERE || (!def->constraint && width == def->width && one_in(allocator->random, 12)))
            unit = free_units(allocator, width, false);
    }
    lock_units(allocator, unit, width, WRITTEN);
    return unit;
}

static variable_set defined_by(const struct source *source, const struct source_op *op) {
    variable_set defined = 0;
    for (uint32_t i = 0; i < op->term_count && op->terms[i].kind == RA_OPERAND_DEF; i++)
        defined |= only(op->terms[i].variable);
    for (uint32_t i = 0; i < source->variable_count; i++)
        defined |= source->variables[i].roots & defined ? only(i) : 0;
    return defined;
}

static uint32_t spoiled_by(const struct source *source, const struct source_op *op) {
    uint32_t units = op->clobbers;
    for (uint32_t i = 0; i < op->term_count; i++)
        units |= op->terms[i].kind == RA_OPERAND_TARGET ? source->edges.at[op->terms[i].value].overwrites : 0;
    return units;
}

/* Constrained operands come first in a source's ops, so that they never find their registers taken. */
static void place_operands(struct allocator *allocator, const struct source_op *op, uint32_t *units) {
    const struct source *source = allocator->source;
    if (op->head.flags & RA_OP_RETURNS)
        restore_callee_saved(allocator);
    for (uint32_t i = 0; i < op->term_count; i++)
        if (op->terms[i].kind == RA_OPERAND_USE)
            units[i] = place_use(allocator, op->terms[i]);
    if (op->terms[0].kind == RA_OPERAND_DEF && is_partial(source, &op->terms[0]))
        units[0] = fetch(allocator, op->terms[0].variable);
    uint32_t def_count = 0;
    for (; def_count < op->term_count && op->terms[def_count].kind == RA_OPERAND_DEF; def_count++)
        units[def_count] = place_def(allocator, op, def_count, units);

    allocator->needed = op->live_after & ~defined_by(source, op);
    uint32_t spoiled = spoiled_by(source, op);
    for (uint32_t unit = 0; unit < LOW_UNITS; unit++)
        if (spoiled >> unit & 1)
            lock_units(allocator, unit, 1, WRITTEN);
    for (uint32_t unit = 0; unit < LOW_UNITS; unit++)
        if (spoiled >> unit & 1)
            vacate(allocator, unit, 1);
    for (uint32_t i = 0; i < def_count; i++)
        vacate(allocator, units[i], width_of(allocator, op->terms[i].variable));
    forget(allocator, defined_by(source, op));
    for (uint32_t i = 0; i < def_count; i++)
        set_home(allocator, op->terms[i].variable, units[i]);
    memset(allocator->locks, 0, sizeof allocator->locks);
}

/* The block to branch to: the edge's own target, or a new one with the moves that the edge needs. */
static uint32_t place_edge(struct allocation *allocation, const struct edge *edge) {
    struct allocator along = allocation->allocator;
    along.out = &allocation->edge_moves;
    program_clear(along.out);
    resolve_edge(&along, edge);
    if (!along.out->statements.count && !one_in(along.random, 16))
        return edge->to;
    program_block(&allocation->edge_blocks, allocation->block_count);
    program_append(&allocation->edge_blocks, along.out);
    program_jump(&allocation->edge_blocks, edge->to);
    return allocation->block_count++;
}

static void allocate_op(struct allocation *allocation, struct source_op op) {
    struct allocator *allocator = &allocation->allocator;
    if ((op.head.flags & RA_OP_COMMUTATIVE) && one_in(allocator->random, 2)) {
        struct term *uses = &op.terms[nth_use(&op, 0)];
        struct term first = uses[0];
        uses[0] = uses[1];
        uses[1] = first;
    }
    uint32_t units[MOST_TERMS] = {};
    struct ra_operand chosen[MOST_TERMS] = {};
    place_operands(allocator, &op, units);
    for (uint32_t i = 0; i < op.term_count; i++) {
        const struct term *term = &op.terms[i];
        if (term->kind == RA_OPERAND_USE || term->kind == RA_OPERAND_DEF)
            chosen[i].place = machine_place(allocator->machine,
                                            units[i] + (term->kind == RA_OPERAND_DEF ? term->lane : 0), term->width);
        else if (term->kind == RA_OPERAND_TARGET)
            chosen[i].block = place_edge(allocation, &allocator->source->edges.at[term->value]);
    }
    source_emit(allocator->source, &op, chosen, allocator->out);
}

/* Does without a copy, by letting its destination share the source's units. */
static bool coalesce(struct allocator *allocator, const struct source_op *op) {
    const struct term *def = &op->terms[0];
    const struct term *use = &op->terms[1];
    if (op->head.kind != RA_OP_COPY || use->kind != RA_OPERAND_USE || is_partial(allocator->source, def))
        return false;
    uint32_t unit = fetch(allocator, use->variable) + use->lane;
    forget(allocator, defined_by(allocator->source, op));
    set_home(allocator, def->variable, unit);
    return true;
}

static bool can_be_dropped(const struct source *source, const struct source_op *op) {
    return op->head.kind == RA_OP_PURE && !(op->live_after & defined_by(source, op));
}

/* Moves, spills, evicts or hoists some variable, for no reason. */
static void stir(struct allocator *allocator) {
    uint32_t variable = below(allocator->random, allocator->source->variable_count);
    const struct variable *stirred = &allocator->source->variables[variable];
    if (is_derived(stirred) ? stirred->roots & ~allocator->needed : !(allocator->needed & only(variable)))
        return;
    uint32_t from = fetch(allocator, variable);
    uint32_t to = free_units(allocator, stirred->width, one_in(allocator->random, 2));
    if (is_derived(stirred) && one_in(allocator->random, 2))
        return;
    emit_move(allocator, to, from, stirred->width);
    if (one_in(allocator->random, 2))
        forget(allocator, only(variable));
    set_home(allocator, variable, to);
}

static void forget_the_dead(struct allocator *allocator) {
    for (uint32_t i = 0; i < allocator->source->variable_count; i++) {
        const struct variable *variable = &allocator->source->variables[i];
        if (is_derived(variable) ? one_in(allocator->random, 10) : !(allocator->needed & only(i)))
            forget(allocator, only(i));
    }
}

static void allocate_block(struct allocation *allocation, const struct source_block *block) {
    struct allocator *allocator = &allocation->allocator;
    const struct source *source = allocator->source;
    for (const struct source_op *op = &source->ops.at[block->first_op]; op < &source->ops.at[block->end_op]; op++) {
        allocator->needed = op->live_before;
        forget_the_dead(allocator);
        if (one_in(allocator->random, 6))
            stir(allocator);
        if (op->head.kind == RA_OP_JUMP) {
            resolve_edge(allocator, &source->edges.at[op->terms[0].value]);
            program_jump(allocator->out, source->edges.at[op->terms[0].value].to);
        } else if (op->terms[0].kind == RA_OPERAND_DEF && is_derived(&source->variables[op->terms[0].variable])) {
            if (one_in(allocator->random, 2))
                fetch(allocator, op->terms[0].variable);
        } else if (can_be_dropped(source, op) && one_in(allocator->random, 2)) {
            forget(allocator, defined_by(source, op));
        } else if (one_in(allocator->random, 3) || !coalesce(allocator, op)) {
            allocate_op(allocation, *op);
        }
    }
}

static void choose_function_entry(struct allocator *allocator) {
    const struct source *source = allocator->source;
    forget(allocator, ~(variable_set)0);
    for (uint32_t i = 0; i < source->variable_count; i++)
        if (source->variables[i].arrives_in != NOWHERE)
            set_home(allocator, i, source->variables[i].arrives_in);
    for (uint32_t i = 0; i < source->variable_count; i++)
        if (source->undefined & only(i))
            set_home(allocator, i, free_units(allocator, width_of(allocator, i), true));
    allocator->entries[0] = (struct entry){allocator->homes, true};
}

void source_allocate(const struct source *source, struct random *random, struct program *program) {
    struct allocation allocation = {
        .allocator = {.source = source, .machine = source->machine, .random = random, .out = program},
        .block_count = source->blocks.count,
        .keeps_unreachable = one_in(random, 2),
    };
    struct allocator *allocator = &allocation.allocator;
    allocator->entries = calloc(source->blocks.count, sizeof *allocator->entries);
    must(allocator->entries);
    choose_function_entry(allocator);
    program_clear(program);
    for (uint32_t i = 0; i < source->blocks.count; i++) {
        if (!source->blocks.at[i].is_reachable && !allocation.keeps_unreachable)
            continue;
        choose_entry(allocator, i, nullptr);
        allocator->homes = allocator->entries[i].homes;
        program_block(program, i);
        allocate_block(&allocation, &source->blocks.at[i]);
    }
    program_append(program, &allocation.edge_blocks);
    program_free(&allocation.edge_blocks);
    program_free(&allocation.edge_moves);
    free(allocator->entries);
}
