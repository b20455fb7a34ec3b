/* The dialects of the targets that reach memory only by loads and stores. */
#include "plugin/llvm/translate/dialect.h"

#include <string.h>

static bool aarch64_zeroes_above(uint32_t root_size, uint32_t size) {
    enum { X_SIZE = 8, W_SIZE = 4, Z_SIZE = 32 };
    return root_size == X_SIZE ? size == W_SIZE : root_size == Z_SIZE && size < Z_SIZE;
}

static const struct mir_access aarch64_accesses[] = {
    {"[LS][DT]R[BHSDQWX]ui", 0, MIR_SCALE_BY_WIDTH},
    {"[LS][DT]RBBui", 1, 1},
    {"[LS][DT]RHHui", 2, 2},
    {"[LS][DT]UR[BHSDQWX]i", 0, 1},
    {"[LS][DT]P[WXSDQ]i", 0, MIR_SCALE_BY_WIDTH},
    {"[LS][DT]1[TF]*v[12]d", 0, 0},
    {"[LS][DT]R_[PZ]*XI*", 0, MIR_SCALE_BY_WIDTH},
    {NULL, 0, 0},
};

static const struct mir_dialect aarch64_dialect = {
    .family = "aarch64", .zero_register = "xzr", .accesses = aarch64_accesses, .zeroes_above = aarch64_zeroes_above};

static const struct mir_access arm_accesses[] = {
    {"t2[LS][DT]Ri12", 0, 1},
    {"[LS][DT]Ri12", 0, 1},
    {"t2[LS][DT]RBi12", 1, 1},
    {"t2[LS][DT]RHi12", 2, 1},
    {"t2[LS][DT]RDi8", 0, 1},
    {"t[LS][DT]Rspi", 0, 4},
    {"V[LS][DT]R[SD]", 0, 4},
    {"V[LS][DT]RH", 0, 2},
    {"V[LS][DT]R_*_off", 0, 1},
    {"MVE_V[LS][DT]RWU32", 0, 1},
    {"MQQ*PR[LS][ot]*", 0, 0},
    {"V[LS][DT]M[DQ]IA", 0, 0},
    {"V[LS][DT]1q64", 0, 0},
    {"V[LS][DT]1d64[TQ]Pseudo", 0, 0},
    {"[LS][DT]MIA", 0, 0},
    {"[LS][DT]RD", 0, 0},
    {NULL, 0, 0},
};

static void arm_classify(struct mir_target *target, struct mir_opcode *opcode) {
    (void)target;
    opcode->is_rewritten = strstr(opcode->facts.name, "LDRpci_pic") != NULL;
}

/* Each copy of a position-independent address gets a label and a pool entry of its own, which cancel out. */
static bool arm_rewrite(struct mir_translation *translation, struct mir_view *view) {
    struct mir_operand *operands = mir_edit(translation, view, 0);
    if (!operands || view->count < 3 || operands[1].kind != MIR_SYMBOL)
        return false;
    const char *entry = mir_symbol_text(translation->target, operands[1].number);
    const char *label = strstr(entry, "-(LPC");
    if (label) {
        operands[1].number = ra_intern(translation->target->vocabulary, entry, (size_t)(label - entry));
        operands[2].immediate = 0;
    }
    return false;
}

static const struct mir_dialect arm_dialect = {
    .family = "arm", .accesses = arm_accesses, .classify = arm_classify, .rewrite = arm_rewrite};

static const struct mir_access riscv_accesses[] = {
    {"[LS]D", 0, 1},
    {"[LS]W", 4, 1},
    {"SH", 2, 1},
    {"SB", 1, 1},
    {"F[LS][HWDQ]", 0, 1},
    {"[LS][HW]_INX", 0, 1},
    {"VL?RE8_V", 0, 0},
    {"VS?R_V", 0, 0},
    {"PseudoVRELOAD*", 0, 0},
    {"PseudoVSPILL*", 0, 0},
    {"PseudoRV32Zdinx[LS]D", 0, 1},
    {"[LS]D_RV32", 0, 1},
    {NULL, 0, 0},
};

enum riscv_last_operand { NO_OPERAND, IMMEDIATE_0, IMMEDIATE_255, REGISTER_X0 };

/* A reload and an extension fold into an extending load. */
static const struct {
    const char *load;
    const char *extension[2]; /* on RV32 and on RV64; NULL where the load extends nothing */
    enum riscv_last_operand last;
} riscv_extensions[] = {
    {"LW", {NULL, "ADDIW"}, IMMEDIATE_0},     {"LWU", {NULL, "ADD_UW"}, REGISTER_X0},
    {"LH", {"SEXT_H", "SEXT_H"}, NO_OPERAND}, {"LHU", {"ZEXT_H_RV32", "ZEXT_H_RV64"}, NO_OPERAND},
    {"LB", {"SEXT_B", "SEXT_B"}, NO_OPERAND}, {"LBU", {"ANDI", "ANDI"}, IMMEDIATE_255},
};

static void riscv_classify(struct mir_target *target, struct mir_opcode *opcode) {
    (void)target;
    for (uint8_t i = 0; i < RA_COUNT_OF(riscv_extensions); i++)
        if (strcmp(opcode->facts.name, riscv_extensions[i].load) == 0) {
            opcode->idiom = i;
            opcode->is_rewritten = riscv_extensions[i].extension[opcode->fields[0].size == 8] != NULL;
        }
}

static bool riscv_rewrite(struct mir_translation *translation, struct mir_view *view) {
    struct mir_target *target = translation->target;
    struct mir_opcode *load = view->opcode;
    if (!(view->flags & MIR_TOUCHES_SLOT))
        return false;
    if (!load->relative)
        load->relative =
            mir_opcode_named(target, riscv_extensions[load->idiom].extension[load->fields[0].size == 8], load->number);
    struct mir_operand *operands = mir_edit(translation, view, 0);
    if (!operands || !load->relative || operands[1].kind != MIR_SLOT || operands[2].kind != MIR_IMMEDIATE)
        return false;
    /* A load from a vector's slot stands for a move of its first element, which is not modelled. */
    if (translation->source->object_sizes.at[operands[1].number] == MIR_SCALABLE)
        return mir_refuse_slot_access(translation, view);
    operands[1] = mir_slot_operand(translation, operands[1].number, operands[2].immediate, 0);
    enum riscv_last_operand last = riscv_extensions[load->idiom].last;
    operands[2].immediate = last == IMMEDIATE_255 ? UINT8_MAX : 0;
    if (last == REGISTER_X0)
        operands[2] = (struct mir_operand){.kind = MIR_REGISTER, .number = mir_register_named(target, "x0")};
    *view = (struct mir_view){load->relative, operands, last == NO_OPERAND ? 2 : 3, 0};
    return false;
}

static const struct mir_dialect riscv_dialect = {
    .family = "riscv", .accesses = riscv_accesses, .classify = riscv_classify, .rewrite = riscv_rewrite};

const struct mir_dialect *mir_dialect_of(const char *family) {
    static const struct mir_dialect *const dialects[] = {&mir_x86_dialect, &aarch64_dialect, &arm_dialect,
                                                         &riscv_dialect};
    static const struct mir_dialect other = {0};
    for (size_t i = 0; i < RA_COUNT_OF(dialects); i++)
        if (strcmp(dialects[i]->family, family) == 0)
            return dialects[i];
    return &other;
}
