/* RISC-V folds a reload into the extension or element move that follows it, and simplifies instructions while it
 * propagates copies. */
#include "plugin/llvm/translate/dialect.h"

#include <string.h>

static const struct mir_access accesses[] = {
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
    {nullptr, 0, 0},
};

enum idiom { PLAIN, EXTENDING_LOAD, INTEGER_ELEMENT, FLOAT_ELEMENT };
enum last_operand { NO_OPERAND, IMMEDIATE_0, IMMEDIATE_255, REGISTER_X0 };

/* The signed ones come first, by the logarithm of their width. */
static const struct extension {
    const char *load;
    const char *name[2]; /* on RV32 and on RV64; NULL where the load extends nothing */
    enum last_operand last;
} extensions[] = {
    {"LB", {"SEXT_B", "SEXT_B"}, NO_OPERAND},
    {"LH", {"SEXT_H", "SEXT_H"}, NO_OPERAND},
    {"LW", {nullptr, "ADDIW"}, IMMEDIATE_0},
    {"LBU", {"ANDI", "ANDI"}, IMMEDIATE_255},
    {"LHU", {"ZEXT_H_RV32", "ZEXT_H_RV64"}, NO_OPERAND},
    {"LWU", {nullptr, "ADD_UW"}, REGISTER_X0},
};

static void classify(struct mir_target *, struct mir_opcode *opcode) {
    const char *name = opcode->facts.name;
    /* A pair of MIR files may span the pass that puts these between the two allocators. */
    opcode->is_inexact = strncmp(name, "PseudoVSET", strlen("PseudoVSET")) == 0;
    opcode->tests_equality = mir_lists(" BEQ BNE ", name);
    opcode->may_be_simplified =
        mir_lists(" ADD ADDW ADD_UW SUB SUBW AND ANDI OR ORI XOR XORI MUL MULH MULHSU MULHU MULW SLL SRL SRA SLLW SRLW "
                  "SRAW SLLI SRLI SRAI SLLIW SRLIW SRAIW SLLI_UW SLTU SLTIU SH1ADD SH2ADD SH3ADD SH1ADD_UW SH2ADD_UW "
                  "SH3ADD_UW SEXT_B SEXT_H ZEXT_H_RV32 ZEXT_H_RV64 MIN MINU MAX MAXU BLTU BGEU ",
                  name);
    opcode->may_be_simplest = mir_lists(" ADDI ADDIW SLLI SLLI_UW BEQ BNE ", name);
    if (strcmp(name, "PseudoVMV_X_S") == 0)
        opcode->idiom = INTEGER_ELEMENT;
    else if (mir_lists(" PseudoVFMV_FPR16_S PseudoVFMV_FPR32_S PseudoVFMV_FPR64_S ", name))
        opcode->idiom = FLOAT_ELEMENT;
    for (size_t i = 0; i < RA_COUNT_OF(extensions); i++)
        if (strcmp(name, extensions[i].load) == 0) {
            opcode->idiom = EXTENDING_LOAD;
            opcode->amount = (int16_t)i;
        }
    opcode->is_rewritten = opcode->idiom != PLAIN;
}

/* Turns a view of a def and two more operands into the extension of `source`. False where nothing is extended. */
static bool extend(struct mir_translation *translation, struct mir_view *view, const struct extension *extension,
                   struct mir_operand source) {
    struct mir_target *target = translation->target;
    struct mir_opcode *opcode = view->opcode;
    const char *name = extension->name[opcode->fields[0].size == 8];
    if (name && (!opcode->relative || strcmp(opcode->relative->facts.name, name) != 0))
        opcode->relative = mir_opcode_named(target, name, opcode->number);
    struct mir_operand *operands = name && opcode->relative ? mir_edit(translation, view, 0) : nullptr;
    if (!operands)
        return false;
    operands[1] = source;
    operands[1].flags &= (uint16_t)~MIR_RENAMABLE; /* it need not be of the extension's class */
    operands[2] = extension->last == REGISTER_X0
                      ? (struct mir_operand){.kind = MIR_REGISTER, .number = mir_register_named(target, "x0")}
                      : (struct mir_operand){.kind = MIR_IMMEDIATE,
                                             .immediate = extension->last == IMMEDIATE_255 ? UINT8_MAX : 0};
    *view = (struct mir_view){opcode->relative, operands, extension->last == NO_OPERAND ? 2 : 3, 0};
    return true;
}

static bool rewrite(struct mir_translation *translation, struct mir_view *view) {
    enum { LOG_BYTE_BITS = 3, LOG_WORD_BITS = 5 };
    const struct mir_operand *operands = view->operands;
    if (view->count < 3 || operands[2].kind != MIR_IMMEDIATE)
        return false;
    int64_t number = operands[2].immediate;
    if (view->opcode->idiom == EXTENDING_LOAD) {
        if (operands[1].kind == MIR_SLOT)
            extend(translation, view, &extensions[view->opcode->amount],
                   mir_slot_operand(translation, operands[1].number, number, 0));
        return false;
    }
    /* A vector's first element is its low bytes, and `number` the logarithm of its bits. */
    if (number < LOG_BYTE_BITS || (view->opcode->idiom == INTEGER_ELEMENT && number <= LOG_WORD_BITS &&
                                   extend(translation, view, &extensions[number - LOG_BYTE_BITS], operands[1])))
        return false;
    mir_transfer(translation, view, 0, mir_input(translation, &operands[1], 0), 0);
    return true;
}

const struct mir_dialect mir_riscv_dialect = {
    .family = "riscv", .accesses = accesses, .classify = classify, .rewrite = rewrite};
