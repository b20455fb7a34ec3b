/* x86-64 with x87, MMX, SSE up to 4.2 and its 128-bit AVX forms, AES, BMI and ADX. */
#include "plugin/unicorn/x86_vex.h"

#include <stdlib.h>
#include <string.h>

/* The general registers are in the order of their encoding. */
enum { RAX = 0, RSP = 32, RBP = 40, R8 = 64, XMM0 = 128, ST0 = 384, FLAGS = 512, FPSW = 520, STATE_SIZE = 528 };
enum { FLAG_COUNT = 6, X87_SIZE = 10 };

static const struct ra_bank banks[] = {
    {RA_BANK_INTEGER, RAX, 4, 8, 8, nullptr},        {RA_BANK_STACK, RSP, 1, 8, 8, nullptr},
    {RA_BANK_INTEGER, RBP, 11, 8, 8, nullptr},       {RA_BANK_VECTOR, XMM0, 16, 16, 16, nullptr},
    {RA_BANK_VECTOR, ST0, 8, X87_SIZE, 16, nullptr}, {RA_BANK_FLAGS, FLAGS, 1, FLAG_COUNT, 8, "cpazso"},
    {RA_BANK_STATUS, FPSW, 1, 2, 8, nullptr},
};

/* A write to 32 bits of a general register zeroes the rest; one to 8 or 16 bits does not. */
static const struct ra_family families[] = {
    {"rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15", 0, 16, RAX, 8, 8, 0},
    {"xmm#", 0, 16, XMM0, 16, 16, 0},
    {"st#", 0, 8, ST0, 16, X87_SIZE, 0},
    {"flags eflags rflags cc", 0, 4, FLAGS, 0, FLAG_COUNT, 0},
    {"eax ecx edx ebx esp ebp esi edi r8d r9d r10d r11d r12d r13d r14d r15d", 0, 16, RAX, 8, 4, 8},
    {"ax cx dx bx sp bp si di r8w r9w r10w r11w r12w r13w r14w r15w", 0, 16, RAX, 8, 2, 0},
    {"al cl dl bl spl bpl sil dil r8b r9b r10b r11b r12b r13b r14b r15b", 0, 16, RAX, 8, 1, 0},
    {"ah ch dh bh", 0, 4, RAX + 1, 8, 1, 0},
    {"r#l", 8, 8, R8, 8, 1, 0},
    {"r#", 0, 8, RAX, 8, 8, 0},
    {"ymm#", 0, 16, XMM0, 16, 16, 0},
    {"zmm#", 0, 16, XMM0, 16, 16, 0},
    {"st(#)", 0, 8, ST0, 16, X87_SIZE, 0},
    {"st", 0, 1, ST0, 16, X87_SIZE, 0},
    {"mm#", 0, 8, ST0, 16, 8, X87_SIZE},
    {"cf pf af zf sf of", 0, FLAG_COUNT, FLAGS, 1, 1, 0},
    {"fpsw", 0, 1, FPSW, 0, 2, 0},
    {"xmm#", 16, 16, 0, 0, 0, 0},
    {"ymm#", 16, 16, 0, 0, 0, 0},
    {"zmm#", 16, 16, 0, 0, 0, 0},
    {"k#", 0, 8, 0, 0, 0, 0},
    {"rip eip pc df mxcsr fpcw cs ds es fs gs ss", 0, 12, 0, 0, 0, 0},
};

static const struct register_row rows[] = {
    {UC_X86_REG_RAX, RAX, 1, 8},      {UC_X86_REG_RCX, RAX + 8, 1, 8},  {UC_X86_REG_RDX, RAX + 16, 1, 8},
    {UC_X86_REG_RBX, RAX + 24, 1, 8}, {UC_X86_REG_RSP, RSP, 1, 8},      {UC_X86_REG_RBP, RBP, 1, 8},
    {UC_X86_REG_RSI, RBP + 8, 1, 8},  {UC_X86_REG_RDI, RBP + 16, 1, 8}, {UC_X86_REG_R8, R8, 8, 8},
    {UC_X86_REG_XMM0, XMM0, 16, 16},  {UC_X86_REG_FP0, ST0, 8, 16},
};

static const uint8_t flag_bits[FLAG_COUNT] = {0, 2, 4, 6, 7, 11};

static void settle(uint8_t *state) {
    settle_stack(state + RSP, 8);
    settle_flags(state + FLAGS, FLAG_COUNT);
    ra_bytes_set(state + FPSW, 2, 0);
    /* x87 treats most bit patterns as invalid, so its registers hold normal numbers of moderate size. */
    for (uint8_t *number = state + ST0; number < state + FLAGS; number += 16) {
        number[7] |= 0x80;
        ra_bytes_set(number + 8, 2, 0x3ffc + (ra_bytes_get(number + 8, 2) & 0x8007));
    }
}

static void put_status(uc_engine *engine, const uint8_t *state) {
    put_register(engine, UC_X86_REG_EFLAGS, pack_flags(state + FLAGS, flag_bits, FLAG_COUNT) | 2);
}

static void get_status(uc_engine *engine, uint8_t *state) {
    unpack_flags(state + FLAGS, flag_bits, FLAG_COUNT, get_register(engine, UC_X86_REG_EFLAGS));
    ra_bytes_set(state + FPSW, 2, get_register(engine, UC_X86_REG_FPSW));
}

/* The x87 names count from the top of its stack, so they hold only if the op leaves that where it was. A register that
 * the op pushed and popped again had to be free, and is not counted as written. */
static const char *finish(uc_engine *engine, const uint8_t *before, uint8_t *after) {
    enum { TOP = 0x3800, EMPTY = 3 };
    if (ra_bytes_get(after + FPSW, 2) & TOP)
        return "it moves the top of the x87 stack";
    if (memcmp(before + ST0, after + ST0, FLAGS - ST0) == 0)
        return nullptr;
    uint64_t tags = get_register(engine, UC_X86_REG_FPTAG);
    for (size_t i = 0; i < 8; i++)
        if ((tags >> 2 * i & 3) == EMPTY && tags != UINT16_MAX) /* emms frees all eight, which were used as MMX */
            memcpy(after + ST0 + 16 * i, before + ST0 + 16 * i, X87_SIZE);
    return nullptr;
}

/* Whatever model is asked for, Unicorn 2.0 sets the feature word of CPUID leaf 1 to one value, which hides popcnt and
 * other instructions that it has. No call sets that word. It lies just past what a context saves, and a context starts
 * with its own length, so a longer one reaches it. */
static void reveal_features(uc_engine *engine, const uc_context *model) {
    enum { HEAD = 16, EXTRA = 1024, SSE3 = 1, PCLMUL = 1 << 1, MOVBE = 1 << 22, POPCNT = 1 << 23, RDRAND = 1 << 30 };
    const uint32_t fixed = 0x02182200, revealed = fixed | SSE3 | PCLMUL | MOVBE | POPCNT | RDRAND;
    unsigned major = 0, minor = 0;
    size_t size = uc_context_size(engine), length = 0;
    uc_version(&major, &minor);
    memcpy(&length, model, sizeof length);
    uint8_t *longer = major == 2 && minor == 0 && length == size - HEAD ? malloc(size + EXTRA) : nullptr;
    if (!longer)
        return;
    length += EXTRA;
    memcpy(longer, model, HEAD);
    memcpy(longer, &length, sizeof length);
    uc_context_save(engine, (uc_context *)longer);
    uint8_t *word = memmem(longer + size, EXTRA, &fixed, sizeof fixed);
    if (word)
        memcpy(word, &revealed, sizeof revealed);
    uc_context_restore(engine, (uc_context *)longer);
    free(longer);
}

static void prepare(uc_engine *engine, const uc_context *model) {
    put_register(engine, UC_X86_REG_MXCSR, 0x1f80);
    put_register(engine, UC_X86_REG_FPCW, 0x37f);
    put_register(engine, UC_X86_REG_FPTAG, 0); /* all in use */
    reveal_features(engine, model);
}

static void inspect_two_byte(const uint8_t *code, uint8_t rex, struct instruction *instruction) {
    if (is_among(code[0], "\x05\x34")) {
        refuse(instruction, SYSTEM_CALL);
    } else if (is_among(code[0], "\x0b\xb9\xff")) {
        instruction->kind = TRAP;
    } else if (code[0] == 0x31 || (code[0] == 0x01 && code[1] == 0xf9)) { /* rdtsc, rdtscp */
        instruction->garbles[0] = (struct hardware_register){UC_X86_REG_RAX, 4};
        instruction->garbles[1] = (struct hardware_register){UC_X86_REG_RDX, 3};
    } else if (code[0] == 0xc7 && code[1] >= 0xf0) { /* rdrand */
        int id = rex & 1 ? UC_X86_REG_R8 + (code[1] & 7) : rows[code[1] & 7].first_id;
        instruction->garbles[0] = (struct hardware_register){id, rex & 8 ? 8 : 4};
    } else if (code[0] <= 9 || is_among(code[0], "\x20\x21\x22\x23\x30\x32\x33\x35\x37\xa1\xa9\xaa\xb2\xb4\xb5")) {
        refuse(instruction, SYSTEM_INSTRUCTION);
    }
}

/* A call to the next instruction, which pops the address, is a way to read the program counter. */
static bool reads_own_address(const uint8_t *code) {
    return !ra_bytes_get(code + 1, 4) && (code[code[5] == 0x41 ? 6 : 5] & 0xf8) == 0x58;
}

static void inspect_opcode(const uint8_t *code, uint8_t rex, struct instruction *instruction) {
    uint8_t opcode = code[0];
    if (opcode == 0x0f)
        inspect_two_byte(code + 1, rex, instruction);
    else if (opcode == 0xc4 || opcode == 0xc5)
        inspect_vex(code, instruction);
    else if (opcode == 0xcd)
        refuse(instruction, SYSTEM_CALL);
    else if (is_among(opcode, "\x6c\x6d\x6e\x6f\x8e\xca\xcb\xcf\xe4\xe5\xe6\xe7\xec\xed\xee\xef\xf4\xfa\xfb"))
        refuse(instruction, SYSTEM_INSTRUCTION);
    else if ((opcode == 0xe8 && !reads_own_address(code)) || (opcode == 0xff && reg_field(code[1]) == 2))
        instruction->kind = CALL;
    else if ((opcode == 0xf6 || opcode == 0xf7) && reg_field(code[1]) >= 6) /* division leaves the flags undefined */
        instruction->garbles[0] = (struct hardware_register){UC_X86_REG_EFLAGS, 1};
}

static void inspect(const uint8_t *code, struct instruction *instruction) {
    const uint8_t *opcode = code;
    uint8_t rex = 0;
    while (opcode < code + 14 &&
           (is_among(*opcode, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3") || *opcode >> 4 == 4)) {
        rex = *opcode >> 4 == 4 ? *opcode : 0;
        opcode++;
    }
    inspect_opcode(opcode, rex, instruction);
    const uint8_t *end = code + instruction->length;
    if (end - opcode > 4 && is_among(*opcode, "\x05\x25\x2d\x35\x3d\x81\xa9"))
        instruction->immediate = sign_extended(ra_bytes_get(end - 4, 4), 32);
    else if (end > opcode && is_among(*opcode, "\x04\x2c\x3c\x80\x83"))
        instruction->immediate = sign_extended(end[-1], 8);
}

enum { INVALID_OPCODE = 6 };

const struct isa x86_64_isa = {
    .type = MACHINE_TYPE("x86-64", 8),
    .arch = UC_ARCH_X86,
    .mode = UC_MODE_64,
    .models = {UC_CPU_X86_SKYLAKE_CLIENT},
    .model_count = 1,
    .pc = UC_X86_REG_RIP,
    .trap_byte = 0xcc,
    .undefined_signals = 1U << INVALID_OPCODE,
    .pushed_by_call = UC_X86_REG_RSP,
    .rows = rows,
    .row_count = RA_COUNT_OF(rows),
    .put_status = put_status,
    .get_status = get_status,
    .prepare = prepare,
    .finish = finish,
    .inspect = inspect,
};
