#include "plugin/llvm/print.h"

#include "ra/dump/view.h"
#include "ra/function/vocabulary.h"

void mir_print_lower(struct ra_text *text, const char *name) {
    for (; *name; name++)
        ra_text_append(text, &(char){ra_lower(*name)}, 1);
}

void mir_print_register(struct ra_text *text, const struct mir_machine *machine, uint32_t reg) {
    ra_text_put(text, "$");
    mir_print_lower(text, reg ? mir_register_name(machine, reg) : "noreg");
}

static void print_virtual(struct ra_text *text, struct mir_target *target, const struct mir_function *function,
                          const struct mir_operand *operand) {
    ra_text_printf(text, "%%%u", operand->number);
    if (operand->subregister)
        ra_text_printf(text, ".%s", mir_subregister_name(target->machine, operand->subregister));
    if (function && (operand->flags & MIR_DEF) && function->classes.at[operand->number] != MIR_NO_CLASS) {
        ra_text_put(text, ":");
        mir_print_lower(text, mir_class(target, function->classes.at[operand->number])->name);
    }
}

void mir_print_operand(struct ra_text *text, struct mir_target *target, const struct mir_function *function,
                       const struct mir_operand *operand) {
    switch (operand->kind) {
    case MIR_NO_REGISTER:
    case MIR_REGISTER:
        mir_print_register(text, target->machine, operand->number);
        break;
    case MIR_VIRTUAL:
        print_virtual(text, target, function, operand);
        break;
    case MIR_IMMEDIATE:
        ra_text_printf(text, "%lld", (long long)operand->immediate);
        break;
    case MIR_SYMBOL:
        ra_text_put(text, operand->number ? ra_name_text(target->vocabulary, operand->number) : "_");
        break;
    case MIR_OBJECT:
        if (operand->number < function->fixed_objects)
            ra_text_printf(text, "%%fixed-stack.%u", operand->number);
        else
            ra_text_printf(text, "%%stack.%u", operand->number - function->fixed_objects);
        break;
    case MIR_SLOT:
        ra_text_printf(text, "%%stack.%u", operand->number);
        break;
    case MIR_BLOCK:
        ra_text_printf(text, "%%bb.%u", operand->number);
        break;
    default:
        mir_print_lower(text, mir_mask_name(target->machine, operand->mask));
    }
}

static void print_flags(struct ra_text *text, const struct mir_operand *operand, bool is_result) {
    static const struct {
        enum mir_operand_flag flag;
        const char *word;
    } words[] = {{MIR_DEAD, "dead "},
                 {MIR_KILLED, "killed "},
                 {MIR_UNDEF, "undef "},
                 {MIR_EARLY, "early-clobber "},
                 {MIR_RENAMABLE, "renamable "}};
    if (operand->flags & MIR_IMPLICIT)
        ra_text_put(text, operand->flags & MIR_DEF ? "implicit-def " : "implicit ");
    else if ((operand->flags & MIR_DEF) && !is_result)
        ra_text_put(text, "def ");
    for (size_t i = 0; i < RA_COUNT_OF(words); i++)
        if (operand->flags & words[i].flag)
            ra_text_put(text, words[i].word);
}

void mir_print_instruction(struct ra_text *text, struct mir_target *target, const struct mir_function *function,
                           uint32_t opcode, const struct mir_operand *operands, uint32_t count) {
    const char *name = mir_opcode_name(target->machine, opcode);
    uint32_t results = 0;
    while (results < count && (operands[results].flags & (MIR_DEF | MIR_IMPLICIT)) == MIR_DEF)
        results++;
    for (uint32_t i = 0; i <= count; i++) {
        if (i == results)
            ra_text_printf(text, "%s%s%s", results ? " = " : "", name, i < count ? " " : "");
        else if (i && i < count)
            ra_text_put(text, ", ");
        if (i == count)
            break;
        print_flags(text, &operands[i], i < results);
        if (i == 3 && mir_is_subregister_index(target, &operands[i]) && strcmp(name, "SUBREG_TO_REG") == 0)
            ra_text_printf(text, "%%subreg.%s", mir_subregister_name(target->machine, operands[i].number));
        else
            mir_print_operand(text, target, function, &operands[i]);
    }
}
