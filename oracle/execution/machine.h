/* An emulated processor, as the execution oracle sees it. A module provides it, so the oracle names no ISA.
 *
 * All registers lie in one array of bytes, the state, each with its least significant byte first. Every flag has a byte
 * of its own. All memory but the op's code is the oracle's: the machine reaches it through a bus. */
#ifndef ORACLE_EXECUTION_MACHINE_H
#define ORACLE_EXECUTION_MACHINE_H

#include "ra/status.h"

enum { RA_STATE_SIZE = 800, RA_MAX_CODE = 1 << 16, RA_MAX_CONSTANTS = 64 };

enum ra_bank_kind {
    RA_BANK_INTEGER,
    RA_BANK_VECTOR, /* floating point too */
    RA_BANK_STACK,  /* the stack pointer */
    RA_BANK_FLAGS,
    RA_BANK_MINOR_FLAGS, /* few allocators manage these, so they count only for a backend that has names for them */
    RA_BANK_STATUS       /* modes and sticky bits, which no allocator manages: never at fault */
};

/* `count` whole registers of `size` bytes, which lie `stride` apart. */
struct ra_bank {
    enum ra_bank_kind kind;
    uint16_t offset, count, size, stride;
    const char *letters; /* of flags, one for each */
};

/* One way to name a row of registers, or one part of each. */
struct ra_family {
    const char *names; /* with blanks between, or a single name in which # stands for a number */
    uint16_t first;    /* the lowest such number */
    uint16_t count, offset, stride;
    uint16_t size;  /* 0 for what holds no value: the zero register, the program counter */
    uint16_t reach; /* how many bytes a write may change, where that is more than `size` */
};

enum ra_ending {
    RA_ENDED,     /* at the op's end */
    RA_LEFT,      /* by a jump to elsewhere */
    RA_TRAPPED,   /* on purpose, or by a division or an alignment fault */
    RA_TOO_LONG,  /* at the step limit */
    RA_UNDEFINED, /* at an instruction that the emulator does not know, and that may be none at all */
    RA_TRUNCATED, /* at an instruction that the op's end cuts short */
    RA_REFUSED,   /* at an instruction that must not run, or that the emulator gets wrong */
    RA_RESTARTED  /* the machine has changed to a processor with more instructions: reset the bus, and run it again */
};

struct ra_passage {
    enum ra_ending ending;
    const char *refusal; /* what the refused instruction is */
    uint32_t offset;     /* of the last instruction */
    uint32_t steps;
    bool called;      /* a call to elsewhere is taken to return at once... */
    bool went_on;     /* ...and the op had more to do afterwards */
    bool read_itself; /* it loaded some of its own bytes */
    uint64_t told;    /* a digest of what the outside learns besides the bus: the targets of jumps and calls */
};

struct ra_bus {
    void *context;
    uint64_t (*load)(void *context, uint64_t address, unsigned size);
    void (*store)(void *context, uint64_t address, unsigned size, uint64_t value);
    /* May be NULL. Called before each instruction; what it does to integer and vector registers takes effect. */
    void (*step)(void *context, uint32_t offset, uint8_t *state);
    uint32_t step_limit;
    bool is_contended; /* the run's first store-exclusive fails, as when another thread got there first */
};

struct ra_machine;

struct ra_machine_type {
    const char *target;
    uint32_t state_size; /* a multiple of 8 */
    uint32_t word_size;
    const struct ra_bank *banks;
    uint32_t bank_count;
    const struct ra_family *families; /* of those that cover a byte, the first gives its usual name */
    uint32_t family_count;

    /* Makes any bytes a state that the processor can be in, with a stack pointer that is aligned and stands apart. */
    void (*settle)(uint8_t *state);

    /* NULL on failure. A guest may crash the emulator, so a machine lives in a process of its own, and ends with it. */
    struct ra_machine *(*open)(const struct ra_machine_type *type);
    /* `moved` puts the code at another address. */
    void (*load)(struct ra_machine *machine, const uint8_t *code, uint32_t length, bool moved);
    /* Runs the code from `state`, and leaves the result there. Nothing carries over from one run to the next. */
    void (*run)(struct ra_machine *machine, const struct ra_bus *bus, uint8_t *state, struct ra_passage *run);
    /* The immediates of the instructions that have run since `load`: at most RA_MAX_CONSTANTS. */
    uint32_t (*constants)(const struct ra_machine *machine, const uint64_t **values);
};

struct ra_emulator {
    /* NULL for a target that it does not know. */
    const struct ra_machine_type *(*find)(const char *target);
};

/* Spreads every bit of `value` over the result. */
static inline uint64_t ra_scramble(uint64_t value) {
    value = (value ^ value >> 32) * 0xd6e8feb86659fd93U;
    value = (value ^ value >> 32) * 0xd6e8feb86659fd93U;
    return value ^ value >> 32;
}

/* A number of up to 8 bytes, least significant first. */
static inline uint64_t ra_bytes_get(const uint8_t *bytes, unsigned size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static inline void ra_bytes_set(uint8_t *bytes, unsigned size, uint64_t value) {
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

#endif
