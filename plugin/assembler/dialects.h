/* The ways in which LLVM can be set up to read a target's assembly. */
#ifndef PLUGIN_ASSEMBLER_DIALECTS_H
#define PLUGIN_ASSEMBLER_DIALECTS_H

#include "ra/status.h"

struct dialect {
    const char *target;
    const char *triple, *cpu, *features;
    const char *before;  /* directives that go before each text */
    const char *foreign; /* a text with any of these characters is in another dialect */
    bool only_measures;  /* a text that an earlier dialect took is assembled here too, to learn its other size */
    bool has_it_blocks;
};

/* A target's dialects, in the order in which they are tried. Their number may be 0. */
const struct dialect *dialects_of(const char *target, size_t *count);

/* Makes LLVM's targets available. */
void dialects_start(void);

#endif
