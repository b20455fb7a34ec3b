/* Instructions that compute. Their operands must come out alike on both sides, though the rewriter adds implicit
 * operands that only describe liveness, and merges others into them. So the implicit operands that the descriptor lists
 * are taken from it, and those that merely widen an explicit operand are left out. */
#include "plugin/llvm/translate/dialect.h"

enum { MOST_LISTED = 64 };

struct opaque {
    struct mir_translation *translation;
    struct mir_view view;
    const struct mir_machine *machine;
    enum mir_upper upper;
    bool keeps_ties, has_constraints, has_defs, is_ordered;
};

static bool is_implicit(const struct mir_operand *operand) {
    return (operand->flags & (MIR_IMPLICIT | MIR_ASM_OPERAND)) == MIR_IMPLICIT;
}

/* A class is named only where it is broken, which spares the oracle a search. */
static uint16_t broken_class(const struct opaque *op, uint32_t index) {
    const struct mir_operand *operand = &op->view.operands[index];
    struct mir_target *target = op->translation->target;
    if (index >= op->view.opcode->facts.operand_count)
        return 0;
    uint32_t reg_class = op->view.opcode->fields[index].facts.reg_class;
    if (reg_class == MIR_NO_CLASS || mir_class_contains(op->machine, reg_class, operand->number) ||
        !target->dialect->family)
        return 0;
    return mir_declare_class(target, reg_class);
}

static void push_operand(struct opaque *op, uint32_t index) {
    struct mir_translation *translation = op->translation;
    const struct mir_operand *operand = &op->view.operands[index];
    uint32_t size = mir_field_size(&op->view, index);
    struct ra_operand pushed;
    if (operand->kind == MIR_MASK) {
        mir_push_clobbers(translation, operand->mask);
        op->is_ordered = true;
        return;
    }
    if ((operand->flags & MIR_DEF) && mir_has_place(operand)) {
        pushed = mir_def(translation, &op->view, operand, mir_extent_of(translation, operand, size), op->upper);
        op->has_defs = true;
        op->has_constraints |= operand->tie || (operand->flags & MIR_EARLY);
    } else if (operand->kind == MIR_BLOCK && op->is_ordered && mir_take_edge(translation, operand->number)) {
        pushed = ra_target(operand->number);
    } else {
        pushed = mir_input(translation, operand, size);
    }
    if ((operand->flags & MIR_RENAMABLE) && translation->is_after && pushed.kind != RA_OPERAND_UNDEF)
        pushed.reg_class = broken_class(op, index);
    translation->positions.at[index] = translation->operands.count;
    mir_push(translation, pushed);
}

/* The descriptor's registers of one role. */
struct listed {
    const uint16_t *registers;
    uint32_t count;
    uint64_t present, undefined;
};

static bool find_listed(struct listed *listed, const struct mir_operand *operand) {
    for (uint32_t i = 0; i < listed->count && operand->kind == MIR_REGISTER && !(operand->flags & MIR_RENAMABLE); i++)
        if (listed->registers[i] == operand->number) {
            listed->present |= 1ULL << i;
            listed->undefined |= operand->flags & MIR_UNDEF ? 1ULL << i : 0;
            return true;
        }
    return false;
}

/* A listed register that the instruction lacks still counts, unless the target has dropped or narrowed it. */
static bool was_taken_away(const struct opaque *op, uint32_t first_implicit, uint32_t reg) {
    for (uint32_t i = first_implicit; i < op->view.count; i++)
        if (op->view.operands[i].kind == MIR_REGISTER && op->view.operands[i].number != reg &&
            mir_covers(op->machine, reg, op->view.operands[i].number))
            return true;
    return op->view.opcode->facts.flags & MIR_ADJUSTED;
}

static void push_listed(struct opaque *op, const struct listed *listed, uint32_t first_implicit, bool are_defs) {
    struct mir_translation *translation = op->translation;
    for (uint32_t i = 0; i < listed->count; i++) {
        struct mir_operand operand = {.kind = MIR_REGISTER, .number = listed->registers[i]};
        if (!(listed->present >> i & 1) && was_taken_away(op, first_implicit, operand.number))
            continue;
        struct mir_extent extent = mir_extent_of(translation, &operand, 0);
        if (are_defs)
            mir_push(translation, mir_def(translation, &op->view, &operand, extent, op->upper));
        else
            mir_push(translation, listed->undefined >> i & 1 ? ra_undef() : ra_use(extent.place));
        op->has_defs |= are_defs;
    }
}

static bool only_describes_liveness(const struct opaque *op, uint32_t index) {
    const struct mir_operand *extra = &op->view.operands[index];
    bool is_def = extra->flags & MIR_DEF;
    if (!is_def && (extra->tie || extra->kind == MIR_VIRTUAL || (extra->flags & MIR_RENAMABLE)))
        return false;
    for (uint32_t i = 0; i < index; i++) {
        const struct mir_operand *other = &op->view.operands[i];
        if (other->kind != extra->kind || (is_implicit(other) && !(other->flags & MIR_RENAMABLE)) ||
            (is_def && !(other->flags & MIR_DEF)))
            continue;
        if (extra->kind == MIR_VIRTUAL ? other->number == extra->number
            : is_def ? mir_overlap(op->machine, extra->number, other->number)
                     : other->number != extra->number && mir_covers(op->machine, extra->number, other->number))
            return true;
    }
    return false;
}

/* With sub-register liveness the rewriter also defines the lanes that an `undef` def leaves without a value. */
static bool is_undefined_lane(const struct opaque *op, const struct mir_operand *extra) {
    if (extra->kind != MIR_REGISTER || (extra->flags & (MIR_DEF | MIR_RENAMABLE)) != MIR_DEF ||
        (op->view.opcode->facts.flags & (MIR_CALL | MIR_VARIADIC)) || mir_is_reserved(op->translation, extra->number))
        return false;
    return mir_register(op->translation->target, extra->number)->facts.is_allocatable;
}

static void push_implicit(struct opaque *op, uint32_t first) {
    const struct mir_opcode_facts *facts = &op->view.opcode->facts;
    struct listed listed[2] = {{facts->implicit_uses, ra_min(facts->implicit_use_count, MOST_LISTED), 0, 0},
                               {facts->implicit_defs, ra_min(facts->implicit_def_count, MOST_LISTED), 0, 0}};
    for (uint32_t i = first; i < op->view.count; i++) {
        const struct mir_operand *operand = &op->view.operands[i];
        op->translation->positions.at[i] = RA_NONE;
        if (!is_implicit(operand) || operand->kind == MIR_NO_REGISTER) {
            push_operand(op, i);
        } else if (find_listed(&listed[operand->flags & MIR_DEF], operand) || only_describes_liveness(op, i)) {
            continue;
        } else if (is_undefined_lane(op, operand)) {
            mir_push(op->translation, ra_clobber(mir_extent_of(op->translation, operand, 0).place));
        } else {
            push_operand(op, i);
        }
    }
    push_listed(op, &listed[0], first, false);
    push_listed(op, &listed[1], first, true);
}

static bool is_use(const struct ra_operand *operand) {
    return operand->kind == RA_OPERAND_USE || operand->kind == RA_OPERAND_UNDEF;
}

/* Swaps what an instruction's operand became with what lies at `position`. */
static void move_operand(struct opaque *op, uint32_t index, uint32_t position) {
    uint32_t *positions = op->translation->positions.at;
    struct ra_operand *operands = op->translation->operands.at;
    for (uint32_t other = 0; other < op->view.count; other++)
        if (positions[other] == position)
            positions[other] = positions[index];
    struct ra_operand moved = operands[positions[index]];
    operands[positions[index]] = operands[position];
    operands[position] = moved;
    positions[index] = position;
}

/* The oracle can swap only the first two uses. Where three may swap, a mismatch among them is no proof of a fault. */
static unsigned put_swappable_first(struct opaque *op, uint32_t swappable) {
    struct mir_translation *translation = op->translation;
    bool is_pair = __builtin_popcount(swappable) == 2;
    for (uint32_t position = 0; swappable; swappable &= swappable - 1, position++) {
        uint32_t index = (uint32_t)__builtin_ctz(swappable);
        struct ra_operand *operand = &translation->operands.at[translation->positions.at[index]];
        if (!is_use(operand))
            return 0;
        operand->flags |= is_pair || operand->kind != RA_OPERAND_USE ? 0 : RA_OPERAND_DOUBTFUL;
        while (!is_use(&translation->operands.at[position]))
            position++;
        if (position != translation->positions.at[index])
            move_operand(op, index, position);
    }
    return RA_OP_COMMUTATIVE;
}

/* Inline assembly may clobber a register that it also names, which is no fault of the allocator's. */
static bool overlaps_fixed_operand(const struct opaque *op, uint32_t index) {
    const struct mir_operand *def = &op->view.operands[index];
    if (def->kind != MIR_REGISTER || !(def->flags & (MIR_IMPLICIT | MIR_ASM_OPERAND)) || (def->flags & MIR_RENAMABLE))
        return false;
    for (uint32_t i = 0; i < op->view.count; i++) {
        const struct mir_operand *other = &op->view.operands[i];
        if (i != index && other->kind == MIR_REGISTER && !(other->flags & MIR_RENAMABLE) &&
            op->translation->positions.at[i] != RA_NONE && mir_overlap(op->machine, def->number, other->number))
            return true;
    }
    return false;
}

static void constrain(struct opaque *op, uint32_t index) {
    const struct mir_operand *operand = &op->view.operands[index];
    const uint32_t *positions = op->translation->positions.at;
    struct ra_operand *operands = op->translation->operands.at;
    struct ra_operand *def = &operands[positions[index]];
    uint32_t tied = operand->tie && operand->tie <= op->view.count ? positions[operand->tie - 1] : RA_NONE;
    if (tied != RA_NONE && !op->keeps_ties)
        return;
    if (tied != RA_NONE && is_use(&operands[tied])) {
        def->flags |= RA_OPERAND_TIED;
        for (uint32_t i = 0; i < tied; i++)
            def->link += is_use(&operands[i]);
    }
    if ((operand->flags & MIR_EARLY) && !overlaps_fixed_operand(op, index))
        def->flags |= RA_OPERAND_EARLY;
}

/* What LLVM may neither move nor delete. */
static bool has_effects(const struct mir_view *view) {
    uint32_t flags = view->opcode->facts.flags;
    return (flags & (MIR_CALL | MIR_RETURN | MIR_TERMINATOR | MIR_MAY_STORE | MIR_SIDE_EFFECTS)) ||
           ((flags & MIR_FP_EXCEPTION) && !(view->flags & MIR_NO_FP_EXCEPTION)) || (view->flags & MIR_VOLATILE) ||
           view->opcode->role == MIR_INLINE_ASM;
}

static void push_surroundings(struct opaque *op) {
    struct mir_translation *translation = op->translation;
    uint32_t flags = op->view.opcode->facts.flags;
    if ((flags & (MIR_CALL | MIR_MAY_STORE | MIR_SIDE_EFFECTS)) || op->view.opcode->role == MIR_INLINE_ASM)
        mir_push(translation, ra_def(translation->target->memory));
    else if ((flags & MIR_MAY_LOAD) && !op->is_ordered && !(op->view.flags & MIR_INVARIANT))
        mir_push(translation, ra_use(translation->target->memory));
    if (flags & (MIR_CALL | MIR_RETURN))
        mir_push_observed(translation);
}

static enum mir_upper upper_of(const struct mir_opcode *opcode) {
    if (opcode->role == MIR_INLINE_ASM || (opcode->facts.flags & (MIR_CALL | MIR_GENERIC)) == MIR_CALL)
        return MIR_UPPER_UNKNOWN;
    return opcode->keeps_upper ? MIR_UPPER_KEPT : MIR_UPPER_ZEROED;
}

void mir_translate_opaque(struct mir_translation *translation, struct mir_view view) {
    const struct mir_symmetry *symmetry =
        view.opcode->facts.flags & MIR_COMMUTABLE ? mir_canonicalise(translation, &view) : NULL;
    struct opaque op = {.translation = translation,
                        .view = view,
                        .machine = translation->target->machine,
                        .upper = upper_of(view.opcode),
                        .keeps_ties = translation->is_after || !symmetry || !symmetry->has_variants,
                        .is_ordered = has_effects(&view)};
    if (!mir_allocated(translation, ra_vec_reserve(&translation->positions, view.count)))
        return;
    uint32_t index = 0;
    for (; index < view.count && !is_implicit(&view.operands[index]); index++)
        push_operand(&op, index);
    if (index < view.count || view.opcode->facts.implicit_use_count || view.opcode->facts.implicit_def_count)
        push_implicit(&op, index);
    if (translation->target->failed)
        return;
    unsigned flags = symmetry && symmetry->swappable ? put_swappable_first(&op, symmetry->swappable) : 0;
    for (index = 0; op.has_constraints && index < view.count; index++)
        if ((view.operands[index].flags & MIR_DEF) && mir_has_place(&view.operands[index]) &&
            translation->positions.at[index] != RA_NONE)
            constrain(&op, index);
    op.is_ordered |= !op.has_defs;
    push_surroundings(&op);
    mir_add_op(translation, op.is_ordered ? RA_OP_ORDERED : RA_OP_PURE, flags, view.opcode->name);
}
