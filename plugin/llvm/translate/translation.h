/* The state of translating one snapshot, and what its parts offer each other.
 *
 * Every instruction becomes ops with its true effect on registers and spill slots. Where LLVM promises less than the
 * machine does, the before side gets only the promise, so that nothing is demanded of a pass that it may not keep. */
#ifndef MIR_TRANSLATE_TRANSLATION_H
#define MIR_TRANSLATE_TRANSLATION_H

#include "plugin/llvm/translate/target.h"
#include "ra/text.h"

/* An instruction, perhaps rewritten into another of the same meaning. */
struct mir_view {
    struct mir_opcode *opcode;
    const struct mir_operand *operands;
    uint32_t count;
    uint32_t flags; /* enum mir_instruction_flag */
};

/* How the bytes above a def fare, where the register is of a size that the machine zero-extends. */
enum mir_upper { MIR_UPPER_ZEROED, MIR_UPPER_KEPT, MIR_UPPER_UNKNOWN };

struct mir_written {
    uint32_t virtual;
    struct mir_extent extent;
    bool zeroes, drops;
    uint32_t unfilled; /* how many bytes of its lane of a tuple a narrow value leaves over */
};

/* An operand whose bytes are not in a row, and the virtual register that stands in for it during one instruction. */
struct mir_scattered {
    struct mir_operand operand;
    struct ra_place stand_in;
};

struct mir_mask_clobbers {
    const uint32_t *mask;
    uint32_t first, count;
};

/* A store past the end of its slot. */
struct mir_overrun {
    uint32_t instruction, slot, end;
};

struct mir_fresh {
    uint32_t block, lanes;
};

/* Keeps its memory from one function to the next. A zeroed one is ready for mir_translate. */
struct mir_translation {
    /* Set by the caller. */
    bool is_rigid; /* see opaque.c */
    bool thins;    /* see thinning.c */
    uint32_t lane_on_trial;

    struct mir_target *target;
    const struct mir_function *source;
    struct ra_function *function;
    bool is_after;
    bool keeps_virtuals; /* the after side has some */
    uint32_t at;         /* the instruction in hand, and the tag of its ops */
    uint32_t next_virtual;

    struct ra_text problem; /* why the function cannot be translated; empty if it can */
    RA_VEC(struct mir_overrun) overruns;

    RA_VEC(struct ra_operand) operands; /* of the op under way */
    RA_VEC(struct mir_written) written; /* its defs that need further ops once it is added */
    RA_VEC(struct mir_scattered) scattered;
    RA_VEC(struct mir_operand) edited;
    RA_VEC(struct ra_operand) inputs; /* see opaque.c */
    ra_ids positions;

    ra_ids open_edges;              /* by block: the latest predecessor, and whether an op has that edge as a target */
    uint32_t block;                 /* the one in hand */
    ra_ids is_shadowed, first_feed; /* by virtual register; empty if none has a shadow */
    ra_ids feeds, worklist;
    ra_ids roots; /* that this side mentions */
    RA_VEC(struct ra_place) observed;
    RA_VEC(struct mir_mask_clobbers) masks;
    RA_VEC(struct ra_operand) mask_clobbers;
    RA_VEC(struct mir_fresh) fresh; /* by virtual register */
    uint32_t most_lanes;            /* of the reads that were thinned */
};

/* blocks.c: one side of a pair. The function is left unfinished if there is a problem. */
void mir_translate(struct mir_translation *translation, struct mir_target *target, const struct mir_function *before,
                   const struct mir_function *after, bool is_after, struct ra_function *function);
void mir_translation_free(struct mir_translation *translation);
/* Whether this edge from the block in hand exists. It then counts as taken care of. */
bool mir_take_edge(struct mir_translation *translation, uint32_t block);

/* operands.c */
void mir_refuse(struct mir_translation *translation, const char *format, ...) RA_PRINTF(2, 3);
const char *mir_symbol_text(const struct mir_target *target, ra_name name);
/* Points the view at a copy of its operands that may be changed, with room for more. NULL without memory. */
struct mir_operand *mir_edit(struct mir_translation *translation, struct mir_view *view, uint32_t spare);
/* The bytes of an operand that has a place, cut to `size` unless that is 0. */
struct mir_extent mir_extent_of(struct mir_translation *translation, const struct mir_operand *operand, uint32_t size);
/* Ends an instruction that had scattered operands. */
void mir_scatter(struct mir_translation *translation);
/* mir_input, less its short cut. */
struct ra_operand mir_any_input(struct mir_translation *translation, const struct mir_operand *operand, uint32_t size);

static inline bool mir_has_place(const struct mir_operand *operand) {
    return mir_is_register(operand) || operand->kind == MIR_PLACE;
}

static inline bool mir_allocated(struct mir_translation *translation, bool succeeded) {
    if (!succeeded)
        translation->target->failed = true;
    return succeeded;
}

static inline void mir_push(struct mir_translation *translation, struct ra_operand operand) {
    mir_allocated(translation, ra_vec_push(&translation->operands, operand));
}

static inline struct ra_place mir_new_virtual(struct mir_translation *translation, uint32_t size) {
    return ra_bytes_of(ra_virtual(translation->next_virtual++), 0, size);
}

/* What the instruction's descriptor makes of an operand's size, or 0. */
static inline uint32_t mir_field_size(const struct mir_view *view, uint32_t index) {
    return index < view->opcode->facts.operand_count ? view->opcode->fields[index].size : 0;
}

/* What the target has learnt of the bytes of a register operand, without a virtual register's number. Otherwise NULL.
 */
static RA_INLINE const struct mir_extent *mir_known_extent(const struct mir_translation *translation,
                                                           const struct mir_operand *operand) {
    const struct mir_extent *extent = nullptr;
    if (operand->kind == MIR_REGISTER) {
        extent = &translation->target->registers[operand->number].extent;
    } else if (operand->kind == MIR_VIRTUAL) {
        uint32_t reg_class = translation->source->classes.at[operand->number];
        if (reg_class != MIR_NO_CLASS && translation->target->classes[reg_class].lanes)
            extent = &translation->target->classes[reg_class].lanes[operand->subregister];
    }
    return extent && extent->traits ? extent : nullptr;
}

static RA_INLINE struct ra_place mir_place_at(const struct mir_extent *extent, const struct mir_operand *operand) {
    struct ra_place place = extent->place;
    if (operand->kind == MIR_VIRTUAL)
        place.id = ra_virtual(operand->number).id;
    return place;
}

static RA_INLINE bool mir_is_cut(const struct mir_extent *extent, uint32_t size) {
    return size && size < extent->place.size;
}

/* Any operand that is neither a def, a block nor a mask. */
static RA_INLINE struct ra_operand mir_input(struct mir_translation *translation, const struct mir_operand *operand,
                                             uint32_t size) {
    const struct mir_extent *extent = mir_known_extent(translation, operand);
    if (!extent || (operand->flags & MIR_UNDEF) || mir_is_cut(extent, size))
        return mir_any_input(translation, operand, size);
    return ra_use(mir_place_at(extent, operand));
}

/* defs.c: mir_def, less its short cut. */
struct ra_operand mir_any_def(struct mir_translation *translation, const struct mir_view *view,
                              const struct mir_operand *operand, uint32_t size, enum mir_upper upper);

static inline bool mir_is_shadowed(const struct mir_translation *translation, uint32_t virtual) {
    return translation->is_shadowed.count && translation->is_shadowed.at[virtual];
}

/* Whether a def is just that, and leaves no other bytes to account for. */
static RA_INLINE bool mir_is_whole(const struct mir_translation *translation, const struct mir_operand *operand,
                                   const struct mir_extent *extent) {
    return !(extent->traits & (MIR_NARROW | MIR_CONSTANT)) &&
           (operand->kind == MIR_VIRTUAL ? !operand->subregister && !mir_is_shadowed(translation, operand->number)
                                         : operand->kind == MIR_REGISTER && !extent->above);
}

static RA_INLINE struct ra_operand mir_def(struct mir_translation *translation, const struct mir_view *view,
                                           const struct mir_operand *operand, uint32_t size, enum mir_upper upper) {
    const struct mir_extent *extent = mir_known_extent(translation, operand);
    if (!extent || mir_is_cut(extent, size) || !mir_is_whole(translation, operand, extent))
        return mir_any_def(translation, view, operand, size, upper);
    return ra_def(mir_place_at(extent, operand));
}

void mir_finish_defs(struct mir_translation *translation);

/* Adds the op under way, and what its defs bring with them. */
static inline void mir_add_op(struct mir_translation *translation, enum ra_op_kind kind, unsigned flags, ra_name name) {
    ra_function_add(translation->function, (struct ra_op_head){kind, flags, name, translation->at},
                    translation->operands.at, translation->operands.count);
    translation->operands.count = 0;
    if (translation->written.count)
        mir_finish_defs(translation);
}

void mir_find_shadows(struct mir_translation *translation);
void mir_translate_copy(struct mir_translation *translation, const struct mir_view *view);
void mir_translate_undefined(struct mir_translation *translation, const struct mir_view *view);
/* An instruction that gives operand `def` the low `width` bytes of `source`, or all if that is 0, and zeroes the rest.
 */
void mir_transfer(struct mir_translation *translation, const struct mir_view *view, uint32_t def,
                  struct ra_operand source, uint32_t width);

/* opaque.c */
void mir_translate_opaque(struct mir_translation *translation, struct mir_view *view);

/* symmetry.c: rewrites the view into its canonical form. NULL if it does not commute. */
const struct mir_symmetry *mir_canonicalise(struct mir_translation *translation, struct mir_view *view);

/* thinning.c: for the before side. */
void mir_begin_thinning(struct mir_translation *translation);
void mir_thin_reads(struct mir_translation *translation, struct mir_view *view);

/* slots.c */
struct mir_operand mir_slot_operand(struct mir_translation *translation, uint32_t slot, int64_t offset, uint32_t size);
void mir_check_slot_write(struct mir_translation *translation, struct ra_place place);
void mir_translate_slot_access(struct mir_translation *translation, const struct mir_view *view);
/* Returns true. */
bool mir_refuse_slot_access(struct mir_translation *translation, const struct mir_view *view);

/* convention.c: the machine registers that a function depends on without naming them at each instruction. */
void mir_begin_convention(struct mir_translation *translation, const struct mir_function *before,
                          const struct mir_function *after);
void mir_push_clobbers(struct mir_translation *translation, const uint32_t *mask);
void mir_push_observed(struct mir_translation *translation);
bool mir_is_reserved(struct mir_translation *translation, uint32_t reg);

#endif
