/* AArch64, with every extension that the emulator has but SVE. */
#include "plugin/unicorn/isa.h"

enum { X0 = 0, SP = 248, V0 = 256, FLAGS = 768, FPSR = 772, STATE_SIZE = 776 };

static const struct ra_bank banks[] = {
    {RA_BANK_INTEGER, X0, 31, 8, 8, nullptr},  {RA_BANK_STACK, SP, 1, 8, 8, nullptr},
    {RA_BANK_VECTOR, V0, 32, 16, 16, nullptr}, {RA_BANK_FLAGS, FLAGS, 1, 4, 4, "nzcv"},
    {RA_BANK_STATUS, FPSR, 1, 4, 4, nullptr},
};

/* A write to the low part of a register zeroes the rest. */
static const struct ra_family families[] = {
    {"x#", 0, 31, X0, 8, 8, 0},
    {"sp", 0, 1, SP, 8, 8, 0},
    {"v#", 0, 32, V0, 16, 16, 0},
    {"flags nzcv pstate cpsr cc", 0, 5, FLAGS, 0, 4, 0},
    {"w#", 0, 31, X0, 8, 4, 8},
    {"r#", 0, 31, X0, 8, 8, 0},
    {"wsp", 0, 1, SP, 8, 4, 8},
    {"ip0 ip1", 0, 2, X0 + 16 * 8, 8, 8, 0},
    {"fp lr", 0, 2, X0 + 29 * 8, 8, 8, 0},
    {"q#", 0, 32, V0, 16, 16, 0},
    {"d#", 0, 32, V0, 16, 8, 16},
    {"s#", 0, 32, V0, 16, 4, 16},
    {"h#", 0, 32, V0, 16, 2, 16},
    {"b#", 0, 32, V0, 16, 1, 16},
    {"z#", 0, 32, V0, 16, 16, 0},
    {"n z c v", 0, 4, FLAGS, 1, 1, 0},
    {"fpsr", 0, 1, FPSR, 0, 4, 0},
    {"p#", 0, 16, 0, 0, 0, 0},
    {"xzr wzr zr pc fpcr ffr tpidr_el0", 0, 7, 0, 0, 0, 0},
};

static const struct register_row rows[] = {{UC_ARM64_REG_X0, X0, 29, 8},
                                           {UC_ARM64_REG_X29, X0 + 29 * 8, 2, 8},
                                           {UC_ARM64_REG_SP, SP, 1, 8},
                                           {UC_ARM64_REG_Q0, V0, 32, 16}};

static const uint8_t flag_bits[] = {31, 30, 29, 28};

static void settle(uint8_t *state) {
    settle_stack(state + SP, 8);
    settle_flags(state + FLAGS, 4);
    ra_bytes_set(state + FPSR, 4, 0);
}

static void put_status(uc_engine *engine, const uint8_t *state) {
    put_register(engine, UC_ARM64_REG_NZCV, pack_flags(state + FLAGS, flag_bits, 4));
}

static void get_status(uc_engine *engine, uint8_t *state) {
    unpack_flags(state + FLAGS, flag_bits, 4, get_register(engine, UC_ARM64_REG_NZCV));
    ra_bytes_set(state + FPSR, 4, get_register(engine, UC_ARM64_REG_FPSR));
}

/* `thirty_first` is what the number 31 means in this field. */
static struct hardware_register core_register(uint32_t field, int thirty_first, unsigned size) {
    int number = (int)(field & 31);
    int id = number < 29 ? UC_ARM64_REG_X0 + number : number < 31 ? UC_ARM64_REG_X29 + number - 29 : thirty_first;
    return (struct hardware_register){id, size};
}

static void inspect_store_exclusive(uint32_t word, struct instruction *instruction) {
    unsigned size = 1U << (word >> 30);
    instruction->kind = STORE_EXCLUSIVE;
    instruction->reads[0] = core_register(word >> 5, UC_ARM64_REG_SP, 8);
    instruction->reads[1] = core_register(word, UC_ARM64_REG_XZR, size);
    if (word >> 21 & 1)
        instruction->reads[2] = core_register(word >> 10, UC_ARM64_REG_XZR, size);
}

static void inspect_system(uint32_t word, struct instruction *instruction) {
    enum { USER = 3, COUNTERS = 14, RANDOM = 0x24, NZCV = 0x5a10 };
    bool is_read = word >> 21 & 1;
    if (word == 0xd503203f || word == 0xd503205f || word == 0xd503207f)
        instruction->kind = WAIT;
    else if (!is_read && (word >> 16 & 7) != USER && (word & 0xfffff09f) != 0xd500401f) /* but for cfinv and the like */
        refuse(instruction, SYSTEM_INSTRUCTION);
    else if (is_read && (word & 31) != 31 && ((word >> 12 & 15) == COUNTERS || (word >> 8 & 0xff) == RANDOM))
        instruction->garbles[0] = core_register(word, 0, 8);
    else if (!is_read && (word >> 19 & 3) && (word >> 5 & 0x7fff) != NZCV) /* msr, and cache maintenance */
        instruction->reads[0] = core_register(word, UC_ARM64_REG_XZR, 4);
}

static void inspect(const uint8_t *code, struct instruction *instruction) {
    uint32_t word = (uint32_t)ra_bytes_get(code, 4);
    instruction->length = 4;
    if ((word & 0xffe00000) == 0xd4000000)
        refuse(instruction, SYSTEM_CALL);
    else if ((word & 0xff000000) == 0xd4000000 || word < 0x10000)
        instruction->kind = TRAP;
    else if ((word & 0xffffc000) == 0xdac10000 || (word & 0xffdff800) == 0xd71f0800)
        refuse(instruction, "the emulator does not authenticate pointers"); /* pacia, autia, braa and the like */
    else if ((word & 0xfc000000) == 0x94000000 || (word & 0xfeff0000) == 0xd63f0000)
        instruction->kind = CALL;
    else if ((word & 0xffc00000) == 0xd6800000)
        refuse(instruction, SYSTEM_INSTRUCTION); /* eret, drps */
    else if ((word & 0xffc00000) == 0xd5000000)
        inspect_system(word, instruction);
    else if ((word & 0x3fe00000) == 0x08000000 || (word & 0xbfe00000) == 0x88200000)
        inspect_store_exclusive(word, instruction);
    else if ((word & 0x1f800000) == 0x11000000)
        instruction->immediate = (uint64_t)(word >> 10 & 0xfff) << (word >> 22 & 1 ? 12 : 0);
}

/* QEMU's numbers for Arm's exceptions. */
enum { UNDEFINED = 1, PREFETCH_ABORT = 3 };

const struct isa aarch64_isa = {
    .type = MACHINE_TYPE("aarch64", 8),
    .arch = UC_ARCH_ARM64,
    .mode = UC_MODE_ARM,
    .models = {UC_CPU_ARM64_MAX},
    .model_count = 1,
    .pc = UC_ARM64_REG_PC,
    .trap_byte = 0xff,
    .undefined_signals = 1U << UNDEFINED,
    .fetch_signals = 1U << PREFETCH_ABORT,
    .rows = rows,
    .row_count = RA_COUNT_OF(rows),
    .put_status = put_status,
    .get_status = get_status,
    .inspect = inspect,
};
