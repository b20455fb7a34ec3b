#include "ra/thumb2/thumb2.h"

#include <string.h>

const struct t2_row ra_thumb2_rows[T2_OPCODE_COUNT] = {
#define T2_ROW(name, mnemonic, types, syntax, family) {mnemonic, #name, types, syntax, T2_FAMILY_##family},
    T2_OPCODES(T2_ROW)
#undef T2_ROW
};

const uint8_t ra_thumb2_family_traits[T2_FAMILY_COUNT] = {
#define T2_TRAITS(name, traits) traits,
    T2_FAMILIES(T2_TRAITS)
#undef T2_TRAITS
};

static_assert(offsetof(struct t2_op, banks) + T2_BANK_SLOTS == offsetof(struct t2_op, regs),
              "ops are compared as bytes, so they have no padding");

bool ra_thumb2_equal(void *, const void *a, const void *b) {
    const struct t2_op *left = a, *right = b;
    size_t start = offsetof(struct t2_op, symbol_length);
    size_t end = offsetof(struct t2_op, regs) + left->count * sizeof(ra_reg);
    if (memcmp((const char *)a + start, (const char *)b + start, end - start) != 0)
        return false;
    return left->symbol == right->symbol || memcmp(left->symbol, right->symbol, left->symbol_length) == 0;
}

const char *ra_thumb2_opcode_name(void *, uint32_t opcode) {
    return opcode < T2_OPCODE_COUNT ? ra_thumb2_rows[opcode].name : nullptr;
}
