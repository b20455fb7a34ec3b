/* Decoding that the two x86 files share. */
#ifndef PLUGIN_UNICORN_X86_VEX_H
#define PLUGIN_UNICORN_X86_VEX_H

#include "plugin/unicorn/isa.h"

#include <string.h>

static inline bool is_among(uint8_t byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

static inline unsigned reg_field(uint8_t modrm) {
    return modrm >> 3 & 7;
}

/* `code` starts with a VEX prefix. */
void inspect_vex(const uint8_t *code, struct instruction *instruction);

#endif
