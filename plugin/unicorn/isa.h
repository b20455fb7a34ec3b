/* What the emulator must be told of each instruction set. */
#ifndef PLUGIN_UNICORN_ISA_H
#define PLUGIN_UNICORN_ISA_H

#include "oracle/execution/machine.h"

#include <unicorn/unicorn.h>

/* A register, or with a `size` below its own, its low bytes. */
struct hardware_register {
    int id;
    unsigned size;
};

enum instruction_kind {
    ORDINARY,
    CALL,
    STORE_EXCLUSIVE,
    TRAP,   /* there to stop the program */
    WAIT,   /* a hint that halts the emulator, and does nothing else */
    REFUSED /* a system call, a system instruction, or one that the emulator would get wrong */
};

/* What an instruction is, where running it would not tell. */
struct instruction {
    enum instruction_kind kind;
    const char *refusal;
    uint32_t length; /* starts as the emulator's own figure, or 0 */
    uint64_t immediate;
    /* It reads these on hardware, to no effect here: a store-exclusive fails at once when nothing is reserved, and
     * system registers are not watched. */
    struct hardware_register reads[3];
    /* It leaves these undefined or different on each run. They are given fixed values afterwards. */
    struct hardware_register garbles[2];
    int copy_from, copy_to; /* registers of up to 16 bytes: the emulator needs this move before it; or 0 */
};

/* `count` registers with ids in a row, which the emulator reads and writes as they lie in the state. */
struct register_row {
    int first_id;
    uint16_t offset, count, stride;
};

enum { MOST_MODELS = 2 };

struct isa {
    struct ra_machine_type type;

    uc_arch arch;
    uc_mode mode;
    int models[MOST_MODELS]; /* a later one is tried when an earlier one lacks an instruction */
    unsigned model_count;
    int pc;
    uint64_t pc_bits;           /* set in the address at which a run starts */
    uint8_t trap_byte;          /* code of nothing but this byte traps, wherever it is entered */
    uint32_t undefined_signals; /* a bit for each exception that means "no such instruction"... */
    uint32_t fetch_signals;     /* ...and for each that a jump to a bad address raises */
    int pushed_by_call;         /* the stack pointer, if a call pushes its return address; else 0 */

    const struct register_row *rows;
    unsigned row_count;
    /* These move the rest of the state: flags and status. */
    void (*put_status)(uc_engine *engine, const uint8_t *state);
    void (*get_status)(uc_engine *engine, uint8_t *state);

    /* May be NULL. Sets up what every run starts from. `model` is a context of this engine. */
    void (*prepare)(uc_engine *engine, const uc_context *model);
    /* May be NULL. Adjusts the state that a run ended with. Returns NULL, or why its names no longer apply. */
    const char *(*finish)(uc_engine *engine, const uint8_t *before, uint8_t *after);
    /* `code` is followed by at least 32 bytes. */
    void (*inspect)(const uint8_t *code, struct instruction *instruction);
};

extern const struct isa thumb2_isa, aarch64_isa, riscv64_isa, x86_64_isa;

struct ra_machine *machine_open(const struct ra_machine_type *type);
void machine_load(struct ra_machine *machine, const uint8_t *code, uint32_t length, bool moved);
void machine_run(struct ra_machine *machine, const struct ra_bus *bus, uint8_t *state, struct ra_passage *run);
uint32_t machine_constants(const struct ra_machine *machine, const uint64_t **values);

/* The `type` of an ISA whose file has these under their usual names. */
#define MACHINE_TYPE(target, word_size) \
    {target, STATE_SIZE,   word_size,    banks,       RA_COUNT_OF(banks), families, RA_COUNT_OF(families), \
     settle, machine_open, machine_load, machine_run, machine_constants}

/* Narrower registers come and go in the low bytes of these, as the emulator runs on little-endian hosts alone. */
static inline uint64_t get_register(uc_engine *engine, int id) {
    uint64_t value = 0;
    uc_reg_read(engine, id, &value);
    return value;
}

static inline void put_register(uc_engine *engine, int id, uint64_t value) {
    uc_reg_write(engine, id, &value);
}

static inline void refuse(struct instruction *instruction, const char *refusal) {
    instruction->kind = REFUSED;
    instruction->refusal = refusal;
}

#define SYSTEM_CALL "it makes a system call"
#define SYSTEM_INSTRUCTION "it has a system instruction"

/* The status word that has flags[i] at bit positions[i], and the reverse. */
static inline uint64_t pack_flags(const uint8_t *flags, const uint8_t *positions, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++)
        word |= (uint64_t)flags[i] << positions[i];
    return word;
}

static inline void unpack_flags(uint8_t *flags, const uint8_t *positions, size_t count, uint64_t word) {
    for (size_t i = 0; i < count; i++)
        flags[i] = word >> positions[i] & 1;
}

static inline void settle_flags(uint8_t *flags, size_t count) {
    for (size_t i = 0; i < count; i++)
        flags[i] &= 1;
}

/* Puts the stack where no corner value points, aligned as strictly as any ABI asks. */
static inline void settle_stack(uint8_t *pointer, unsigned size) {
    ra_bytes_set(pointer, size, 0x2b700000 | (ra_bytes_get(pointer, size) & 0xffff0));
}

static inline uint64_t sign_extended(uint64_t value, unsigned bits) {
    uint64_t sign = (uint64_t)1 << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

#endif
