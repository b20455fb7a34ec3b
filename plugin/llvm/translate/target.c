#include "plugin/llvm/translate/target.h"

#include "plugin/llvm/print.h"
#include "plugin/llvm/translate/dialect.h"

#include <string.h>
#include <strings.h>

ra_name mir_name(struct mir_target *target, const char *text) {
    return ra_intern(target->vocabulary, text, strlen(text));
}

struct mir_target *mir_target_new(const struct mir_live *live) {
    struct mir_target *target = calloc(1, sizeof *target);
    if (!target)
        return nullptr;
    target->subtarget = mir_subtarget_of(live);
    target->machine = mir_machine_new(live, &target->facts);
    target->dialect = mir_dialect_of(target->facts.family);
    target->vocabulary = ra_vocabulary_new();
    target->opcodes = calloc(target->facts.opcode_count, sizeof(struct mir_opcode *));
    target->registers = calloc(target->facts.register_count, sizeof *target->registers);
    target->classes = calloc(target->facts.class_count, sizeof *target->classes);
    if (!target->vocabulary || !target->opcodes || !target->registers || !target->classes) {
        mir_target_free(target);
        return nullptr;
    }
    target->memory = ra_declare_register(target->vocabulary, mir_name(target, MIR_MEMORY), 1);
    target->branch_name = mir_name(target, "branch");
    return target;
}

void mir_target_free(struct mir_target *target) {
    for (uint32_t i = 0; target->opcodes && i < target->facts.opcode_count; i++)
        if (target->opcodes[i])
            free(target->opcodes[i]);
    for (uint32_t i = 0; target->classes && i < target->facts.class_count; i++)
        free(target->classes[i].lanes);
    free(target->opcodes);
    free(target->registers);
    free(target->classes);
    free(target->object_names[0].at);
    free(target->object_names[1].at);
    free(target->block_labels.at);
    free(target->symmetries.at);
    ra_names_free(&target->symmetry_keys);
    ra_vocabulary_free(target->vocabulary);
    mir_machine_free(target->machine);
    free(target);
}

static void find_role(struct mir_opcode *opcode) {
    static const char ssa[] = "it is still in SSA form";
    static const struct {
        const char *name;
        enum mir_role role;
        const char *why_unsupported;
    } roles[] = {
        {"COPY", MIR_COPY, nullptr},
        {"SUBREG_TO_REG", MIR_SUBREG_TO_REG, nullptr},
        {"IMPLICIT_DEF", MIR_IMPLICIT_DEF, nullptr},
        {"KILL", MIR_KILL, nullptr},
        {"EH_LABEL", MIR_EH_LABEL, nullptr},
        {"INLINEASM", MIR_INLINE_ASM, nullptr},
        {"INLINEASM_BR", MIR_INLINE_ASM, nullptr},
        {"PHI", MIR_UNSUPPORTED, ssa},
        {"G_PHI", MIR_UNSUPPORTED, ssa},
        {"INSERT_SUBREG", MIR_UNSUPPORTED, ssa},
        {"EXTRACT_SUBREG", MIR_UNSUPPORTED, ssa},
        {"REG_SEQUENCE", MIR_UNSUPPORTED, ssa},
    };
    for (size_t i = 0; i < RA_COUNT_OF(roles); i++)
        if (strcmp(roles[i].name, opcode->facts.name) == 0) {
            opcode->role = roles[i].role;
            opcode->why_unsupported = roles[i].why_unsupported;
        }
    /* A load may be folded into these, as a longer list of operands. */
    opcode->is_inexact = mir_lists(" STACKMAP PATCHPOINT STATEPOINT ", opcode->facts.name);
}

struct mir_opcode *mir_learn_opcode(struct mir_target *target, uint32_t number) {
    struct mir_opcode_facts facts = mir_opcode_facts(target->machine, number);
    struct mir_opcode *opcode = calloc(1, sizeof *opcode + facts.operand_count * sizeof opcode->fields[0]);
    if (!opcode) {
        target->failed = true;
        return nullptr;
    }
    opcode->facts = facts;
    opcode->number = number;
    opcode->name = mir_name(target, facts.name);
    for (uint32_t i = 0; i < facts.operand_count; i++) {
        struct mir_field *field = &opcode->fields[i];
        field->facts = mir_field_facts(target->machine, number, i);
        if (field->facts.reg_class == MIR_NO_CLASS)
            continue;
        const struct mir_class_facts *reg_class = mir_class(target, field->facts.reg_class);
        field->size = reg_class->size;
        field->required = target->dialect->family ? reg_class : nullptr;
    }
    target->opcodes[number] = opcode;
    if (facts.flags & MIR_GENERIC)
        find_role(opcode);
    else if (target->dialect->classify)
        target->dialect->classify(target, opcode);
    return opcode;
}

static bool is_named(const struct mir_target *target, uint32_t opcode, const char *name) {
    return opcode < target->facts.opcode_count && strcmp(mir_opcode_name(target->machine, opcode), name) == 0;
}

struct mir_opcode *mir_opcode_named(struct mir_target *target, const char *name, uint32_t near) {
    for (uint32_t distance = 0; distance <= ra_max(near, target->facts.opcode_count - near); distance++) {
        if (is_named(target, near + distance, name))
            return mir_opcode(target, near + distance);
        if (is_named(target, near - distance, name))
            return mir_opcode(target, near - distance);
    }
    return nullptr;
}

uint32_t mir_register_named(const struct mir_target *target, const char *name) {
    uint32_t reg = target->facts.register_count - 1;
    while (reg && strcasecmp(mir_register_name(target->machine, reg), name) != 0)
        reg--;
    return reg;
}

static ra_name register_name(struct mir_target *target, uint32_t reg) {
    struct ra_text text = {};
    mir_print_register(&text, target->machine, reg);
    ra_name name = mir_name(target, ra_text_string(&text));
    target->failed |= text.failed;
    ra_text_free(&text);
    return name;
}

static uint16_t root_size(struct mir_target *target, uint32_t root) {
    return mir_register_facts(target->machine, root).size;
}

static struct ra_place declare(struct mir_target *target, uint32_t reg, const struct mir_register_facts *facts) {
    struct ra_place parts[MIR_MOST_PIECES];
    for (uint32_t i = 0; i < facts->piece_count; i++) {
        struct mir_piece piece = facts->pieces[i];
        struct ra_place root =
            ra_declare_register(target->vocabulary, register_name(target, piece.root), root_size(target, piece.root));
        if (piece.root == reg)
            return root;
        parts[i] = ra_bytes_of(root, piece.offset, piece.size);
    }
    return ra_declare_alias(target->vocabulary, register_name(target, reg), parts, facts->piece_count);
}

static unsigned piece_traits(struct mir_target *target, struct mir_piece piece) {
    const struct mir_dialect *dialect = target->dialect;
    uint32_t whole = root_size(target, piece.root);
    bool zeroes = !piece.offset && dialect->zeroes_above && dialect->zeroes_above(whole, piece.size);
    bool is_zero = dialect->zero_register &&
                   strcasecmp(mir_register_name(target->machine, piece.root), dialect->zero_register) == 0;
    return (zeroes ? MIR_ZEROES : 0U) | (is_zero ? MIR_ALWAYS_ZERO : 0U);
}

void mir_learn_register(struct mir_target *target, uint32_t reg) {
    struct mir_register *known = &target->registers[reg];
    struct mir_register_facts facts = known->facts = mir_register_facts(target->machine, reg);
    known->is_known = true;
    if (!facts.piece_count || facts.piece_count > MIR_MOST_PIECES || facts.size > RA_MAX_PLACE_BYTES)
        return;
    unsigned traits =
        MIR_HAS_BYTES | (facts.is_constant ? MIR_CONSTANT : 0U) | (facts.spans_root ? MIR_SPANS_ROOT : 0U);
    traits |= facts.piece_count == 1 ? piece_traits(target, facts.pieces[0]) : MIR_IN_TUPLE;
    known->extent = (struct mir_extent){.place = declare(target, reg, &facts), .traits = (uint16_t)traits};
    if (facts.piece_count == 1) {
        known->extent.roots_size = root_size(target, facts.pieces[0].root);
        known->extent.above = (uint16_t)(known->extent.roots_size - facts.pieces[0].offset - facts.size);
    }
}

const struct mir_class_facts *mir_class(struct mir_target *target, uint32_t reg_class) {
    struct mir_class_facts *facts = &target->classes[reg_class].facts;
    if (facts->name)
        return facts;
    *facts = mir_class_facts(target->machine, reg_class);
    if (target->dialect->half_classes && mir_lists(target->dialect->half_classes, facts->name))
        facts->size = 2;
    return facts;
}

static bool holds(struct mir_piece outer, struct mir_piece inner) {
    return outer.root == inner.root && outer.offset <= inner.offset &&
           inner.offset + inner.size <= outer.offset + outer.size;
}

/* Where `part` lies in `whole`. It has no bytes unless they are all in a row. */
static struct mir_extent locate(struct mir_target *target, struct mir_register_facts whole,
                                struct mir_register_facts part) {
    struct mir_extent lane = {.place = {0, 0, part.size}};
    uint32_t first = 0;
    for (; first < whole.piece_count && !holds(whole.pieces[first], part.pieces[0]); first++) {
        lane.place.offset += whole.pieces[first].size;
        lane.roots_offset += root_size(target, whole.pieces[first].root);
    }
    if (first + part.piece_count > whole.piece_count ||
        (part.piece_count > 1 &&
         memcmp(&whole.pieces[first], part.pieces, part.piece_count * sizeof *part.pieces) != 0))
        return (struct mir_extent){};
    for (uint32_t i = 0; i < part.piece_count; i++)
        lane.roots_size += root_size(target, part.pieces[i].root);
    lane.traits = whole.piece_count > 1 ? MIR_HAS_BYTES | MIR_IN_TUPLE : MIR_HAS_BYTES;
    if (part.piece_count == 1) {
        uint16_t skipped = part.pieces[0].offset - whole.pieces[first].offset;
        lane.place.offset += skipped;
        lane.above = (uint16_t)(whole.pieces[first].size - skipped - part.size);
        lane.traits |= piece_traits(target, part.pieces[0]) & MIR_ZEROES;
    }
    return lane;
}

/* A member of the class, and its part at the index. False if there is none with bytes. */
static bool find_example(struct mir_target *target, uint32_t reg_class, uint32_t subregister,
                         struct mir_register_facts *whole, struct mir_register_facts *part) {
    const struct mir_class_facts *facts = mir_class(target, reg_class);
    for (uint32_t i = 0; i < facts->member_count; i++) {
        uint32_t member = facts->members[i];
        uint32_t inner = subregister ? mir_subregister(target->machine, member, subregister) : member;
        if (inner) {
            *whole = mir_register_facts(target->machine, member);
            *part = mir_register_facts(target->machine, inner);
            return part->piece_count && part->piece_count <= MIR_MOST_PIECES && whole->size <= RA_MAX_PLACE_BYTES;
        }
    }
    return false;
}

uint32_t mir_lane_pieces(struct mir_target *target, uint32_t reg_class, uint32_t subregister,
                         struct ra_place pieces[MIR_MOST_PIECES]) {
    struct mir_register_facts whole, part;
    if (reg_class == MIR_NO_CLASS || !find_example(target, reg_class, subregister, &whole, &part))
        return 0;
    for (uint32_t i = 0; i < part.piece_count; i++) {
        struct mir_register_facts one = {.pieces = &part.pieces[i], .piece_count = 1, .size = part.pieces[i].size};
        struct mir_extent lane = locate(target, whole, one);
        if (!lane.traits)
            return 0;
        pieces[i] = lane.place;
    }
    return part.piece_count;
}

struct mir_extent mir_learn_lane(struct mir_target *target, uint32_t reg_class, uint32_t subregister) {
    struct mir_register_facts whole, part;
    if (reg_class == MIR_NO_CLASS || !find_example(target, reg_class, subregister, &whole, &part))
        return (struct mir_extent){};
    struct mir_class *known = &target->classes[reg_class];
    struct mir_extent lane = locate(target, whole, part);
    if (!subregister && known->facts.size < lane.place.size)
        mir_narrow(&lane, known->facts.size);
    if (known->lanes || (known->lanes = calloc(target->facts.subregister_count, sizeof *known->lanes)))
        known->lanes[subregister] = lane;
    return lane;
}

uint16_t mir_declare_class(struct mir_target *target, uint32_t reg_class) {
    const struct mir_class_facts *facts = mir_class(target, reg_class);
    struct mir_class *known = &target->classes[reg_class];
    if (known->declared)
        return known->declared;
    RA_VEC(struct ra_place) members = {};
    for (uint32_t i = 0; i < facts->member_count; i++) {
        struct mir_extent member = mir_register(target, facts->members[i])->extent;
        target->failed |= (member.traits & MIR_HAS_BYTES) && !ra_vec_push(&members, member.place);
    }
    known->declared = ra_declare_class(target->vocabulary, mir_name(target, facts->name), members.at, members.count);
    ra_vec_free(&members);
    return known->declared;
}
