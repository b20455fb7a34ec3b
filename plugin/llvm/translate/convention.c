/* Register masks, and reserved registers.
 *
 * A mask clobbers only the registers that its side mentions, since no other can hold a value. It leaves reserved ones
 * alone: masks do not list the stack pointer. A reserved register that either side assigns counts as read by every call
 * and return, so that handing one out, or losing a write to one, shows as a wrong value. */
#include "plugin/llvm/translate/translation.h"

bool mir_is_reserved(struct mir_translation *translation, uint32_t reg) {
    const struct mir_register_facts *facts = &mir_register(translation->target, reg)->facts;
    return facts->piece_count && (translation->target->registers[facts->pieces[0].root].pair_flags & MIR_RESERVED);
}

typedef void visit_fn(struct mir_translation *translation, uint32_t root, struct mir_mention mention);

static void visit_roots(struct mir_translation *translation, const struct mir_function *function, visit_fn *visit) {
    for (uint32_t i = 0; i < function->mentions.count; i++) {
        struct mir_mention mention = function->mentions.at[i];
        const struct mir_register *known = mir_register(translation->target, mention.reg);
        if (known->facts.piece_count > 1)
            mention.flags &= ~(unsigned)MIR_RESERVED;
        for (uint32_t piece = 0; known->extent.traits && piece < known->facts.piece_count; piece++)
            visit(translation, known->facts.pieces[piece].root, mention);
    }
}

static void forget(struct mir_translation *translation, uint32_t root, struct mir_mention) {
    struct mir_register *known = mir_register(translation->target, root);
    known->pair_flags = known->side_flags = 0;
}

static void note_for_pair(struct mir_translation *translation, uint32_t root, struct mir_mention mention) {
    struct mir_register *known = &translation->target->registers[root];
    bool was_observed = (known->pair_flags & MIR_RESERVED) && (known->pair_flags & MIR_ASSIGNED);
    known->pair_flags |= (uint8_t)(mention.flags & MIR_RESERVED ? mention.flags : 0);
    if (!was_observed && (known->pair_flags & MIR_ASSIGNED) && !(known->extent.traits & MIR_CONSTANT))
        mir_allocated(translation,
                      ra_vec_push(&translation->observed, translation->target->registers[mention.reg].extent.place));
}

static void note_for_side(struct mir_translation *translation, uint32_t root, struct mir_mention mention) {
    struct mir_register *known = &translation->target->registers[root];
    if (!known->side_flags && !(known->pair_flags & MIR_RESERVED))
        mir_allocated(translation, ra_vec_push(&translation->roots, root));
    if (!known->side_flags && (known->extent.traits & MIR_ALWAYS_ZERO)) {
        mir_push(translation, ra_def(known->extent.place));
        mir_push(translation, ra_immediate(0));
        mir_add_op(translation, RA_OP_COPY, 0, 0);
    }
    known->side_flags |= (uint8_t)mention.flags;
}

void mir_begin_convention(struct mir_translation *translation, const struct mir_function *before,
                          const struct mir_function *after) {
    translation->roots.count = translation->observed.count = 0;
    translation->masks.count = translation->mask_clobbers.count = 0;
    visit_roots(translation, before, forget);
    visit_roots(translation, after, forget);
    visit_roots(translation, before, note_for_pair);
    visit_roots(translation, after, note_for_pair);
    visit_roots(translation, translation->source, note_for_side);
}

static void add_clobber(struct mir_translation *translation, struct ra_place root, uint32_t offset, uint32_t end) {
    if (offset < end)
        mir_allocated(translation,
                      ra_vec_push(&translation->mask_clobbers, ra_clobber(ra_bytes_of(root, offset, end - offset))));
}

static struct mir_mask_clobbers clobbers_of(struct mir_translation *translation, const uint32_t *mask) {
    for (uint32_t i = 0; i < translation->masks.count; i++)
        if (translation->masks.at[i].mask == mask)
            return translation->masks.at[i];
    struct mir_mask_clobbers clobbers = {mask, translation->mask_clobbers.count, 0};
    for (uint32_t i = 0; i < translation->roots.count; i++) {
        uint32_t root = translation->roots.at[i];
        struct ra_place place = translation->target->registers[root].extent.place;
        struct mir_piece kept = mir_preserved(translation->target->machine, root, mask);
        add_clobber(translation, place, 0, kept.offset);
        add_clobber(translation, place, (uint32_t)kept.offset + kept.size, place.size);
    }
    clobbers.count = translation->mask_clobbers.count - clobbers.first;
    enum { MOST_REMEMBERED = 16 };
    if (translation->masks.count < MOST_REMEMBERED)
        mir_allocated(translation, ra_vec_push(&translation->masks, clobbers));
    return clobbers;
}

void mir_push_clobbers(struct mir_translation *translation, const uint32_t *mask) {
    struct mir_mask_clobbers clobbers = clobbers_of(translation, mask);
    for (uint32_t i = 0; i < clobbers.count; i++)
        mir_push(translation, translation->mask_clobbers.at[clobbers.first + i]);
}

void mir_push_observed(struct mir_translation *translation) {
    for (uint32_t i = 0; i < translation->observed.count; i++)
        mir_push(translation, ra_use(translation->observed.at[i]));
}
