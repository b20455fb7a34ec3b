/* Snapshots in the syntax of MIR, without memory operands. */
#ifndef MIR_PRINT_H
#define MIR_PRINT_H

#include "plugin/llvm/translate/target.h"
#include "ra/text.h"

void mir_print_lower(struct ra_text *text, const char *name);
void mir_print_register(struct ra_text *text, const struct mir_machine *machine, uint32_t reg);
/* Without its flags. */
void mir_print_operand(struct ra_text *text, struct mir_target *target, const struct mir_function *function,
                       const struct mir_operand *operand);
/* `function` may be NULL if the operands are all machine registers, immediates and virtual registers of no class. */
void mir_print_instruction(struct ra_text *text, struct mir_target *target, const struct mir_function *function,
                           uint32_t opcode, const struct mir_operand *operands, uint32_t count);

#endif
