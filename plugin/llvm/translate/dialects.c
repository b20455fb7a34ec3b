/* The dialects that are little more than a table, and the choice among all of them. */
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
    {nullptr, 0, 0},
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
    {nullptr, 0, 0},
};

static void arm_classify(struct mir_target *, struct mir_opcode *opcode) {
    opcode->is_rewritten = strstr(opcode->facts.name, "LDRpci_pic") != nullptr;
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

bool mir_lists(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

const struct mir_dialect *mir_dialect_of(const char *family) {
    static const struct mir_dialect *const dialects[] = {&mir_x86_dialect, &aarch64_dialect, &arm_dialect,
                                                         &mir_riscv_dialect};
    static const struct mir_dialect other = {};
    for (size_t i = 0; i < RA_COUNT_OF(dialects); i++)
        if (strcmp(dialects[i]->family, family) == 0)
            return dialects[i];
    return &other;
}
