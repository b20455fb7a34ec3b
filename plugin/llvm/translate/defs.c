/* What a def does to the bytes around it, and the instructions that only move bytes.
 *
 * Some machines zero the rest of a register when its low part is written, and LLVM relies on that without saying so.
 * A narrow COPY of a virtual register is the hard case. It may become a move, which zeroes the bytes above, or nothing,
 * which leaves what the source's def left there. So those bytes are zero if the source's are, and otherwise undefined.
 * To follow that through any control flow, a virtual register that feeds such a copy gets a shadow: a virtual register
 * that holds zero in each byte that a def has zeroed, and nothing in the others. */
#include "plugin/llvm/translate/dialect.h"

#include "ra/function/vocabulary.h"

static struct ra_place shadow_of(const struct mir_translation *translation, uint32_t virtual,
                                 const struct mir_extent *extent, uint32_t offset, uint32_t size) {
    return ra_bytes_of(ra_virtual(translation->source->classes.count + virtual), extent->roots_offset + offset, size);
}

static RA_INLINE void push_copy(struct mir_translation *translation, struct ra_place to, unsigned flags,
                                struct ra_operand from) {
    struct ra_operand def = ra_def(to);
    def.flags = (uint8_t)flags;
    mir_push(translation, def);
    mir_push(translation, from);
}

static void add_copy(struct mir_translation *translation) {
    if (translation->operands.count)
        mir_add_op(translation, RA_OP_COPY, 0, 0);
}

static struct ra_place place_above(struct mir_translation *translation, const struct mir_operand *operand,
                                   const struct mir_extent *extent) {
    struct ra_place whole = extent->place;
    if (operand && operand->kind == MIR_REGISTER) {
        uint32_t root = mir_register(translation->target, operand->number)->facts.pieces[0].root;
        whole = mir_register(translation->target, root)->extent.place;
    }
    return ra_bytes_of(whole, extent->place.size, extent->above);
}

static void push_shadow_update(struct mir_translation *translation, const struct mir_written *def) {
    const struct mir_extent *extent = &def->extent;
    uint32_t size = extent->place.size;
    bool keeps_upper = extent->above && !def->zeroes && !def->drops && !(extent->traits & MIR_ZEROES);
    if (!extent->roots_size) /* it is scattered */
        push_copy(translation, shadow_of(translation, def->virtual, extent, 0, 1), RA_OPERAND_DROP_REST, ra_undef());
    else if (!keeps_upper)
        push_copy(translation, shadow_of(translation, def->virtual, extent, 0, extent->roots_size),
                  def->drops ? RA_OPERAND_DROP_REST : 0, ra_undef());
    if (def->zeroes)
        push_copy(translation, shadow_of(translation, def->virtual, extent, size, extent->roots_size - size), 0,
                  ra_immediate(0));
}

void mir_finish_defs(struct mir_translation *translation) {
    uint32_t count = translation->written.count;
    translation->written.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct mir_written *def = &translation->written.at[i];
        if (def->zeroes && def->extent.above && (def->extent.traits & MIR_IN_TUPLE)) {
            push_copy(translation, place_above(translation, nullptr, &def->extent), 0, ra_immediate(0));
            add_copy(translation);
        }
        if (def->unfilled) {
            push_copy(translation, ra_bytes_of(def->extent.place, def->extent.place.size, def->unfilled), 0,
                      ra_undef());
            add_copy(translation);
        }
        if (mir_is_shadowed(translation, def->virtual)) {
            push_shadow_update(translation, def);
            add_copy(translation);
        }
    }
}

static bool is_defined_already(const struct mir_translation *translation, struct ra_place place) {
    for (uint32_t i = 0; i < translation->operands.count; i++)
        if (translation->operands.at[i].kind == RA_OPERAND_DEF && translation->operands.at[i].place.id == place.id)
            return true;
    return false;
}

static unsigned virtual_def_flags(struct mir_translation *translation, const struct mir_operand *operand,
                                  const struct mir_extent *extent, enum mir_upper upper) {
    bool in_tuple = extent->traits & MIR_IN_TUPLE;
    bool extends = extent->traits & MIR_ZEROES;
    bool zeroes = extends && upper == MIR_UPPER_ZEROED;
    bool drops = (operand->flags & MIR_UNDEF) && !is_defined_already(translation, extent->place);
    drops |= !operand->subregister ||
             (!in_tuple && ((extent->traits & MIR_NARROW) || (extends && upper == MIR_UPPER_UNKNOWN)));
    uint32_t unfilled = in_tuple && !drops && (extent->traits & MIR_NARROW)
                            ? (uint32_t)mir_extent_of(translation, operand, 0).place.size - extent->place.size
                            : 0U;
    if (mir_is_shadowed(translation, operand->number) || (zeroes && in_tuple) || unfilled)
        mir_allocated(translation, ra_vec_push(&translation->written, (struct mir_written){operand->number, *extent,
                                                                                           zeroes, drops, unfilled}));
    if (!operand->subregister && !(extent->traits & MIR_NARROW))
        return 0;
    return (drops ? RA_OPERAND_DROP_REST : 0U) | (zeroes && !in_tuple ? RA_OPERAND_ZERO_REST : 0U);
}

/* The rewriter spells `undef %0.sub = ...` as an implicit def, with no implicit use, of the whole register. */
static bool redefines_whole(const struct mir_translation *translation, const struct mir_view *view, uint32_t reg) {
    bool defines = false;
    for (uint32_t i = view->opcode->facts.operand_count; i < view->count; i++) {
        const struct mir_operand *other = &view->operands[i];
        if (other->kind != MIR_REGISTER || other->number == reg ||
            !mir_covers(translation->target->machine, other->number, reg))
            continue;
        if (!(other->flags & MIR_DEF))
            return false;
        defines = true;
    }
    return defines;
}

static unsigned register_def_flags(const struct mir_translation *translation, const struct mir_view *view, uint32_t reg,
                                   const struct mir_extent *extent, enum mir_upper upper) {
    if (extent->traits & MIR_NARROW)
        return RA_OPERAND_DROP_REST;
    if (!extent->above)
        return 0;
    if ((extent->traits & MIR_ZEROES) && upper != MIR_UPPER_KEPT)
        return upper == MIR_UPPER_ZEROED ? RA_OPERAND_ZERO_REST : RA_OPERAND_DROP_REST;
    bool promises_nothing =
        !translation->is_after && ((extent->traits & MIR_SPANS_ROOT) || redefines_whole(translation, view, reg));
    return promises_nothing ? RA_OPERAND_DROP_REST : 0;
}

static RA_INLINE struct ra_operand def_at(struct mir_translation *translation, const struct mir_view *view,
                                          const struct mir_operand *operand, struct mir_extent extent,
                                          enum mir_upper upper) {
    struct ra_operand def = ra_def(extent.place);
    if (mir_is_whole(translation, operand, &extent))
        return def;
    if (operand->kind == MIR_VIRTUAL)
        def.flags = (uint8_t)virtual_def_flags(translation, operand, &extent, upper);
    else if (operand->kind == MIR_PLACE)
        mir_check_slot_write(translation, extent.place);
    else if (extent.traits & MIR_CONSTANT)
        def.place = mir_new_virtual(translation, extent.place.size);
    else
        def.flags = (uint8_t)register_def_flags(translation, view, operand->number, &extent, upper);
    return def;
}

struct ra_operand mir_any_def(struct mir_translation *translation, const struct mir_view *view,
                              const struct mir_operand *operand, uint32_t size, enum mir_upper upper) {
    return def_at(translation, view, operand, mir_extent_of(translation, operand, size), upper);
}

void mir_transfer(struct mir_translation *translation, const struct mir_view *view, uint32_t def,
                  struct ra_operand source, uint32_t width) {
    struct ra_operand whole =
        mir_def(translation, view, &view->operands[def], mir_field_size(view, def), MIR_UPPER_ZEROED);
    if (width && width < whole.place.size) {
        push_copy(translation, ra_bytes_of(whole.place, 0, width), whole.flags & RA_OPERAND_DROP_REST, source);
        push_copy(translation, ra_bytes_of(whole.place, width, whole.place.size - width),
                  whole.flags & RA_OPERAND_ZERO_REST, ra_immediate(0));
    } else {
        push_copy(translation, whole.place, whole.flags, source);
    }
    const struct mir_opcode_facts *facts = &view->opcode->facts;
    for (uint32_t i = 0; i < facts->implicit_def_count; i++)
        if (!mir_is_reserved(translation, facts->implicit_defs[i]))
            mir_push(translation, ra_clobber(mir_register(translation->target, facts->implicit_defs[i])->extent.place));
    add_copy(translation);
}

struct copy {
    struct mir_operand to, from;
    bool promises_zeros;
};

/* False if it is malformed. */
static RA_INLINE bool read_copy(struct mir_translation *translation, const struct mir_view *view, struct copy *copy) {
    const struct mir_machine *machine = translation->target->machine;
    bool widens = view->opcode->role == MIR_SUBREG_TO_REG;
    if (view->count < (widens ? 4U : 2U) ||
        (widens && !mir_is_subregister_index(translation->target, &view->operands[3])))
        return false;
    *copy = (struct copy){view->operands[0], view->operands[widens ? 2 : 1], widens};
    uint32_t index = widens ? (uint32_t)view->operands[3].immediate : 0;
    if (widens && copy->to.kind == MIR_REGISTER) {
        copy->to.number = mir_subregister(machine, copy->to.number, index);
    } else if (widens) {
        copy->to.flags |= copy->to.subregister ? 0 : MIR_UNDEF;
        copy->to.subregister = (uint16_t)mir_compose(machine, copy->to.subregister, index);
    }
    return mir_is_register(&copy->to) && (copy->to.kind == MIR_VIRTUAL || copy->to.number);
}

/* Whether the copy's bytes above are to come from the source's shadow. Once SUBREG_TO_REG is coalesced, any widening
 * COPY may be the one that it needs. But calls may keep only the low part of a vector register, so there a plain COPY
 * promises nothing. */
static bool passes_zeros(const struct mir_translation *translation, const struct copy *copy,
                         const struct mir_extent *to) {
    if (!(to->traits & MIR_ZEROES) || !to->above || copy->from.kind != MIR_VIRTUAL || (copy->from.flags & MIR_UNDEF))
        return false;
    return copy->promises_zeros ||
           (copy->to.kind == MIR_VIRTUAL && (translation->is_after || to->roots_size <= RA_WORD_BYTES));
}

static enum mir_upper upper_of_copy(const struct mir_translation *translation, const struct copy *copy,
                                    const struct mir_extent *to, const struct mir_extent *from) {
    if ((from->traits & MIR_ALWAYS_ZERO) || from->roots_size != to->roots_size)
        return translation->is_after || copy->to.kind == MIR_VIRTUAL ? MIR_UPPER_ZEROED : MIR_UPPER_UNKNOWN;
    bool is_move = copy->to.kind == MIR_REGISTER && copy->from.kind == MIR_REGISTER;
    return is_move && (translation->is_after || copy->promises_zeros) ? MIR_UPPER_ZEROED : MIR_UPPER_UNKNOWN;
}

static void pass_on_shadow(struct mir_translation *translation, const struct copy *copy, const struct mir_extent *to,
                           const struct mir_extent *from, unsigned def_flags) {
    uint32_t source = copy->from.number;
    if (passes_zeros(translation, copy, to))
        push_copy(translation, place_above(translation, &copy->to, to), 0,
                  ra_use(shadow_of(translation, source, from, to->place.size, to->above)));
    if (copy->to.kind == MIR_VIRTUAL && mir_is_shadowed(translation, copy->to.number))
        push_copy(translation, shadow_of(translation, copy->to.number, to, 0, to->roots_size),
                  def_flags & RA_OPERAND_DROP_REST, ra_use(shadow_of(translation, source, from, 0, from->roots_size)));
}

/* The commonest copy: of one whole virtual register that has no shadow. */
static bool copy_whole_virtual(struct mir_translation *translation, const struct mir_view *view) {
    const struct mir_operand *to = view->operands;
    if (view->opcode->role != MIR_COPY || view->count < 2 || to->kind != MIR_VIRTUAL || to->subregister ||
        mir_is_shadowed(translation, to->number))
        return false;
    struct ra_operand copy[] = {ra_def(mir_extent_of(translation, to, 0).place), mir_input(translation, &to[1], 0)};
    ra_function_add(translation->function, (struct ra_op_head){RA_OP_COPY, 0, 0, translation->at}, copy, 2);
    return true;
}

void mir_translate_copy(struct mir_translation *translation, const struct mir_view *view) {
    if (copy_whole_virtual(translation, view))
        return;
    struct copy copy;
    if (!read_copy(translation, view, &copy)) {
        mir_refuse(translation, "a %s is malformed", view->opcode->facts.name);
        return;
    }
    bool reads = mir_is_register(&copy.from) && !(copy.from.flags & MIR_UNDEF);
    if (reads && copy.to.kind == MIR_REGISTER && copy.from.kind == MIR_REGISTER && copy.to.number == copy.from.number)
        return;
    struct mir_extent to = mir_extent_of(translation, &copy.to, 0);
    struct mir_extent from = reads ? mir_extent_of(translation, &copy.from, 0) : to;
    enum mir_upper upper = reads ? upper_of_copy(translation, &copy, &to, &from) : MIR_UPPER_UNKNOWN;
    struct ra_operand def = def_at(translation, view, &copy.to, to, upper);
    push_copy(translation, def.place, def.flags, reads ? ra_use(from.place) : mir_input(translation, &copy.from, 0));
    bool moves_whole_roots = (to.traits & MIR_ZEROES) || to.place.size == to.roots_size || !copy.to.subregister;
    if (reads && copy.from.kind == MIR_VIRTUAL && mir_is_shadowed(translation, copy.from.number) && moves_whole_roots &&
        to.roots_size && from.roots_size == to.roots_size) {
        translation->written.count = 0;
        pass_on_shadow(translation, &copy, &to, &from, def.flags);
    }
    add_copy(translation);
}

static bool is_read_too(const struct mir_translation *translation, const struct mir_view *view, uint32_t reg) {
    const struct mir_machine *machine = translation->target->machine;
    for (uint32_t i = 0; i < view->count; i++) {
        const struct mir_operand *use = &view->operands[i];
        if (use->kind == MIR_REGISTER && !(use->flags & (MIR_DEF | MIR_UNDEF)) &&
            mir_overlap(machine, use->number, reg))
            return true;
    }
    return false;
}

/* IMPLICIT_DEF and KILL emit no code. What they define has no value, unless a KILL hands a register to itself. */
void mir_translate_undefined(struct mir_translation *translation, const struct mir_view *view) {
    const struct mir_operand *def = view->operands;
    if (!view->count || !mir_is_register(def) || (def->flags & (MIR_DEF | MIR_IMPLICIT)) != MIR_DEF)
        return;
    bool is_kill = view->opcode->role == MIR_KILL;
    if (is_kill && def->kind == MIR_VIRTUAL && view->count > 1 && !(def[1].flags & (MIR_DEF | MIR_IMPLICIT))) {
        mir_translate_copy(translation, view);
    } else if (def->kind == MIR_VIRTUAL || !is_kill || !is_read_too(translation, view, def->number)) {
        mir_push(translation, mir_def(translation, view, def, 0, MIR_UPPER_KEPT));
        mir_push(translation, ra_undef());
        add_copy(translation);
    }
}

static void shadow(struct mir_translation *translation, uint32_t virtual) {
    if (!translation->is_shadowed.at[virtual])
        mir_allocated(translation, ra_vec_push(&translation->worklist, virtual));
    translation->is_shadowed.at[virtual] = true;
}

static void note_copy(struct mir_translation *translation, const struct copy *copy) {
    if (copy->from.kind != MIR_VIRTUAL)
        return;
    if (copy->to.subregister || copy->promises_zeros) {
        struct mir_extent to = mir_extent_of(translation, &copy->to, 0);
        if (passes_zeros(translation, copy, &to))
            shadow(translation, copy->from.number);
    }
    ra_ids *feeds = &translation->feeds;
    if (copy->to.kind == MIR_VIRTUAL &&
        mir_allocated(translation, ra_vec_push(feeds, copy->from.number) &&
                                       ra_vec_push(feeds, translation->first_feed.at[copy->to.number])))
        translation->first_feed.at[copy->to.number] = feeds->count - 2;
}

void mir_find_shadows(struct mir_translation *translation) {
    const struct mir_function *source = translation->source;
    translation->is_shadowed.count = translation->feeds.count = translation->worklist.count = 0;
    if (!translation->target->dialect->zeroes_above || !source->classes.count ||
        !mir_allocated(translation, ra_ids_fill(&translation->first_feed, source->classes.count, RA_NONE) &&
                                        ra_ids_fill(&translation->is_shadowed, source->classes.count, false)))
        return;
    for (uint32_t i = 0; i < source->instructions.count; i++) {
        const struct mir_instruction *instruction = &source->instructions.at[i];
        struct mir_view view = {mir_opcode(translation->target, instruction->opcode),
                                mir_operands_of(source, instruction), instruction->operand_count, 0};
        struct copy copy;
        if (view.opcode && (view.opcode->role == MIR_COPY || view.opcode->role == MIR_SUBREG_TO_REG) &&
            read_copy(translation, &view, &copy))
            note_copy(translation, &copy);
    }
    /* `feeds` holds pairs: a register that is copied into another, and where that one's next pair is. */
    for (ra_ids *work = &translation->worklist; work->count;)
        for (uint32_t feed = translation->first_feed.at[work->at[--work->count]]; feed != RA_NONE;
             feed = translation->feeds.at[feed + 1])
            shadow(translation, translation->feeds.at[feed]);
}
