/* Renames the registers of a Thumb-2 op, as an allocator needs it.
 *
 * Each register is a source, renamed by the use map, or a destination, renamed by the def map. One that is both has a
 * single field in the encoding, so the maps must agree on it. A destination under a condition is both, as it keeps its
 * value when the op is skipped. The result must still have an encoding.
 *
 * This file shares no table with reg_effect: the sentinel oracle is there to compare the two. */
#include "rewrite/thumb2/rewrite_op.h"

#include "ra/thumb2/encoding.h"

#include <string.h>

/* A new opcode does not compile until it is classified here. */
#pragma GCC diagnostic error "-Wswitch"

/* Which registers an op writes, apart from a base that is written back. A merged one is also a source. */
enum destinations { NONE, FIRST, FIRST_TWO, ALL, ALL_BUT_FIRST, MERGES_ONE, MERGES_TWO, MERGES_FOUR };

/* A bit for each of the op's registers. One in neither set is a source. */
static const struct {
    uint64_t replaced, merged;
} slots_of[] = {
    [FIRST] = {1, 0},      [FIRST_TWO] = {3, 0},  [ALL] = {UINT64_MAX, 0}, [ALL_BUT_FIRST] = {UINT64_MAX - 1, 0},
    [MERGES_ONE] = {0, 1}, [MERGES_TWO] = {0, 3}, [MERGES_FOUR] = {0, 15},
};

static enum destinations destinations_of(enum t2_opcode opcode) {
    // clang-format off
    switch (opcode) {
    /* Comparisons, branches and system ops */
    case T2_CMN: case T2_CMP: case T2_TEQ: case T2_TST: case T2_VCMP: case T2_VCMP_ZERO: case T2_VCMPE:
    case T2_VCMPE_ZERO:
    case T2_B: case T2_BL: case T2_BLX: case T2_BLXNS: case T2_BX: case T2_BX_LR: case T2_BXNS: case T2_CBNZ:
    case T2_CBZ: case T2_DLS: case T2_IT: case T2_LE: case T2_MOV_PC_LR: case T2_TBB: case T2_TBH: case T2_WLS:
    case T2_BKPT: case T2_CLREX: case T2_CPSID: case T2_CPSIE: case T2_CSDB: case T2_DBG: case T2_DMB: case T2_DSB:
    case T2_ISB: case T2_MSR: case T2_NOP: case T2_PSSBB: case T2_SEV: case T2_SG: case T2_SSBB: case T2_SVC:
    case T2_TRAP: case T2_UDF: case T2_VMRS_FLAGS: case T2_VMSR: case T2_WFE: case T2_WFI: case T2_YIELD:
    case T2_CDP: case T2_CDP2: case T2_MCR: case T2_MCR2: case T2_MCRR: case T2_MCRR2: case T2_MRC_FLAGS:
    case T2_MRC2_FLAGS:
        return NONE;

    /* One result */
    case T2_ADC: case T2_ADD: case T2_ADDW: case T2_ADR: case T2_AND: case T2_ASR: case T2_BIC: case T2_EOR:
    case T2_LSL: case T2_LSR: case T2_MOV: case T2_MOVW: case T2_MVN: case T2_NEG: case T2_ORN: case T2_ORR:
    case T2_ROR: case T2_RRX: case T2_RSB: case T2_SBC: case T2_SUB: case T2_SUBW:
    case T2_CINC: case T2_CINV: case T2_CNEG: case T2_CSEL: case T2_CSET: case T2_CSETM: case T2_CSINC: case T2_CSINV:
    case T2_CSNEG: case T2_SEL:
    case T2_CLZ: case T2_PKHBT: case T2_PKHTB: case T2_RBIT: case T2_REV: case T2_REV16: case T2_REVSH: case T2_SBFX:
    case T2_UBFX: case T2_SXTAB: case T2_SXTAB16: case T2_SXTAH: case T2_SXTB: case T2_SXTB16: case T2_SXTH:
    case T2_UXTAB: case T2_UXTAB16: case T2_UXTAH: case T2_UXTB: case T2_UXTB16: case T2_UXTH:
    case T2_MLA: case T2_MLS: case T2_MUL: case T2_SDIV: case T2_UDIV: case T2_SMLABB: case T2_SMLABT: case T2_SMLAD:
    case T2_SMLADX: case T2_SMLATB: case T2_SMLATT: case T2_SMLAWB: case T2_SMLAWT: case T2_SMLSD: case T2_SMLSDX:
    case T2_SMMLA: case T2_SMMLAR: case T2_SMMLS: case T2_SMMLSR: case T2_SMMUL: case T2_SMMULR: case T2_SMUAD:
    case T2_SMUADX: case T2_SMULBB: case T2_SMULBT: case T2_SMULTB: case T2_SMULTT: case T2_SMULWB: case T2_SMULWT:
    case T2_SMUSD: case T2_SMUSDX: case T2_USAD8: case T2_USADA8:
    case T2_QADD: case T2_QDADD: case T2_QDSUB: case T2_QSUB: case T2_SSAT: case T2_SSAT16: case T2_USAT:
    case T2_USAT16:
    case T2_QADD16: case T2_SADD16: case T2_SHADD16: case T2_UADD16: case T2_UHADD16: case T2_UQADD16: case T2_QADD8:
    case T2_SADD8: case T2_SHADD8: case T2_UADD8: case T2_UHADD8: case T2_UQADD8: case T2_QSUB16: case T2_SSUB16:
    case T2_SHSUB16: case T2_USUB16: case T2_UHSUB16: case T2_UQSUB16: case T2_QSUB8: case T2_SSUB8: case T2_SHSUB8:
    case T2_USUB8: case T2_UHSUB8: case T2_UQSUB8: case T2_QASX: case T2_SASX: case T2_SHASX: case T2_UASX:
    case T2_UHASX: case T2_UQASX: case T2_QSAX: case T2_SSAX: case T2_SHSAX: case T2_USAX: case T2_UHSAX: case T2_UQSAX:
    case T2_MRC: case T2_MRC2: case T2_MRS: case T2_TT: case T2_TTA: case T2_TTAT: case T2_TTT: case T2_VMRS:
    case T2_STLEX: case T2_STLEXB: case T2_STLEXH: case T2_STREX: case T2_STREXB: case T2_STREXH:
    case T2_VABS: case T2_VADD: case T2_VDIV: case T2_VMAXNM: case T2_VMINNM: case T2_VMUL: case T2_VNEG: case T2_VNMUL:
    case T2_VSELEQ: case T2_VSELGE: case T2_VSELGT: case T2_VSELVS: case T2_VSQRT: case T2_VSUB: case T2_VRINTA:
    case T2_VRINTM: case T2_VRINTN: case T2_VRINTP: case T2_VRINTR: case T2_VRINTX: case T2_VRINTZ:
    case T2_VCVT_FROM_INT: case T2_VCVT_TO_DOUBLE: case T2_VCVT_TO_INT: case T2_VCVT_TO_SINGLE: case T2_VCVTA:
    case T2_VCVTB_FROM_HALF: case T2_VCVTM: case T2_VCVTN: case T2_VCVTP: case T2_VCVTR: case T2_VCVTT_FROM_HALF:
    case T2_VADDV: case T2_VDUP: case T2_VMOV: case T2_VMOV_CONSTANT: case T2_VMOV_FROM_LANE: case T2_VMOV_FROM_SINGLE:
    case T2_VMOV_QUAD: case T2_VMOV_TO_DOUBLE: case T2_VMOV_TO_SINGLE: case T2_VORR:
        return FIRST;

    /* Two results */
    case T2_MRRC: case T2_MRRC2: case T2_SMULL: case T2_UMULL: case T2_VMOV_FROM_DOUBLE: case T2_VMOV_FROM_SINGLES:
    case T2_VMOV_TO_SINGLES:
        return FIRST_TWO;

    /* Accumulators, writes to part of a register, and encodings with one field for a source and the result */
    case T2_VFMA: case T2_VFMS: case T2_VFNMA: case T2_VFNMS: case T2_VMLA: case T2_VMLS: case T2_VNMLA: case T2_VNMLS:
    case T2_BFC: case T2_BFI: case T2_MOVT: case T2_VCVTB_TO_HALF: case T2_VCVTT_TO_HALF: case T2_VMOV_TO_LANE:
    case T2_ADD_PC: case T2_MULS: case T2_VCVT_FROM_FIXED: case T2_VCVT_TO_FIXED:
        return MERGES_ONE;
    case T2_SMLAL: case T2_SMLALBB: case T2_SMLALBT: case T2_SMLALD: case T2_SMLALDX: case T2_SMLALTB: case T2_SMLALTT:
    case T2_SMLSLD: case T2_SMLSLDX: case T2_UMAAL: case T2_UMLAL: case T2_ASRL: case T2_LSLL: case T2_LSRL:
        return MERGES_TWO;

    /* Memory */
    case T2_LDA: case T2_LDAB: case T2_LDAEX: case T2_LDAEXB: case T2_LDAEXH: case T2_LDAH: case T2_LDR: case T2_LDRB:
    case T2_LDRBT: case T2_LDREX: case T2_LDREXB: case T2_LDREXH: case T2_LDRH: case T2_LDRHT: case T2_LDRSB:
    case T2_LDRSBT: case T2_LDRSH: case T2_LDRSHT: case T2_LDRT: case T2_VLDR: case T2_VLDRB: case T2_VLDRH:
    case T2_VLDRW:
        return FIRST;
    case T2_LDRD:
        return FIRST_TWO;
    case T2_VLD20: case T2_VLD21:
        return MERGES_TWO;
    case T2_VLD40: case T2_VLD41: case T2_VLD42: case T2_VLD43:
        return MERGES_FOUR;
    case T2_STL: case T2_STLB: case T2_STLH: case T2_STR: case T2_STRB: case T2_STRBT: case T2_STRD: case T2_STRH:
    case T2_STRHT: case T2_STRT: case T2_VSTR: case T2_VSTRB: case T2_VSTRH: case T2_VSTRW: case T2_VST20:
    case T2_VST21: case T2_VST40: case T2_VST41: case T2_VST42: case T2_VST43: case T2_LDC: case T2_LDC2: case T2_LDC2L:
    case T2_LDCL: case T2_STC: case T2_STC2: case T2_STC2L: case T2_STCL: case T2_PLD: case T2_PLI:
        return NONE;

    /* Lists, after any base */
    case T2_LDM: case T2_LDMDB: case T2_VLDM: case T2_VLDMDB:
        return ALL_BUT_FIRST;
    case T2_STM: case T2_STMDB: case T2_VSTM: case T2_VSTMDB: case T2_PUSH: case T2_VPUSH:
        return NONE;
    case T2_POP: case T2_VPOP:
        return ALL;
    }
    // clang-format on
    return NONE;
}

void *ra_thumb2_rewrite_op(void *, const void *opaque, const struct ra_map *uses, const struct ra_map *defs,
                           void *scratch) {
    const struct t2_op *op = opaque;
    unsigned count = op->count;
    enum destinations to = destinations_of(op->opcode);
    uint64_t replaced = slots_of[to].replaced;
    uint64_t merged = slots_of[to].merged | (op->condition != T2_ALWAYS ? replaced : 0);
    if (op->writeback)
        merged |= UINT64_C(1) << (*ra_thumb2_rows[op->opcode].syntax == 'w' ? 0 : count - 1);

    struct t2_op *renamed = memcpy(scratch, op, T2_HEAD_SIZE);
    /* A register that moves among the allocatable ones of its bank can only break a rule about its neighbours. */
    bool within_banks = true;
    for (unsigned i = 0; i < count; i++, replaced >>= 1, merged >>= 1) {
        ra_reg from = op->regs[i], reg = ra_map_get(replaced & 1 ? defs : uses, from);
        if ((merged & 1) && ra_map_get(defs, from) != ra_map_get(uses, from))
            return nullptr;
        renamed->regs[i] = reg;
        unsigned bank = t2_bank_class(from);
        within_banks &= bank ? bank == t2_bank_class(reg) : reg == from;
    }
    const char *fault = within_banks ? ra_thumb2_constraint_fault(renamed) : ra_thumb2_register_fault(renamed);
    return fault ? nullptr : renamed;
}
