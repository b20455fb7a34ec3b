#include "plugin/assembler/dialects.h"

#include <llvm-c/Target.h>
#include <string.h>

static const struct dialect dialects[] = {
    {"thumb2", "thumbv7em-none-eabihf", "cortex-m7", "", .has_it_blocks = true},
    {"thumb2", "thumbv8a-none-eabihf", "", "+neon,+fp-armv8,+crc,+crypto,+fullfp16", .has_it_blocks = true},
    {"thumb2", "thumbv8.1m.main-none-eabihf", "cortex-m85", "+8msecext", .has_it_blocks = true},
    {"aarch64", "aarch64-none-elf", "", "+all", .before = nullptr},
    /* Extensions change what pseudo-instructions expand to, so each is added only for a text that needs it. */
    {"riscv64", "riscv64-none-elf", "", "+m,+a,+f,+d,+zicsr,+zifencei", .before = nullptr},
    {"riscv64", "riscv64-none-elf", "", "+m,+a,+f,+d,+c,+zicsr,+zifencei", .only_measures = true},
    {"riscv64", "riscv64-none-elf", "",
     "+m,+a,+f,+d,+c,+v,+zicsr,+zifencei,+zba,+zbb,+zbc,+zbs,+zbkb,+zbkx,+zknd,+zkne,+zknh,+zksed,+zksh,+zfa,+zfh,+zcb,"
     "+zicond,+zicbom,+zicbop,+zicboz,+zihintpause,+zacas,+zabha,+zawrs,+zimop,+zvbb,+zvbc,+zvfh,+h,"
     "+zfbfmin,+zvfbfwma,+zvkg,+zvkned,+zvknhb,+zvksed,+zvksh,+zcmop,+zicfiss,+svinval",
     .before = nullptr},
    {"x86-64", "x86_64-none-elf", "", "", .before = ".intel_syntax noprefix", .foreign = "%$"},
    {"x86-64", "x86_64-none-elf", "", "", .before = ".att_syntax"},
};

const struct dialect *dialects_of(const char *target, size_t *count) {
    const struct dialect *first = nullptr;
    *count = 0;
    for (const struct dialect *dialect = dialects; dialect < dialects + RA_COUNT_OF(dialects); dialect++)
        if (strcmp(dialect->target, target) == 0 && !(*count)++)
            first = dialect;
    return first;
}

void dialects_start(void) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmParsers();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllDisassemblers();
}
