/* Each rule of the translation, on small pairs of MIR: one allocation that is right, and one that is subtly wrong. */
#include "tests/llvm/tools.h"

#include "ra/text.h"

#include <string.h>

LLVM_SUITE(pairs);

struct pair {
    const char *target; /* options for racheck */
    const char *before, *right, *wrong;
    const char *rule; /* NULL for wrong-value */
};

/* Instructions end in semicolons. Liveness is not tracked, so that the verifier leaves the judging to racheck. */
static void put_function(const char *name, const char *body) {
    struct ra_text text = {};
    ra_text_put(&text, "---\nname: f\nstack:\n  - {id: 0, type: spill-slot, size: 8, alignment: 8}\n"
                       "  - {id: 1, type: spill-slot, size: 16, alignment: 16}\n"
                       "constants:\n  - {id: 0, value: '<4 x i32> zeroinitializer', alignment: 16}\n"
                       "  - {id: 1, value: '<4 x i32> <i32 1, i32 2, i32 3, i32 4>', alignment: 16}\n"
                       "body: |\n  bb.0:\n  ");
    for (; *body; body++)
        ra_text_printf(&text, *body == ';' ? "\n  " : "%c", *body);
    ra_text_put(&text, "\n...\n");
    put_file(name, ra_text_string(&text));
    ra_text_free(&text);
}

static void expect_told_apart(struct pair pair) {
    put_function("before.mir", pair.before);
    put_function("right.mir", pair.right);
    put_function("wrong.mir", pair.wrong);
    expect_run(0, "1 function checked", "racheck %s alloc before.mir right.mir", pair.target);
    expect_run(1, pair.rule ? pair.rule : "[wrong-value]", "racheck %s alloc before.mir wrong.mir", pair.target);
}

#define X86 "--triple x86_64 --features +avx2,+fma"
#define AARCH64 "--triple aarch64"
#define SLOT "%stack.0, 1, $noreg, 0, $noreg"
#define WIDE_SLOT "%stack.1, 1, $noreg, 0, $noreg"
#define FLAGS ", implicit-def $eflags"

Test(pairs, a_folded_slot_may_commute_only_what_commutes) {
#define FOLDED(name) \
    "MOV64mr " SLOT ", $rdi; $rsi = " name "64rm $rsi, " SLOT FLAGS "; $rax = COPY $rsi; RET64 implicit $rax"
#define UNFOLDED(name) \
    "%0:gr64 = COPY $rdi; %1:gr64 = COPY $rsi; %0 = " name "64rr %0, %1" FLAGS "; $rax = COPY %0; RET64 implicit $rax"
    expect_told_apart((struct pair){X86, UNFOLDED("ADD"), FOLDED("ADD"), FOLDED("SUB"), nullptr});
    expect_told_apart((struct pair){X86, UNFOLDED("SUB"),
                                    "MOV64mr " SLOT ", $rdi; SUB64mr " SLOT ", $rsi" FLAGS "; $rax = MOV64rm " SLOT
                                    "; RET64 implicit $rax",
                                    FOLDED("SUB"), nullptr});
}

Test(pairs, a_test_folds_into_a_comparison_with_zero) {
#define COMPARED(with) "MOV32mr " SLOT ", $edi; CMP32mi " SLOT ", " with FLAGS "; RET64 implicit $eflags"
    expect_told_apart((struct pair){X86, "%0:gr32 = COPY $edi; TEST32rr %0, %0" FLAGS "; RET64 implicit $eflags",
                                    COMPARED("0"), COMPARED("1"), nullptr});
}

Test(pairs, commuting_a_conditional_move_reverses_its_condition) {
#define MOVED(condition) \
    "$rsi = CMOV64rr $rsi, $rdi, " condition ", implicit $eflags; $rax = COPY $rsi; RET64 implicit $rax"
    expect_told_apart((struct pair){X86,
                                    "%0:gr64 = COPY $rdi; %0 = CMOV64rr %0, $rsi, 4, implicit $eflags; $rax = COPY %0; "
                                    "RET64 implicit $rax",
                                    MOVED("5"), MOVED("4"), nullptr});
}

Test(pairs, commuting_a_predicated_move_reverses_its_predicate) {
#define PREDICATED(condition) "$r1 = t2MOVCCr $r1, $r0, " condition ", $cpsr; tBX_RET 14, $noreg, implicit $r1"
    expect_told_apart((struct pair){"--triple thumbv7em",
                                    "%0:rgpr = COPY $r0; %0 = t2MOVCCr %0, $r1, 2, $cpsr; $r1 = COPY %0; "
                                    "tBX_RET 14, $noreg, implicit $r1",
                                    PREDICATED("3"), PREDICATED("2"), nullptr});
}

Test(pairs, commuting_a_fused_multiply_changes_its_opcode) {
#define FUSED(order) \
    "$xmm2 = VFMADD" order "PSr $xmm2, $xmm0, $xmm1, implicit $mxcsr; $xmm0 = COPY $xmm2; RET64 implicit $xmm0"
    expect_told_apart((struct pair){X86,
                                    "%0:vr128 = COPY $xmm0; %0 = VFMADD213PSr %0, $xmm1, $xmm2, implicit $mxcsr; "
                                    "$xmm0 = COPY %0; RET64 implicit $xmm0",
                                    FUSED("231"), FUSED("213"), "error: "});
}

Test(pairs, a_constant_is_the_same_however_it_is_made) {
#define STORED(store) store " " SLOT ", 0; $rax = MOV64rm " SLOT "; RET64 implicit $rax"
    expect_told_apart((struct pair){X86,
                                    "undef %0.sub_32bit:gr64_with_sub_8bit = MOV32r0 implicit-def $eflags"
                                    "; $rax = COPY %0; RET64 implicit $rax",
                                    STORED("MOV64mi32"), STORED("MOV32mi"), nullptr});
#define POOLED(entry) "$xmm0 = VPCMPGTDrm $xmm0, $rip, 1, $noreg, %const." entry ", $noreg; RET64 implicit $xmm0"
    expect_told_apart((struct pair){X86, "%0:vr128 = V_SET0; $xmm0 = VPCMPGTDrr $xmm0, %0; RET64 implicit $xmm0",
                                    POOLED("0"), POOLED("1"), nullptr});
}

Test(pairs, a_scalar_load_folds_only_into_a_scalar_op) {
#define POOL "$rip, 1, $noreg, %const.1, $noreg"
#define LOADED " :: (load (s32) from constant-pool); "
#define SCALAR(name) \
    "%0:vr128 = VMOVSSrm " POOL LOADED "$xmm0 = " name " $xmm0, %0, implicit $mxcsr; RET64 implicit $xmm0"
#define SCALAR_FOLDED(name) "$xmm0 = " name " $xmm0, " POOL ", implicit $mxcsr" LOADED "RET64 implicit $xmm0"
    expect_told_apart((struct pair){X86, SCALAR("VSUBSSrr_Int"), SCALAR_FOLDED("VSUBSSrm_Int"),
                                    SCALAR_FOLDED("VADDSSrm_Int"), "[changed-code]"});
    expect_told_apart((struct pair){X86, SCALAR("VSUBPSrr"), SCALAR("VSUBPSrr"), SCALAR_FOLDED("VSUBPSrm"), nullptr});
}

Test(pairs, an_inserted_element_is_picked_by_the_folded_address) {
#define INSERTED(offset) \
    "VMOVAPSmr " WIDE_SLOT ", $xmm1; $xmm0 = VINSERTPSrmi $xmm0, %stack.1, 1, $noreg, " offset \
    ", $noreg, 16; RET64 implicit $xmm0"
    expect_told_apart((struct pair){X86,
                                    "%0:vr128 = COPY $xmm1; $xmm0 = VINSERTPSrri $xmm0, %0, -48; RET64 implicit $xmm0",
                                    INSERTED("12"), INSERTED("8"), nullptr});
}

Test(pairs, a_half_needs_only_two_bytes_of_its_slot) {
#define HALF(offset) \
    "VMOVSHZmr " SLOT ", $xmm1; $xmm0 = VMOVSHZrm_alt %stack.0, 1, $noreg, " offset ", $noreg; RET64 implicit $xmm0"
    expect_told_apart((struct pair){X86 ",+avx512fp16", "%0:fr16x = COPY $xmm1; $xmm0 = COPY %0; RET64 implicit $xmm0",
                                    HALF("0"), HALF("2"), nullptr});
}

Test(pairs, a_constant_load_folds_into_a_push) {
#define STACK ", implicit-def $rsp, implicit $rsp :: (store (s64) into stack)"
#define PUSHED(pool) "PUSH64rmm " pool STACK ", (load (s64) from constant-pool); RET64"
    expect_told_apart(
        (struct pair){X86, "%0:gr64 = MOV64rm " POOL " :: (load (s64) from constant-pool); PUSH64r %0" STACK "; RET64",
                      PUSHED(POOL), PUSHED("$rip, 1, $noreg, %const.0, $noreg"), nullptr});
}

Test(pairs, a_spill_must_be_as_wide_as_its_value) {
#define SPILLED(store) store " " WIDE_SLOT ", $xmm1; $xmm0 = VMOVAPSrm " WIDE_SLOT "; RET64 implicit $xmm0"
    expect_told_apart((struct pair){X86, "%0:vr128 = COPY $xmm1; $xmm0 = COPY %0; RET64 implicit $xmm0",
                                    SPILLED("VMOVAPSmr"), SPILLED("VMOVSDmr"), nullptr});
}

Test(pairs, zeros_above_pass_through_narrow_copies) {
#define WIDENED(def) \
    def "; undef %1.sub_32bit:gr64_with_sub_8bit = COPY %0.sub_32bit; $rax = COPY %1; RET64 implicit $rax"
    expect_told_apart((struct pair){X86,
                                    "%0:gr32 = MOV32rr $edi; %2:gr32 = COPY %0; %1:gr64 = SUBREG_TO_REG 0, %2, "
                                    "%subreg.sub_32bit; $rax = COPY %1; RET64 implicit $rax",
                                    WIDENED("undef %0.sub_32bit:gr64_with_sub_8bit = MOV32rr $edi"),
                                    WIDENED("%0:gr64_with_sub_8bit = COPY $rdi"), nullptr});
}

Test(pairs, a_narrow_copy_does_not_carry_the_bytes_above) {
#define COPIED(copy) "%0:fpr128 = COPY $q1; " copy "; $q0 = COPY %1; RET_ReallyLR implicit $q0"
    expect_told_apart((struct pair){AARCH64, COPIED("%1:fpr128 = COPY %0"), COPIED("%1:fpr128 = COPY %0"),
                                    COPIED("undef %1.dsub:fpr128 = COPY %0.dsub"), nullptr});
}

Test(pairs, a_call_keeps_only_the_low_half_of_a_vector_register) {
#define CALL "BLR $x0, csr_aarch64_aapcs, implicit-def $lr, implicit $sp; "
    expect_told_apart((struct pair){AARCH64, "%0:fpr128 = COPY $q1; " CALL "$q0 = COPY %0; RET_ReallyLR implicit $q0",
                                    "STRQui $q1, %stack.1, 0; " CALL
                                    "$q0 = LDRQui %stack.1, 0; RET_ReallyLR implicit $q0",
                                    "$q8 = COPY $q1; " CALL "$q0 = COPY $q8; RET_ReallyLR implicit $q0", nullptr});
    expect_told_apart((struct pair){AARCH64, "%0:fpr64 = COPY $d1; " CALL "$d0 = COPY %0; RET_ReallyLR implicit $d0",
                                    "$d8 = COPY $d1; " CALL "$d0 = COPY $d8; RET_ReallyLR implicit $d0",
                                    "$d16 = COPY $d1; " CALL "$d0 = COPY $d16; RET_ReallyLR implicit $d0", nullptr});
}

Test(pairs, lanes_of_a_tuple_keep_their_order) {
#define LANES(a, b) "undef %0.dsub" a ":dd = COPY $d4; %0.dsub" b ":dd = COPY $d5; ST1Twov8b %0, $x0; RET_ReallyLR"
    expect_told_apart((struct pair){AARCH64, LANES("0", "1"), "ST1Twov8b $d4_d5, $x0; RET_ReallyLR",
                                    "$d6 = COPY $d4; ST1Twov8b $d5_d6, $x0; RET_ReallyLR", nullptr});
#define APART(a, b) \
    "undef %0.dsub" a ":qq = COPY $d4; %0.dsub" b ":qq = COPY $d5; ST1Twov8b %0.dsub_dsub1, $x0; RET_ReallyLR"
    expect_told_apart((struct pair){AARCH64, LANES("0", "1"), APART("", "1"), APART("1", ""), nullptr});
}

Test(pairs, a_narrow_value_leaves_the_rest_of_its_lane_undefined_and_no_more) {
#define LOADED_HALF(lane, pair) lane " = VLDRH $r1, 0, 14, $noreg; VSTRD " pair ", $r0, 0, 14, $noreg"
    expect_told_apart((struct pair){"--triple thumbv8.1m.main --features +fullfp16",
                                    "%0:dpr_vfp2 = COPY $d0; " LOADED_HALF("%0.ssub_0", "%0"),
                                    LOADED_HALF("$s0", "$d0"), LOADED_HALF("$s2", "$d1"), nullptr});
}

Test(pairs, a_lost_lane_is_in_doubt_only_if_it_may_have_been_spare) {
#define STORED_PAIR(pair) "VSTRD " pair ", $r0, 0, 14, $noreg; "
#define AT_ONCE "%0:dpr_vfp2 = COPY $d0; "
#define BY_LANE "undef %0.ssub_0:dpr_vfp2 = COPY $s0; %0.ssub_1:dpr_vfp2 = COPY $s1; "
    static const struct {
        int status;
        const char *before, *after;
    } pairs[] = {
        {3, AT_ONCE STORED_PAIR("%0"), "$s0 = COPY $s4; " STORED_PAIR("$d0")},
        {3, AT_ONCE STORED_PAIR("%0"), "$s1 = COPY $s4; " STORED_PAIR("$d0")},
        {1, AT_ONCE STORED_PAIR("%0"), STORED_PAIR("$d1")},
        {1, BY_LANE STORED_PAIR("%0"), "$s1 = COPY $s4; " STORED_PAIR("$d0")},
        {3, BY_LANE STORED_PAIR("%0") STORED_PAIR("%0"), STORED_PAIR("$d0") "$s1 = COPY $s4; " STORED_PAIR("$d0")},
    };
    for (size_t i = 0; i < RA_COUNT_OF(pairs); i++) {
        put_function("before.mir", pairs[i].before);
        put_function("after.mir", pairs[i].after);
        expect_run(pairs[i].status, pairs[i].status == 1 ? "[wrong-value]" : "a lane was lost",
                   "racheck --triple thumbv8.1m.main --features +mve.fp alloc before.mir after.mir");
    }
    /* Here the allocator knows nothing of lanes. */
    expect_run(1, "[wrong-value]", "racheck --triple thumbv7em --cpu cortex-m4 alloc before.mir after.mir");
}

Test(pairs, an_instruction_that_computes_may_move_or_go) {
#define DIVIDED(code) code "; RET_ReallyLR implicit $x0, implicit $x1"
    expect_told_apart((struct pair){AARCH64,
                                    DIVIDED("$x0 = UDIVXr $x2, $x3; $x1 = SDIVXr $x2, $x3; %0:gpr64 = CLZXr $x2"),
                                    DIVIDED("$x1 = SDIVXr $x2, $x3; $x0 = UDIVXr $x2, $x3"),
                                    DIVIDED("$x1 = UDIVXr $x2, $x3; $x0 = SDIVXr $x2, $x3"), nullptr});
}

Test(pairs, a_load_may_not_move_past_a_store) {
#define LOAD "$x2 = LDRXui $x0, 0 :: (load (s64)); "
#define STORE "STRXui $x1, $x0, 0 :: (store (s64)); "
    expect_told_apart((struct pair){AARCH64, LOAD STORE "RET_ReallyLR implicit $x2",
                                    LOAD LOAD STORE "RET_ReallyLR implicit $x2", STORE LOAD "RET_ReallyLR implicit $x2",
                                    nullptr});
}

Test(pairs, a_reserved_register_is_not_to_be_handed_out) {
#define THROUGH(reg) reg " = COPY $x1; $x0 = COPY " reg "; RET_ReallyLR implicit $x0"
    expect_told_apart((struct pair){AARCH64 " --features +reserve-x18", THROUGH("%0:gpr64"), THROUGH("$x17"),
                                    THROUGH("$x18"), nullptr});
}

Test(pairs, an_early_def_may_not_land_on_a_use) {
#define EXCLUSIVE(reg) "early-clobber " reg " = STXRX $x1, $x2; $w0 = COPY " reg "; RET_ReallyLR implicit $w0"
    expect_told_apart(
        (struct pair){AARCH64, EXCLUSIVE("%0:gpr32"), EXCLUSIVE("$w3"), EXCLUSIVE("$w1"), "[broken-constraint]"});
}

Test(pairs, an_extension_folds_into_the_matching_load) {
#define EXTENDED(load) "SD $x11, %stack.0, 0; $x10 = " load " %stack.0, 0; PseudoRET implicit $x10"
    expect_told_apart((struct pair){"--triple riscv64",
                                    "%0:gpr = COPY $x11; $x10 = ADDIW %0, 0; PseudoRET implicit $x10", EXTENDED("LW"),
                                    EXTENDED("LWU"), nullptr});
}

Test(pairs, a_move_of_a_first_element_folds_into_a_load) {
#define ELEMENT(load) "VS1R_V $v8, %stack.1; $x10 = " load " %stack.1, 0; PseudoRET implicit $x10"
    expect_told_apart((struct pair){"--triple riscv64 --features +v",
                                    "%0:vr = COPY $v8; $x10 = PseudoVMV_X_S %0, 4; PseudoRET implicit $x10",
                                    ELEMENT("LH"), ELEMENT("LB"), nullptr});
}

Test(pairs, a_simplified_instruction_is_neither_a_pass_nor_a_fault) {
    put_function("before.mir", "%0:gpr = COPY $x11; $x10 = XOR %0, %0; PseudoRET implicit $x10");
    put_function("after.mir", "$x10 = ADDI $x0, 0; PseudoRET implicit $x10");
    expect_run(3, "how the target simplified XOR", "racheck --triple riscv64 alloc before.mir after.mir");
}

Test(pairs, a_branch_may_be_reversed_with_its_targets) {
#define BRANCH(condition, a, b) \
    "successors: %bb.1, %bb.2; t2Bcc %bb." a ", " condition ", $cpsr; t2B %bb." b ", 14, $noreg;bb.1:; " \
    "tBX_RET 14, $noreg, implicit $r0;bb.2:; tBX_RET 14, $noreg, implicit $r1"
    expect_told_apart((struct pair){"--triple thumbv7em", BRANCH("0", "1", "2"), BRANCH("1", "2", "1"),
                                    BRANCH("1", "1", "2"), "error: "});
}

Test(pairs, unwinding_leaves_at_the_call_and_enters_at_the_label) {
#define INVOKE(early, late, pad) \
    "successors: %bb.1, %bb.2; " early "EH_LABEL <mcsymbol a>; " CALL "EH_LABEL <mcsymbol b>; " late \
    "B %bb.1;bb.1:; RET_ReallyLR;bb.2 (landing-pad):; " pad "; RET_ReallyLR implicit $x2"
    expect_told_apart((struct pair){
        AARCH64, INVOKE("%0:gpr64 = COPY $x19; ", "", "EH_LABEL <mcsymbol c>; $x2 = COPY %0"),
        INVOKE("STRXui $x19, %stack.0, 0; ", "", "EH_LABEL <mcsymbol c>; $x2 = LDRXui %stack.0, 0"),
        INVOKE("", "STRXui $x19, %stack.0, 0; ", "EH_LABEL <mcsymbol c>; $x2 = LDRXui %stack.0, 0"), nullptr});
}

Test(pairs, asm_goto_leaves_in_mid_block) {
#define GOTO(early, late, use) \
    "successors: %bb.1, %bb.2; " early "INLINEASM_BR &\"\", 1, 13, %bb.2; " late \
    "B %bb.1;bb.1:; RET_ReallyLR;bb.2 (inlineasm-br-indirect-target):; $x2 = COPY " use "; RET_ReallyLR implicit $x2"
    expect_told_apart((struct pair){AARCH64, GOTO("%0:gpr64 = COPY $x1; ", "", "%0"),
                                    GOTO("$x9 = COPY $x1; ", "", "$x9"), GOTO("", "$x9 = COPY $x1; ", "$x9"), nullptr});
}

Test(pairs, the_output_of_asm_goto_has_no_zeros_above_on_either_way_out) {
#define OUTPUT(reg, widened) \
    "successors: %bb.1, %bb.2; " reg " = COPY $wzr; INLINEASM_BR &\"\", 1, 10, def " reg ", 13, %bb.2; " \
    "B %bb.1;bb.1:; RET_ReallyLR;bb.2 (inlineasm-br-indirect-target):; " widened "; RET_ReallyLR implicit $x2"
    expect_told_apart((struct pair){AARCH64, OUTPUT("%0:gpr32", "undef %1.sub_32:gpr64 = COPY %0; $x2 = COPY %1"),
                                    OUTPUT("$w2", ""), OUTPUT("$w3", ""), nullptr});
}

Test(pairs, a_use_of_a_slot_that_is_not_modelled_is_no_pass) {
    put_function("before.mir", "$rax = COPY $rdi; RET64 implicit $rax");
    put_function("after.mir", "$rcx = LEA64r " SLOT "; $rax = COPY $rdi; RET64 implicit $rax");
    expect_run(3, "what LEA64r does to a spill slot is not modelled", "racheck " X86 " alloc before.mir after.mir");
}
