/* Thumb-2: a Cortex-M7 with its double-precision unit, and for what that lacks, such as NEON, an A-profile core. */
#include "plugin/unicorn/isa.h"

enum { R0 = 0, SP = 52, LR = 56, FLAGS = 60, D0 = 64, FPSCR = 320, GE = 324, Q = 325, STATE_SIZE = 328 };

static const struct ra_bank banks[] = {
    {RA_BANK_INTEGER, R0, 13, 4, 4, nullptr},    {RA_BANK_STACK, SP, 1, 4, 4, nullptr},
    {RA_BANK_INTEGER, LR, 1, 4, 4, nullptr},     {RA_BANK_FLAGS, FLAGS, 1, 4, 4, "nzcv"},
    {RA_BANK_VECTOR, D0, 32, 8, 8, nullptr},     {RA_BANK_STATUS, FPSCR, 1, 4, 4, nullptr},
    {RA_BANK_MINOR_FLAGS, GE, 2, 1, 1, nullptr},
};

static const struct ra_family families[] = {
    {"r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 sp lr", 0, 15, R0, 4, 4, 0},
    {"flags nzcv apsr apsr_nzcv apsr_nzcvq cpsr xpsr psr cc", 0, 9, FLAGS, 0, 4, 0},
    {"s#", 0, 32, D0, 4, 4, 0},
    {"d#", 0, 32, D0, 8, 8, 0},
    {"q#", 0, 16, D0, 16, 16, 0},
    {"r#", 0, 15, R0, 4, 4, 0},
    {"a1 a2 a3 a4 v1 v2 v3 v4 v5 v6 v7 v8", 0, 12, R0, 4, 4, 0},
    {"sb sl fp ip", 0, 4, R0 + 9 * 4, 4, 4, 0},
    {"n z c v", 0, 4, FLAGS, 1, 1, 0},
    {"fpscr fpscr_nzcv", 0, 2, FPSCR, 0, 4, 0},
    {"ge q", 0, 2, GE, 1, 1, 0},
    {"pc r15 zr itstate primask basepri faultmask control msp psp fpexc vpr p0", 0, 13, 0, 0, 0, 0},
};

static const struct register_row rows[] = {
    {UC_ARM_REG_R0, R0, 13, 4}, {UC_ARM_REG_SP, SP, 1, 4}, {UC_ARM_REG_LR, LR, 1, 4}, {UC_ARM_REG_D0, D0, 32, 8}};

static const uint8_t flag_bits[] = {31, 30, 29, 28};
enum { GE_SHIFT = 16, Q_SHIFT = 27 };

static void settle(uint8_t *state) {
    settle_stack(state + SP, 4);
    settle_flags(state + FLAGS, 4);
    ra_bytes_set(state + FPSCR, 4, ra_bytes_get(state + FPSCR, 4) & 0xf0000000);
    state[GE] &= 15;
    state[Q] &= 1;
}

static void put_status(uc_engine *engine, const uint8_t *state) {
    uint64_t apsr = pack_flags(state + FLAGS, flag_bits, 4) | (uint64_t)state[GE] << GE_SHIFT;
    put_register(engine, UC_ARM_REG_APSR_NZCVQG, apsr | (uint64_t)state[Q] << Q_SHIFT);
    put_register(engine, UC_ARM_REG_FPSCR, ra_bytes_get(state + FPSCR, 4));
}

static void get_status(uc_engine *engine, uint8_t *state) {
    uint64_t apsr = get_register(engine, UC_ARM_REG_APSR);
    unpack_flags(state + FLAGS, flag_bits, 4, apsr);
    state[GE] = apsr >> GE_SHIFT & 15;
    state[Q] = apsr >> Q_SHIFT & 1;
    ra_bytes_set(state + FPSCR, 4, get_register(engine, UC_ARM_REG_FPSCR));
}

/* An A-profile core starts with its floating-point unit off. */
static void prepare(uc_engine *engine, const uc_context *) {
    put_register(engine, UC_ARM_REG_FPEXC, 1U << 30);
}

static struct hardware_register core_register(unsigned field, unsigned size) {
    static const int last[] = {UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_PC};
    unsigned number = field & 15;
    return (struct hardware_register){number < 13 ? UC_ARM_REG_R0 + (int)number : last[number - 13], size};
}

/* The constant that twelve bits of a data-processing instruction stand for. */
static uint32_t expand_immediate(uint32_t bits) {
    static const uint32_t patterns[] = {1, 0x00010001, 0x01000100, 0x01010101};
    if (bits < 0x400)
        return (bits & 0xff) * patterns[bits >> 8];
    return (0x80 | (bits & 0x7f)) << (32 - (bits >> 7));
}

static void inspect_narrow(unsigned half, struct instruction *instruction) {
    if ((half & 0xff00) == 0xdf00)
        refuse(instruction, SYSTEM_CALL);
    else if ((half & 0xff00) == 0xde00 || (half & 0xff00) == 0xbe00)
        instruction->kind = TRAP;
    else if ((half & 0xff87) == 0x4780)
        instruction->kind = CALL;
    else if (half == 0xbf10 || half == 0xbf20 || half == 0xbf30)
        instruction->kind = WAIT;
    else if ((half & 0xe000) == 0x2000)
        instruction->immediate = half & 0xff;
}

static void inspect_store_exclusive(unsigned first, unsigned second, struct instruction *instruction) {
    unsigned size = first & 0x80 ? 1U << (second >> 4 & 3) : 4;
    instruction->kind = STORE_EXCLUSIVE;
    instruction->reads[0] = core_register(first, 4);
    instruction->reads[1] = core_register(second >> 12, ra_min(size, 4));
    if (size == 8)
        instruction->reads[2] = core_register(second >> 8, 4);
}

/* Whether msr or mrs names msp, psp or control, which decide what sp is. */
static bool is_stack_control(unsigned second) {
    return (second & 0x7e) == 8 || (second & 0x7f) == 20;
}

static void inspect_wide(unsigned first, unsigned second, struct instruction *instruction) {
    uint32_t twelve_bits = (first & 0x400) << 1 | (second >> 4 & 0x700) | (second & 0xff);
    if ((first & 0xf800) == 0xf000 && !(second & 0x8000))
        instruction->immediate = first & 0x200 ? twelve_bits : expand_immediate(twelve_bits);
    else if ((first & 0xf800) == 0xf000 && (second & 0xc000) == 0xc000)
        instruction->kind = CALL;
    else if ((first & 0xfff0) == 0xf7f0 && (second & 0xf000) == 0xa000)
        instruction->kind = TRAP;
    else if ((first & 0xffe0) == 0xf7e0 && (second & 0xf000) == 0x8000)
        refuse(instruction, SYSTEM_CALL);
    else if (((first & 0xfff0) == 0xf380 || first == 0xf3ef) && (second & 0xd000) == 0x8000 && is_stack_control(second))
        refuse(instruction, SYSTEM_INSTRUCTION);
    else if ((first & 0xfff0) == 0xf380 && (second & 0xd0fc) == 0x8010) /* msr of an interrupt mask */
        instruction->reads[0] = core_register(first, 1);
    else if (first == 0xf3af && second >= 0x8001 && second <= 0x8003)
        instruction->kind = WAIT;
    else if ((first & 0xfff0) == 0xe840 || ((first & 0xfff0) == 0xe8c0 && second & 0x40))
        inspect_store_exclusive(first, second, instruction);
    else if ((first & 0xec00) == 0xec00 && (first & 0x300) != 0x300 && (second & 0xe00) == 0xe00)
        refuse(instruction, "it has a system or MVE instruction"); /* coprocessors 14 and 15 */
    else if (((first & 0xfff0) == 0xea50 && (second & 0xd) == 0xd) || (first == 0xe97f && second == 0xe97f))
        refuse(instruction, "the emulator takes an Armv8-M instruction for an older one"); /* long shifts, sg */
}

static void inspect(const uint8_t *code, struct instruction *instruction) {
    unsigned first = (unsigned)ra_bytes_get(code, 2);
    instruction->length = first >= 0xe800 ? 4 : 2;
    if (instruction->length == 2)
        inspect_narrow(first, instruction);
    else
        inspect_wide(first, (unsigned)ra_bytes_get(code + 2, 2), instruction);
}

/* QEMU's numbers for Arm's exceptions. */
enum { UNDEFINED = 1, PREFETCH_ABORT = 3, EXCEPTION_RETURN = 8, NO_COPROCESSOR = 17 };

const struct isa thumb2_isa = {
    .type = MACHINE_TYPE("thumb2", 4),
    .arch = UC_ARCH_ARM,
    .mode = UC_MODE_THUMB, /* UC_MODE_MCLASS would force a Cortex-M33, which has no double precision */
    .models = {UC_CPU_ARM_CORTEX_M7, UC_CPU_ARM_MAX},
    .model_count = 2,
    .pc = UC_ARM_REG_PC,
    .pc_bits = 1,
    .trap_byte = 0xbe, /* bkpt, which no IT block can skip */
    .undefined_signals = 1U << UNDEFINED | 1U << NO_COPROCESSOR,
    .fetch_signals = 1U << PREFETCH_ABORT | 1U << EXCEPTION_RETURN,
    .rows = rows,
    .row_count = RA_COUNT_OF(rows),
    .put_status = put_status,
    .get_status = get_status,
    .prepare = prepare,
    .inspect = inspect,
};
