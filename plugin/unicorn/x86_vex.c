/* Unicorn runs a VEX instruction as the SSE one of the same opcode, which takes its first source from the destination.
 * That is right for the 128-bit forms that have one source, and for those with two once the first has been copied to
 * the destination. It has BMI in full. Anything else is refused. */
#include "plugin/unicorn/x86_vex.h"

enum { MAP_0F = 1, MAP_0F38, MAP_0F3A };
enum sources { UNKNOWN, ONE, TWO, TWO_WITH_GENERAL /* the second is a general register */ };

struct vex {
    unsigned map, prefix; /* the prefix is none, 66, F3 or F2 */
    bool is_wide, is_256;
    uint8_t opcode;
    unsigned destination, first;
    unsigned second; /* or RA_NONE, for memory */
};

static const struct opcodes {
    uint8_t map, lowest, highest;
    enum sources sources;
} known[] = {
    {MAP_0F, 0x14, 0x15, TWO},
    {MAP_0F, 0x28, 0x29, ONE},
    {MAP_0F, 0x2a, 0x2a, TWO_WITH_GENERAL},
    {MAP_0F, 0x2b, 0x2f, ONE},
    {MAP_0F, 0x50, 0x50, ONE},
    {MAP_0F, 0x54, 0x59, TWO},
    {MAP_0F, 0x5b, 0x5b, ONE},
    {MAP_0F, 0x5c, 0x6d, TWO},
    {MAP_0F, 0x6e, 0x70, ONE},
    {MAP_0F, 0x74, 0x76, TWO},
    {MAP_0F, 0x7c, 0x7d, TWO},
    {MAP_0F, 0x7e, 0x7f, ONE},
    {MAP_0F, 0xc2, 0xc2, TWO},
    {MAP_0F, 0xc4, 0xc4, TWO_WITH_GENERAL},
    {MAP_0F, 0xc5, 0xc5, ONE},
    {MAP_0F, 0xc6, 0xc6, TWO},
    {MAP_0F, 0xd0, 0xd5, TWO},
    {MAP_0F, 0xd6, 0xd7, ONE},
    {MAP_0F, 0xd8, 0xe5, TWO},
    {MAP_0F, 0xe6, 0xe7, ONE},
    {MAP_0F, 0xe8, 0xef, TWO},
    {MAP_0F, 0xf1, 0xf6, TWO},
    {MAP_0F, 0xf8, 0xfe, TWO},
    {MAP_0F38, 0x00, 0x0b, TWO},
    {MAP_0F38, 0x17, 0x17, ONE},
    {MAP_0F38, 0x1c, 0x25, ONE},
    {MAP_0F38, 0x28, 0x29, TWO},
    {MAP_0F38, 0x2b, 0x2b, TWO},
    {MAP_0F38, 0x30, 0x35, ONE},
    {MAP_0F38, 0x37, 0x40, TWO},
    {MAP_0F38, 0xdc, 0xdf, TWO},
    {MAP_0F3A, 0x08, 0x09, ONE},
    {MAP_0F3A, 0x0a, 0x0f, TWO},
    {MAP_0F3A, 0x14, 0x17, ONE},
    {MAP_0F3A, 0x20, 0x20, TWO_WITH_GENERAL},
    {MAP_0F3A, 0x21, 0x21, TWO},
    {MAP_0F3A, 0x22, 0x22, TWO_WITH_GENERAL},
    {MAP_0F3A, 0x40, 0x42, TWO},
    {MAP_0F3A, 0x44, 0x44, TWO},
};

/* The prefix holds its register bits inverted. */
static struct vex decode(const uint8_t *code) {
    bool is_long = code[0] == 0xc4;
    const uint8_t *last = code + (is_long ? 2 : 1);
    uint8_t modrm = last[2];
    unsigned second = (is_long && !(code[1] & 0x20) ? 8U : 0U) | (modrm & 7U);
    return (struct vex){.map = is_long ? code[1] & 31U : MAP_0F,
                        .prefix = *last & 3U,
                        .is_wide = is_long && *last & 0x80,
                        .is_256 = *last & 4,
                        .opcode = last[1],
                        .destination = (code[1] & 0x80 ? 0U : 8U) | reg_field(modrm),
                        .first = 15U - (*last >> 3 & 15U),
                        .second = modrm >= 0xc0 ? second : RA_NONE};
}

static enum sources sources_of(const struct vex *vex) {
    bool is_scalar = vex->prefix >= 2, in_memory = vex->second == RA_NONE;
    if (vex->map == MAP_0F && is_among(vex->opcode, "\x51\x52\x53\x5a")) /* square roots and conversions */
        return is_scalar ? TWO : ONE;
    if (vex->map == MAP_0F && is_among(vex->opcode, "\x10\x11")) /* moves */
        return !is_scalar || in_memory ? ONE : vex->opcode == 0x10 ? TWO : UNKNOWN;
    for (const struct opcodes *row = known; row < known + RA_COUNT_OF(known); row++)
        if (row->map == vex->map && vex->opcode >= row->lowest && vex->opcode <= row->highest)
            return row->sources;
    return UNKNOWN;
}

void inspect_vex(const uint8_t *code, struct instruction *instruction) {
    struct vex vex = decode(code);
    if (vex.map != MAP_0F && vex.opcode >= 0xf0) {
        if (vex.map == MAP_0F38 && vex.opcode == 0xf7 && !vex.prefix && !vex.is_wide)
            refuse(instruction, "the emulator gets the 32-bit bextr wrong"); /* it reads all 64 bits of the source */
        return;
    }
    enum sources sources = vex.is_256 ? UNKNOWN : sources_of(&vex);
    if (sources == ONE || (sources != UNKNOWN && vex.first == vex.destination))
        return;
    if (sources == UNKNOWN || (sources == TWO && vex.second == vex.destination)) {
        refuse(instruction, "the emulator lacks this form of AVX");
        return;
    }
    instruction->copy_from = UC_X86_REG_XMM0 + (int)vex.first;
    instruction->copy_to = UC_X86_REG_XMM0 + (int)vex.destination;
}
