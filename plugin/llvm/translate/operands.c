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
        return nullptr;
    if (!is_copied)
        memcpy(translation->edited.at, view->operands, view->count * sizeof *view->operands);
    view->operands = translation->edited.at;
    return translation->edited.at;
}

static uint32_t pieces_of(struct mir_translation *translation, const struct mir_operand *operand,
                          struct ra_place pieces[MIR_MOST_PIECES]) {
    return operand->kind == MIR_VIRTUAL
               ? mir_lane_pieces(translation->target, translation->source->classes.at[operand->number],
                                 operand->subregister, pieces)
               : 0;
}

/* Copies a use's pieces into its stand-in, or a def's out of it. */
static void move_pieces(struct mir_translation *translation, const struct mir_scattered *scattered) {
    const struct mir_operand *operand = &scattered->operand;
    struct ra_place pieces[MIR_MOST_PIECES];
    uint32_t count = pieces_of(translation, operand, pieces);
    for (uint32_t i = 0, done = 0; i < count; done += pieces[i++].size) {
        struct ra_place apart = ra_bytes_of(ra_virtual(operand->number), pieces[i].offset, pieces[i].size);
        struct ra_place together = ra_bytes_of(scattered->stand_in, done, pieces[i].size);
        bool is_def = operand->flags & MIR_DEF;
        struct ra_operand copy[] = {ra_def(is_def ? apart : together), ra_use(is_def ? together : apart)};
        copy[0].flags = is_def && i == 0 && (operand->flags & MIR_UNDEF) ? RA_OPERAND_DROP_REST : 0;
        ra_function_add(translation->function, (struct ra_op_head){RA_OP_COPY, 0, 0, translation->at}, copy, 2);
    }
}

static struct ra_place stand_in_for(struct mir_translation *translation, const struct mir_operand *operand,
                                    uint32_t size) {
    for (uint32_t i = 0; i < translation->scattered.count; i++) {
        const struct mir_scattered *known = &translation->scattered.at[i];
        if (known->operand.number == operand->number && known->operand.subregister == operand->subregister)
            return known->stand_in;
    }
    return mir_new_virtual(translation, size);
}

static struct ra_place scattered_place(struct mir_translation *translation, const struct mir_operand *operand) {
    struct ra_place pieces[MIR_MOST_PIECES];
    uint32_t size = 0;
    for (uint32_t i = pieces_of(translation, operand, pieces); i-- > 0;)
        size += pieces[i].size;
    if (!size) {
        struct ra_text name = {};
        mir_print_operand(&name, translation->target, translation->source, operand);
        mir_refuse(translation, "the bytes of %s are not known", ra_text_string(&name));
        ra_text_free(&name);
        return mir_new_virtual(translation, 1);
    }
    struct mir_scattered scattered = {*operand, stand_in_for(translation, operand, size)};
    mir_allocated(translation, ra_vec_push(&translation->scattered, scattered));
    if (!(operand->flags & MIR_DEF))
        move_pieces(translation, &scattered);
    return scattered.stand_in;
}

void mir_scatter(struct mir_translation *translation) {
    for (uint32_t i = 0; i < translation->scattered.count; i++)
        if (translation->scattered.at[i].operand.flags & MIR_DEF)
            move_pieces(translation, &translation->scattered.at[i]);
    translation->scattered.count = 0;
}

RA_OUT_OF_LINE static struct mir_extent unusual_extent(struct mir_translation *translation,
                                                       const struct mir_operand *operand, uint32_t size) {
    if (operand->kind != MIR_PLACE)
        return (struct mir_extent){.place = scattered_place(translation, operand),
                                   .traits = MIR_HAS_BYTES | MIR_IN_TUPLE};
    if (!operand->place.size && !size)
        mir_refuse(translation, "an operand that was folded into memory has no known size");
    return (struct mir_extent){.place = operand->place.size ? operand->place : ra_bytes_of(operand->place, 0, size),
                               .traits = MIR_HAS_BYTES};
}

struct mir_extent mir_extent_of(struct mir_translation *translation, const struct mir_operand *operand, uint32_t size) {
    const struct mir_extent *known = mir_known_extent(translation, operand);
    struct mir_extent extent = {};
    if (known)
        extent = *known;
    else if (operand->kind == MIR_REGISTER)
        extent = mir_register(translation->target, operand->number)->extent;
    else if (operand->kind == MIR_VIRTUAL)
        extent =
            mir_learn_lane(translation->target, translation->source->classes.at[operand->number], operand->subregister);
    if (!extent.traits)
        return unusual_extent(translation, operand, size);
    extent.place = mir_place_at(&extent, operand);
    if (mir_is_cut(&extent, size))
        mir_narrow(&extent, (uint16_t)size);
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

struct ra_operand mir_any_input(struct mir_translation *translation, const struct mir_operand *operand, uint32_t size) {
    switch (operand->kind) {
    case MIR_IMMEDIATE:
        return ra_immediate(operand->immediate);
    case MIR_SYMBOL:
        return ra_symbol(operand->number);
    case MIR_OBJECT:
        return ra_symbol(object_name(translation, operand->number));
    case MIR_REGISTER:
    case MIR_VIRTUAL:
    case MIR_PLACE:
        return operand->flags & MIR_UNDEF ? ra_undef() : ra_use(mir_extent_of(translation, operand, size).place);
    default:
        return ra_immediate(operand->number);
    }
}
