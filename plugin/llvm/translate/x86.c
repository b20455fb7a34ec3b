/* x86 folds spill slots and constant loads into the instructions that use them. Each such instruction is unfolded into
 * its register form, with the slot or a freshly loaded virtual register as the operand. The register form is found by
 * LLVM's naming scheme, not from the tables that did the folding, so a wrong entry in those shows. */
#include "plugin/llvm/translate/dialect.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { ADDRESS_OPERANDS = 5, SCALE = 1, INDEX = 2, DISPLACEMENT = 3, SEGMENT = 4 };
enum { NO_ADDRESS = UINT8_MAX, LONGEST_NAME = 64, XMM_SIZE = 16, ZMM_SIZE = 64 };

enum idiom {
    PLAIN,
    TRANSFER,       /* of `amount` bytes, or of the whole operand if that is 0; the rest of the def is zeroed */
    CONSTANT,       /* defines `amount` */
    IMMEDIATE,      /* defines its immediate, of which `amount` bytes count if that is not 0 */
    COMPARE,        /* with an immediate; `relative` tests a register against itself */
    BROADCAST,      /* of `amount` bytes */
    SCALAR,         /* reads only as much memory as its first element needs */
    OFFSET_SOURCE,  /* its address is `amount` bytes into the register that it stands for */
    BYTE_IMMEDIATE, /* ends in eight bits that LLVM sometimes sign-extends */
    INSERT_ELEMENT  /* its address picks the element that the register form picks by immediate */
};

/* VADDPSZ128rmbk is the stem ADDPS in the form rmbk. */
struct spelling {
    char stem[LONGEST_NAME], form[LONGEST_NAME];
    size_t form_at;
};

static bool cut_suffix(char *text, const char *suffix) {
    size_t length = strlen(text);
    size_t cut = strlen(suffix);
    if (length <= cut || strcmp(text + length - cut, suffix) != 0)
        return false;
    text[length - cut] = '\0';
    return true;
}

static struct spelling spell(const char *name) {
    struct spelling spelling = {};
    size_t end = strlen(name);
    const char *tail = strchr(strncmp(name, "MMX_", 4) == 0 ? name + 4 : name, '_');
    end = tail ? (size_t)(tail - name) : end;
    spelling.form_at = end;
    while (spelling.form_at && islower((unsigned char)name[spelling.form_at - 1]))
        spelling.form_at--;
    size_t start = name[0] == 'V';
    snprintf(spelling.form, sizeof spelling.form, "%.*s", (int)(end - spelling.form_at), name + spelling.form_at);
    snprintf(spelling.stem, sizeof spelling.stem, "%.*s", (int)(spelling.form_at - start), name + start);
    static const char *const widths[] = {"Z128", "Z256", "Z", "Y"};
    for (size_t i = 0; start && i < RA_COUNT_OF(widths) && !cut_suffix(spelling.stem, widths[i]);)
        i++;
    return spelling;
}

struct rule {
    const char *words;
    const char *forms; /* NULL where the words are whole names, not stems */
    enum idiom idiom;
    int16_t amount;
};

static const struct rule rules[] = {
    {" MOV8 MOV16 MOV32 MOV64 MOVAPS MOVAPD MOVUPS MOVUPD MOVDQA MOVDQU MOVDQA32 MOVDQA64 MOVDQU8 MOVDQU16 MOVDQU32 "
     "MOVDQU64 MMX_MOVQ64 MMX_MOVD64from64 MMX_MOVD64to64 ",
     " rr rm mr ", TRANSFER, 0},
    {" MOVSH ", " rm mr ", TRANSFER, 2},
    {" MOVSS ", " rm mr ", TRANSFER, 4},
    {" MOVSD ", " rm mr ", TRANSFER, 8},
    {" MOVDI2SS MOVSS2DI MOVDI2PDI MOVPDI2DI MMX_MOVD64 ", " rr rm mr ", TRANSFER, 4},
    {" MMX_MOVD64grr LD_Fp32m ST_Fp32m ", nullptr, TRANSFER, 4},
    {" MOV64toSD MOVSDto64 MOV64toPQI MOVPQIto64 MOVQI2PQI MOVPQI2QI MOVZPQILo2PQI ", " rr rm mr ", TRANSFER, 8},
    {" LD_Fp64m ST_Fp64m ", nullptr, TRANSFER, 8},
    {" LD_Fp80m ST_FpP80m MOVSHPrm MOVSHPmr MASKPAIR16LOAD MASKPAIR16STORE ", nullptr, TRANSFER, 0},
    {" KMOVB ", " kk km mk ", TRANSFER, 1},
    {" KMOVW ", " kk km mk ", TRANSFER, 2},
    {" KMOVD ", " kk km mk ", TRANSFER, 4},
    {" KMOVQ ", " kk km mk ", TRANSFER, 8},
    {" MOV32r0 MMX_SET0 V_SET0 AVX_SET0 AVX512_128_SET0 AVX512_256_SET0 AVX512_512_SET0 FsFLD0SH FsFLD0SS FsFLD0SD "
     "FsFLD0F128 AVX512_FsFLD0SH AVX512_FsFLD0SS AVX512_FsFLD0SD AVX512_FsFLD0F128 ",
     nullptr, CONSTANT, 0},
    {" MOV32r1 ", nullptr, CONSTANT, 1},
    {" MOV32r_1 V_SETALLONES AVX1_SETALLONES AVX2_SETALLONES AVX512_128_SETALLONES AVX512_256_SETALLONES "
     "AVX512_512_SETALLONES ",
     nullptr, CONSTANT, -1},
    {" MOV8ri MOV16ri MOV32ri MOV64ri MOV64ri32 MOV32ImmSExti8 MOV64ImmSExti8 ", nullptr, IMMEDIATE, 0},
    {" MOV32ri64 ", nullptr, IMMEDIATE, 4},
    {" CMP8ri CMP16ri CMP32ri CMP64ri32 ", nullptr, COMPARE, 0},
    {" PBROADCASTW ", " rr ", BROADCAST, 2},
    {" PBROADCASTD BROADCASTSS ", " rr ", BROADCAST, 4},
    {" PBROADCASTQ BROADCASTSD ", " rr ", BROADCAST, 8},
    {" MOVLPS ", " rm ", OFFSET_SOURCE, 8},
    {" INSERTPS ", " rmi ", INSERT_ELEMENT, 0},
};

static bool is_scalar(const char *stem) {
    const char *mark = stem[0] == 'P' ? nullptr : strrchr(stem, '2');
    const char *end = mark && strncmp(stem, "CVT", 3) == 0 ? mark : stem + strlen(stem);
    return stem[0] != 'P' && end - stem > 2 && end[-2] == 'S' && strchr("SDH", end[-1]);
}

/* A three-address or disjoint form folds into the plain one, and a bitwise op into that of any element size. */
static ra_name shared_name(struct mir_target *target, const char *name, const struct spelling *spelling) {
    char shared[LONGEST_NAME];
    snprintf(shared, sizeof shared, "%s", name);
    if (!cut_suffix(shared, "_DB"))
        cut_suffix(shared, "_ND");
    size_t last = strlen(spelling->stem);
    if (mir_lists(" rr rri ", spelling->form) && name[0] == 'V') {
        if (mir_lists(" PANDQ PANDNQ PORQ PXORQ PTERNLOGQ ", spelling->stem))
            shared[last] = 'D';
        else if (mir_lists(" ANDPD ANDNPD ORPD XORPD ", spelling->stem))
            shared[last] = 'S';
    }
    return mir_name(target, shared);
}

static uint8_t find_address(const struct mir_opcode *opcode) {
    for (uint8_t i = 0; i + ADDRESS_OPERANDS <= opcode->facts.operand_count; i++)
        if (opcode->fields[i].facts.is_address && opcode->fields[i + SEGMENT].facts.is_address)
            return i;
    return NO_ADDRESS;
}

static void classify(struct mir_target *target, struct mir_opcode *opcode) {
    const char *name = opcode->facts.name;
    struct spelling spelling = spell(name);
    opcode->name = shared_name(target, name, &spelling);
    opcode->address = opcode->facts.flags & (MIR_MAY_LOAD | MIR_MAY_STORE) ? find_address(opcode) : NO_ADDRESS;
    opcode->keeps_upper = strncmp(name, "SHA", 3) == 0;
    opcode->idiom = opcode->address != NO_ADDRESS && is_scalar(spelling.stem) ? SCALAR : PLAIN;
    if (opcode->address == NO_ADDRESS && (opcode->facts.flags & MIR_COMMUTABLE) && opcode->facts.operand_count > 2 &&
        opcode->fields[1].size >= XMM_SIZE && !opcode->fields[opcode->facts.operand_count - 1].size)
        opcode->idiom = BYTE_IMMEDIATE;
    for (const struct rule *rule = rules; rule < rules + RA_COUNT_OF(rules); rule++)
        if (rule->forms ? mir_lists(rule->forms, spelling.form) && mir_lists(rule->words, spelling.stem)
                        : mir_lists(rule->words, name)) {
            opcode->idiom = (uint8_t)rule->idiom;
            opcode->amount = rule->amount;
        }
    opcode->is_inexact = opcode->idiom == OFFSET_SOURCE || opcode->idiom == INSERT_ELEMENT;
    opcode->is_rewritten = opcode->idiom != PLAIN || opcode->address != NO_ADDRESS;
    if (strncmp(name, "PLDTILECFG", 10) == 0) {
        opcode->role = MIR_UNSUPPORTED;
        opcode->why_unsupported = "AMX tiles are configured in the middle of allocation";
    }
}

static const struct {
    const char *memory, *registers;
} renamed_forms[] = {
    {"PUSH16rmm", "PUSH16r"},   {"PUSH32rmm", "PUSH32r"},    {"PUSH64rmm", "PUSH64r"},
    {"MOVLPDrm", "MOVSDrr"},    {"VMOVLPDrm", "VMOVSDrr"},   {"VMOVLPDZ128rm", "VMOVSDZrr"},
    {"MOVLPSrm", "MOVHLPSrr"},  {"VMOVLPSrm", "VMOVHLPSrr"}, {"VMOVLPSZ128rm", "VMOVHLPSZrr"},
    {"MOVHPSrm", "MOVLHPSrr"},  {"VMOVHPSrm", "VMOVLHPSrr"}, {"VMOVHPSZ128rm", "VMOVLHPSZrr"},
    {"MOVHPDrm", "UNPCKLPDrr"}, {"VMOVWrm", "VMOVW2SHrr"},
};

/* An instruction that reads and writes its memory operand has both a def and a use in register form. */
static bool fits(const struct mir_opcode *memory, const struct mir_opcode *registers) {
    uint32_t folded_count = memory->facts.operand_count - (ADDRESS_OPERANDS - 1U);
    if (!registers || registers->address != NO_ADDRESS)
        return false;
    return registers->facts.operand_count == folded_count ||
           (registers->facts.operand_count == folded_count + 1 && !memory->address && registers->fields[1].facts.tie);
}

static struct mir_opcode *seek_register_form(struct mir_target *target, const struct mir_opcode *memory) {
    const char *name = memory->facts.name;
    for (size_t i = 0; i < RA_COUNT_OF(renamed_forms); i++)
        if (strcmp(renamed_forms[i].memory, name) == 0)
            return mir_opcode_named(target, renamed_forms[i].registers, memory->number);
    for (const char *m = strchr(name, 'm'); m; m = strchr(m + 1, 'm')) {
        char candidate[LONGEST_NAME];
        snprintf(candidate, sizeof candidate, "%.*sr%s", (int)(m - name), name, m + (m[1] == 'b' ? 2 : 1));
        struct mir_opcode *registers = mir_opcode_named(target, candidate, memory->number);
        if (fits(memory, registers))
            return registers;
    }
    return nullptr;
}

static struct mir_opcode *register_form(struct mir_target *target, struct mir_opcode *memory) {
    if (!memory->sought_relative)
        memory->relative = seek_register_form(target, memory);
    memory->sought_relative = true;
    return memory->relative;
}

static struct ra_place broadcast(struct mir_translation *translation, struct ra_operand element, uint32_t size) {
    struct ra_place result = mir_new_virtual(translation, ZMM_SIZE);
    if (element.kind == RA_OPERAND_USE)
        element.place.size = (uint16_t)size;
    mir_push(translation, ra_def(result));
    mir_push(translation, element);
    mir_push(translation, ra_immediate(size));
    mir_add_op(translation, RA_OP_PURE, 0, mir_name(translation->target, "broadcast"));
    return result;
}

/* All loads from one constant address agree byte by byte, however wide they are. Zeros and ones need no load. */
static struct ra_place load_constant(struct mir_translation *translation, const struct mir_operand *address) {
    struct ra_place loaded = mir_new_virtual(translation, ZMM_SIZE);
    uint32_t known = address[DISPLACEMENT].flags & (MIR_ALL_ZEROS | MIR_ALL_ONES);
    mir_push(translation, ra_def(loaded));
    if (known && address[INDEX].kind == MIR_NO_REGISTER) {
        mir_push(translation, ra_immediate(known == MIR_ALL_ONES ? -1 : 0));
        mir_add_op(translation, RA_OP_COPY, 0, 0);
        return loaded;
    }
    for (uint32_t i = 0; i < ADDRESS_OPERANDS; i++)
        mir_push(translation, mir_input(translation, &address[i], 0));
    mir_add_op(translation, RA_OP_PURE, 0, mir_name(translation->target, "load"));
    return loaded;
}

static struct mir_operand constant_operand(struct mir_translation *translation, const struct mir_view *view) {
    const struct mir_opcode *opcode = view->opcode;
    uint32_t bytes = translation->source->instructions.at[translation->at].loaded_bytes;
    struct ra_place loaded = load_constant(translation, &view->operands[opcode->address]);
    if (bytes && bytes < XMM_SIZE && strstr(opcode->facts.name, "mb")) {
        loaded = broadcast(translation, ra_use(loaded), bytes);
    } else if (bytes && bytes < XMM_SIZE && opcode->idiom == SCALAR) {
        /* The register form would have had what a scalar load leaves. */
        mir_push(translation, ra_def(ra_bytes_of(loaded, bytes, ZMM_SIZE - bytes)));
        mir_push(translation, ra_immediate(0));
        mir_add_op(translation, RA_OP_COPY, 0, 0);
    }
    return (struct mir_operand){.kind = MIR_PLACE, .place = {loaded.id, 0, 0}};
}

/* False if the address is anything but a slot and an offset. */
static bool slot_operand(struct mir_translation *translation, struct mir_view *view, struct mir_operand *slot) {
    const struct mir_opcode *opcode = view->opcode;
    const struct mir_operand *address = &view->operands[opcode->address];
    if (address[0].kind != MIR_SLOT || address[INDEX].kind != MIR_NO_REGISTER ||
        address[DISPLACEMENT].kind != MIR_IMMEDIATE || address[SEGMENT].kind != MIR_NO_REGISTER ||
        strstr(opcode->facts.name, "mb"))
        return false;
    uint32_t number = address[0].number;
    int64_t offset = address[DISPLACEMENT].immediate - (opcode->idiom == OFFSET_SOURCE ? opcode->amount : 0);
    if (opcode->idiom == INSERT_ELEMENT && offset >= 0 && offset < XMM_SIZE && offset % 4 == 0) {
        struct mir_operand *operands = mir_edit(translation, view, 0);
        if (operands)
            operands[opcode->address + ADDRESS_OPERANDS].immediate |= offset / 4 << 6;
        offset = 0;
    }
    *slot = mir_slot_operand(translation, number, offset, 0);
    return true;
}

static void transfer_memory(struct mir_translation *translation, const struct mir_view *view, struct ra_place memory) {
    uint32_t reg = view->opcode->address ? 0 : ADDRESS_OPERANDS;
    uint32_t size = mir_field_size(view, reg);
    memory = ra_bytes_of(memory, 0, view->opcode->amount ? (uint32_t)view->opcode->amount : size);
    if (view->opcode->address) {
        mir_transfer(translation, view, reg, ra_use(memory), memory.size);
        return;
    }
    if (!(mir_extent_of(translation, &view->operands[reg], size).traits & MIR_IN_TUPLE))
        mir_check_slot_write(translation, memory);
    mir_push(translation, ra_def(memory));
    mir_push(translation, mir_input(translation, &view->operands[reg], 0));
    mir_add_op(translation, RA_OP_COPY, 0, 0);
}

static void unfold(struct mir_translation *translation, struct mir_view *view, struct mir_operand memory) {
    uint32_t at = view->opcode->address;
    struct mir_opcode *registers = view->opcode->relative;
    uint32_t count = (uint32_t)registers->facts.operand_count + ADDRESS_OPERANDS - view->opcode->facts.operand_count;
    struct mir_operand *operands = mir_edit(translation, view, 0);
    if (!operands)
        return;
    memmove(&operands[at + count], &operands[at + ADDRESS_OPERANDS],
            (view->count - at - ADDRESS_OPERANDS) * sizeof *operands);
    operands[at] = operands[at + count - 1] = memory;
    operands[at].flags = at < registers->facts.def_count ? MIR_DEF : 0;
    *view = (struct mir_view){registers, operands, view->count + count - ADDRESS_OPERANDS,
                              view->flags & MIR_NO_FP_EXCEPTION};
    if (count == 2)
        operands[0].tie = 2;
}

/* True if that was all there is to the instruction. */
static bool rewrite_memory(struct mir_translation *translation, struct mir_view *view) {
    struct mir_opcode *opcode = view->opcode;
    bool in_slot = view->flags & MIR_TOUCHES_SLOT;
    if (view->count < opcode->facts.operand_count ||
        (!in_slot && !(view->flags & MIR_INVARIANT) &&
         !(view->operands[opcode->address + DISPLACEMENT].flags & MIR_IN_POOL)))
        return false;
    if (opcode->idiom != TRANSFER && ((opcode->is_inexact && !in_slot) || !register_form(translation->target, opcode)))
        return in_slot && mir_refuse_slot_access(translation, view);
    struct mir_operand memory;
    if (!in_slot)
        memory = constant_operand(translation, view);
    else if (!slot_operand(translation, view, &memory))
        return mir_refuse_slot_access(translation, view);
    if (opcode->idiom == TRANSFER)
        transfer_memory(translation, view, memory.place);
    else
        unfold(translation, view, memory);
    return opcode->idiom == TRANSFER;
}

/* Folding turns a test of a register against itself into a comparison with zero. */
static void compare_as_test(struct mir_translation *translation, struct mir_view *view) {
    struct mir_opcode *compare = view->opcode;
    if (view->operands[1].kind != MIR_IMMEDIATE || view->operands[1].immediate)
        return;
    if (!compare->relative) {
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "TEST%urr", compare->fields[0].size * 8U);
        compare->relative = mir_opcode_named(translation->target, name, compare->number);
    }
    struct mir_operand *operands = mir_edit(translation, view, 0);
    if (operands && compare->relative) {
        operands[1] = operands[0];
        view->opcode = compare->relative;
    }
}

static void cut_immediate(struct mir_translation *translation, struct mir_view *view) {
    uint32_t last = view->opcode->facts.operand_count - 1U;
    struct mir_operand *operands =
        view->operands[last].kind == MIR_IMMEDIATE ? mir_edit(translation, view, 0) : nullptr;
    if (operands)
        operands[last].immediate &= UINT8_MAX;
}

static bool rewrite(struct mir_translation *translation, struct mir_view *view) {
    if (view->opcode->address != NO_ADDRESS && rewrite_memory(translation, view))
        return true;
    const struct mir_opcode *opcode = view->opcode;
    if (opcode->address != NO_ADDRESS || view->count < opcode->facts.operand_count)
        return false;
    uint32_t amount = (uint32_t)opcode->amount;
    if (opcode->idiom == CONSTANT) {
        mir_transfer(translation, view, 0, ra_immediate(opcode->amount), 0);
    } else if (opcode->idiom == TRANSFER || (opcode->idiom == IMMEDIATE && view->operands[1].kind == MIR_IMMEDIATE)) {
        mir_transfer(translation, view, 0, mir_input(translation, &view->operands[1], mir_field_size(view, 1)), amount);
    } else if (opcode->idiom == BROADCAST) {
        struct ra_place all = broadcast(translation, mir_input(translation, &view->operands[1], XMM_SIZE), amount);
        mir_transfer(translation, view, 0, ra_use(all), 0);
    } else {
        if (opcode->idiom == COMPARE)
            compare_as_test(translation, view);
        else if (opcode->idiom == BYTE_IMMEDIATE)
            cut_immediate(translation, view);
        return false;
    }
    return true;
}

static bool zeroes_above(uint32_t root_size, uint32_t size) {
    return root_size == ZMM_SIZE ? size == XMM_SIZE || size == 2 * XMM_SIZE : root_size == 8 && size == 4;
}

const struct mir_dialect mir_x86_dialect = {.family = "x86",
                                            .half_classes = " FR16 FR16X ",
                                            .zeroes_above = zeroes_above,
                                            .classify = classify,
                                            .rewrite = rewrite};
