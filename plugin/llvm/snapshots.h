/* What is done with a snapshot as a whole. */
#ifndef MIR_SNAPSHOTS_H
#define MIR_SNAPSHOTS_H

#include "plugin/llvm/adapter/snapshot.h"

/* Whether two snapshots of one function, by one machine, were both read and are alike in every detail. */
bool mir_is_unchanged(const struct mir_function *before, const struct mir_function *after);

void mir_function_free(struct mir_function *function);

#endif
