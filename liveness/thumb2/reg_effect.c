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

/* The facts of an opcode, in one word. First, what it does to the registers that it does not name. */
enum fact {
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
    CALLS_HANDLER = 1 << 15,
    /* What the `s` suffix adds. A logical op keeps V, and often C. */
    ARITHMETIC = SETS_FLAGS << 16,
    LOGICAL = SETS_SOME_FLAGS << 16,

    /* The role of its first register, or of its whole pair or list. The rest are read. */
    READS = RA_USE << 18,
    DEFINES = RA_DEF << 18,
    UPDATES = RA_RMW << 18,

    /* Its layout: at most one way in which its registers are arranged or limited. */
    LOW_REGISTERS = 1 << 20,
    EVEN_RESULT = 2 << 20,
    PAIR = 3 << 20,
    EVEN_AND_ODD = 4 << 20,
    STATUS_APART = 5 << 20,
    TO_SINGLES = 6 << 20,
    FROM_SINGLES = 7 << 20,
    LIST = 8 << 20,
    BASE_AND_LIST = 9 << 20,
    LIST_AND_BASE = 10 << 20,
    FROM_SPECIAL = 11 << 20,
    TO_SPECIAL = 12 << 20
};

#define SIDE_REGISTER_BITS (CALLS - 1U)
#define CONVENTION_BITS (CALLS | TAIL_CALLS | RETURNS | CALLS_HANDLER)
#define LAYOUT_BITS (15U << 20)

/* A role, a layout and side effects. Every case is a constant, so that the switch compiles to a table. */
static unsigned classify(enum t2_opcode opcode) {
    // clang-format off
    switch (opcode) {
    case T2_ADD: case T2_SUB: case T2_RSB: case T2_NEG:
        return DEFINES | ARITHMETIC;
    case T2_ADC: case T2_SBC:
        return DEFINES | ARITHMETIC | READS_FLAGS;
    case T2_AND: case T2_BIC: case T2_EOR: case T2_ORR: case T2_ORN: case T2_MOV: case T2_MVN: case T2_LSL: case T2_LSR:
    case T2_ASR: case T2_ROR:
        return DEFINES | LOGICAL;
    case T2_RRX: case T2_CSEL: case T2_CSINC: case T2_CSINV: case T2_CSNEG: case T2_CINC: case T2_CINV: case T2_CNEG:
    case T2_CSET: case T2_CSETM: case T2_VSELEQ: case T2_VSELGE: case T2_VSELGT: case T2_VSELVS:
        return DEFINES | LOGICAL | READS_FLAGS;
    case T2_CMP: case T2_CMN:
        return READS | SETS_FLAGS;
    case T2_TST: case T2_TEQ:
        return READS | SETS_SOME_FLAGS;
    case T2_MULS:
        return UPDATES | LOW_REGISTERS | SETS_SOME_FLAGS;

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
        return DEFINES;
    case T2_QADD: case T2_QSUB: case T2_QDADD: case T2_QDSUB: case T2_SSAT: case T2_USAT: case T2_SSAT16:
    case T2_USAT16: case T2_SMLABB: case T2_SMLABT: case T2_SMLATB: case T2_SMLATT: case T2_SMLAWB: case T2_SMLAWT:
    case T2_SMLAD: case T2_SMLADX: case T2_SMLSD: case T2_SMLSDX: case T2_SMUAD: case T2_SMUADX:
        return DEFINES | SATURATES;
    case T2_SADD16: case T2_SADD8: case T2_SSUB16: case T2_SSUB8: case T2_SASX: case T2_SSAX: case T2_UADD16:
    case T2_UADD8: case T2_USUB16: case T2_USUB8: case T2_UASX: case T2_USAX:
        return DEFINES | SETS_GE;
    case T2_SEL:
        return DEFINES | READS_GE;
    case T2_MOVT: case T2_BFC: case T2_BFI: case T2_ADD_PC: case T2_VMOV_TO_LANE:
        return UPDATES;
    case T2_SMULL: case T2_UMULL: case T2_MRRC: case T2_MRRC2: case T2_VMOV_FROM_DOUBLE:
        return DEFINES | PAIR;
    case T2_SMLAL: case T2_UMLAL: case T2_UMAAL: case T2_SMLALBB: case T2_SMLALBT: case T2_SMLALTB: case T2_SMLALTT:
    case T2_SMLALD: case T2_SMLALDX: case T2_SMLSLD: case T2_SMLSLDX:
        return UPDATES | PAIR;
    case T2_ASRL: case T2_LSLL: case T2_LSRL:
        return UPDATES | EVEN_AND_ODD;

    case T2_ADR: case T2_LDR:
    case T2_LDRB: case T2_LDRH: case T2_LDRSB: case T2_LDRSH: case T2_LDRT: case T2_LDRBT: case T2_LDRHT:
    case T2_LDRSBT: case T2_LDRSHT: case T2_LDREX: case T2_LDREXB: case T2_LDREXH: case T2_LDA: case T2_LDAB:
    case T2_LDAH: case T2_LDAEX: case T2_LDAEXB: case T2_LDAEXH: case T2_VLDR: case T2_VLDRB: case T2_VLDRH:
    case T2_VLDRW:
        return DEFINES;
    case T2_LDRD:
        return DEFINES | PAIR;
    case T2_STR: case T2_STRB: case T2_STRH: case T2_STRD: case T2_STRT: case T2_STRBT: case T2_STRHT: case T2_STL:
    case T2_STLB: case T2_STLH: case T2_VSTR: case T2_VSTRB: case T2_VSTRH: case T2_VSTRW: case T2_PLD: case T2_PLI:
    case T2_LDC: case T2_LDCL: case T2_LDC2: case T2_LDC2L: case T2_STC: case T2_STCL: case T2_STC2: case T2_STC2L:
        return READS;
    case T2_STREX: case T2_STREXB: case T2_STREXH: case T2_STLEX: case T2_STLEXB: case T2_STLEXH:
        return DEFINES | STATUS_APART;
    case T2_LDM: case T2_LDMDB: case T2_VLDM: case T2_VLDMDB:
        return DEFINES | BASE_AND_LIST;
    case T2_STM: case T2_STMDB: case T2_VSTM: case T2_VSTMDB:
        return READS | BASE_AND_LIST;
    case T2_POP: case T2_VPOP:
        return DEFINES | LIST | MOVES_SP;
    case T2_PUSH: case T2_VPUSH:
        return READS | LIST | MOVES_SP;
    /* Each loads only some lanes of each register. */
    case T2_VLD20: case T2_VLD21: case T2_VLD40: case T2_VLD41: case T2_VLD42: case T2_VLD43:
        return UPDATES | LIST_AND_BASE;
    case T2_VST20: case T2_VST21: case T2_VST40: case T2_VST41: case T2_VST42: case T2_VST43:
        return READS | LIST_AND_BASE;

    case T2_B: case T2_TBB: case T2_TBH: case T2_NOP: case T2_YIELD: case T2_WFE: case T2_WFI: case T2_SEV:
    case T2_CSDB: case T2_SSBB: case T2_PSSBB: case T2_DBG: case T2_DMB: case T2_DSB: case T2_ISB: case T2_CLREX:
    case T2_CPSID: case T2_CPSIE: case T2_UDF: case T2_TRAP: case T2_CDP: case T2_CDP2: case T2_MCR: case T2_MCR2:
    case T2_MCRR: case T2_MCRR2:
        return READS;
    case T2_CBZ: case T2_CBNZ:
        return READS | LOW_REGISTERS;
    case T2_BL: case T2_BLX: case T2_BLXNS:
        return READS | SETS_LR | CALLS;
    case T2_BX:
        return READS | TAIL_CALLS;
    case T2_BXNS:
        return READS | RETURNS;
    case T2_BX_LR: case T2_MOV_PC_LR:
        return READS_LR | RETURNS;
    case T2_IT:
        return READS_FLAGS;
    case T2_DLS:
        return READS | SETS_LR;
    /* wls leaves lr alone when it skips the loop, and sg clears only its lowest bit. */
    case T2_WLS: case T2_LE: case T2_SG:
        return READS | COUNTS_LR;
    case T2_SVC: case T2_BKPT:
        return CALLS_HANDLER;
    case T2_MRS:
        return DEFINES | FROM_SPECIAL;
    case T2_MSR:
        return READS | TO_SPECIAL;
    case T2_MRC_FLAGS: case T2_MRC2_FLAGS:
        return SETS_FLAGS;

    case T2_VADD: case T2_VSUB: case T2_VMUL: case T2_VNMUL: case T2_VDIV: case T2_VSQRT: case T2_VMAXNM:
    case T2_VMINNM: case T2_VRINTA: case T2_VRINTM: case T2_VRINTN: case T2_VRINTP: case T2_VRINTR: case T2_VRINTX:
    case T2_VRINTZ: case T2_VCVT_TO_INT: case T2_VCVT_FROM_INT: case T2_VCVT_TO_DOUBLE: case T2_VCVT_TO_SINGLE:
    case T2_VCVTR: case T2_VCVTA: case T2_VCVTM: case T2_VCVTN: case T2_VCVTP: case T2_VCVTB_FROM_HALF:
    case T2_VCVTT_FROM_HALF:
        return DEFINES | ROUNDS;
    case T2_VMLA: case T2_VMLS: case T2_VNMLA: case T2_VNMLS: case T2_VFMA: case T2_VFMS: case T2_VFNMA: case T2_VFNMS:
    case T2_VCVT_TO_FIXED: case T2_VCVT_FROM_FIXED: case T2_VCVTB_TO_HALF: case T2_VCVTT_TO_HALF:
        return UPDATES | ROUNDS;
    case T2_VCMP: case T2_VCMPE: case T2_VCMP_ZERO: case T2_VCMPE_ZERO:
        return READS | ROUNDS;
    case T2_VMOV_TO_SINGLES:
        return DEFINES | TO_SINGLES;
    case T2_VMOV_FROM_SINGLES:
        return DEFINES | FROM_SINGLES;
    case T2_VADDV:
        return DEFINES | EVEN_RESULT;
    case T2_VMRS:
        return DEFINES | READS_FPSCR;
    case T2_VMRS_FLAGS:
        return READS_FPSCR | SETS_FLAGS;
    case T2_VMSR:
        return READS | SETS_FPSCR;
    }
    // clang-format on
    return 0;
}

static inline unsigned under_condition(const struct t2_op *op, unsigned role) {
    return op->condition != T2_ALWAYS ? role | RA_USE : role;
}

static inline void keep_apart(struct ra_effect *effect, unsigned a, unsigned b, uint8_t bit) {
    effect->fields[a].distinct |= bit;
    effect->fields[b].distinct |= bit;
}

static inline void limit(struct ra_effect *effect, unsigned first, unsigned end, enum t2_class reg_class) {
    for (unsigned i = first; i < end; i++)
        if (effect->fields[i].reg_class)
            effect->fields[i].reg_class = (uint16_t)reg_class;
}

/* A base that is written back differs from each core register of data, though two that are stored may be one. */
static inline void write_back(const struct t2_op *op, struct ra_effect *effect) {
    unsigned base = op->count - 1U;
    effect->fields[base].flags = RA_RMW;
    for (unsigned i = 0; i < base && t2_bank_at(op, i) == T2_CORE; i++)
        keep_apart(effect, i, base, (uint8_t)(2U << i));
}

static void mark_list(struct ra_effect *effect, unsigned first, unsigned end, unsigned order) {
    for (unsigned i = first + 1; i < end; i++)
        effect->fields[i].flags |= (uint16_t)(RA_IN_LIST | order);
}

static void spread_role(struct ra_effect *effect, unsigned end) {
    for (unsigned i = 1; i < end; i++)
        effect->fields[i].flags = effect->fields[0].flags;
}

static void mark_pair(struct ra_effect *effect) {
    spread_role(effect, 2);
    keep_apart(effect, 0, 1, 1);
}

/* The list starts at `first`, after any base. */
static void mark_transfer(const struct t2_op *op, struct ra_effect *effect, unsigned first) {
    unsigned count = op->count;
    spread_role(effect, count);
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

static void mark_long_shift(const struct t2_op *op, struct ra_effect *effect) {
    mark_pair(effect);
    limit(effect, 0, 1, T2_CLASS_EVEN);
    limit(effect, 1, 2, T2_CLASS_ODD);
    if (op->count == 3)
        effect->fields[2].distinct = 1;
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

/* Returns any side effects that depend on the operands. */
static unsigned apply_layout(const struct t2_op *op, struct ra_effect *effect, unsigned layout) {
    switch (layout) {
    case LOW_REGISTERS:
        limit(effect, 0, op->count, T2_CLASS_LOW);
        break;
    case EVEN_RESULT:
        limit(effect, 0, 1, T2_CLASS_EVEN);
        break;
    case PAIR:
        mark_pair(effect);
        break;
    case EVEN_AND_ODD:
        mark_long_shift(op, effect);
        break;
    case STATUS_APART:
        keep_apart(effect, 0, 1, 1);
        keep_apart(effect, 0, 2, 2);
        break;
    case TO_SINGLES:
        spread_role(effect, 2);
        effect->fields[1].flags |= RA_CONSECUTIVE;
        break;
    case FROM_SINGLES:
        mark_pair(effect);
        effect->fields[3].flags |= RA_CONSECUTIVE;
        break;
    case LIST:
    case BASE_AND_LIST:
        mark_transfer(op, effect, layout == BASE_AND_LIST);
        return ra_thumb2_returns(op) ? RETURNS : 0;
    case LIST_AND_BASE:
        spread_role(effect, op->count - 1U);
        mark_list(effect, 0, op->count - 1U, RA_CONSECUTIVE);
        break;
    case FROM_SPECIAL:
        return special_read(op);
    case TO_SPECIAL:
        return special_write(op);
    default:
        break;
    }
    return 0;
}

/* Lists the registers that the op names, and returns its side effects. */
static unsigned add_named(const struct t2_op *op, struct ra_effect *effect, unsigned facts) {
    unsigned count = op->count, layout = facts & LAYOUT_BITS;
    for (unsigned i = 0; i < count; i++) {
        ra_reg reg = op->regs[i];
        unsigned reg_class = t2_is_virtual(reg) ? T2_CLASS_CORE + (unsigned)t2_bank_at(op, i) : t2_bank_class(reg);
        effect->fields[i] = (struct ra_field){reg, RA_USE, (uint16_t)reg_class, 0};
    }
    effect->count = count;
    effect->fields[0].flags = (uint16_t)under_condition(op, facts / READS & RA_RMW);
    if (layout)
        facts |= apply_layout(op, effect, layout);
    if (op->writeback && layout != BASE_AND_LIST) {
        write_back(op, effect);
        facts |= op->regs[0] == T2_PC && ra_thumb2_returns(op) ? RETURNS : 0U;
    }
    if (op->width == T2_NARROW)
        limit(effect, 0, count, T2_CLASS_LOW);
    return facts;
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

static void add_convention(const struct t2_op *op, struct ra_effect *effect, unsigned facts) {
    uint32_t first = effect->count;
    if (facts & CALLS)
        add_all(effect, in_a_call, sizeof in_a_call);
    else if (facts & TAIL_CALLS)
        add_all(effect, in_a_tail_call, sizeof in_a_tail_call);
    else if (facts & RETURNS)
        add_all(effect, in_a_return, sizeof in_a_return);
    else
        add_all(effect, in_a_handler, sizeof in_a_handler);
    for (uint32_t i = first; op->condition != T2_ALWAYS && i < effect->count; i++)
        effect->fields[i].flags |= RA_USE;
}

static void add_status(const struct t2_op *op, struct ra_effect *effect, unsigned facts) {
    static const ra_reg in_bit_order[] = {T2_FLAGS, T2_SATURATED, T2_GE, T2_FPSCR, T2_SP, T2_LR};
    unsigned roles = facts & SIDE_REGISTER_BITS;
    roles |= op->sets_flags ? facts >> 16 & RA_RMW : 0;
    roles |= op->condition != T2_ALWAYS || op->shift == T2_SHIFT_RRX ? READS_FLAGS : 0U;
    while (roles) {
        unsigned at = (unsigned)__builtin_ctz(roles) & ~1U;
        ra_effect_add(effect, in_bit_order[at / 2], under_condition(op, roles >> at & RA_RMW) | RA_IMPLICIT);
        roles &= ~((unsigned)RA_RMW << at);
    }
}

bool ra_thumb2_reg_effect(void *, const void *opaque, struct ra_effect *effect) {
    const struct t2_op *op = opaque;
    if (op->opcode >= T2_OPCODE_COUNT)
        return false;
    unsigned facts = add_named(op, effect, classify(op->opcode));
    add_status(op, effect, facts);
    if ((facts & CONVENTION_BITS) && !op->is_far_jump)
        add_convention(op, effect, facts);
    return true;
}
