/* Control flow, with the edges that LLVM's instructions do not show: unwinding leaves a block right after its call, and
 * enters a landing pad at its label. */
#include "plugin/llvm/translate/dialect.h"

#include <stdio.h>

enum { EDGE_OPEN, EDGE_TAKEN };

static uint32_t edge_mark(const struct mir_translation *translation, uint32_t state) {
    return 2 * translation->block + state;
}

bool mir_take_edge(struct mir_translation *translation, uint32_t block) {
    if (block >= translation->open_edges.count || translation->open_edges.at[block] / 2 != translation->block)
        return false;
    translation->open_edges.at[block] = edge_mark(translation, EDGE_TAKEN);
    return true;
}

static struct mir_view view_of(struct mir_translation *translation, uint32_t index) {
    const struct mir_instruction *instruction = &translation->source->instructions.at[index];
    return (struct mir_view){translation->target->opcodes[instruction->opcode],
                             mir_operands_of(translation->source, instruction), instruction->operand_count,
                             instruction->flags};
}

static void translate_instruction(struct mir_translation *translation, uint32_t index) {
    struct mir_view view = view_of(translation, index);
    translation->at = index;
    if (translation->thins && !translation->is_after)
        mir_thin_reads(translation, &view);
    if (view.opcode->is_rewritten && translation->target->dialect->rewrite(translation, &view))
        return;
    if (view.flags & MIR_TOUCHES_SLOT) {
        mir_translate_slot_access(translation, &view);
        return;
    }
    switch (view.opcode->role) {
    case MIR_COPY:
    case MIR_SUBREG_TO_REG:
        mir_translate_copy(translation, &view);
        break;
    case MIR_IMPLICIT_DEF:
    case MIR_KILL:
        mir_translate_undefined(translation, &view);
        break;
    case MIR_UNSUPPORTED:
        mir_refuse(translation, "%s", view.opcode->why_unsupported);
        break;
    case MIR_EH_LABEL:
    case MIR_INLINE_ASM:
    case MIR_OPAQUE:
        if (view.flags & MIR_MOVE)
            mir_transfer(translation, &view, 0, mir_input(translation, &view.operands[1], mir_field_size(&view, 1)), 0);
        else
            mir_translate_opaque(translation, &view);
    }
}

/* Returns the first instruction that runs. */
static uint32_t enter_by_unwinding(struct mir_translation *translation, const struct mir_block *block) {
    uint32_t first = block->first_instruction;
    for (uint32_t i = block->end_instruction; (block->flags & MIR_LANDING_PAD) && i-- > block->first_instruction;)
        if (view_of(translation, i).opcode->role == MIR_EH_LABEL)
            first = i;
    translation->at = first < block->end_instruction ? first : RA_NONE;
    for (size_t i = 0; i < RA_COUNT_OF(translation->source->exception_registers); i++) {
        struct mir_operand reg = {.kind = MIR_REGISTER, .number = translation->source->exception_registers[i]};
        if (reg.number)
            mir_push(translation, ra_def(mir_extent_of(translation, &reg, 0).place));
    }
    if (block->entry_mask)
        mir_push_clobbers(translation, block->entry_mask);
    mir_push(translation, ra_def(translation->target->memory));
    mir_add_op(translation, RA_OP_ORDERED, 0, mir_name(translation->target, "landing-pad"));
    return first;
}

/* The last call between an invoke's labels or, where there are none, the last call of all. */
static uint32_t unwinding_call(struct mir_translation *translation, const struct mir_block *block) {
    uint32_t last_call = RA_NONE;
    uint32_t labelled_call = RA_NONE;
    for (uint32_t i = block->first_instruction; i < block->end_instruction; i++) {
        const struct mir_opcode *opcode = view_of(translation, i).opcode;
        if (opcode->facts.flags & MIR_CALL)
            last_call = i;
        else if (opcode->role == MIR_EH_LABEL)
            labelled_call = last_call;
    }
    return labelled_call != RA_NONE ? labelled_call : last_call;
}

/* One op for the successors that no op has as a target yet. */
static void leave_by_open_edges(struct mir_translation *translation, const struct mir_block *block, bool unwinding) {
    for (uint32_t i = block->first_successor; i < block->end_successor; i++) {
        struct mir_successor successor = translation->source->successors.at[i];
        if ((successor.unwinds || !unwinding) &&
            translation->open_edges.at[successor.block] == edge_mark(translation, EDGE_OPEN) &&
            mir_take_edge(translation, successor.block))
            mir_push(translation, ra_target(successor.block));
    }
    if (translation->operands.count)
        mir_add_op(translation, RA_OP_ORDERED, 0, mir_name(translation->target, unwinding ? "unwind" : "goto"));
}

static void translate_branch(struct mir_translation *translation, const struct mir_block *block) {
    const struct mir_branch *branch = &block->branch;
    translation->at = branch->first_instruction;
    for (uint32_t i = 0; i < branch->term_count; i++)
        mir_push(translation, ra_immediate(translation->source->branch_terms.at[branch->first_term + i]));
    for (uint32_t at = branch->first_instruction; at < block->end_instruction; at++) {
        struct mir_view view = view_of(translation, at);
        /* Implicit operands that follow an explicit one only widen it. */
        bool has_explicit = false;
        for (uint32_t i = 0; i < view.count; i++) {
            const struct mir_operand *operand = &view.operands[i];
            if (!mir_is_register(operand) || (has_explicit && (operand->flags & MIR_IMPLICIT)))
                continue;
            has_explicit |= !(operand->flags & MIR_IMPLICIT);
            mir_push(translation, mir_input(translation, operand, mir_field_size(&view, i)));
        }
    }
    mir_push(translation, ra_target(branch->taken));
    mir_push(translation, ra_target(branch->not_taken));
    bool commutes = view_of(translation, branch->first_instruction).opcode->tests_equality;
    mir_add_op(translation, RA_OP_ORDERED, commutes ? RA_OP_COMMUTATIVE : 0, translation->target->branch_name);
}

/* Where control goes when it runs off the block's end, if anywhere. A final jump is taken off `end`. */
static uint32_t way_on(struct mir_translation *translation, const struct mir_block *block, uint32_t *end) {
    if (*end == block->first_instruction)
        return block->falls_to;
    struct mir_view last = view_of(translation, *end - 1);
    if ((last.opcode->facts.flags & MIR_JUMP) && last.count && last.operands[0].kind == MIR_BLOCK &&
        mir_take_edge(translation, last.operands[0].number)) {
        --*end;
        return last.operands[0].number;
    }
    return last.opcode->facts.flags & MIR_BARRIER ? RA_NONE : block->falls_to;
}

static void translate_body(struct mir_translation *translation, const struct mir_block *block) {
    bool may_unwind = false;
    translation->block = block->number;
    for (uint32_t i = block->first_successor; i < block->end_successor; i++) {
        struct mir_successor successor = translation->source->successors.at[i];
        translation->open_edges.at[successor.block] = edge_mark(translation, EDGE_OPEN);
        may_unwind |= successor.unwinds != 0;
    }
    bool branches = block->branch.first_instruction != RA_NONE;
    uint32_t end = branches ? block->branch.first_instruction : block->end_instruction;
    uint32_t next = branches ? RA_NONE : way_on(translation, block, &end);
    uint32_t call = may_unwind ? unwinding_call(translation, block) : RA_NONE;
    uint32_t first =
        block->flags & MIR_UNWIND_TARGET ? enter_by_unwinding(translation, block) : block->first_instruction;
    for (uint32_t i = first; i < end; i++) {
        translate_instruction(translation, i);
        if (translation->scattered.count)
            mir_scatter(translation);
        if (i == call)
            leave_by_open_edges(translation, block, true);
    }
    if (branches) {
        translate_branch(translation, block);
        return;
    }
    mir_take_edge(translation, next);
    translation->at = block->first_instruction < block->end_instruction ? block->end_instruction - 1 : RA_NONE;
    leave_by_open_edges(translation, block, false);
    if (next != RA_NONE) {
        translation->at = end < block->end_instruction ? end : RA_NONE;
        mir_push(translation, ra_target(next));
        mir_add_op(translation, RA_OP_JUMP, 0, 0);
    }
}

static ra_name block_label(struct mir_translation *translation, uint32_t number) {
    ra_ids *labels = &translation->target->block_labels;
    if (!labels->at[number]) {
        char text[16];
        snprintf(text, sizeof text, "bb.%u", number);
        labels->at[number] = mir_name(translation->target, text);
    }
    return labels->at[number];
}

static bool prepare(struct mir_translation *translation) {
    const struct mir_function *source = translation->source;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < source->blocks.count; i++)
        highest = ra_max(highest, source->blocks.at[i].number);
    for (uint32_t i = 0; i < source->instructions.count; i++)
        mir_opcode(translation->target, source->instructions.at[i].opcode);
    mir_allocated(translation, ra_ids_fill(&translation->open_edges, (size_t)highest + 1, RA_NONE) &&
                                   ra_ids_reach(&translation->target->block_labels, highest, 0));
    return !translation->target->failed;
}

void mir_translate(struct mir_translation *translation, struct mir_target *target, const struct mir_function *before,
                   const struct mir_function *after, bool is_after, struct ra_function *function) {
    const struct mir_function *source = is_after ? after : before;
    translation->target = target;
    translation->source = source;
    translation->function = function;
    translation->is_after = is_after;
    translation->keeps_virtuals = after->classes.count != 0;
    translation->at = RA_NONE;
    translation->next_virtual = 2 * source->classes.count; /* past the shadows */
    translation->operands.count = translation->written.count = translation->overruns.count = 0;
    ra_text_clear(&translation->problem);
    if (target->facts.big_endian)
        ra_function_set_big_endian(function);
    if (!prepare(translation))
        return;
    mir_find_shadows(translation);
    if (translation->thins && !is_after)
        mir_begin_thinning(translation);
    translation->scattered.count = 0;
    for (uint32_t i = 0; i < source->blocks.count && !translation->problem.length && !target->failed; i++) {
        const struct mir_block *block = &source->blocks.at[i];
        ra_function_block(function, block->number, block_label(translation, block->number));
        if (i == 0)
            mir_begin_convention(translation, before, after);
        translate_body(translation, block);
    }
}

void mir_translation_free(struct mir_translation *translation) {
    ra_text_free(&translation->problem);
    void *arrays[] = {translation->overruns.at,      translation->scattered.at,  translation->operands.at,
                      translation->written.at,       translation->edited.at,     translation->inputs.at,
                      translation->positions.at,     translation->open_edges.at, translation->is_shadowed.at,
                      translation->first_feed.at,    translation->feeds.at,      translation->worklist.at,
                      translation->roots.at,         translation->observed.at,   translation->masks.at,
                      translation->mask_clobbers.at, translation->fresh.at};
    for (size_t i = 0; i < RA_COUNT_OF(arrays); i++)
        free(arrays[i]);
}
