/* Appends blocks and ops to a function, refusing what is wrong with any one of them. */
#include "ra/function/function.h"

#include <string.h>

/* Variables with keys below this are found through an array, the others by hash. */
enum { NEAR_KEYS = 1 << 22 };

enum group : uint8_t { DEFS, INPUTS, CLOBBERS, TARGETS, GROUP_COUNT };

static constexpr enum group group_of[] = {
    [RA_OPERAND_DEF] = DEFS,         [RA_OPERAND_USE] = INPUTS,        [RA_OPERAND_UNDEF] = INPUTS,
    [RA_OPERAND_IMMEDIATE] = INPUTS, [RA_OPERAND_SYMBOL] = INPUTS,     [RA_OPERAND_CLOBBER] = CLOBBERS,
    [RA_OPERAND_TARGET] = TARGETS,   [RA_OPERAND_OVERWRITE] = TARGETS,
};

static constexpr unsigned KINDS_WITH_PLACES =
    1U << RA_OPERAND_DEF | 1U << RA_OPERAND_USE | 1U << RA_OPERAND_CLOBBER | 1U << RA_OPERAND_OVERWRITE;

struct ra_function *ra_function_new(struct ra_vocabulary *vocabulary) {
    struct ra_function *function = calloc(1, sizeof *function);
    if (function)
        function->vocabulary = vocabulary;
    return function;
}

void ra_function_free(struct ra_function *function) {
    if (!function)
        return;
    ra_text_free(&function->name);
    ra_text_free(&function->file);
    free(function->ops.at);
    free(function->operands.at);
    free(function->blocks.at);
    free(function->edges.at);
    free(function->layout.at);
    free(function->variables.at);
    free(function->preserved.at);
    free(function->near_variables.at);
    ra_index_free(&function->far_variables);
    free(function);
}

void ra_function_fail(struct ra_function *function, enum ra_status status, uint32_t line, const char *format, ...) {
    if (function->status != RA_OK)
        return;
    /* A place that the vocabulary failed to make is refused here, but the cause is there. */
    function->status = ra_vocabulary_status(function->vocabulary, &function->error);
    if (function->status != RA_OK) {
        function->error.line = line;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    function->status = ra_vfail(&function->error, status, line, format, arguments);
    va_end(arguments);
}

RA_OUT_OF_LINE static bool fail_memory(struct ra_function *function) {
    ra_function_fail(function, RA_NO_MEMORY, 0, "%s", ra_status_text(RA_NO_MEMORY));
    return false;
}

RA_OUT_OF_LINE static bool refuse(struct ra_function *function, uint32_t tag, const char *problem) {
    ra_function_fail(function, RA_BAD_INPUT, tag, "%s", problem);
    return false;
}

static uint32_t variable_key(uint32_t id) {
    return (id & RA_MAX_PLACE_NUMBER) * 2 + (id >> 30 == RA_PLACE_SLOT);
}

static void set_text(struct ra_function *function, struct ra_text *text, const char *string) {
    text->failed = false;
    ra_text_clear(text);
    if (string)
        ra_text_put(text, string);
    if (text->failed)
        fail_memory(function);
}

void ra_function_begin(struct ra_function *function, const char *name, const char *file, uint32_t line) {
    for (uint32_t i = 0; i < function->variables.count; i++) {
        uint32_t key = variable_key(function->variables.at[i].id);
        if (key < function->near_variables.count)
            function->near_variables.at[key] = RA_NONE;
    }
    ra_index_clear(&function->far_variables);
    function->ops.count = function->operands.count = function->blocks.count = function->edges.count = 0;
    function->layout.count = function->variables.count = function->preserved.count = 0;
    function->big_endian = function->finished = function->has_sized_variables = function->has_loose_constraints = false;
    function->describe = nullptr;
    function->status = RA_OK;
    function->line = line;
    set_text(function, &function->name, name);
    set_text(function, &function->file, file);
}

void ra_function_set_big_endian(struct ra_function *function) {
    function->big_endian = true;
}

void ra_function_set_describe(struct ra_function *function, ra_describe_fn *describe, void *context) {
    function->describe = describe;
    function->describe_context = context;
}

void ra_function_preserve(struct ra_function *function, struct ra_place reg) {
    if (!ra_resolve_register(function->vocabulary, &reg))
        refuse(function, function->line, "only a machine register can be callee-saved");
    else if (!ra_vec_push(&function->preserved, reg))
        fail_memory(function);
}

static bool reach_block(struct ra_function *function, uint32_t number, uint32_t tag) {
    if (number >= RA_MAX_FUNCTION_OPS)
        return refuse(function, tag, "a function may have at most 20000000 blocks");
    if (!ra_vec_reserve(&function->blocks, number + 1))
        return fail_memory(function);
    while (function->blocks.count <= number)
        function->blocks.at[function->blocks.count++] =
            (struct ra_block){.first_op = RA_NONE, .first_ordered = RA_NONE, .jump = RA_NONE};
    return true;
}

void ra_function_block(struct ra_function *function, uint32_t number, ra_name label) {
    function->finished = false;
    if (function->status != RA_OK || !reach_block(function, number, function->line))
        return;
    struct ra_block *block = &function->blocks.at[number];
    if (block->first_op != RA_NONE) {
        ra_function_fail(function, RA_BAD_INPUT, function->line, "block %u is started twice", number);
    } else if (label >= function->vocabulary->names.entries.count) {
        refuse(function, function->line, "a label is not a name of this vocabulary");
    } else if (ra_vec_push(&function->layout, number)) {
        block->first_op = block->body = block->end_op = function->ops.count;
        block->label = label;
    } else {
        fail_memory(function);
    }
}

RA_OUT_OF_LINE static uint32_t find_far_or_new_variable(struct ra_function *function, uint32_t id) {
    uint32_t key = variable_key(id);
    uint32_t variable = function->variables.count;
    if (!ra_vec_reserve(&function->variables, variable + 1))
        return RA_NONE;
    if (key < NEAR_KEYS) {
        if (key >= function->near_variables.count && !ra_ids_reach(&function->near_variables, key | 255, RA_NONE))
            return RA_NONE;
        function->near_variables.at[key] = variable;
    } else {
        uint64_t hash = XXH3_64bits(&id, sizeof id);
        struct ra_probe probe = ra_index_probe(&function->far_variables, hash);
        for (uint32_t known; (known = ra_index_next(&function->far_variables, &probe)) != RA_NONE;)
            if (function->variables.at[known].id == id)
                return known;
        if (!ra_index_add(&function->far_variables, hash, variable))
            return RA_NONE;
    }
    function->variables.at[function->variables.count++] = (struct ra_variable){.id = id};
    return variable;
}

static RA_INLINE bool resolve_place(struct ra_function *function, struct ra_place *place, uint32_t tag) {
    enum ra_place_kind kind = ra_place_kind(*place);
    if (kind == RA_PLACE_REGISTER)
        return ra_resolve_register(function->vocabulary, place) ||
               refuse(function, tag, "an operand names bytes that its register does not have");
    uint32_t end = (uint32_t)place->offset + place->size;
    if (kind > RA_PLACE_SLOT || end > RA_MAX_PLACE_BYTES)
        return refuse(function, tag, "an operand is past the limits: numbers up to 1073741823, and 4096 bytes");

    uint32_t key = variable_key(place->id);
    uint32_t number = key < function->near_variables.count ? function->near_variables.at[key] : RA_NONE;
    if (number == RA_NONE && (number = find_far_or_new_variable(function, place->id)) == RA_NONE)
        return fail_memory(function);
    place->id = (uint32_t)kind << 30 | number;
    struct ra_variable *variable = &function->variables.at[number];
    if (place->size) {
        variable->size = (uint16_t)ra_max(variable->size, end);
        function->has_sized_variables = true;
        return true;
    }
    variable->is_unsized = true;
    return !end || refuse(function, tag, "an operand names no bytes");
}

RA_OUT_OF_LINE static void note_constraints(struct ra_function *function, struct ra_op *op,
                                            const struct ra_operand *operand) {
    op->is_constrained |= operand->reg_class || (operand->flags & (RA_OPERAND_TIED | RA_OPERAND_EARLY));
    function->has_loose_constraints |= op->is_constrained && op->kind != RA_OP_ORDERED;
    if (operand->reg_class > function->vocabulary->classes.count)
        refuse(function, op->tag, "an operand's class was never declared");
}

/* Field by field: the caller has just written them so, and one wide load would wait for all those stores. */
static RA_INLINE void take_operand(struct ra_function *function, struct ra_op *op, const struct ra_operand *given,
                                   struct ra_operand *taken) {
    struct ra_place place = given->place;
    uint8_t kind = given->kind;
    if (given->reg_class | given->flags)
        note_constraints(function, op, given);
    if (KINDS_WITH_PLACES >> kind & 1)
        resolve_place(function, &place, op->tag);
    else if (kind == RA_OPERAND_TARGET)
        reach_block(function, given->block, op->tag);
    else if (kind == RA_OPERAND_SYMBOL && given->symbol >= function->vocabulary->names.entries.count)
        refuse(function, op->tag, "a symbol is not a name of this vocabulary");
    taken->place = place;
    taken->link = given->link;
    taken->reg_class = given->reg_class;
    taken->kind = kind;
    taken->flags = given->flags;
}

RA_OUT_OF_LINE static bool take_shuffled(struct ra_function *function, struct ra_op *op,
                                         const struct ra_operand *operands, size_t count) {
    uint32_t *const ends[GROUP_COUNT] = {&op->inputs, &op->clobbers, &op->targets, &op->end};
    uint32_t next = op->defs;
    for (enum group group = DEFS; group < GROUP_COUNT; group++) {
        for (size_t i = 0; i < count; i++)
            if (operands[i].kind < RA_COUNT_OF(group_of) && group_of[operands[i].kind] == group)
                take_operand(function, op, &operands[i], &function->operands.at[next++]);
        *ends[group] = next;
    }
    return next - op->defs == count || refuse(function, op->tag, "an operand is of no known kind");
}

/* Copies the operands in, sorted into their groups, and sets the op's bounds. */
static RA_INLINE bool take_operands(struct ra_function *function, struct ra_op *op, const struct ra_operand *operands,
                                    size_t count) {
    /* Four 16-bit counts, each of the operands up to the end of a group. */
    static constexpr uint64_t one_in_each = 0x0001000100010001;
    uint64_t ends = 0;
    enum group latest = DEFS;
    struct ra_operand *taken = &function->operands.at[op->defs];
    for (size_t i = 0; i < count; i++) {
        if (i == UINT16_MAX || operands[i].kind >= RA_COUNT_OF(group_of) || group_of[operands[i].kind] < latest)
            return take_shuffled(function, op, operands, count);
        latest = group_of[operands[i].kind];
        ends += one_in_each << 16 * latest;
        take_operand(function, op, &operands[i], &taken[i]);
    }
    op->inputs = op->defs + (uint16_t)ends;
    op->clobbers = op->defs + (uint16_t)(ends >> 16);
    op->targets = op->defs + (uint16_t)(ends >> 32);
    op->end = op->defs + (uint32_t)count;
    return true;
}

static int compare_sources(const void *a, const void *b) {
    uint32_t left = ((const struct ra_operand *)a)->link;
    uint32_t right = ((const struct ra_operand *)b)->link;
    return (left > right) - (left < right);
}

static const char *sort_phi_inputs(struct ra_operand *inputs, uint32_t count) {
    bool sorted = true;
    for (uint32_t i = 1; i < count; i++)
        sorted &= inputs[i - 1].link < inputs[i].link;
    if (sorted)
        return nullptr;
    qsort(inputs, count, sizeof *inputs, compare_sources);
    for (uint32_t i = 1; i < count; i++)
        if (inputs[i - 1].link == inputs[i].link &&
            (inputs[i - 1].kind != inputs[i].kind || inputs[i - 1].immediate != inputs[i].immediate))
            return "a phi takes two different inputs from one block";
    return nullptr;
}

static const char *check_ties(const struct ra_function *function, const struct ra_op *op) {
    const struct ra_operand *operands = function->operands.at;
    uint32_t use_count = 0;
    for (uint32_t i = op->inputs; i < op->clobbers; i++)
        use_count += operands[i].kind == RA_OPERAND_USE || operands[i].kind == RA_OPERAND_UNDEF;
    for (uint32_t i = op->defs; i < op->inputs; i++)
        if ((operands[i].flags & RA_OPERAND_TIED) && operands[i].link >= use_count)
            return "a def is tied to a use that the op does not have";
    return nullptr;
}

/* What is wrong with the op in this block, or NULL. */
static const char *check_op(struct ra_function *function, const struct ra_block *block, const struct ra_op *op) {
    uint32_t def_count = op->inputs - op->defs;
    uint32_t input_count = op->clobbers - op->inputs;
    struct ra_operand *operands = function->operands.at;
    if (block->jump != RA_NONE)
        return "an op follows a jump, with no label between them";
    if (def_count > RA_MAX_OP_DEFS)
        return "an op may have at most 65535 defs";
    if (op->targets < op->end) {
        if (op->kind != RA_OP_ORDERED && op->kind != RA_OP_JUMP)
            return "a copy, a phi or a pure op cannot branch";
        if (operands[op->targets].kind != RA_OPERAND_TARGET)
            return "an overwritten register must follow the target of its edge";
    }
    if ((op->flags & RA_OP_RETURNS) && op->kind != RA_OP_ORDERED)
        return "only an ordered op can return";
    switch (op->kind) {
    case RA_OP_COPY:
        return def_count == input_count ? nullptr : "a copy needs one source for each destination";
    case RA_OP_PHI:
        if (block->body != block->end_op)
            return "a phi must come before the other ops of its block";
        if (def_count != 1 || op->clobbers != op->end)
            return "a phi has one def and no clobbers";
        return sort_phi_inputs(&operands[op->inputs], input_count);
    case RA_OP_JUMP: {
        uint32_t target_count = 0;
        for (uint32_t i = op->targets; i < op->end; i++)
            target_count += operands[i].kind == RA_OPERAND_TARGET;
        return target_count == 1 && op->defs == op->targets ? nullptr : "a jump has one target and no other operand";
    }
    default:
        return op->is_constrained ? check_ties(function, op) : nullptr;
    }
}

static bool make_room(struct ra_function *function, struct ra_op_head head, size_t count) {
    if (!function->layout.count)
        return refuse(function, head.tag, "an op comes before the first block");
    if ((unsigned)head.kind > RA_OP_JUMP || head.name >= function->vocabulary->names.entries.count)
        return refuse(function, head.tag, "an op has no known kind or name");
    if (function->ops.count == RA_MAX_FUNCTION_OPS || count > RA_MAX_FUNCTION_OPERANDS - function->operands.count)
        return refuse(function, head.tag, "a function may have at most 20000000 ops and 200000000 operands");
    return (ra_vec_reserve(&function->ops, function->ops.count + 1) &&
            ra_vec_reserve(&function->operands, function->operands.count + count + 1)) ||
           fail_memory(function);
}

static void add_edges(struct ra_function *function, struct ra_block *block, const struct ra_op *op) {
    struct ra_edge edge = {.from = *ra_vec_last(&function->layout), .op = function->ops.count};
    for (uint32_t i = op->targets; i < op->end; i++) {
        edge.to = function->operands.at[i].block;
        if (function->operands.at[i].kind == RA_OPERAND_TARGET && !ra_vec_push(&function->edges, edge))
            fail_memory(function);
    }
    if (op->kind == RA_OP_JUMP)
        block->jump = op->targets;
}

void ra_function_add(struct ra_function *function, struct ra_op_head head, const struct ra_operand *operands,
                     size_t count) {
    function->finished = false;
    if (function->status != RA_OK || !make_room(function, head, count))
        return;
    struct ra_op *op = &function->ops.at[function->ops.count];
    *op = (struct ra_op){.defs = function->operands.count,
                         .name = head.name,
                         .tag = head.tag,
                         .kind = (uint8_t)head.kind,
                         .flags = (uint8_t)head.flags};
    if (!take_operands(function, op, operands, count) || function->status != RA_OK)
        return;
    struct ra_block *block = &function->blocks.at[*ra_vec_last(&function->layout)];
    const char *problem = check_op(function, block, op);
    if (problem) {
        refuse(function, op->tag, problem);
        return;
    }
    if (op->targets < op->end)
        add_edges(function, block, op);
    block->first_ordered = ra_min(block->first_ordered, op->kind == RA_OP_ORDERED ? function->ops.count : RA_NONE);
    function->operands.count = op->end;
    block->end_op = ++function->ops.count;
    if (op->kind == RA_OP_PHI)
        block->body = block->end_op;
}
