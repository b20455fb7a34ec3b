/* All that the C side learns from LLVM's machine code, which has no C interface. The adapter reports facts and judges
 * nothing. Like LLVM, it ends the process when memory runs out. */
#ifndef MIR_ADAPTER_H
#define MIR_ADAPTER_H

#include "plugin/llvm/adapter/snapshot.h"

/* An llvm::MachineFunction. */
struct mir_live;
/* The adapter's view of one subtarget. One thread at a time may use it. */
struct mir_machine;

struct mir_machine_facts {
    const char *family; /* "x86", "aarch64", "arm", "riscv", or another of LLVM's names for an architecture */
    uint32_t opcode_count, register_count, class_count, subregister_count;
    bool big_endian, tracks_lanes;
};

/* Equal for functions that can share a machine. */
const void *mir_subtarget_of(const struct mir_live *live);
struct mir_machine *mir_machine_new(const struct mir_live *live, struct mir_machine_facts *facts);
void mir_machine_free(struct mir_machine *machine);

/* Replaces what `into` held. */
void mir_capture(struct mir_machine *machine, const struct mir_live *live, struct ra_vocabulary *symbols,
                 struct mir_function *into);

/* The source line of an instruction's location or, failing that, of the function. `file` lasts as long as the module.
 * False without debug information. */
bool mir_source_line(const struct mir_function *function, const void *location, const char **file, uint32_t *line);

enum mir_opcode_flag {
    MIR_CALL = 1,
    MIR_RETURN = 2,
    MIR_JUMP = 4, /* an unconditional, direct branch */
    MIR_TERMINATOR = 8,
    MIR_BARRIER = 16, /* control never goes on to the next instruction */
    MIR_MAY_LOAD = 32,
    MIR_MAY_STORE = 64,
    MIR_SIDE_EFFECTS = 128,
    MIR_FP_EXCEPTION = 256,
    MIR_COMMUTABLE = 512,
    MIR_VARIADIC = 1024,
    MIR_VARIADIC_DEFS = 2048,
    MIR_ADJUSTED = 4096, /* instruction selection may edit its implicit operands */
    MIR_GENERIC = 8192,  /* one of LLVM's own pseudo-instructions, not the target's */
    MIR_REMATERIALISABLE = 16384
};

struct mir_opcode_facts {
    const char *name;
    const uint16_t *implicit_uses, *implicit_defs;
    uint16_t implicit_use_count, implicit_def_count;
    uint16_t operand_count, def_count;
    uint32_t flags; /* enum mir_opcode_flag */
};

/* What the descriptor says of one explicit operand. */
struct mir_field_facts {
    uint16_t reg_class; /* or MIR_NO_CLASS */
    uint16_t tie;       /* of a use, 1 + the index of its def */
    bool is_address, is_predicate, is_optional_def;
};

const char *mir_opcode_name(const struct mir_machine *machine, uint32_t opcode);
struct mir_opcode_facts mir_opcode_facts(const struct mir_machine *machine, uint32_t opcode);
struct mir_field_facts mir_field_facts(const struct mir_machine *machine, uint32_t opcode, uint32_t index);

enum { MIR_MAX_COMMUTED = 16 };

/* An opcode with its explicit operands. */
struct mir_form {
    uint32_t opcode, count;
    struct mir_operand operands[MIR_MAX_COMMUTED];
};

/* Swaps two register operands, and changes the opcode and immediates as the target would to keep the meaning.
 * False, with nothing changed, if it would not swap them. */
bool mir_commute(struct mir_machine *machine, const struct mir_function *function, struct mir_form *form, uint32_t a,
                 uint32_t b);

/* Registers are laid out over roots: the widest registers that are not just several others side by side. */
struct mir_piece {
    uint32_t root;
    uint16_t offset, size;
};

struct mir_register_facts {
    const struct mir_piece *pieces; /* least significant first; none if it overlaps others in a way that has no bytes */
    uint32_t piece_count;
    uint16_t size;
    bool is_constant, is_allocatable;
    bool spans_root; /* LLVM's liveness cannot tell it from its root */
};

struct mir_class_facts {
    const char *name;
    const uint16_t *members;
    const uint8_t *member_bits; /* by register, up to `bit_count` */
    uint32_t member_count, bit_count;
    uint16_t size; /* of the values that it holds, which may not fill its registers */
};

/* In LLVM's letter case; MIR prints them in lower case. */
const char *mir_register_name(const struct mir_machine *machine, uint32_t reg);
const char *mir_subregister_name(const struct mir_machine *machine, uint32_t index);
const char *mir_mask_name(const struct mir_machine *machine, const uint32_t *mask);
struct mir_register_facts mir_register_facts(struct mir_machine *machine, uint32_t reg);
struct mir_class_facts mir_class_facts(struct mir_machine *machine, uint32_t reg_class);
/* 0 if it has none at this index. */
uint32_t mir_subregister(const struct mir_machine *machine, uint32_t reg, uint32_t index);
uint32_t mir_compose(const struct mir_machine *machine, uint32_t outer, uint32_t inner);
/* Whether `inner` is `outer` or a part of it. */
bool mir_covers(const struct mir_machine *machine, uint32_t outer, uint32_t inner);
bool mir_overlap(const struct mir_machine *machine, uint32_t a, uint32_t b);
/* The bytes of a root that a mask preserves. */
struct mir_piece mir_preserved(struct mir_machine *machine, uint32_t root, const uint32_t *mask);

#endif
