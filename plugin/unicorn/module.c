/* The emulator's module. */
#include "plugin/unicorn/isa.h"

#include <string.h>

static const struct ra_machine_type *find(const char *target) {
    static const struct isa *const isas[] = {&thumb2_isa, &aarch64_isa, &riscv64_isa, &x86_64_isa};
    for (size_t i = 0; i < RA_COUNT_OF(isas); i++)
        if (strcmp(isas[i]->type.target, target) == 0)
            return &isas[i]->type;
    return nullptr;
}

RA_API const struct ra_emulator ra_unicorn_emulator = {find};
