/* Each kind of fault that backends have, on each target, as a claims line. RISC-V has no flags, so there a register
 * stands in for them. */
#include "tests/execution/support.h"

/* A high register, a far offset or a pseudo-op makes the encoding longer than the estimate. */
Test(thumb2, size) {
    EXPECT_ROWS(".target thumb2", {"adds r8, r9, r10 // ra: defs=r8,flags uses=r9,r10 size=2", "size-mismatch"},
                {"ldr r0, [r1, #256] // ra: defs=r0 uses=r1 size=2", "size-mismatch"},
                {"movw r0, #1; movt r0, #2 // ra: defs=r0 size=4", "size-mismatch"},
                {"moveq r0, r1 // ra: defs=r0 uses=r0,r1,flags size=4", "size-mismatch"},
                {"bl far // ra: defs=lr size=2", "size-mismatch"}, {"mov r0, r1 // ra: defs=r0 uses=r1 size<=4", ""},
                {"mov.w r0, r1 // ra: defs=r0 uses=r1 size<=2", "size-mismatch"});
}

/* An expansion writes its result while an input is still needed. */
Test(thumb2, overlap) {
    EXPECT_ROWS(".target thumb2", {"udiv r0, r1, r2; mls r0, r0, r2, r1 // ra: defs=r0 uses=r1,r2", "early-clobber r0"},
                {"ldr r0, [r2]; ldr r1, [r2, #4] // ra: defs=r0,r1 uses=r2", "early-clobber r0"},
                {"Rem // ra: defs=r0 uses=r1,r2 bytes=b1fbf2f000fb1210", "early-clobber r0"},
                {"vmov.f32 s0, s1; vsub.f32 s0, s0, s2 // ra: defs=s0 uses=s1,s2", "early-clobber s0"});
}

/* An expansion borrows a register and does not say so. */
Test(thumb2, hidden_write) {
    EXPECT_ROWS(
        ".target thumb2", {"lsr r11, r1, #1; eor r0, r1, r11 // ra: defs=r0 uses=r1", "hidden-write r11"},
        {"push {r4}; mov r4, #1 // ra: defs=sp uses=sp,r4", "hidden-write r4"},
        {"push {r4, r5}; mov r4, r1; pop {r5}; pop {r4} // ra: uses=r1,r4,r5", "hidden-write r4, hidden-write r5"},
        {"cmp r0, #200; it eq; moveq r4, #1 // ra: uses=r0 clobbers=flags", "hidden-write r4"},
        {"vmov s15, r1; vcvt.f32.s32 s0, s15 // ra: defs=s0 uses=r1", "hidden-write s15"},
        {"vmov.f64 d1, d2 // ra: uses=d2", "hidden-write d1"},
        {"ldr r0, [sp], #4 // ra: defs=r0 uses=sp", "hidden-write sp"}, {"bl callee // ra: defs=", "hidden-write lr"});
}

/* Flags are written or read, but not declared. */
Test(thumb2, flags) {
    EXPECT_ROWS(".target thumb2", {"adds r0, r1, r2 // ra: defs=r0 uses=r1,r2", "hidden-write flags"},
                {"Zero // ra: defs=r0 bytes=0020", "hidden-write flags"},
                {"adc r0, r1, r2 // ra: defs=r0 uses=r1,r2", "hidden-read flags"},
                {"bne away // ra: defs=", "hidden-read flags"},
                {"tst r0, r1 // ra: defs=flags uses=r0,r1", "hidden-read flags"});
}

/* An accumulator is listed as write-only, a partial write as a full one, a second result as a source. */
Test(thumb2, role) {
    EXPECT_ROWS(".target thumb2", {"umlal r0, r1, r2, r3 // ra: defs=r0,r1 uses=r0,r2,r3", "hidden-read r1"},
                {"movt r0, #1 // ra: defs=r0", "hidden-read r0"},
                {"moveq r0, r1 // ra: defs=r0 uses=r1,flags", "hidden-read r0"},
                {"umull r0, r1, r2, r3 // ra: defs=r0 uses=r1,r2,r3", "hidden-write r1"},
                {"str r0, [r1] // ra: uses=r1", "hidden-read r0"},
                {"strex r0, r1, [r2] // ra: defs=r0 uses=r2", "hidden-read r1"},
                {"cmp r0, r1 // ra: uses=r0 clobbers=flags", "hidden-read r1"},
                {"vadd.f64 d0, d1, d2 // ra: defs=d0 uses=d1", "hidden-read d2"},
                {"bx r3 // ra: defs=", "hidden-read r3"},
                {"movw r12, #0x1234; movt r12, #0x77; cmp r0, r12; it eq; moveq r4, r5 // ra: defs=r4 uses=r0,r4 "
                 "clobbers=flags,r12",
                 "hidden-read r5"});
}

/* A register overflows its field, and the op becomes another. */
Test(thumb2, encoding) {
    EXPECT_ROWS(".target thumb2",
                {"Mov { rd: R8, imm: 1 } // ra: defs=r8 bytes=0128", "hidden-write flags, unwritten-def r8"},
                {"Unhandled // ra: defs=r0 uses=r1 bytes=00bf", "unwritten-def r0"},
                {"HalfOfOne // ra: defs=r0 uses=r1 bytes=01eb", "bad-encoding"},
                {"Garbage // ra: bytes=ffffffff", "bad-encoding"});
}

/* What cannot be run is neither a pass nor a fault. */
Test(thumb2, unchecked) {
    EXPECT_ROWS(
        ".target thumb2", {"b . // ra: defs=", "unchecked: it does not end"},
        {"spin: nop; b spin // ra: defs=", "unchecked: it does not end"},
        {"svc #0 // ra: defs=r0", "unchecked: it makes a system call"}, {"udf #0 // ra: defs=", "unchecked: it traps"},
        {"csel r0, r1, r2, eq // ra: defs=r0 uses=r1,r2,flags size=4", "unchecked: the emulator lacks an instruction"},
        {"add r0, %1, r2 // ra: defs=r0 uses=%1,r2", "unchecked: it has virtual registers"},
        {"bl callee // ra: defs=r0,lr", "unchecked: a def is left to the code that it calls"},
        {"push {lr}; bl callee; pop {lr} // ra: defs=", "unchecked: it goes on after a call"});
}

Test(aarch64, size) {
    EXPECT_ROWS(".target aarch64", {"mov x0, #1; movk x0, #2, lsl #16 // ra: defs=x0 size=4", "size-mismatch"},
                {"add x0, x1, x2 // ra: defs=x0 uses=x1,x2 size=8", "size-mismatch"});
}

Test(aarch64, overlap) {
    EXPECT_ROWS(".target aarch64",
                {"udiv x0, x1, x2; msub x0, x0, x2, x1 // ra: defs=x0 uses=x1,x2", "early-clobber x0"},
                {"1: ldaxr w0, [x1]; stlxr w17, w2, [x1]; cbnz w17, 1b // ra: defs=w0 uses=x1,w2 clobbers=x17",
                 "early-clobber w0"},
                {"mov v0.16b, v1.16b; bsl v0.16b, v2.16b, v3.16b // ra: defs=v0 uses=v1,v2,v3", "early-clobber v0"});
}

Test(aarch64, hidden_write) {
    EXPECT_ROWS(".target aarch64", {"mov x16, #4096; ldr x0, [x1, x16] // ra: defs=x0 uses=x1", "hidden-write x16"},
                {"fmov d31, x1; cnt v31.8b, v31.8b; fmov x0, d31 // ra: defs=x0 uses=x1", "hidden-write v31"},
                {"str d8, [sp, #-16]!; movi v8.2d, #0; ldr d8, [sp], #16 // ra: defs=", "hidden-write v8"},
                {"str w9, [sp, #-16]!; mov x9, #0; ldr w9, [sp], #16 // ra: defs=", "hidden-write x9"});
}

Test(aarch64, flags) {
    EXPECT_ROWS(".target aarch64", {"cmp x1, x2; cset x0, eq // ra: defs=x0 uses=x1,x2", "hidden-write flags"},
                {"csel x0, x1, x2, eq // ra: defs=x0 uses=x1,x2", "hidden-read flags"});
}

Test(aarch64, role) {
    EXPECT_ROWS(".target aarch64", {"fmla v0.2d, v1.2d, v2.2d // ra: defs=v0 uses=v1,v2", "hidden-read v0"},
                {"movk x0, #1, lsl #48 // ra: defs=x0", "hidden-read x0"},
                {"ins v0.s[1], w1 // ra: defs=v0 uses=w1", "hidden-read v0"},
                {"ldp x0, x1, [x2] // ra: defs=x0 uses=x1,x2", "hidden-write x1"},
                {"add x0, x1, x2 // ra: defs=x0 uses=x1,w2", "hidden-read x2"},
                {"add w0, w1, w2 // ra: defs=w0 uses=w1", "hidden-read w2"},
                {"ldr xzr, [x1] // ra: defs=", "hidden-read x1"},
                {"cas x0, x1, [x2] // ra: defs=x0 uses=x0,x2", "hidden-read x1"},
                {"stxr w0, x1, [x2] // ra: defs=w0 uses=x2", "hidden-read x1"});
}

Test(aarch64, encoding) {
    EXPECT_ROWS(".target aarch64", {"Add { rd: X31 } // ra: defs=x5 uses=x1,x2 bytes=3f00028b", "unwritten-def x5"},
                {"Short // ra: bytes=1f20", "bad-encoding"}, {"Garbage // ra: bytes=ffffffff", "bad-encoding"});
}

Test(aarch64, unchecked) {
    EXPECT_ROWS(".target aarch64", {"b . // ra: defs=", "unchecked: it does not end"},
                {"svc #0 // ra: defs=x0", "unchecked: it makes a system call"},
                {"msr sctlr_el1, x0 // ra: uses=x0", "unchecked: it has a system instruction"},
                {"add z0.s, z1.s, z2.s // ra: defs=z0 uses=z1,z2", "unchecked: the emulator lacks an instruction"});
}

Test(riscv64, size) {
    EXPECT_ROWS(".target riscv64", {"li a0, 0x12345678 // ra: defs=a0 size=4", "size-mismatch"},
                {"sub a0, a1, s2 // ra: defs=a0 uses=a1,s2 size=2", "size-mismatch"},
                {"c.mv a0, a1 // ra: defs=a0 uses=a1 size=4", "size-mismatch"});
}

Test(riscv64, overlap) {
    EXPECT_ROWS(".target riscv64",
                {"div a0, a1, a2; mul a0, a0, a2; sub a0, a1, a0 // ra: defs=a0 uses=a1,a2", "early-clobber a0"},
                {"mv a0, a1; bnez a3, 1f; mv a0, a2; 1: // ra: defs=a0 uses=a1,a2,a3", "early-clobber a0"});
}

Test(riscv64, hidden_write) {
    EXPECT_ROWS(
        ".target riscv64", {"lui t6, 1; add t6, t6, a1; ld a0, 0(t6) // ra: defs=a0 uses=a1", "hidden-write t6"},
        {"lui x31, 1; add x10, x31, x11 // ra: defs=x10 uses=x11", "hidden-write x31"},
        {"li gp, 0 // ra: defs=", "hidden-write gp"},
        {"fcvt.d.l ft11, a1; fmv.x.d a0, ft11 // ra: defs=a0 uses=a1", "hidden-write ft11"},
        {"addi sp, sp, -16; sw s1, 0(sp); li s1, 1; lw s1, 0(sp); addi sp, sp, 16 // ra: defs=", "hidden-write s1"});
}

Test(riscv64, flags) {
    EXPECT_ROWS(".target riscv64", {"sltu t0, a1, a2; add a0, a0, t0 // ra: defs=a0 uses=a0,a1,a2", "hidden-write t0"},
                {"bnez t0, away // ra: defs=", "hidden-read t0"});
}

Test(riscv64, role) {
    EXPECT_ROWS(".target riscv64", {"c.add a0, a1 // ra: defs=a0 uses=a1", "hidden-read a0"},
                {"fmadd.d fa0, fa1, fa2, fa0 // ra: defs=fa0 uses=fa1,fa2", "hidden-read fa0"},
                {"beqz a2, 1f; mv a0, a1; 1: // ra: defs=a0 uses=a1,a2", "hidden-read a0"},
                {"amoadd.d a0, a1, (a2) // ra: uses=a0,a1,a2", "hidden-write a0"},
                {"sc.d a0, a1, (a2) // ra: defs=a0 uses=a2", "hidden-read a1"});
}

Test(riscv64, encoding) {
    EXPECT_ROWS(".target riscv64",
                {"CSub { rd: X16 } // ra: defs=x16 uses=x9 bytes=058c", "hidden-write x8, unwritten-def x16"},
                {"Short // ra: bytes=3305", "bad-encoding"}, {"Garbage // ra: bytes=ffffffff", "bad-encoding"});
}

Test(riscv64, unchecked) {
    EXPECT_ROWS(".target riscv64", {"j . // ra: defs=", "unchecked: it does not end"},
                {"ecall // ra: defs=a0", "unchecked: it makes a system call"},
                {"csrw satp, a0 // ra: uses=a0", "unchecked: it has a system instruction"},
                {"cpop a0, a1 // ra: defs=a0 uses=a1 size=4", "unchecked: the emulator lacks an instruction"});
}

Test(x86_64, size) {
    EXPECT_ROWS(".target x86-64", {"mov r8d, ecx // ra: defs=r8 uses=ecx size=2", "size-mismatch"},
                {"mov rax, [rbx + 128] // ra: defs=rax uses=rbx size=4", "size-mismatch"},
                {"movl %ecx, %eax // ra: defs=eax uses=ecx size=3", "size-mismatch"});
}

Test(x86_64, overlap) {
    EXPECT_ROWS(".target x86-64",
                {"mov rax, rbx; sub rax, rcx // ra: defs=rax,flags uses=rbx,rcx", "early-clobber rax"},
                {"xor eax, eax; cmp rbx, rcx; sete al // ra: defs=rax,flags uses=rbx,rcx", "early-clobber rax"},
                {"movaps xmm0, xmm1; subps xmm0, xmm2 // ra: defs=xmm0 uses=xmm1,xmm2", "early-clobber xmm0"});
}

Test(x86_64, hidden_write) {
    EXPECT_ROWS(".target x86-64", {"mul rbx // ra: defs=rax,flags uses=rax,rbx", "hidden-write rdx"},
                {"movabs r11, 0x123456789; mov [rdi], r11 // ra: uses=rdi", "hidden-write r11"},
                {"movq xmm15, rbx; movq rax, xmm15 // ra: defs=rax uses=rbx", "hidden-write xmm15"},
                {"movzx eax, bl // ra: defs=al uses=bl", "hidden-write rax"},
                {"rdtsc // ra: defs=rax", "hidden-write rdx"},
                {"cmp rbx, 0x1234567; jne 1f; mov r9, 1; 1: // ra: uses=rbx clobbers=flags", "hidden-write r9"});
}

Test(x86_64, flags) {
    EXPECT_ROWS(".target x86-64", {"xor eax, eax // ra: defs=rax", "hidden-write flags"},
                {"div rcx // ra: defs=rax,rdx uses=rax,rdx,rcx", "hidden-write flags"},
                {"cmove rax, rbx // ra: defs=rax uses=rax,rbx", "hidden-read flags"},
                {"inc rax // ra: defs=rax,flags uses=rax", "hidden-read flags"});
}

Test(x86_64, role) {
    EXPECT_ROWS(".target x86-64", {"add rax, rbx // ra: defs=rax,flags uses=rbx", "hidden-read rax"},
                {"mov al, bl // ra: defs=rax uses=rbx", "hidden-read rax"},
                {"cvtsi2sd xmm0, rax // ra: defs=xmm0 uses=rax", "hidden-read xmm0"},
                {"vaddsd xmm0, xmm9, xmm2 // ra: defs=xmm0 uses=xmm2", "hidden-read xmm9"},
                {"mulx rax, rbx, rcx // ra: defs=rax uses=rbx,rcx,rdx", "hidden-write rbx"},
                {"div rcx // ra: defs=rax,rdx,flags uses=rax,rcx", "hidden-read rdx"},
                {"lock cmpxchg [rdi], rbx // ra: defs=rax,flags uses=rax,rdi", "hidden-read rbx"},
                {"rep stosb // ra: defs=rcx,rdi uses=rcx,rdi", "hidden-read rax"});
}

Test(x86_64, encoding) {
    EXPECT_ROWS(".target x86-64",
                {"Mov { rd: R8 } // ra: defs=r8 uses=rbx bytes=4889d8", "hidden-write rax, unwritten-def r8"},
                {"Short // ra: bytes=488b", "bad-encoding"}, {"Garbage // ra: bytes=06", "bad-encoding"});
}

Test(x86_64, unchecked) {
    EXPECT_ROWS(".target x86-64", {"jmp . // ra: defs=", "unchecked: it does not end"},
                {"syscall // ra: defs=rax", "unchecked: it makes a system call"},
                {"mov cr3, rax // ra: uses=rax", "unchecked: it has a system instruction"},
                {"vaddps ymm0, ymm1, ymm2 // ra: defs=ymm0 uses=ymm1,ymm2", "unchecked: the emulator lacks this form"},
                {"vsubps xmm0, xmm1, xmm0 // ra: defs=xmm0 uses=xmm0,xmm1", "unchecked: the emulator lacks this form"},
                {"bextr eax, ebx, ecx // ra: defs=eax,flags uses=ebx,ecx",
                 "unchecked: the emulator gets the 32-bit bextr wrong"},
                {"fld1 // ra: defs=st0", "unchecked: it moves the top of the x87 stack"},
                {"mov [rip], rax; nop // ra: uses=rax", "unchecked: it stores into its own code"});
}

Test(faults, a_store_exclusive_can_fail) {
#define THUMB_LOOP "1: ldrex r0, [r1]; add r0, r2; strex r3, r0, [r1]; cmp r3, #0; bne 1b // ra: defs=r0,r3 uses=r1,r2 "
#define A64_LOOP "1: ldxp x0, x4, [x1]; stxp w3, x2, x4, [x1]; cbnz w3, 1b // ra: defs=x0,x3,x4 uses=x1,x2 "
#define RISCV_LOOP "1: lr.d a0, (a1); sc.d a3, a2, (a1); bnez a3, 1b // ra: defs=a0,a3 uses=a1,a2 "
    EXPECT_ROWS(".target thumb2\n.untracked flags", {THUMB_LOOP "early=r0,r3", ""},
                {THUMB_LOOP "early=r0", "early-clobber r3"});
    EXPECT_ROWS(".target aarch64", {A64_LOOP "early=x0,x3,x4", ""}, {A64_LOOP "early=x0,x4", "early-clobber x3"});
    EXPECT_ROWS(".target riscv64", {RISCV_LOOP "early=a0,a3", ""}, {RISCV_LOOP "early=a0", "early-clobber a3"},
                {"1: lr.d a0, (a1); sc.d t0, a0, (a1); beqz t0, 2f; addi t1, t1, 1; j 1b; 2: "
                 "// ra: defs=a0 uses=a1 clobbers=t0 early=a0",
                 "hidden-write t1"});
}

Test(faults, what_goes_to_a_system_register_is_read) {
    EXPECT_ROWS(".target thumb2", {"msr basepri, r1 // ra: uses=r1", ""},
                {"msr basepri, r1 // ra: size=4", "hidden-read r1"},
                {"mrs r3, primask; cpsid i; msr primask, r3 // ra: clobbers=r3", ""});
    EXPECT_ROWS(".target aarch64", {"msr fpcr, x1 // ra: uses=x1", ""}, {"dc cvau, x1 // ra: size=4", "hidden-read x1"},
                {"mrs x9, nzcv; cmp x1, x2; cset x0, eq; msr nzcv, x9 // ra: defs=x0 uses=x1,x2 clobbers=x9", ""},
                {"pacia x0, x1 // ra: uses=x0", "unchecked: the emulator does not authenticate"});
    EXPECT_ROWS(".target riscv64", {"fsrm a0, a1 // ra: defs=a0 uses=a1", ""}, {"fsrmi a0, 3 // ra: defs=a0", ""},
                {"fsrm a0, a1 // ra: defs=a0", "hidden-read a1"});
}
