/* What is live in a source, and the source as the side before allocation. */
#include "tests/generic/random/source.h"

void source_free(struct source *source) {
    ra_vec_free(&source->ops);
    ra_vec_free(&source->blocks);
    ra_vec_free(&source->edges);
}

uint32_t source_incoming(const struct source *source, const struct edge *edge, uint32_t variable) {
    if (!(source->blocks.at[edge->to].phis & only(variable)))
        return variable;
    struct random random = seeded((uint64_t)(edge - source->edges.at) * MOST_VARIABLES + variable);
    const struct variable *wanted = &source->variables[variable];
    for (;;) {
        uint32_t other = below(&random, source->variable_count);
        const struct variable *found = &source->variables[other];
        if (found->role == PLAIN && found->width == wanted->width && found->is_unsized == wanted->is_unsized)
            return other;
    }
}

static variable_set live_along(const struct source *source, const struct edge *edge) {
    const struct source_block *block = &source->blocks.at[edge->to];
    variable_set live = block->live & ~block->phis;
    for (uint32_t i = 0; i < source->variable_count; i++)
        if (block->live & block->phis & only(i))
            live |= only(source_incoming(source, edge, i));
    return live;
}

/* A use of a derived variable keeps its roots alive, so that it can always be computed afresh. */
static variable_set update_op(const struct source *source, struct source_op *op, variable_set live) {
    for (uint32_t i = op->term_count; i-- > 0;)
        if (op->terms[i].kind == RA_OPERAND_TARGET)
            live |= live_along(source, &source->edges.at[op->terms[i].value]);
    op->live_after = live;
    for (uint32_t i = 0; i < op->term_count; i++) {
        const struct term *term = &op->terms[i];
        if (term->kind == RA_OPERAND_USE || (term->kind == RA_OPERAND_DEF && is_partial(source, term)))
            live |= only(term->variable) | source->variables[term->variable].roots;
        else if (term->kind == RA_OPERAND_DEF)
            live &= ~only(term->variable);
    }
    for (uint32_t i = 0; i < source->variable_count && (op->head.flags & RA_OP_RETURNS); i++)
        live |= source->variables[i].role == SAVED ? only(i) : 0;
    return op->live_before = live;
}

static bool update_liveness(struct source *source) {
    bool changed = false;
    for (uint32_t i = source->blocks.count; i-- > 0;) {
        struct source_block *block = &source->blocks.at[i];
        variable_set live = 0;
        for (uint32_t at = block->end_op; at-- > block->first_op;)
            live = update_op(source, &source->ops.at[at], live);
        changed |= live != block->live;
        block->live = live;
    }
    return changed;
}

static bool update_reachability(struct source *source) {
    bool changed = false;
    for (uint32_t i = 0; i < source->edges.count; i++) {
        struct source_block *to = &source->blocks.at[source->edges.at[i].to];
        if (source->blocks.at[source->edges.at[i].from].is_reachable && !to->is_reachable)
            changed = to->is_reachable = true;
    }
    return changed;
}

void source_analyse(struct source *source) {
    for (uint32_t i = 0; i < source->edges.count; i++) {
        struct source_block *to = &source->blocks.at[source->edges.at[i].to];
        source->edges.at[i].next_in = to->first_in;
        to->first_in = i;
    }
    source->blocks.at[0].is_reachable = true;
    while (update_reachability(source) || update_liveness(source)) {
    }
}

static void emit_units(const struct machine *machine, enum ra_operand_kind kind, uint32_t units,
                       struct program *program) {
    for (uint32_t unit = 0; unit < LOW_UNITS; unit++)
        if (units >> unit & 1)
            program_operand(program, ra_operand_at(kind, machine_place(machine, unit, 1)));
}

void source_emit(const struct source *source, const struct source_op *op, const struct ra_operand *chosen,
                 struct program *program) {
    program_op(program, op->head);
    emit_units(source->machine, RA_OPERAND_CLOBBER, op->clobbers, program);
    for (uint32_t i = 0; i < op->term_count; i++) {
        const struct term *term = &op->terms[i];
        struct ra_operand operand = chosen[i];
        if (term->kind == RA_OPERAND_IMMEDIATE)
            operand = ra_immediate((int32_t)term->value);
        else if (term->kind == RA_OPERAND_SYMBOL)
            operand = ra_symbol(term->value);
        operand.kind = term->kind;
        operand.flags = term->flags;
        operand.link = term->tied_use;
        operand.reg_class = source->machine->classes[term->width][term->constraint];
        program_operand(program, operand);
        if (term->kind == RA_OPERAND_TARGET)
            emit_units(source->machine, RA_OPERAND_OVERWRITE, source->edges.at[term->value].overwrites, program);
    }
}

/* The virtual register that stands for each variable. */
struct naming {
    uint32_t of[MOST_VARIABLES];
};

struct phi_input {
    uint32_t operand, edge, variable;
};

struct writer {
    const struct source *source;
    struct program *program;
    bool as_ssa;
    uint32_t name_count;
    struct naming names;
    struct naming *along; /* by edge */
    RA_VEC(struct phi_input) inputs;
};

static struct ra_place virtual_place(const struct source *source, const struct naming *names, struct term term) {
    struct ra_place whole = ra_virtual(names->of[term.variable]);
    uint32_t bytes = unit_bytes(source->machine);
    return source->variables[term.variable].is_unsized ? whole
                                                       : ra_bytes_of(whole, term.lane * bytes, term.width * bytes);
}

static struct term whole_of(const struct source *source, uint32_t variable) {
    return (struct term){.variable = variable, .width = source->variables[variable].width};
}

static struct ra_place define(struct writer *writer, struct term def) {
    if (writer->as_ssa && !is_partial(writer->source, &def))
        writer->names.of[def.variable] = writer->name_count++;
    return virtual_place(writer->source, &writer->names, def);
}

static bool needs_phi(const struct writer *writer, uint32_t number, uint32_t variable) {
    const struct source *source = writer->source;
    const struct source_block *block = &source->blocks.at[number];
    bool needs = block->phis & only(variable);
    for (uint32_t i = block->first_in; i != RA_NONE && writer->as_ssa; i = source->edges.at[i].next_in)
        needs |= source->edges.at[i].from >= number ||
                 writer->along[i].of[variable] != writer->along[block->first_in].of[variable];
    return needs && (block->live & only(variable)) && source->variables[variable].role != SAVED;
}

static void write_phis(struct writer *writer, uint32_t number) {
    const struct source *source = writer->source;
    uint32_t first_in = source->blocks.at[number].first_in;
    if (first_in != RA_NONE && source->edges.at[first_in].from < number)
        writer->names = writer->along[first_in];
    for (uint32_t variable = 0; variable < source->variable_count && first_in != RA_NONE; variable++) {
        if (!needs_phi(writer, number, variable))
            continue;
        program_op(writer->program, (struct ra_op_head){.kind = RA_OP_PHI});
        program_operand(writer->program, ra_def(define(writer, whole_of(source, variable))));
        for (uint32_t i = first_in; i != RA_NONE; i = source->edges.at[i].next_in) {
            must(ra_vec_push(&writer->inputs, (struct phi_input){writer->program->operands.count, i, variable}));
            program_operand(writer->program, ra_undef());
        }
    }
}

static void write_op(struct writer *writer, const struct source_op *op) {
    const struct source *source = writer->source;
    struct ra_operand chosen[MOST_TERMS] = {};
    for (uint32_t i = op->term_count; i-- > 0;) {
        if (op->terms[i].kind == RA_OPERAND_USE)
            chosen[i].place = virtual_place(source, &writer->names, op->terms[i]);
        else if (op->terms[i].kind == RA_OPERAND_DEF)
            chosen[i].place = define(writer, op->terms[i]);
    }
    for (uint32_t i = 0; i < op->term_count; i++) {
        if (op->terms[i].kind == RA_OPERAND_TARGET) {
            chosen[i].block = source->edges.at[op->terms[i].value].to;
            writer->along[op->terms[i].value] = writer->names;
        }
    }
    source_emit(source, op, chosen, writer->program);
}

static void write_arguments(struct writer *writer) {
    const struct source *source = writer->source;
    for (uint32_t i = 0; i < source->variable_count; i++) {
        const struct variable *variable = &source->variables[i];
        writer->names.of[i] = writer->name_count++;
        if (variable->role == PLAIN && variable->arrives_in != NOWHERE)
            program_copy(writer->program, virtual_place(source, &writer->names, whole_of(source, i)),
                         machine_place(source->machine, variable->arrives_in, variable->width));
    }
}

void source_write(const struct source *source, bool as_ssa, struct program *program) {
    struct writer writer = {.source = source, .program = program, .as_ssa = as_ssa};
    writer.along = calloc(source->edges.count + 1, sizeof *writer.along);
    must(writer.along);
    program_clear(program);
    for (uint32_t i = 0; i < source->blocks.count; i++) {
        program_block(program, i);
        if (!i)
            write_arguments(&writer);
        write_phis(&writer, i);
        for (uint32_t at = source->blocks.at[i].first_op; at < source->blocks.at[i].end_op; at++)
            write_op(&writer, &source->ops.at[at]);
    }
    for (uint32_t i = 0; i < writer.inputs.count; i++) {
        struct phi_input input = writer.inputs.at[i];
        const struct edge *edge = &source->edges.at[input.edge];
        struct term incoming = whole_of(source, source_incoming(source, edge, input.variable));
        program->operands.at[input.operand] = ra_use(virtual_place(source, &writer.along[input.edge], incoming));
        program->operands.at[input.operand].link = edge->from;
    }
    free(writer.along);
    ra_vec_free(&writer.inputs);
}
