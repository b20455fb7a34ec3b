/* The two halves of the assembler's module, as struct ra_assembler describes them. */
#ifndef PLUGIN_ASSEMBLER_ASSEMBLE_H
#define PLUGIN_ASSEMBLER_ASSEMBLE_H

#include "oracle/execution/assembler.h"

bool assemble(const char *target, const char *const *texts, uint32_t count, ra_take_assembled *take, void *context);
uint32_t disassemble(const char *target, const uint8_t *code, uint32_t length, uint32_t offset, char *text,
                     size_t capacity);

#endif
