/* N, Z, C and V one by one. reg_effect has them as one register, so there `movs` reads it; here it only leaves C and V
 * alone, and an allocator that changes `mov` to `movs` is wrong exactly where N or Z is still needed. */
#include "liveness/thumb2_meaning/meaning.h"

enum { N = 1, Z = 2, C = 4, V = 8, ALL = N | Z | C | V };

/* A row for each condition and its opposite. */
static const struct {
    const char *name;
    uint8_t reads;
} tests[] = {{"if_eq", Z},     {"if_hs", C},     {"if_mi", N},        {"if_vs", V},
             {"if_hi", C | Z}, {"if_ge", N | V}, {"if_gt", N | Z | V}};

void ra_thumb2_describe_condition(enum t2_condition condition, struct ra_meaning *meaning) {
    if (condition == T2_ALWAYS)
        return;
    unsigned index = condition - T2_IF_EQ;
    meaning->condition = tests[index / 2].name;
    meaning->condition_reads = tests[index / 2].reads;
    meaning->flags |= index % 2 ? RA_MEANS_INVERSE : 0;
}

/* A constant that is encoded as a rotated byte gives C its top bit. */
static bool is_rotated(uint32_t constant) {
    uint32_t low = constant & 0xff, high = constant & 0xff00;
    return constant != low && constant != low * 0x10001 && constant != high * 0x10001 && constant != low * 0x1010101;
}

static bool shifts_into_carry(const struct t2_op *op) {
    if (t2_family_of(op) == T2_FAMILY_SHIFT)
        return op->mode != T2_MODE_CONSTANT || op->constant;
    if (op->mode == T2_MODE_CONSTANT)
        return is_rotated(op->constant) && is_rotated(~op->constant);
    return op->opcode == T2_RRX || op->shift != T2_NO_SHIFT;
}

static uint8_t flags_read(const struct t2_op *op, unsigned roles) {
    if (op->opcode == T2_ADC || op->opcode == T2_SBC || op->opcode == T2_RRX || op->shift == T2_SHIFT_RRX)
        return C;
    switch (op->opcode) {
    case T2_VSELEQ:
        return Z;
    case T2_VSELVS:
        return V;
    case T2_VSELGE:
        return N | V;
    case T2_VSELGT:
        return N | Z | V;
    default:
        if (t2_family_of(op) == T2_FAMILY_SELECT && op->small[0] >= T2_IF_EQ && op->small[0] < T2_CONDITION_COUNT)
            return tests[(op->small[0] - T2_IF_EQ) / 2].reads;
        return roles == RA_USE ? ALL : 0;
    }
}

static bool is_arithmetic(const struct t2_op *op) {
    switch (op->opcode) {
    case T2_ADD:
    case T2_ADC:
    case T2_SUB:
    case T2_SBC:
    case T2_RSB:
    case T2_NEG:
    case T2_CMP:
    case T2_CMN:
        return true;
    default:
        return false;
    }
}

void ra_thumb2_describe_flags(const struct t2_op *op, struct ra_meaning *meaning) {
    unsigned roles = 0;
    for (uint32_t i = 0; i < meaning->effect->count; i++)
        roles |= meaning->effect->fields[i].reg == T2_FLAGS ? meaning->effect->fields[i].flags & RA_RMW : 0;
    meaning->status_reads = roles & RA_USE ? flags_read(op, roles) : 0;
    if (roles == RA_DEF || (roles == RA_RMW && is_arithmetic(op)))
        meaning->status_writes = ALL;
    else if (roles == RA_RMW)
        meaning->status_writes = N | Z | (shifts_into_carry(op) ? C : 0);
}
