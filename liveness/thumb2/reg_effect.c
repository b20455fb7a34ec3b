/* What each Thumb-2 op reads and writes, as liveness needs it.
 *
 * Liveness is sound if every register that an op may read is a use, and only a register that it always writes whole is
 * a plain def. So a write that can leave any old bit in place is also a read: `movt`, `bfi`, any op under a condition,
 * a logical op that keeps V, a sticky Q or cumulative FPSCR bit. The pc is listed only where the text names it.
 *
 * This file shares no table with rewrite_op: the sentinel oracle is there to compare the two. */
#include "liveness/thumb2/reg_effect.h"

#include "ra/thumb2/spelling.h"
#include "ra/thumb2/thumb2.h"

#include <string.h>

/* A new opcode does not compile until it is classified here. */
#pragma GCC diagnostic error "-Wswitch"

/* What an op does to the registers that it does not name. */
enum side_effect {
    READS_FLAGS = RA_USE,
    SETS_FLAGS = RA_DEF,
    SETS_SOME_FLAGS = RA_RMW,
    READS_Q = RA_USE << 2,
    SETS_Q = RA_DEF << 2,
    SATURATES = RA_RMW << 2,
    READS_GE = RA_USE << 4,
    SETS_GE = RA_DEF << 4,
    READS_FPSCR = RA_USE << 6,
    SETS_FPSCR = RA_DEF << 6,
    ROUNDS = RA_RMW << 6,
    READS_SP = RA_USE << 8,
    MOVES_SP = RA_RMW << 8,
    READS_LR = RA_USE << 10,
    SETS_LR = RA_DEF << 10,
    COUNTS_LR = RA_RMW << 10,
    CALLS = 1 << 12,
    TAIL_CALLS = 1 << 13,
    RETURNS = 1 << 14,
    CALLS_HANDLER = 1 << 15
};

static const ra_reg side_registers[] = {T2_FLAGS, T2_SATURATED, T2_GE, T2_FPSCR, T2_SP, T2_LR};
#define SIDE_REGISTER_BITS (CALLS - 1U)

static inline unsigned under_condition(const struct t2_op *op, unsigned role) {
    return op->condition != T2_ALWAYS ? role | RA_USE : role;
}

/* Lists every register of the op: the first `leading` in `role`, and the others as uses. */
static inline void list_fields(const struct t2_op *op, struct ra_effect *effect, unsigned leading, unsigned role) {
    unsigned count = op->count;
    role = under_condition(op, role);
    for (unsigned i = 0; i < count; i++) {
        ra_reg reg = op->regs[i];
        unsigned reg_class = t2_is_virtual(reg) ? T2_CLASS_CORE + (unsigned)t2_bank_at(op, i) : t2_bank_class(reg);
        effect->fields[i] = (struct ra_field){reg, (uint16_t)(i < leading ? role : RA_USE), (uint16_t)reg_class, 0};
    }
    effect->count = count;
}

static inline void reads(const struct t2_op *op, struct ra_effect *effect) {
    list_fields(op, effect, 0, 0);
}

static inline void defines(const struct t2_op *op, struct ra_effect *effect) {
    list_fields(op, effect, 1, RA_DEF);
}

static inline void updates(const struct t2_op *op, struct ra_effect *effect) {
    list_fields(op, effect, 1, RA_RMW);
}

static inline void keep_apart(struct ra_effect *effect, unsigned a, unsigned b, uint8_t bit) {
    effect->fields[a].distinct |= bit;
    effect->fields[b].distinct |= bit;
}

static void pair(const struct t2_op *op, struct ra_effect *effect, unsigned role) {
    list_fields(op, effect, 2, role);
    keep_apart(effect, 0, 1, 1);
}

static inline void limit(struct ra_effect *effect, unsigned first, unsigned end, enum t2_class reg_class) {
    for (unsigned i = first; i < end; i++)
        if (effect->fields[i].reg_class)
            effect->fields[i].reg_class = (uint16_t)reg_class;
}

/* A base that is written back differs from each core register of data, though two that are stored may be one. */
static inline void write_back(const struct t2_op *op, struct ra_effect *effect) {
    if (!op->writeback)
        return;
    unsigned base = op->count - 1U;
    effect->fields[base].flags = RA_RMW;
    for (unsigned i = 0; i < base && t2_bank_at(op, i) == T2_CORE; i++)
        keep_apart(effect, i, base, (uint8_t)(2U << i));
}

static void mark_list(struct ra_effect *effect, unsigned first, unsigned end, unsigned order) {
    for (unsigned i = first + 1; i < end; i++)
        effect->fields[i].flags |= (uint16_t)(RA_IN_LIST | order);
}

/* The list starts at `first`, after any base. */
static void transfer_list(const struct t2_op *op, struct ra_effect *effect, unsigned first, unsigned role) {
    unsigned count = op->count;
    list_fields(op, effect, count, role);
    if (first > 0)
        effect->fields[0].flags = op->writeback ? RA_RMW : RA_USE;
    if (t2_bank_at(op, first) != T2_CORE) {
        mark_list(effect, first, count, RA_CONSECUTIVE);
        return;
    }
    mark_list(effect, first, count, RA_ASCENDING);
    if (op->regs[count - 1] == T2_PC)
        limit(effect, first, count, T2_CLASS_BELOW_SP);
    if (!op->writeback)
        return;
    /* Only the 16-bit store may begin with its own base. */
    bool stores_base = op->regs[0] == op->regs[1];
    for (unsigned i = stores_base ? 2 : 1; i < count; i++)
        keep_apart(effect, 0, i, 1);
    if (stores_base)
        limit(effect, 0, count, T2_CLASS_LOW);
}

static void interleave(const struct t2_op *op, struct ra_effect *effect, unsigned role) {
    list_fields(op, effect, op->count - 1U, role);
    mark_list(effect, 0, op->count - 1U, RA_CONSECUTIVE);
    write_back(op, effect);
}

static void long_shift(const struct t2_op *op, struct ra_effect *effect) {
    pair(op, effect, RA_RMW);
    limit(effect, 0, 1, T2_CLASS_EVEN);
    limit(effect, 1, 2, T2_CLASS_ODD);
    if (op->count == 3)
        effect->fields[2].distinct = 1;
}

static unsigned carry_in(const struct t2_op *op) {
    return op->shift == T2_SHIFT_RRX ? READS_FLAGS : 0;
}

static unsigned arithmetic_flags(const struct t2_op *op) {
    return carry_in(op) | (op->sets_flags ? SETS_FLAGS : 0);
}

/* V is kept, and often C. */
static unsigned logical_flags(const struct t2_op *op) {
    return carry_in(op) | (op->sets_flags ? SETS_SOME_FLAGS : 0);
}

static unsigned if_it_returns(const struct t2_op *op) {
    return ra_thumb2_returns(op) ? RETURNS : 0;
}

/* Either stack pointer may be the current one, and CONTROL chooses between them. */
static unsigned special_read(const struct t2_op *op) {
    if (op->small[0] < T2_SPECIAL_IPSR)
        return READS_FLAGS | READS_Q | READS_GE;
    return op->small[0] == T2_SPECIAL_MSP || op->small[0] == T2_SPECIAL_PSP ? READS_SP : 0;
}

static unsigned special_write(const struct t2_op *op) {
    unsigned number = op->small[0], parts = op->small[1];
    if (number == T2_SPECIAL_MSP || number == T2_SPECIAL_PSP || number == T2_SPECIAL_CONTROL)
        return MOVES_SP;
    return (parts & T2_PART_NZCVQ ? SETS_FLAGS | SETS_Q : 0U) | (parts & T2_PART_GE ? SETS_GE : 0U);
}

/* Lists the registers that the op names, and returns its side effects. */
static unsigned classify(const struct t2_op *op, struct ra_effect *effect) {
    // clang-format off
    switch ((enum t2_opcode)op->opcode) {
    case T2_ADD: case T2_SUB: case T2_RSB: case T2_NEG:
        defines(op, effect);
        return arithmetic_flags(op);
    case T2_ADC: case T2_SBC:
        defines(op, effect);
        return arithmetic_flags(op) | READS_FLAGS;
    case T2_AND: case T2_BIC: case T2_EOR: case T2_ORR: case T2_ORN: case T2_MOV: case T2_MVN: case T2_LSL: case T2_LSR:
    case T2_ASR: case T2_ROR:
        defines(op, effect);
        return logical_flags(op);
    case T2_RRX: case T2_CSEL: case T2_CSINC: case T2_CSINV: case T2_CSNEG: case T2_CINC: case T2_CINV: case T2_CNEG:
    case T2_CSET: case T2_CSETM: case T2_VSELEQ: case T2_VSELGE: case T2_VSELGT: case T2_VSELVS:
        defines(op, effect);
        return logical_flags(op) | READS_FLAGS;
    case T2_CMP: case T2_CMN:
        reads(op, effect);
        return SETS_FLAGS | carry_in(op);
    case T2_TST: case T2_TEQ:
        reads(op, effect);
        return SETS_SOME_FLAGS;
    case T2_MULS:
        updates(op, effect);
        limit(effect, 0, 2, T2_CLASS_LOW);
        return SETS_SOME_FLAGS;

    case T2_ADDW: case T2_SUBW: case T2_MOVW: case T2_MUL: case T2_MLA: case T2_MLS: case T2_SDIV: case T2_UDIV:
    case T2_CLZ: case T2_RBIT: case T2_REV: case T2_REV16: case T2_REVSH: case T2_SBFX: case T2_UBFX: case T2_PKHBT:
    case T2_PKHTB: case T2_SXTB: case T2_SXTH: case T2_SXTB16: case T2_UXTB: case T2_UXTH: case T2_UXTB16:
    case T2_SXTAB: case T2_SXTAH: case T2_SXTAB16: case T2_UXTAB: case T2_UXTAH: case T2_UXTAB16:
    case T2_SMULBB: case T2_SMULBT: case T2_SMULTB: case T2_SMULTT: case T2_SMULWB: case T2_SMULWT: case T2_SMUSD:
    case T2_SMUSDX: case T2_SMMUL: case T2_SMMULR: case T2_SMMLA: case T2_SMMLAR: case T2_SMMLS: case T2_SMMLSR:
    case T2_USAD8: case T2_USADA8:
    case T2_QADD16: case T2_QADD8: case T2_QSUB16: case T2_QSUB8: case T2_QASX: case T2_QSAX: case T2_UQADD16:
    case T2_UQADD8: case T2_UQSUB16: case T2_UQSUB8: case T2_UQASX: case T2_UQSAX: case T2_SHADD16: case T2_SHADD8:
    case T2_SHSUB16: case T2_SHSUB8: case T2_SHASX: case T2_SHSAX: case T2_UHADD16: case T2_UHADD8: case T2_UHSUB16:
    case T2_UHSUB8: case T2_UHASX: case T2_UHSAX:
    case T2_TT: case T2_TTT: case T2_TTA: case T2_TTAT: case T2_MRC: case T2_MRC2: case T2_VABS: case T2_VNEG:
    case T2_VMOV: case T2_VMOV_CONSTANT: case T2_VMOV_FROM_SINGLE: case T2_VMOV_TO_SINGLE: case T2_VMOV_TO_DOUBLE:
    case T2_VMOV_FROM_LANE: case T2_VMOV_QUAD: case T2_VORR: case T2_VDUP:
        defines(op, effect);
        return 0;
    case T2_QADD: case T2_QSUB: case T2_QDADD: case T2_QDSUB: case T2_SSAT: case T2_USAT: case T2_SSAT16:
    case T2_USAT16: case T2_SMLABB: case T2_SMLABT: case T2_SMLATB: case T2_SMLATT: case T2_SMLAWB: case T2_SMLAWT:
    case T2_SMLAD: case T2_SMLADX: case T2_SMLSD: case T2_SMLSDX: case T2_SMUAD: case T2_SMUADX:
        defines(op, effect);
        return SATURATES;
    case T2_SADD16: case T2_SADD8: case T2_SSUB16: case T2_SSUB8: case T2_SASX: case T2_SSAX: case T2_UADD16:
    case T2_UADD8: case T2_USUB16: case T2_USUB8: case T2_UASX: case T2_USAX:
        defines(op, effect);
        return SETS_GE;
    case T2_SEL:
        defines(op, effect);
        return READS_GE;
    case T2_MOVT: case T2_BFC: case T2_BFI: case T2_ADD_PC: case T2_VMOV_TO_LANE:
        updates(op, effect);
        return 0;
    case T2_SMULL: case T2_UMULL: case T2_MRRC: case T2_MRRC2: case T2_VMOV_FROM_DOUBLE:
        pair(op, effect, RA_DEF);
        return 0;
    case T2_SMLAL: case T2_UMLAL: case T2_UMAAL: case T2_SMLALBB: case T2_SMLALBT: case T2_SMLALTB: case T2_SMLALTT:
    case T2_SMLALD: case T2_SMLALDX: case T2_SMLSLD: case T2_SMLSLDX:
        pair(op, effect, RA_RMW);
        return 0;
    case T2_ASRL: case T2_LSLL: case T2_LSRL:
        long_shift(op, effect);
        return 0;

    case T2_LDR: case T2_ADR:
        defines(op, effect);
        write_back(op, effect);
        limit(effect, 0, op->width == T2_NARROW, T2_CLASS_LOW);
        return op->regs[0] == T2_PC ? if_it_returns(op) : 0;
    case T2_LDRB: case T2_LDRH: case T2_LDRSB: case T2_LDRSH: case T2_LDRT: case T2_LDRBT: case T2_LDRHT:
    case T2_LDRSBT: case T2_LDRSHT: case T2_LDREX: case T2_LDREXB: case T2_LDREXH: case T2_LDA: case T2_LDAB:
    case T2_LDAH: case T2_LDAEX: case T2_LDAEXB: case T2_LDAEXH: case T2_VLDR: case T2_VLDRB: case T2_VLDRH:
    case T2_VLDRW:
        defines(op, effect);
        write_back(op, effect);
        return 0;
    case T2_LDRD:
        pair(op, effect, RA_DEF);
        write_back(op, effect);
        return 0;
    case T2_STR: case T2_STRB: case T2_STRH: case T2_STRD: case T2_STRT: case T2_STRBT: case T2_STRHT: case T2_STL:
    case T2_STLB: case T2_STLH: case T2_VSTR: case T2_VSTRB: case T2_VSTRH: case T2_VSTRW: case T2_PLD: case T2_PLI:
    case T2_LDC: case T2_LDCL: case T2_LDC2: case T2_LDC2L: case T2_STC: case T2_STCL: case T2_STC2: case T2_STC2L:
        reads(op, effect);
        write_back(op, effect);
        return 0;
    case T2_STREX: case T2_STREXB: case T2_STREXH: case T2_STLEX: case T2_STLEXB: case T2_STLEXH:
        defines(op, effect);
        keep_apart(effect, 0, 1, 1);
        keep_apart(effect, 0, 2, 2);
        return 0;
    case T2_LDM: case T2_LDMDB: case T2_VLDM: case T2_VLDMDB:
        transfer_list(op, effect, 1, RA_DEF);
        return if_it_returns(op);
    case T2_STM: case T2_STMDB: case T2_VSTM: case T2_VSTMDB:
        transfer_list(op, effect, 1, RA_USE);
        return 0;
    case T2_POP: case T2_VPOP:
        transfer_list(op, effect, 0, RA_DEF);
        return MOVES_SP | if_it_returns(op);
    case T2_PUSH: case T2_VPUSH:
        transfer_list(op, effect, 0, RA_USE);
        return MOVES_SP;
    /* Each loads only some lanes of each register. */
    case T2_VLD20: case T2_VLD21: case T2_VLD40: case T2_VLD41: case T2_VLD42: case T2_VLD43:
        interleave(op, effect, RA_RMW);
        return 0;
    case T2_VST20: case T2_VST21: case T2_VST40: case T2_VST41: case T2_VST42: case T2_VST43:
        interleave(op, effect, RA_USE);
        return 0;

    case T2_B: case T2_TBB: case T2_TBH: case T2_NOP: case T2_YIELD: case T2_WFE: case T2_WFI: case T2_SEV:
    case T2_CSDB: case T2_SSBB: case T2_PSSBB: case T2_DBG: case T2_DMB: case T2_DSB: case T2_ISB: case T2_CLREX:
    case T2_CPSID: case T2_CPSIE: case T2_UDF: case T2_TRAP: case T2_CDP: case T2_CDP2: case T2_MCR: case T2_MCR2:
    case T2_MCRR: case T2_MCRR2:
        reads(op, effect);
        return 0;
    case T2_CBZ: case T2_CBNZ:
        reads(op, effect);
        limit(effect, 0, 1, T2_CLASS_LOW);
        return 0;
    case T2_BL: case T2_BLX: case T2_BLXNS:
        reads(op, effect);
        return ra_thumb2_is_far_jump(op) ? SETS_LR : SETS_LR | CALLS;
    case T2_BX:
        reads(op, effect);
        return TAIL_CALLS;
    case T2_BXNS:
        reads(op, effect);
        return RETURNS;
    case T2_BX_LR: case T2_MOV_PC_LR:
        return READS_LR | RETURNS;
    case T2_IT:
        return READS_FLAGS;
    case T2_DLS:
        reads(op, effect);
        return SETS_LR;
    /* wls leaves lr alone when it skips the loop, and sg clears only its lowest bit. */
    case T2_WLS: case T2_LE: case T2_SG:
        reads(op, effect);
        return COUNTS_LR;
    case T2_SVC: case T2_BKPT:
        return CALLS_HANDLER;
    case T2_MRS:
        defines(op, effect);
        return special_read(op);
    case T2_MSR:
        reads(op, effect);
        return special_write(op);
    case T2_MRC_FLAGS: case T2_MRC2_FLAGS:
        return SETS_FLAGS;

    case T2_VADD: case T2_VSUB: case T2_VMUL: case T2_VNMUL: case T2_VDIV: case T2_VSQRT: case T2_VMAXNM:
    case T2_VMINNM: case T2_VRINTA: case T2_VRINTM: case T2_VRINTN: case T2_VRINTP: case T2_VRINTR: case T2_VRINTX:
    case T2_VRINTZ: case T2_VCVT_TO_INT: case T2_VCVT_FROM_INT: case T2_VCVT_TO_DOUBLE: case T2_VCVT_TO_SINGLE:
    case T2_VCVTR: case T2_VCVTA: case T2_VCVTM: case T2_VCVTN: case T2_VCVTP: case T2_VCVTB_FROM_HALF:
    case T2_VCVTT_FROM_HALF:
        defines(op, effect);
        return ROUNDS;
    case T2_VMLA: case T2_VMLS: case T2_VNMLA: case T2_VNMLS: case T2_VFMA: case T2_VFMS: case T2_VFNMA: case T2_VFNMS:
    case T2_VCVT_TO_FIXED: case T2_VCVT_FROM_FIXED: case T2_VCVTB_TO_HALF: case T2_VCVTT_TO_HALF:
        updates(op, effect);
        return ROUNDS;
    case T2_VCMP: case T2_VCMPE: case T2_VCMP_ZERO: case T2_VCMPE_ZERO:
        reads(op, effect);
        return ROUNDS;
    case T2_VMOV_TO_SINGLES:
        list_fields(op, effect, 2, RA_DEF);
        effect->fields[1].flags |= RA_CONSECUTIVE;
        return 0;
    case T2_VMOV_FROM_SINGLES:
        pair(op, effect, RA_DEF);
        effect->fields[3].flags |= RA_CONSECUTIVE;
        return 0;
    case T2_VADDV:
        defines(op, effect);
        limit(effect, 0, 1, T2_CLASS_EVEN);
        return 0;
    case T2_VMRS:
        defines(op, effect);
        return READS_FPSCR;
    case T2_VMRS_FLAGS:
        return READS_FPSCR | SETS_FLAGS;
    case T2_VMSR:
        reads(op, effect);
        return SETS_FPSCR;
    }
    // clang-format on
    return 0;
}

/* The procedure call standard passes arguments in r0-r3 and d0-d7, and results in r0-r1 and d0-d3. */
// clang-format off
#define BY_CONVENTION(reg, role) {reg, (role) | RA_IMPLICIT | RA_BY_CONVENTION, 0, 0}
#define TWO(reg, role) BY_CONVENTION(reg, role), BY_CONVENTION((reg) + 1, role)
#define FOUR(reg, role) TWO(reg, role), TWO((reg) + 2, role)
static const struct ra_field in_a_call[] = {
    TWO(T2_R0, RA_RMW), TWO(T2_R0 + 2, RA_USE | RA_CLOBBER), FOUR(T2_D0, RA_RMW), FOUR(T2_D0 + 4, RA_USE | RA_CLOBBER),
    BY_CONVENTION(T2_IP, RA_CLOBBER), BY_CONVENTION(T2_SP, RA_USE), BY_CONVENTION(T2_FLAGS, RA_CLOBBER),
    BY_CONVENTION(T2_SATURATED, RA_CLOBBER), BY_CONVENTION(T2_GE, RA_CLOBBER), BY_CONVENTION(T2_FPSCR, RA_RMW)};
static const struct ra_field in_a_tail_call[] = {FOUR(T2_R0, RA_USE), FOUR(T2_D0, RA_USE), FOUR(T2_D0 + 4, RA_USE)};
static const struct ra_field in_a_return[] = {TWO(T2_R0, RA_USE), FOUR(T2_D0, RA_USE)};
/* A handler finds r0-r3 on the stack, and may change them there. */
static const struct ra_field in_a_handler[] = {FOUR(T2_R0, RA_RMW)};
// clang-format on

static inline void add_all(struct ra_effect *effect, const struct ra_field *fields, size_t size) {
    memcpy(effect->fields + effect->count, fields, size);
    effect->count += (uint32_t)(size / sizeof *fields);
}

static void add_convention(const struct t2_op *op, struct ra_effect *effect, unsigned side) {
    uint32_t first = effect->count;
    if (side & CALLS)
        add_all(effect, in_a_call, sizeof in_a_call);
    else if (side & TAIL_CALLS)
        add_all(effect, in_a_tail_call, sizeof in_a_tail_call);
    else if (side & RETURNS)
        add_all(effect, in_a_return, sizeof in_a_return);
    else
        add_all(effect, in_a_handler, sizeof in_a_handler);
    for (uint32_t i = first; op->condition != T2_ALWAYS && i < effect->count; i++)
        effect->fields[i].flags |= RA_USE;
}

bool ra_thumb2_reg_effect(void *context, const void *opaque, struct ra_effect *effect) {
    (void)context;
    const struct t2_op *op = opaque;
    if (op->opcode >= T2_OPCODE_COUNT)
        return false;
    unsigned side = classify(op, effect) | (op->condition != T2_ALWAYS ? READS_FLAGS : 0U);
    const ra_reg *reg = side_registers;
    for (unsigned roles = side & SIDE_REGISTER_BITS; roles; roles >>= 2, reg++)
        if (roles & RA_RMW)
            ra_effect_add(effect, *reg, under_condition(op, roles & RA_RMW) | RA_IMPLICIT);
    if (side & ~SIDE_REGISTER_BITS)
        add_convention(op, effect, side);
    return true;
}
