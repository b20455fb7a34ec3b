/* A function as a whole dump, with the declarations and the marks that make it read back as it is. */
#include "ra/generic/endings.h"
#include "ra/generic/print.h"
#include "ra/generic/syntax.h"

struct needs {
    ra_ids registers, classes; /* 1 for each that the dump mentions */
};

static void need_register(struct needs *needs, const struct ra_vocabulary *vocabulary, struct ra_place place) {
    if (ra_place_kind(place) != RA_PLACE_REGISTER || needs->registers.at[place.id])
        return;
    const struct ra_machine_register *reg = &vocabulary->registers.at[place.id];
    needs->registers.at[place.id] = 1;
    for (uint32_t i = 0; i < reg->span_count; i++)
        needs->registers.at[vocabulary->roots.at[vocabulary->spans.at[reg->first_span + i].storage]] = 1;
}

static void need_class(struct needs *needs, const struct ra_vocabulary *vocabulary, uint16_t number) {
    if (!number || needs->classes.at[number - 1])
        return;
    const struct ra_class *class = &vocabulary->classes.at[number - 1];
    needs->classes.at[number - 1] = 1;
    for (uint32_t i = 0; i < class->member_count; i++)
        need_register(needs, vocabulary, vocabulary->class_members.at[class->first_member + i]);
}

static bool find_needs(struct needs *needs, const struct ra_function *function) {
    const struct ra_vocabulary *vocabulary = function->vocabulary;
    if (!ra_ids_fill(&needs->registers, vocabulary->registers.count, 0) ||
        !ra_ids_fill(&needs->classes, vocabulary->classes.count, 0))
        return false;
    for (uint32_t i = 0; i < function->preserved.count; i++)
        need_register(needs, vocabulary, function->preserved.at[i]);
    for (uint32_t i = 0; i < function->operands.count; i++) {
        const struct ra_operand *operand = &function->operands.at[i];
        need_class(needs, vocabulary, operand->reg_class);
        if (operand->kind == RA_OPERAND_DEF || operand->kind == RA_OPERAND_USE || operand->kind == RA_OPERAND_CLOBBER ||
            operand->kind == RA_OPERAND_OVERWRITE)
            need_register(needs, vocabulary, operand->place);
    }
    return true;
}

static void print_register(struct ra_text *text, const struct ra_function *function,
                           const struct ra_machine_register *reg) {
    const struct ra_vocabulary *vocabulary = function->vocabulary;
    const struct ra_name_entry *name = &vocabulary->names.entries.at[reg->name];
    bool has_capital = false;
    for (size_t i = 0; i < name->length; i++)
        has_capital |= ra_lower(name->text[i]) != name->text[i];
    if (!reg->is_declared && !has_capital)
        return;
    /* Quotes keep it apart from any register that differs only in letter case. */
    ra_text_put(text, ".register ");
    (has_capital ? ra_print_quoted : ra_print_word)(text, name->text, name->length);
    if (reg->is_root)
        ra_text_printf(text, " %u", reg->size);
    for (uint32_t i = 0; i < reg->span_count && !reg->is_root; i++) {
        struct ra_span span = vocabulary->spans.at[reg->first_span + i];
        ra_text_put(text, i ? ", " : " = ");
        ra_print_place(text, function, (struct ra_place){vocabulary->roots.at[span.storage], span.offset, span.size});
    }
    ra_text_put(text, "\n");
}

static void print_list(struct ra_text *text, const struct ra_function *function, const struct ra_place *places,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ra_text_put(text, i ? ", " : " ");
        ra_print_place(text, function, places[i]);
    }
    ra_text_put(text, "\n");
}

static void print_declarations(struct ra_text *text, const struct ra_function *function) {
    const struct ra_vocabulary *vocabulary = function->vocabulary;
    struct needs needs = {};
    text->failed |= !find_needs(&needs, function);
    if (function->big_endian)
        ra_text_put(text, ".endian big\n");
    for (uint32_t i = 0; i < needs.registers.count; i++)
        if (needs.registers.at[i])
            print_register(text, function, &vocabulary->registers.at[i]);
    for (uint32_t i = 0; i < needs.classes.count; i++) {
        const struct ra_class *class = &vocabulary->classes.at[i];
        if (!needs.classes.at[i])
            continue;
        ra_text_put(text, ".class ");
        ra_print_name(text, vocabulary, class->name);
        ra_text_put(text, " =");
        print_list(text, function, &vocabulary->class_members.at[class->first_member], class->member_count);
    }
    if (function->preserved.count) {
        ra_text_put(text, ".callee_saved");
        print_list(text, function, function->preserved.at, function->preserved.count);
    }
    free(needs.registers.at);
    free(needs.classes.at);
}

/* The op from which the reader will infer that a block with no final branch ends the function, or RA_NONE. */
static uint32_t ending_op(const struct ra_function *function, const struct ra_block *block) {
    for (uint32_t i = block->end_op; i-- > block->first_op;)
        if (function->ops.at[i].kind == RA_OP_ORDERED)
            return ra_op_ends_function(&function->ops.at[i]) ? i : RA_NONE;
    return RA_NONE;
}

/* Says whatever the reader would not infer about how the block ends. */
static void print_block(struct ra_text *text, const struct ra_function *function, uint32_t number) {
    const struct ra_block *block = &function->blocks.at[number];
    bool branches = ra_ends_in_branch(function, block);
    uint32_t ending = branches ? RA_NONE : ending_op(function, block);
    bool is_last = number == *ra_vec_last(&function->layout);
    ra_print_label(text, function, number);
    ra_text_put(text, ":\n");
    for (uint32_t i = block->first_op; i < block->end_op; i++) {
        const struct ra_op *op = &function->ops.at[i];
        bool would_return = i == ending && op->defs == op->inputs && function->preserved.count;
        bool returns = op->flags & RA_OP_RETURNS;
        bool is_clear = i != ending || is_last || ra_is_named_like_exit(function, op);
        ra_text_put(text, is_clear && returns == would_return ? "  " : returns ? "  returns " : "  noreturn ");
        ra_print_op(text, function, op);
        ra_text_put(text, "\n");
    }
    if (!branches && ending == RA_NONE)
        ra_text_put(text, "  .stop\n");
}

static bool labels_collide(struct ra_text *text, const struct ra_function *function) {
    struct ra_names seen = {};
    struct ra_text label = {};
    uint32_t i = 0;
    for (uint32_t id = 0; i < function->layout.count; i++) {
        ra_text_clear(&label);
        ra_print_label(&label, function, function->layout.at[i]);
        id = ra_names_intern(&seen, ra_text_string(&label), label.length);
        text->failed |= id == RA_NONE || label.failed;
        if (id != i)
            break;
    }
    ra_names_free(&seen);
    ra_text_free(&label);
    return i < function->layout.count;
}

static void print_blocks(struct ra_text *text, const struct ra_function *function) {
    for (uint32_t i = 0; i < function->layout.count; i++)
        print_block(text, function, function->layout.at[i]);
}

static void print_blocks_by_number(struct ra_text *text, const struct ra_function *function) {
    struct ra_function unlabelled = *function;
    unlabelled.blocks.at = calloc(function->blocks.count, sizeof *unlabelled.blocks.at);
    if (!unlabelled.blocks.at) {
        text->failed = true;
        return;
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        unlabelled.blocks.at[i] = function->blocks.at[i];
        unlabelled.blocks.at[i].label = 0;
    }
    print_blocks(text, &unlabelled);
    free(unlabelled.blocks.at);
}

void ra_print_dump(struct ra_text *text, const struct ra_function *function) {
    ra_text_put(text, ".target generic\n");
    print_declarations(text, function);
    ra_text_put(text, ".function ");
    ra_print_word(text, ra_text_string(&function->name), function->name.length);
    ra_text_put(text, "\n");
    if (labels_collide(text, function))
        print_blocks_by_number(text, function);
    else
        print_blocks(text, function);
}
