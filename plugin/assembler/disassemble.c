#include "plugin/assembler/assemble.h"
#include "plugin/assembler/dialects.h"

#include <llvm-c/Disassembler.h>
#include <string.h>

/* LLVM sets a tab before and after the mnemonic. */
static void tidy(char *text) {
    const char *from = text + strspn(text, "\t ");
    for (; *from; from++)
        *text++ = (char)(*from == '\t' || *from == '\n' ? ' ' : *from);
    *text = 0;
}

static size_t decode(LLVMDisasmContextRef context, const uint8_t *code, uint32_t length, uint32_t offset, char *text,
                     size_t capacity) {
    return LLVMDisasmInstruction(context, (uint8_t *)code + offset, length - offset, offset, text, capacity);
}

static uint32_t disassemble_in(const struct dialect *dialect, const uint8_t *code, uint32_t length, uint32_t offset,
                               char *text, size_t capacity) {
    LLVMDisasmContextRef context =
        LLVMCreateDisasmCPUFeatures(dialect->triple, dialect->cpu, dialect->features, nullptr, 0, nullptr, nullptr);
    if (!context)
        return 0;
    if (dialect->foreign)
        LLVMSetDisasmOptions(context, LLVMDisassembler_Option_AsmPrinterVariant);
    /* The instructions before it say whether it is in an IT block. */
    size_t size = 1;
    for (uint32_t at = 0; dialect->has_it_blocks && size && at < offset; at += (uint32_t)size)
        size = decode(context, code, length, at, text, capacity);
    size = decode(context, code, length, offset, text, capacity);
    if (size && strcmp(text, "\tlock") == 0) { /* LLVM takes this prefix for an instruction */
        size_t rest = decode(context, code, length, offset + 1, text + strlen(text), capacity - strlen(text));
        size = rest ? size + rest : 0;
    }
    LLVMDisasmDispose(context);
    return (uint32_t)size;
}

uint32_t disassemble(const char *target, const uint8_t *code, uint32_t length, uint32_t offset, char *text,
                     size_t capacity) {
    size_t count = 0;
    const struct dialect *dialects = dialects_of(target, &count);
    dialects_start();
    for (size_t i = 0; i < count; i++) {
        uint32_t size = disassemble_in(&dialects[i], code, length, offset, text, capacity);
        if (size) {
            tidy(text);
            return size;
        }
    }
    return 0;
}
