/* RV64GC. */
#include "plugin/unicorn/isa.h"

enum { X1 = 0, SP = 8, X3 = 16, F0 = 248, FCSR = 504, STATE_SIZE = 512 };

static const struct ra_bank banks[] = {
    {RA_BANK_INTEGER, X1, 1, 8, 8, nullptr},  {RA_BANK_STACK, SP, 1, 8, 8, nullptr},
    {RA_BANK_INTEGER, X3, 29, 8, 8, nullptr}, {RA_BANK_VECTOR, F0, 32, 8, 8, nullptr},
    {RA_BANK_STATUS, FCSR, 1, 8, 8, nullptr},
};

static const struct ra_family families[] = {
    {"ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6", 0, 31, X1, 8, 8,
     0},
    {"ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 "
     "fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11",
     0, 32, F0, 8, 8, 0},
    {"x#", 1, 31, X1, 8, 8, 0},
    {"f#", 0, 32, F0, 8, 8, 0},
    {"r#", 1, 31, X1, 8, 8, 0},
    {"fp", 0, 1, X1 + 7 * 8, 8, 8, 0},
    {"fcsr fflags", 0, 2, FCSR, 0, 1, 0},
    {"v#", 0, 32, 0, 0, 0, 0},
    {"zero x0 r0 pc frm flags vl vtype vxrm vxsat", 0, 10, 0, 0, 0, 0},
};

static const struct register_row rows[] = {{UC_RISCV_REG_X1, X1, 31, 8}, {UC_RISCV_REG_F0, F0, 32, 8}};

static void settle(uint8_t *state) {
    settle_stack(state + SP, 8);
    ra_bytes_set(state + FCSR, 8, 0);
}

/* There are no flags. The floating-point unit starts off, and its sticky bits are no part of Unicorn's context. */
static void put_status(uc_engine *engine, const uint8_t *state) {
    put_register(engine, UC_RISCV_REG_MSTATUS, 0x6000);
    put_register(engine, UC_RISCV_REG_FCSR, state[FCSR]);
}

static void get_status(uc_engine *engine, uint8_t *state) {
    state[FCSR] = (uint8_t)get_register(engine, UC_RISCV_REG_FCSR);
}

static struct hardware_register core_register(uint32_t field, unsigned size) {
    return (struct hardware_register){UC_RISCV_REG_X0 + (int)(field & 31), size};
}

static void inspect_compressed(uint32_t half, struct instruction *instruction) {
    if (half == 0 || half == 0x9002)
        instruction->kind = TRAP;
    else if ((half & 0xf07f) == 0x9002)
        instruction->kind = CALL;
    else if ((half & 0x8003) == 1)
        instruction->immediate = sign_extended((half >> 7 & 32) | (half >> 2 & 31), 6);
}

static void inspect_system(uint32_t word, struct instruction *instruction) {
    uint32_t csr = word >> 20;
    bool is_access = word >> 12 & 3, only_reads = (word & 0xfa000) == 0x2000;
    if (word == 0x73)
        refuse(instruction, SYSTEM_CALL);
    else if (word == 0x100073 || word == 0xc0001073)
        instruction->kind = TRAP;
    else if (is_access && only_reads && csr >= 0xc00 && csr <= 0xc02 && word >> 7 & 31)
        instruction->garbles[0] = core_register(word >> 7, 8); /* a clock */
    else if (!is_access || csr < 1 || csr > 3)
        refuse(instruction, SYSTEM_INSTRUCTION); /* all but fflags, frm and fcsr */
    else if (!(word & 0x4000))                   /* its source is no immediate */
        instruction->reads[0] = core_register(word >> 15, 1);
}

static void inspect(const uint8_t *code, struct instruction *instruction) {
    enum { OP_IMM = 0x13, OP_IMM_32 = 0x1b, JALR = 0x67, JAL = 0x6f, SYSTEM = 0x73 };
    uint32_t word = (uint32_t)ra_bytes_get(code, 4), opcode = word & 0x7f;
    instruction->length = (word & 3) == 3 ? 4 : 2;
    if (instruction->length == 2) {
        inspect_compressed(word & 0xffff, instruction);
    } else if ((opcode & 0x5f) == 0x0b || (opcode & 0x5f) == 0x5b) {
        refuse(instruction, "it has a vendor's instruction"); /* the four custom opcodes */
    } else if (opcode == SYSTEM) {
        inspect_system(word, instruction);
    } else if ((opcode == JAL || opcode == JALR) && word >> 7 & 31) {
        instruction->kind = CALL;
    } else if (opcode == OP_IMM || opcode == OP_IMM_32) {
        instruction->immediate = sign_extended(word >> 20, 12);
    } else if ((word & 0xf800607f) == 0x1800202f) { /* sc.w, sc.d */
        instruction->kind = STORE_EXCLUSIVE;
        instruction->reads[0] = core_register(word >> 15, 8);
        instruction->reads[1] = core_register(word >> 20, word & 0x1000 ? 8 : 4);
    }
}

/* Exception codes of the privileged specification. */
enum { MISALIGNED_FETCH = 0, FETCH_FAULT = 1, ILLEGAL_INSTRUCTION = 2 };

const struct isa riscv64_isa = {
    .type = MACHINE_TYPE("riscv64", 8),
    .arch = UC_ARCH_RISCV,
    .mode = UC_MODE_RISCV64,
    .models = {UC_CPU_RISCV64_ANY},
    .model_count = 1,
    .pc = UC_RISCV_REG_PC,
    .trap_byte = 0xff,
    .undefined_signals = 1U << ILLEGAL_INSTRUCTION,
    .fetch_signals = 1U << MISALIGNED_FETCH | 1U << FETCH_FAULT,
    .rows = rows,
    .row_count = RA_COUNT_OF(rows),
    .put_status = put_status,
    .get_status = get_status,
    .inspect = inspect,
};
