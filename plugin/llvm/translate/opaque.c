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
    /* The defs go straight into the op, and the inputs wait here, so that the op has its operands in order. */
    struct ra_operand *inputs;
    uint32_t input_count;
    uint32_t *positions; /* by operand of the instruction: which def or input it became, or RA_NONE */
    uint64_t literals;
    bool has_constraints, has_effects_to_come, is_ordered;
};

static bool is_implicit(const struct mir_operand *operand) {
    return (operand->flags & (MIR_IMPLICIT | MIR_ASM_OPERAND)) == MIR_IMPLICIT;
}

/* A class is named only where it is broken, which spares the oracle a search. */
static RA_INLINE void check_class(const struct opaque *op, const struct mir_operand *operand,
                                  const struct mir_field *field, struct ra_operand *made) {
    if ((operand->flags & MIR_RENAMABLE) && field->required && !mir_class_contains(field->required, operand->number) &&
        op->translation->is_after && made->kind != RA_OPERAND_UNDEF)
        made->reg_class = mir_declare_class(op->translation->target, field->facts.reg_class);
}

/* Most operands that are no registers are absent registers and small numbers. To spare the oracle, those among the
 * first eight share one immediate, a byte each. */
static inline bool pack_literal(struct opaque *op, const struct mir_operand *operand, uint32_t index) {
    bool is_small = operand->kind == MIR_IMMEDIATE && (uint64_t)operand->immediate < UINT8_MAX;
    if (index >= sizeof op->literals || (!is_small && operand->kind != MIR_NO_REGISTER))
        return false;
    op->literals |= (is_small ? (uint64_t)operand->immediate + 1 : UINT8_MAX) << 8 * index;
    return true;
}

/* There is room for it. */
static RA_INLINE struct ra_operand *push_def(const struct opaque *op, struct ra_operand def) {
    struct ra_operand *at = &op->translation->operands.at[op->translation->operands.count++];
    *at = def;
    return at;
}

static RA_INLINE void push_operand(struct opaque *op, uint32_t index, const struct mir_field *field) {
    struct mir_translation *translation = op->translation;
    const struct mir_operand *operand = &op->view.operands[index];
    uint32_t *position = &op->positions[index];
    struct ra_operand *made;
    if (!mir_has_place(operand)) {
        *position = RA_NONE;
        if (pack_literal(op, operand, index))
            return;
        if (operand->kind == MIR_MASK ||
            (operand->kind == MIR_BLOCK && op->is_ordered && mir_take_edge(translation, operand->number))) {
            op->has_effects_to_come = true;
        } else {
            *position = op->input_count;
            op->inputs[op->input_count++] = mir_any_input(translation, operand, 0);
        }
        return;
    }
    if (operand->flags & MIR_DEF) {
        op->has_constraints |= (operand->tie | (operand->flags & MIR_EARLY)) != 0;
        *position = translation->operands.count;
        made = push_def(op, mir_def(translation, &op->view, operand, field->size, op->upper));
    } else {
        *position = op->input_count;
        made = &op->inputs[op->input_count++];
        *made = mir_input(translation, operand, field->size);
    }
    check_class(op, operand, field, made);
}

RA_OUT_OF_LINE static void push_further_operand(struct opaque *op, uint32_t index) {
    static const struct mir_field undescribed = {};
    const struct mir_opcode *opcode = op->view.opcode;
    push_operand(op, index, index < opcode->facts.operand_count ? &opcode->fields[index] : &undescribed);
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

/* Some targets move instructions past a write to a register that they read implicitly: AMDGPU's pair $exec. */
static RA_INLINE struct ra_operand listed_use(const struct opaque *op, const struct mir_operand *operand) {
    struct mir_translation *translation = op->translation;
    struct ra_operand use = mir_input(translation, operand, 0);
    if (!translation->target->dialect->family && !op->is_ordered &&
        ((mir_extent_of(translation, operand, 0).traits & MIR_IN_TUPLE) ||
         mir_is_reserved(translation, operand->number)))
        use.flags = RA_OPERAND_DOUBTFUL;
    return use;
}

static RA_INLINE void push_one_listed(struct opaque *op, uint32_t reg, bool is_def) {
    const struct mir_operand operand = {.kind = MIR_REGISTER, .number = reg};
    if (is_def)
        push_def(op, mir_def(op->translation, &op->view, &operand, 0, op->upper));
    else
        op->inputs[op->input_count++] = listed_use(op, &operand);
}

static void push_listed(struct opaque *op, const struct listed *listed, uint32_t first_implicit, bool are_defs) {
    for (uint32_t i = 0; i < listed->count; i++) {
        if (!(listed->present >> i & 1) && was_taken_away(op, first_implicit, listed->registers[i]))
            continue;
        if (!are_defs && (listed->undefined >> i & 1))
            op->inputs[op->input_count++] = ra_undef();
        else
            push_one_listed(op, listed->registers[i], are_defs);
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

RA_OUT_OF_LINE static void push_any_implicit(struct opaque *op, uint32_t first) {
    const struct mir_opcode_facts *facts = &op->view.opcode->facts;
    struct listed listed[2] = {{facts->implicit_uses, ra_min(facts->implicit_use_count, MOST_LISTED), 0, 0},
                               {facts->implicit_defs, ra_min(facts->implicit_def_count, MOST_LISTED), 0, 0}};
    for (uint32_t i = first; i < op->view.count; i++) {
        const struct mir_operand *operand = &op->view.operands[i];
        op->positions[i] = RA_NONE;
        bool is_added = is_implicit(operand) && mir_is_register(operand);
        if (is_added && (find_listed(&listed[operand->flags & MIR_DEF], operand) || only_describes_liveness(op, i)))
            continue;
        if (is_added && is_undefined_lane(op, operand))
            push_def(op, ra_clobber(mir_extent_of(op->translation, operand, 0).place));
        else
            push_further_operand(op, i);
    }
    push_listed(op, &listed[0], first, false);
    push_listed(op, &listed[1], first, true);
}

static void push_implicit(struct opaque *op, uint32_t first) {
    const struct mir_opcode_facts *facts = &op->view.opcode->facts;
    if (!mir_are_as_listed(facts, &op->view.operands[first], op->view.count - first)) {
        push_any_implicit(op, first);
        return;
    }
    for (uint32_t i = first; i < op->view.count; i++) {
        op->positions[i] = RA_NONE;
        push_one_listed(op, op->view.operands[i].number, op->view.operands[i].flags & MIR_DEF);
    }
}

static bool is_use(const struct ra_operand *operand) {
    return operand->kind == RA_OPERAND_USE || operand->kind == RA_OPERAND_UNDEF;
}

/* Swaps the input that an operand became with the one at `position`. */
static void move_input(struct opaque *op, uint32_t index, uint32_t position) {
    uint32_t from = op->positions[index];
    for (uint32_t other = 0; other < op->view.count; other++)
        if (op->positions[other] == position && !(op->view.operands[other].flags & MIR_DEF))
            op->positions[other] = from;
    struct ra_operand moved = op->inputs[from];
    op->inputs[from] = op->inputs[position];
    op->inputs[position] = moved;
    op->positions[index] = position;
}

/* The oracle can swap only the first two uses. Where three may swap, a mismatch among them is no proof of a fault. */
static unsigned put_swappable_first(struct opaque *op, uint32_t swappable) {
    uint32_t second_on = swappable & (swappable - 1);
    bool is_pair = !(second_on & (second_on - 1));
    for (uint32_t position = 0; swappable; swappable &= swappable - 1, position++) {
        uint32_t index = (uint32_t)__builtin_ctz(swappable);
        if (op->positions[index] == RA_NONE || !is_use(&op->inputs[op->positions[index]]))
            return 0;
        struct ra_operand *input = &op->inputs[op->positions[index]];
        input->flags |= is_pair || input->kind != RA_OPERAND_USE ? 0 : RA_OPERAND_DOUBTFUL;
        if (position != op->positions[index])
            move_input(op, index, position);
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
            op->positions[i] != RA_NONE && mir_overlap(op->machine, def->number, other->number))
            return true;
    }
    return false;
}

/* A tie between equal machine registers is met. Virtual ones meet any tie, unless the before side shows it met. */
static bool tie_matters(const struct opaque *op, const struct mir_operand *def, const struct mir_operand *use) {
    if (def->flags & MIR_EARLY)
        return true;
    if (op->translation->is_after)
        return def->kind != use->kind || def->number != use->number || def->subregister != use->subregister;
    return op->translation->keeps_virtuals;
}

static void constrain(struct opaque *op, uint32_t index, bool may_tie) {
    const struct mir_operand *operand = &op->view.operands[index];
    struct ra_operand *def = &op->translation->operands.at[op->positions[index]];
    uint32_t tied = operand->tie && operand->tie <= op->view.count ? op->positions[operand->tie - 1] : RA_NONE;
    if (tied != RA_NONE && (!may_tie || !tie_matters(op, operand, &op->view.operands[operand->tie - 1])))
        return;
    if (tied != RA_NONE && is_use(&op->inputs[tied])) {
        def->flags |= RA_OPERAND_TIED;
        for (uint32_t i = 0; i < tied; i++)
            def->link += is_use(&op->inputs[i]);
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

/* The oracle pairs ordered ops far more cheaply than pure ones, and the passes move little but what they rematerialise.
 * So a rigid translation orders the rest as well, and with every load in its place it needs no model of memory. That
 * only demands more: a proof of it stands, and a failure means nothing. */
static bool mostly_stays(const struct mir_view *view) {
    uint32_t flags = view->opcode->facts.flags;
    return flags & MIR_MAY_LOAD ? !(view->flags & MIR_INVARIANT) : !(flags & MIR_REMATERIALISABLE);
}

static void push_clobbers(const struct opaque *op) {
    for (uint32_t i = 0; i < op->view.count; i++)
        if (op->view.operands[i].kind == MIR_MASK)
            mir_push_clobbers(op->translation, op->view.operands[i].mask);
}

static void push_targets(const struct opaque *op) {
    for (uint32_t i = 0; i < op->view.count; i++)
        if (op->view.operands[i].kind == MIR_BLOCK && op->positions[i] == RA_NONE)
            mir_push(op->translation, ra_target(op->view.operands[i].number));
}

/* The ops that finish a def must run on every way out, so an instruction that has defs leaves by an op of its own. */
static void add_with_effects(const struct opaque *op, unsigned flags) {
    struct mir_translation *translation = op->translation;
    const struct mir_opcode *opcode = op->view.opcode;
    bool may_define = opcode->role == MIR_INLINE_ASM || opcode->facts.def_count;
    push_clobbers(op);
    if (may_define)
        mir_add_op(translation, RA_OP_ORDERED, flags, opcode->name);
    push_targets(op);
    if (!may_define)
        mir_add_op(translation, RA_OP_ORDERED, flags, opcode->name);
    else if (translation->operands.count)
        mir_add_op(translation, RA_OP_ORDERED, 0, mir_name(translation->target, "leave"));
}

static void push_the_rest(struct opaque *op) {
    struct mir_translation *translation = op->translation;
    uint32_t flags = op->view.opcode->facts.flags;
    if (translation->is_rigid)
        op->is_ordered |= mostly_stays(&op->view);
    else if ((flags & (MIR_CALL | MIR_MAY_STORE | MIR_SIDE_EFFECTS)) || op->view.opcode->role == MIR_INLINE_ASM)
        push_def(op, ra_def(translation->target->memory));
    else if ((flags & MIR_MAY_LOAD) && !op->is_ordered && !(op->view.flags & MIR_INVARIANT))
        op->inputs[op->input_count++] = ra_use(translation->target->memory);
    if (op->literals)
        op->inputs[op->input_count++] = ra_immediate((int64_t)op->literals);
    struct ra_operand *end = translation->operands.at + translation->operands.count;
    for (uint32_t i = 0; i < op->input_count; i++)
        end[i] = op->inputs[i];
    translation->operands.count += op->input_count;
    if (flags & (MIR_CALL | MIR_RETURN))
        mir_push_observed(translation);
}

static enum mir_upper upper_of(const struct mir_opcode *opcode) {
    if (opcode->role == MIR_INLINE_ASM || (opcode->facts.flags & (MIR_CALL | MIR_GENERIC)) == MIR_CALL)
        return MIR_UPPER_UNKNOWN;
    return opcode->keeps_upper ? MIR_UPPER_KEPT : MIR_UPPER_ZEROED;
}

void mir_translate_opaque(struct mir_translation *translation, struct mir_view *view) {
    const struct mir_symmetry *symmetry =
        view->opcode->facts.flags & MIR_COMMUTABLE ? mir_canonicalise(translation, view) : nullptr;
    const struct mir_opcode_facts *facts = &view->opcode->facts;
    /* Memory and the literals make one each. */
    size_t most = (size_t)view->count + facts->implicit_use_count + facts->implicit_def_count + 2;
    if (!mir_allocated(translation, ra_vec_reserve(&translation->positions, most) &&
                                        ra_vec_reserve(&translation->inputs, most) &&
                                        ra_vec_reserve(&translation->operands, most)))
        return;
    struct opaque op = {.translation = translation,
                        .view = *view,
                        .machine = translation->target->machine,
                        .upper = upper_of(view->opcode),
                        .inputs = translation->inputs.at,
                        .positions = translation->positions.at,
                        .is_ordered = has_effects(view)};
    const struct mir_operand *operands = view->operands;
    uint32_t index = 0;
    for (uint32_t fields = ra_min(view->count, facts->operand_count); index < fields && !is_implicit(&operands[index]);
         index++)
        push_operand(&op, index, &view->opcode->fields[index]);
    for (; index < view->count && !is_implicit(&operands[index]); index++)
        push_further_operand(&op, index);
    if (index < view->count || facts->implicit_use_count || facts->implicit_def_count)
        push_implicit(&op, index);
    if (translation->target->failed)
        return;
    unsigned flags = symmetry && symmetry->swappable ? put_swappable_first(&op, symmetry->swappable) : 0;
    /* The oracle holds the after op to the before op's ties by position, which a change of form may move. */
    bool may_tie = translation->is_after || !symmetry || !symmetry->has_variants;
    for (index = 0; op.has_constraints && index < view->count; index++)
        if ((operands[index].flags & MIR_DEF) && op.positions[index] != RA_NONE && mir_has_place(&operands[index]))
            constrain(&op, index, may_tie);
    op.is_ordered |= !translation->operands.count || op.has_effects_to_come;
    push_the_rest(&op);
    if (op.has_effects_to_come)
        add_with_effects(&op, flags);
    else
        mir_add_op(translation, op.is_ordered ? RA_OP_ORDERED : RA_OP_PURE, flags, view->opcode->name);
}
