/* Makes up the variables, ops and edges of a source. */
#include "tests/generic/random/source.h"

enum { REGION_BLOCKS = 12 }; /* no edge goes back past the start of its region, so a large function is not one loop */

struct generator {
    struct source *source;
    const struct machine *machine;
    struct random *random;
    uint32_t plain_count, usable_count; /* the plain variables come first, then the derived */
    variable_set roots;
    uint32_t block_count;
};

static struct source_op new_op(const struct generator *generator, enum ra_op_kind kind, const char *name) {
    return (struct source_op){.head = {.kind = kind, .name = machine_name(generator->machine, name)}};
}

static struct term *add_term(struct source_op *op, enum ra_operand_kind kind, uint32_t value) {
    op->terms[op->term_count] = (struct term){.kind = kind, .value = value};
    return &op->terms[op->term_count++];
}

static struct term *add_whole(const struct generator *generator, struct source_op *op, enum ra_operand_kind kind,
                              uint32_t variable) {
    struct term *term = add_term(op, kind, 0);
    term->variable = variable;
    term->width = generator->source->variables[variable].width;
    return term;
}

static void narrow(const struct generator *generator, struct term *term, uint32_t width) {
    term->lane = below(generator->random, term->width / width) * width;
    term->width = width;
}

static bool has_lanes(const struct generator *generator, uint32_t variable) {
    return generator->source->variables[variable].width > 1 && !generator->source->variables[variable].is_unsized;
}

static struct term *add_use(const struct generator *generator, struct source_op *op) {
    struct term *use = add_whole(generator, op, RA_OPERAND_USE, below(generator->random, generator->usable_count));
    if (has_lanes(generator, use->variable) && one_in(generator->random, 4))
        narrow(generator, use, use->width / 2);
    return use;
}

static struct term *add_def(const struct generator *generator, struct source_op *op) {
    uint32_t variable = below(generator->random, generator->plain_count);
    if (op->term_count && variable == op->terms[0].variable)
        variable = (variable + 1) % generator->plain_count;
    return add_whole(generator, op, RA_OPERAND_DEF, variable);
}

static void add_inputs(const struct generator *generator, struct source_op *op, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (one_in(generator->random, 6))
            add_term(op, RA_OPERAND_IMMEDIATE, below(generator->random, 1000));
        else if (one_in(generator->random, 20))
            add_term(op, RA_OPERAND_SYMBOL, machine_name(generator->machine, "table"));
        else if (generator->source->undefined && one_in(generator->random, 20))
            add_term(op, RA_OPERAND_UNDEF, 0);
        else
            add_use(generator, op);
    }
}

/* A use as wide as `def`, and sized if `def` is. */
static struct term *add_matching_use(const struct generator *generator, struct source_op *op, const struct term *def) {
    const struct variable *variables = generator->source->variables;
    for (;;) {
        uint32_t variable = below(generator->random, generator->usable_count);
        bool fits = variables[variable].width == def->width ||
                    (variables[variable].width > def->width && has_lanes(generator, variable));
        if (fits && variables[variable].is_unsized == variables[def->variable].is_unsized) {
            struct term *use = add_whole(generator, op, RA_OPERAND_USE, variable);
            narrow(generator, use, def->width);
            return use;
        }
    }
}

static void push_with_lazy_inputs(const struct generator *generator, const struct source_op *op) {
    struct source *source = generator->source;
    for (uint32_t i = 0; i < op->term_count; i++)
        if (op->terms[i].kind == RA_OPERAND_USE && source->variables[op->terms[i].variable].role == LAZY)
            push_with_lazy_inputs(generator, &source->variables[op->terms[i].variable].recipe);
    must(ra_vec_push(&source->ops, *op));
}

static void push_eager(const struct generator *generator, variable_set changed, bool all) {
    for (uint32_t i = generator->plain_count; i < generator->usable_count; i++) {
        const struct variable *variable = &generator->source->variables[i];
        if (variable->role == EAGER && (all || (variable->roots & changed)))
            push_with_lazy_inputs(generator, &variable->recipe);
    }
}

static void push(const struct generator *generator, const struct source_op *op) {
    variable_set changed = 0;
    for (uint32_t i = 0; i < op->term_count && op->terms[i].kind == RA_OPERAND_DEF; i++)
        changed |= only(op->terms[i].variable);
    push_with_lazy_inputs(generator, op);
    push_eager(generator, changed, false);
}

static void make_arithmetic(const struct generator *generator) {
    static const char *const names[] = {"add", "sub", "load", "select", "shift"};
    struct random *random = generator->random;
    enum ra_op_kind kind = one_in(random, 5) ? RA_OP_PURE : RA_OP_ORDERED;
    struct source_op op = new_op(generator, kind, names[below(random, RA_COUNT_OF(names))]);
    for (uint32_t i = one_in(random, 8) ? 2 : 1; i > 0; i--)
        add_def(generator, &op)->flags = one_in(random, 8) ? RA_OPERAND_EARLY : 0;
    if (one_in(random, 8) && !op.terms[0].flags)
        op.terms[0].constraint = below(random, CONSTRAINT_COUNT);
    add_use(generator, &op)->constraint = one_in(random, 8) ? below(random, CONSTRAINT_COUNT) : ANYWHERE;
    add_inputs(generator, &op, below(random, 3));
    op.clobbers = one_in(random, 10) ? 1 << below(random, LOW_UNITS) : 0;
    push(generator, &op);
}

static void make_two_address(const struct generator *generator) {
    struct random *random = generator->random;
    struct source_op op = new_op(generator, one_in(random, 5) ? RA_OP_PURE : RA_OP_ORDERED, "mix");
    struct term *def = add_def(generator, &op);
    def->flags = one_in(random, 3) ? 0 : RA_OPERAND_TIED;
    def->tied_use = one_in(random, 4);
    if (one_in(random, 2)) {
        op.head.flags = RA_OP_COMMUTATIVE;
        op.head.name = machine_name(generator->machine, "blend");
    }
    add_matching_use(generator, &op, def);
    add_matching_use(generator, &op, def);
    push(generator, &op);
}

static void make_store(const struct generator *generator) {
    struct source_op op = new_op(generator, RA_OP_ORDERED, "store");
    add_inputs(generator, &op, 1 + below(generator->random, 3));
    push(generator, &op);
}

static void make_copy(const struct generator *generator) {
    struct source_op op = new_op(generator, RA_OP_COPY, "");
    uint32_t count = one_in(generator->random, 4) ? 2 : 1;
    for (uint32_t i = 0; i < count; i++)
        add_def(generator, &op);
    if (count == 1 && has_lanes(generator, op.terms[0].variable) && one_in(generator->random, 3))
        narrow(generator, &op.terms[0], op.terms[0].width / 2);
    for (uint32_t i = 0; i < count; i++) {
        if (one_in(generator->random, 5))
            add_term(&op, RA_OPERAND_IMMEDIATE, below(generator->random, 600) - 300);
        else
            add_matching_use(generator, &op, &op.terms[i]);
    }
    push(generator, &op);
}

/* Writes half of a variable, keeping the rest, zeroing it, or setting it with a second op. */
static void make_half_write(const struct generator *generator) {
    struct source_op op = new_op(generator, RA_OP_ORDERED, "insert");
    struct term *def = add_def(generator, &op);
    if (!has_lanes(generator, def->variable))
        return;
    bool fills_root = def->width == generator->machine->root_width;
    narrow(generator, def, def->width / 2);
    add_inputs(generator, &op, below(generator->random, 3));
    if (fills_root && !def->lane) {
        def->flags = RA_OPERAND_ZERO_REST;
    } else if (fills_root && !(generator->roots & only(def->variable))) {
        def->flags = RA_OPERAND_DROP_REST;
        push_with_lazy_inputs(generator, &op);
        def->flags = def->lane = 0;
        op.term_count = 1;
    }
    push(generator, &op);
}

/* Never adds a second edge between two blocks, which a phi could not tell apart. */
static struct edge *add_target(const struct generator *generator, struct source_op *op, uint32_t to) {
    struct source *source = generator->source;
    uint32_t from = source->blocks.count - 1;
    for (uint32_t i = source->edges.count; i > 0 && source->edges.at[i - 1].from == from; i--)
        if (source->edges.at[i - 1].to == to)
            return nullptr;
    add_term(op, RA_OPERAND_TARGET, source->edges.count);
    must(ra_vec_push(&source->edges, (struct edge){from, to, RA_NONE, 0}));
    return ra_vec_last(&source->edges);
}

static uint32_t nearby_block(const struct generator *generator) {
    uint32_t current = generator->source->blocks.count - 1;
    uint32_t ahead = ra_min(current + 2 + below(generator->random, 3), generator->block_count - 1);
    if (current % REGION_BLOCKS && one_in(generator->random, 3))
        return current - below(generator->random, current % REGION_BLOCKS);
    return ahead;
}

static void make_call(const struct generator *generator) {
    struct random *random = generator->random;
    struct source_op op = new_op(generator, RA_OP_ORDERED, "call");
    struct term *result = add_def(generator, &op);
    result->constraint = FIXED_FIRST;
    add_use(generator, &op)->constraint = FIXED_FIRST;
    add_use(generator, &op)->constraint = FIXED_SECOND;
    add_inputs(generator, &op, below(random, 2));
    bool may_throw = generator->block_count > 1 && !(generator->roots & only(result->variable)) && one_in(random, 2);
    op.clobbers = may_throw && one_in(random, 2) ? 0x0f : 0xff;
    struct edge *edge = may_throw ? add_target(generator, &op, nearby_block(generator)) : nullptr;
    if (edge)
        edge->overwrites = below(random, 16) << fixed_unit(FIXED_SECOND);
    push(generator, &op);
}

static void make_return(const struct generator *generator, const char *name) {
    struct source_op op = new_op(generator, RA_OP_ORDERED, name);
    op.head.flags = RA_OP_RETURNS;
    add_use(generator, &op)->constraint = one_in(generator->random, 2) ? FIXED_FIRST : ANYWHERE;
    push(generator, &op);
}

static void make_side_exit(const struct generator *generator) {
    struct source_op op = new_op(generator, RA_OP_ORDERED, "guard");
    add_use(generator, &op);
    if (generator->block_count > 1 && add_target(generator, &op, nearby_block(generator)))
        push(generator, &op);
    else
        make_return(generator, "return_if");
}

static void make_terminator(const struct generator *generator) {
    struct random *random = generator->random;
    uint32_t next = generator->source->blocks.count;
    bool is_small = generator->block_count <= REGION_BLOCKS;
    bool jumps = one_in(random, 3);
    struct source_op op = new_op(generator, jumps ? RA_OP_JUMP : RA_OP_ORDERED, "branch");
    if (!jumps)
        add_use(generator, &op);
    uint32_t inputs = op.term_count;
    if (next < generator->block_count && !(is_small && one_in(random, 10))) {
        add_target(generator, &op, is_small && one_in(random, 6) ? nearby_block(generator) : next);
        for (uint32_t i = jumps ? 0 : one_in(random, 6) ? 3 : 1; i > 0; i--)
            add_target(generator, &op, nearby_block(generator));
    }
    if (op.term_count > inputs)
        push(generator, &op);
    else
        make_return(generator, "ret");
}

static void make_body(const struct generator *generator, uint32_t count) {
    static void (*const makers[])(const struct generator *) = {
        make_arithmetic,  make_arithmetic,  make_arithmetic, make_arithmetic, make_arithmetic, make_two_address,
        make_two_address, make_two_address, make_store,      make_store,      make_copy,       make_copy,
        make_half_write,  make_half_write,  make_call,       make_side_exit,
    };
    for (uint32_t i = 0; i < count; i++)
        makers[below(generator->random, RA_COUNT_OF(makers))](generator);
}

static void make_prologue(const struct generator *generator) {
    struct source *source = generator->source;
    for (uint32_t i = 0; i < generator->plain_count; i++) {
        if (source->variables[i].arrives_in != NOWHERE || (source->undefined & only(i)))
            continue;
        struct source_op op = new_op(generator, RA_OP_ORDERED, "argument");
        add_whole(generator, &op, RA_OPERAND_DEF, i);
        add_term(&op, RA_OPERAND_IMMEDIATE, i);
        push_with_lazy_inputs(generator, &op);
    }
    push_eager(generator, 0, true);
}

static void make_recipe(struct generator *generator, uint32_t index) {
    struct variable *variable = &generator->source->variables[index];
    variable->role = one_in(generator->random, 2) ? EAGER : LAZY;
    variable->recipe = new_op(generator, RA_OP_PURE, "address");
    add_whole(generator, &variable->recipe, RA_OPERAND_DEF, index);
    for (uint32_t i = below(generator->random, 3); i > 0; i--) {
        uint32_t input =
            add_whole(generator, &variable->recipe, RA_OPERAND_USE, below(generator->random, index))->variable;
        variable->roots |= input < generator->plain_count ? only(input) : generator->source->variables[input].roots;
    }
    add_term(&variable->recipe, RA_OPERAND_IMMEDIATE, index);
    generator->roots |= variable->roots;
}

static void make_variables(struct generator *generator, uint32_t size, bool is_sound) {
    struct source *source = generator->source;
    const struct machine *machine = generator->machine;
    struct random *random = generator->random;
    generator->plain_count = size > 50 ? 16 : 2 + below(random, 2 + size / 4);
    generator->usable_count = generator->plain_count + below(random, 4);
    for (uint32_t i = 0; i < generator->usable_count; i++) {
        struct variable *variable = &source->variables[i];
        *variable = (struct variable){.width = machine->has_lanes ? 1 << below(random, 3) : 1, .arrives_in = NOWHERE};
        variable->is_unsized = !machine->has_lanes || one_in(random, 6);
        if (i >= generator->plain_count)
            make_recipe(generator, i);
        else if (i < 2 && one_in(random, 2))
            variable->arrives_in = fixed_unit(FIXED_FIRST + i);
    }
    source->variable_count = generator->usable_count;
    for (uint32_t i = 0; i < machine->callee_saved_count; i++)
        source->variables[source->variable_count++] =
            (struct variable){.role = SAVED, .width = 1, .arrives_in = callee_saved_unit(machine, i)};
    uint32_t last = generator->plain_count - 1;
    source->undefined = is_sound || source->variables[last].arrives_in != NOWHERE ? 0 : only(last);
}

void source_generate(struct source *source, const struct machine *machine, uint32_t size, bool is_sound,
                     struct random *random) {
    enum { OPS_PER_BLOCK = 6 };
    struct generator generator = {source, machine, random, .block_count = 1 + size / OPS_PER_BLOCK};
    source->machine = machine;
    source->ops.count = source->blocks.count = source->edges.count = 0;
    make_variables(&generator, size, is_sound);
    variable_set may_be_phis = (only(generator.plain_count) - 1) & ~generator.roots;
    for (uint32_t i = 0; i < generator.block_count; i++) {
        struct source_block block = {.first_op = source->ops.count, .first_in = RA_NONE};
        block.phis = i ? only(below(random, MOST_VARIABLES)) : 0;
        block.phis |= i ? only(below(random, generator.plain_count)) : 0;
        block.phis &= may_be_phis;
        must(ra_vec_push(&source->blocks, block));
        if (!i)
            make_prologue(&generator);
        make_body(&generator, below(random, 2 * OPS_PER_BLOCK - 3));
        make_terminator(&generator);
        ra_vec_last(&source->blocks)->end_op = source->ops.count;
    }
    source_analyse(source);
}
