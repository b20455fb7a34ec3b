/* Drives LLVM through its C interface. */
#ifndef MIR_COMPILE_H
#define MIR_COMPILE_H

#include "plugin/llvm/module.h"

#include <llvm-c/TargetMachine.h>

/* For the request's triple or, if it has none, for `triple`, which is empty for the host. NULL if that is unknown. */
LLVMTargetMachineRef mir_make_machine(const struct mir_request *request, const char *triple, bool is_relocatable,
                                      struct ra_error *error);

enum ra_status mir_check_ir(const struct mir_request *request, struct mir_input input, struct ra_report *report,
                            struct ra_error *error);

#endif
