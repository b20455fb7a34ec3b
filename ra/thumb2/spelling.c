#include "ra/thumb2/spelling.h"

#include <string.h>

const struct t2_word ra_thumb2_conditions[] = {
    {"eq", T2_IF_EQ}, {"ne", T2_IF_NE}, {"hs", T2_IF_HS}, {"lo", T2_IF_LO}, {"mi", T2_IF_MI},  {"pl", T2_IF_PL},
    {"vs", T2_IF_VS}, {"vc", T2_IF_VC}, {"hi", T2_IF_HI}, {"ls", T2_IF_LS}, {"ge", T2_IF_GE},  {"lt", T2_IF_LT},
    {"gt", T2_IF_GT}, {"le", T2_IF_LE}, {"cs", T2_IF_HS}, {"cc", T2_IF_LO}, {"al", T2_ALWAYS}, {nullptr, 0},
};

const struct t2_word ra_thumb2_shifts[] = {
    {"lsl", T2_SHIFT_LSL}, {"lsr", T2_SHIFT_LSR}, {"asr", T2_SHIFT_ASR}, {"ror", T2_SHIFT_ROR},
    {"rrx", T2_SHIFT_RRX}, {"asl", T2_SHIFT_LSL}, {nullptr, 0},
};

const struct t2_word ra_thumb2_barriers[] = {
    {"sy", T2_BARRIER_SY}, {"st", 14},   {"ish", 11},  {"ishst", 10}, {"nsh", 7},
    {"nshst", 6},          {"osh", 3},   {"oshst", 2}, {"ld", 13},    {"ishld", 9},
    {"nshld", 5},          {"oshld", 1}, {"un", 7},    {"unst", 6},   {nullptr, 0},
};

/* GNU objdump prints the APSR as CPSR, and the XPSR as PSR. */
const struct t2_word ra_thumb2_special_registers[] = {
    {"apsr", T2_SPECIAL_APSR},
    {"iapsr", 1},
    {"eapsr", 2},
    {"xpsr", 3},
    {"ipsr", T2_SPECIAL_IPSR},
    {"epsr", 6},
    {"iepsr", 7},
    {"msp", T2_SPECIAL_MSP},
    {"psp", T2_SPECIAL_PSP},
    {"msplim", 10},
    {"psplim", 11},
    {"primask", 16},
    {"basepri", 17},
    {"basepri_max", 18},
    {"faultmask", 19},
    {"control", T2_SPECIAL_CONTROL},
    {"msp_ns", 136},
    {"psp_ns", 137},
    {"msplim_ns", 138},
    {"psplim_ns", 139},
    {"primask_ns", 144},
    {"basepri_ns", 145},
    {"faultmask_ns", 147},
    {"control_ns", 148},
    {"sp_ns", 152},
    {"cpsr", T2_SPECIAL_APSR},
    {"psr", 3},
    {nullptr, 0},
};

const struct t2_word ra_thumb2_status_suffixes[] = {
    {"nzcvq", T2_PART_NZCVQ},
    {"g", T2_PART_GE},
    {"nzcvqg", T2_PART_NZCVQ | T2_PART_GE},
    {"f", T2_PART_NZCVQ},
    {"s", T2_PART_GE},
    {"fs", T2_PART_NZCVQ | T2_PART_GE},
    {nullptr, 0},
};

/* A row for each width, a column for each signedness: the masks below are read in the same order. */
const struct t2_word ra_thumb2_integer_types[] = {
    {"8", 0}, {"s8", 1}, {"u8", 2}, {"16", 3}, {"s16", 4}, {"u16", 5}, {"32", 6}, {"s32", 7}, {"u32", 8}, {nullptr, 0},
};

unsigned ra_thumb2_types_of(char letter) {
    switch (letter) {
    case 'B': /* bytes */
        return 0007;
    case 'H': /* halfwords */
        return 0070;
    case 'T': /* words */
        return 0700;
    case 'E': /* bare widths */
        return 0111;
    case 'S': /* signed or unsigned */
        return 0666;
    case 'X': /* fixed point */
        return 0660;
    case 'W': /* signed or unsigned words */
        return 0600;
    default:
        return 0;
    }
}

unsigned ra_thumb2_integer_bits(unsigned integer_type) {
    return 8U << (integer_type / 3);
}

bool ra_thumb2_find_word(const struct t2_word *words, const char *text, size_t length, uint8_t *value) {
    for (; length && words->text; words++) {
        if (words->text[0] == text[0] && strlen(words->text) == length && memcmp(words->text, text, length) == 0) {
            *value = words->value;
            return true;
        }
    }
    return false;
}

const char *ra_thumb2_word(const struct t2_word *words, unsigned value) {
    while (words->text && words->value != value)
        words++;
    return words->text;
}

/* The constants are (16 + fraction) / 16 times a power of two from 1/8 to 16. */
uint32_t ra_thumb2_float_units(uint32_t encoded) {
    uint32_t fraction = encoded & 15, exponent = ((encoded >> 4) & 7) ^ 4;
    return ((16 + fraction) << exponent) * (T2_FLOAT_UNITS_IN_ONE / 128);
}
