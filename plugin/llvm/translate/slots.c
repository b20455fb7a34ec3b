/* Spills and reloads, as copies of their true width. Any other use of a spill slot is refused, never guessed at. */
#include "plugin/llvm/translate/dialect.h"

#include "ra/function/vocabulary.h"

#include <fnmatch.h>

bool mir_refuse_slot_access(struct mir_translation *translation, const struct mir_view *view) {
    mir_refuse(translation, "what %s does to a spill slot is not modelled", view->opcode->facts.name);
    return true;
}

struct mir_operand mir_slot_operand(struct mir_translation *translation, uint32_t slot, int64_t offset, uint32_t size) {
    if (offset < 0 || offset > RA_MAX_PLACE_BYTES / 2) {
        mir_refuse(translation, "an offset of %lld lies far outside %%stack.%u", (long long)offset, slot);
        offset = 0;
    }
    return (struct mir_operand){.kind = MIR_PLACE, .place = ra_bytes_of(ra_slot(slot), (uint32_t)offset, size)};
}

void mir_check_slot_write(struct mir_translation *translation, struct ra_place place) {
    struct mir_overrun write = {translation->at, ra_place_number(place), (uint32_t)place.offset + place.size};
    if (ra_place_kind(place) == RA_PLACE_SLOT && write.end > translation->source->object_sizes.at[write.slot])
        mir_allocated(translation, ra_vec_push(&translation->overruns, write));
}

static const struct mir_access *access_of(const struct mir_translation *translation, const struct mir_view *view) {
    static const struct mir_access whole_register = {};
    struct mir_opcode *opcode = view->opcode;
    const struct mir_access *access = opcode->sought_access ? nullptr : translation->target->dialect->accesses;
    for (; access && access->pattern && !opcode->access; access++)
        if (fnmatch(access->pattern, opcode->facts.name, 0) == 0)
            opcode->access = access;
    opcode->sought_access = true;
    return opcode->access ? opcode->access : view->flags & MIR_SPILL_OR_RELOAD ? &whole_register : nullptr;
}

static bool carries_data(const struct mir_view *view, uint32_t index, const struct mir_access *access) {
    const struct mir_operand *operand = &view->operands[index];
    if (!mir_is_register(operand) || (operand->flags & MIR_IMPLICIT))
        return false;
    if (index >= view->opcode->facts.operand_count)
        return true;
    const struct mir_field_facts *field = &view->opcode->fields[index].facts;
    return !field->is_predicate && (access->pattern || !field->is_address);
}

static void spill(struct mir_translation *translation, const struct mir_view *view, uint32_t index,
                  struct ra_place place, const struct mir_extent *extent) {
    /* The sizes of other registers are only what keeps them apart. */
    if (translation->target->dialect->family && !(extent->traits & MIR_IN_TUPLE))
        mir_check_slot_write(translation, place);
    mir_push(translation, ra_def(place));
    mir_push(translation, mir_input(translation, &view->operands[index], mir_field_size(view, index)));
    mir_add_op(translation, RA_OP_COPY, 0, 0);
}

void mir_translate_slot_access(struct mir_translation *translation, const struct mir_view *view) {
    const struct mir_access *access = access_of(translation, view);
    uint32_t at = 0;
    while (view->operands[at].kind != MIR_SLOT)
        at++;
    bool has_offset = access && access->scale && at + 1 < view->count && view->operands[at + 1].kind == MIR_IMMEDIATE;
    int64_t offset = has_offset ? (int32_t)view->operands[at + 1].immediate : 0;
    uint32_t moved = 0;
    for (uint32_t i = 0; access && i < view->count; i++) {
        if (!carries_data(view, i, access))
            continue;
        struct mir_extent extent = mir_extent_of(translation, &view->operands[i], mir_field_size(view, i));
        uint32_t width = access->width ? access->width : extent.place.size;
        int64_t start = offset * (access->scale == MIR_SCALE_BY_WIDTH ? width : access->scale) + moved;
        struct ra_place place = mir_slot_operand(translation, view->operands[at].number, start, width).place;
        if (view->operands[i].flags & MIR_DEF)
            mir_transfer(translation, view, i, ra_use(place), width);
        else
            spill(translation, view, i, place, &extent);
        moved += width;
    }
    if (!moved)
        mir_refuse_slot_access(translation, view);
}
