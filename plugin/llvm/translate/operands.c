/* Operands that are out of the ordinary, and the op under way. */
#include "plugin/llvm/translate/translation.h"

#include "plugin/llvm/print.h"
#include "ra/function/vocabulary.h"

#include <stdio.h>
#include <string.h>

void mir_refuse(struct mir_translation *translation, const char *format, ...) {
    if (translation->problem.length)
        return;
    va_list arguments;
    va_start(arguments, format);
    ra_text_vprintf(&translation->problem, format, arguments);
    va_end(arguments);
    mir_allocated(translation, !translation->problem.failed);
}

const char *mir_symbol_text(const struct mir_target *target, ra_name name) {
    return ra_name_text(target->vocabulary, name);
}

struct mir_operand *mir_edit(struct mir_translation *translation, struct mir_view *view, uint32_t spare) {
    bool is_copied = view->operands == translation->edited.at;
    if (!mir_allocated(translation, ra_vec_reserve(&translation->edited, (size_t)view->count + spare + 1)))
        return NULL;
    if (!is_copied)
        memcpy(translation->edited.at, view->operands, view->count * sizeof *view->operands);
    view->operands = translation->edited.at;
    return translation->edited.at;
}

struct mir_extent mir_unusual_extent(struct mir_translation *translation, const struct mir_operand *operand,
                                     uint32_t size) {
    struct mir_extent extent = {.place = operand->place, .traits = MIR_HAS_BYTES};
    if (operand->kind != MIR_PLACE) {
        struct ra_text name = {0};
        mir_print_operand(&name, translation->target, translation->source, operand);
        mir_refuse(translation, "%s is not a row of whole bytes", ra_text_string(&name));
        ra_text_free(&name);
        extent.place = mir_new_virtual(translation, 1);
    } else if (!extent.place.size) {
        if (!size)
            mir_refuse(translation, "an operand that was folded into memory has no known size");
        extent.place = ra_bytes_of(extent.place, 0, size);
    }
    return extent;
}

static ra_name object_name(struct mir_translation *translation, uint32_t number) {
    uint32_t fixed_count = translation->source->fixed_objects;
    bool is_fixed = number < fixed_count;
    uint32_t index = is_fixed ? number : number - fixed_count;
    ra_ids *names = &translation->target->object_names[is_fixed];
    if (index >= names->count && !mir_allocated(translation, ra_ids_reach(names, index, 0)))
        return 0;
    if (!names->at[index]) {
        char text[32];
        snprintf(text, sizeof text, is_fixed ? "%%fixed-stack.%u" : "%%stack.%u", index);
        names->at[index] = mir_name(translation->target, text);
    }
    return names->at[index];
}

struct ra_operand mir_literal(struct mir_translation *translation, const struct mir_operand *operand) {
    if (operand->kind == MIR_OBJECT)
        return ra_symbol(object_name(translation, operand->number));
    return operand->kind == MIR_SYMBOL ? ra_symbol(operand->number) : ra_immediate(operand->number);
}

void mir_add_op(struct mir_translation *translation, enum ra_op_kind kind, unsigned flags, ra_name name) {
    ra_function_add(translation->function, (struct ra_op_head){kind, flags, name, translation->at},
                    translation->operands.at, translation->operands.count);
    translation->operands.count = 0;
    if (translation->written.count)
        mir_finish_defs(translation);
}
