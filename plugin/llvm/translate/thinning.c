/* The least that the reads of tuples may have meant to an allocator that tracks lanes; see plugin/llvm/lanes.c.
 *
 * A lane is fresh if its block has written it on its own and not read it since. Nothing explains that write but a read
 * to come, so a read of the tuple needs its fresh lanes. If it has none it still needs some lane, and is given the one
 * on trial. The others are left without a value. */
#include "plugin/llvm/translate/translation.h"

enum { MOST_LANES = 32 };

struct lanes {
    uint32_t size, first, count; /* the count is 0 for what is no part of a tuple */
};

static struct lanes lanes_of(const struct mir_translation *translation, const struct mir_operand *operand) {
    if (operand->kind != MIR_VIRTUAL)
        return (struct lanes){};
    struct mir_target *target = translation->target;
    uint32_t reg_class = translation->source->classes.at[operand->number];
    struct mir_extent extent = mir_learn_lane(target, reg_class, operand->subregister);
    if (!(extent.traits & MIR_IN_TUPLE))
        return (struct lanes){};
    const struct mir_register_facts *member = &mir_register(target, mir_class(target, reg_class)->members[0])->facts;
    if (!member->piece_count || member->piece_count > MOST_LANES)
        return (struct lanes){};
    uint32_t size = member->pieces[0].size;
    if (member->size != size * member->piece_count)
        return (struct lanes){};
    return (struct lanes){size, extent.place.offset / size, (extent.place.size + size - 1) / size};
}

static uint32_t bits_of(struct lanes lanes) {
    return (uint32_t)(((1ULL << lanes.count) - 1) << lanes.first);
}

static uint32_t *fresh_lanes(struct mir_translation *translation, uint32_t virtual) {
    struct mir_fresh *fresh = &translation->fresh.at[virtual];
    if (fresh->block != translation->block)
        *fresh = (struct mir_fresh){translation->block, 0};
    return &fresh->lanes;
}

static struct ra_place thin(struct mir_translation *translation, uint32_t virtual, struct lanes read) {
    uint32_t needed = *fresh_lanes(translation, virtual) & bits_of(read);
    if (!needed)
        needed = 1U << (read.first + translation->lane_on_trial % read.count);
    translation->most_lanes = ra_max(translation->most_lanes, read.count);
    struct ra_place thinned = mir_new_virtual(translation, read.count * read.size);
    for (uint32_t i = 0; i < read.count; i++) {
        struct ra_place lane = ra_bytes_of(ra_virtual(virtual), (read.first + i) * read.size, read.size);
        mir_push(translation, ra_def(ra_bytes_of(thinned, i * read.size, read.size)));
        mir_push(translation, needed >> (read.first + i) & 1 ? ra_use(lane) : ra_undef());
    }
    mir_add_op(translation, RA_OP_COPY, 0, 0);
    return thinned;
}

void mir_begin_thinning(struct mir_translation *translation) {
    uint32_t count = translation->source->classes.count;
    translation->most_lanes = 0;
    if (mir_allocated(translation, ra_vec_resize(&translation->fresh, count)))
        for (uint32_t i = 0; i < count; i++)
            translation->fresh.at[i].block = RA_NONE;
}

void mir_thin_reads(struct mir_translation *translation, struct mir_view *view) {
    const struct mir_operand *operands = view->operands;
    bool computes = (view->opcode->role == MIR_OPAQUE || view->opcode->role == MIR_INLINE_ASM) &&
                    !(view->flags & (MIR_TOUCHES_SLOT | MIR_MOVE));
    for (uint32_t i = 0; computes && i < view->count; i++) {
        struct lanes read = lanes_of(translation, &operands[i]);
        struct mir_operand *edited;
        if (read.count > 1 && !(operands[i].flags & (MIR_DEF | MIR_UNDEF)) &&
            (edited = mir_edit(translation, view, 0))) {
            edited[i].kind = MIR_PLACE;
            edited[i].place = thin(translation, operands[i].number, read);
        }
    }
    /* From the end, so that the uses come before the defs. */
    for (uint32_t i = view->count; i-- > 0;) {
        struct lanes touched = lanes_of(translation, &operands[i]);
        if (!touched.count)
            continue;
        uint32_t *fresh = fresh_lanes(translation, operands[i].number);
        *fresh &= ~bits_of(touched);
        if ((operands[i].flags & (MIR_DEF | MIR_DEAD)) == MIR_DEF && touched.count == 1)
            *fresh |= bits_of(touched);
    }
}
