/* The assembler's module. */
#include "plugin/assembler/assemble.h"

RA_API const struct ra_assembler ra_llvm_assembler = {assemble, disassemble};
