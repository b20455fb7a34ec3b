/* The names that LLVM knows. Of any other it only warns, if that. Triples are normalised, and have a target. */
#ifndef MIR_ADAPTER_PROCESSORS_H
#define MIR_ADAPTER_PROCESSORS_H

#include <stddef.h>

/* Whether each of its parts is known or left out. A vendor may have any name, if a system follows. */
bool mir_knows_triple(const char *triple);
bool mir_knows_processor(const char *triple, const char *name);
bool mir_knows_feature(const char *triple, const char *name, size_t length);

#endif
