#include "plugin/llvm/module.h"

#include "plugin/llvm/compile.h"
#include "plugin/llvm/mir_files.h"

RA_API const struct mir_module racheck_llvm_module_1 = {mir_check_ir, mir_check_files};
