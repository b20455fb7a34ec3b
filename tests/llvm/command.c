/* IR, bitcode and MIR on the command line. */
#include "tests/llvm/tools.h"

LLVM_SUITE(command);

/* What LLVM held when it gave up is never freed. */
#define LEAKING "ASAN_OPTIONS=detect_leaks=0 "

static void make_mir(const char *triple) {
    expect_run(0, "",
               "$BIN/llc -mtriple=%s -stop-before=greedy pressure.ll -o before.mir && "
               "$BIN/llc -mtriple=%s -stop-after=virtregrewriter pressure.ll -o after.mir",
               triple, triple);
}

Test(command, compiles_ir_and_bitcode) {
    expect_run(0, "2 functions checked, 0 unchecked", "racheck --triple x86_64 pressure.ll extend.ll");
    expect_run(0, "1 function checked", "$BIN/llvm-as pressure.ll && racheck -O0 --triple aarch64 pressure.bc");
    expect_run(0, "1 function checked", "racheck --triple thumbv7em --cpu cortex-m4 --allocator pbqp pressure.ll");
    expect_run(0, "1 function checked", "racheck --triple riscv64 --allocator fast pressure.ll");
    expect_run(0, "1 function checked", "racheck -O0 --triple x86_64 --allocator greedy pressure.ll");
}

Test(command, takes_files_as_editors_save_them) {
    make_mir("x86_64");
    expect_run(
        0, "",
        "for file in pressure.ll before.mir after.mir; do sed -i -e 's/$/\\r/' -e '1s/^/\\xef\\xbb\\xbf/' $file; done");
    expect_run(0, "1 function checked", "racheck --triple x86_64 pressure.ll");
    expect_run(0, "1 function checked", "racheck alloc before.mir after.mir");
}

Test(command, refuses_ir_that_is_bad) {
    put_file("syntax.ll", "define void @f() {\n  retire void\n}\n");
    expect_run(2, "syntax.ll:2: error: ", "racheck syntax.ll");
    put_file("invalid.ll", "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 %a, 1\n  ret i32 %a\n}\n");
    expect_run(2, "the IR is not valid", "racheck invalid.ll");
    put_file("empty.ll", "declare void @f()\n");
    expect_run(2, "nothing to check", "racheck empty.ll");
    expect_run(2, "cut.bc", "$BIN/llvm-as extend.ll && head -c 200 extend.bc >cut.bc && racheck cut.bc");
}

Test(command, refuses_names_that_llvm_does_not_know) {
    expect_run(2, "no target for the triple 'nonesuch'", "racheck --triple nonesuch extend.ll");
    expect_run(2, "'x86_64-linx-gnu'", "racheck --triple x86_64-linx-gnu extend.ll");
    expect_run(2, "'thumbv99'", "racheck --triple thumbv99 extend.ll");
    expect_run(2, "'aarch64-linux-knu'", "racheck --triple aarch64-linux-knu extend.ll");
    expect_run(2, "no processor 'cortex-m4' for x86_64", "racheck --triple x86_64 --cpu cortex-m4 extend.ll");
    expect_run(2, "no feature 'avx9'", "racheck --triple x86_64 --features +avx2,-avx9 extend.ll");
    expect_run(2, "'avx2' must start with + or -", "racheck --triple x86_64 --features avx2 extend.ll");
    expect_run(0, "", "racheck --triple x86_64-any-linux-gnu --cpu haswell --features +bmi,-avx2 extend.ll");
    expect_run(0, "",
               "racheck --triple thumbv7em-none-eabihf extend.ll && racheck --triple riscv32-unknown-elf extend.ll");
    make_mir("x86_64");
    expect_run(2, "no processor 'nonesuch'", "racheck --cpu nonesuch alloc before.mir after.mir");
}

Test(command, survives_what_llvm_cannot_compile) {
    put_file("foreign.ll", "define i64 @f() {\n  %time = call i64 @llvm.x86.rdtsc()\n  ret i64 %time\n}\n");
    expect_run(2, "foreign.ll: error: LLVM cannot", LEAKING "racheck --triple aarch64 foreign.ll");
    put_file("assembly.ll", "define void @f() {\n  call void asm sideeffect \"nonesuch\", \"\"()\n  ret void\n}\n");
    expect_run(2, "nonesuch", "racheck --triple x86_64 assembly.ll");
}

Test(command, proves_mir_and_points_at_the_line_of_a_fault) {
    make_mir("aarch64");
    expect_run(0, "1 function checked, 0 unchecked", "racheck alloc before.mir after.mir");
    expect_run(0, "",
               "line=$(grep -n -m1 'SUBXrr' after.mir | cut -d: -f1) && "
               "sed -E \"${line}s/SUBXrr (.*), (.*)/SUBXrr \\2, \\1/\" after.mir >bad.mir && "
               "racheck alloc before.mir bad.mir | grep \"^bad.mir:$line: error: .*wrong-value\"");
}

Test(command, mir_that_the_verifier_rejects_is_a_finding) {
    make_mir("x86_64");
    expect_run(1, "Using an undefined physical register [invalid-mir]",
               "sed '/^    liveins:/d' after.mir >bad.mir && racheck alloc before.mir bad.mir");
}

Test(command, mir_that_does_not_parse_is_bad_input) {
    make_mir("x86_64");
    expect_run(
        0, "",
        "line=$(grep -n -m1 'SUB64r' after.mir | cut -d: -f1) && sed \"${line}s/SUB64r/NONESUCH/\" after.mir >bad.mir; "
        "racheck alloc before.mir bad.mir 2>errors; test $? = 2 && grep \"^bad.mir:$line: error: \" errors");
    put_file("twice.mir", "---\nname: f\n...\n---\nname: f\n...\n");
    expect_run(2, "twice.mir:5: error: redefinition", "racheck alloc twice.mir after.mir");
    put_file("empty.mir", "\n");
    expect_run(2, "empty.mir", "racheck alloc empty.mir after.mir");
    expect_run(2, "the other file is for x86_64",
               "$BIN/llc -mtriple=aarch64 -stop-after=virtregrewriter pressure.ll -o other.mir && "
               "racheck alloc before.mir other.mir");
}

Test(command, functions_pair_by_name) {
    make_mir("x86_64");
    expect_run(1, "missing after allocation [changed-code]",
               "$BIN/llc -mtriple=x86_64 -stop-after=virtregrewriter extend.ll -o other.mir && "
               "racheck alloc before.mir other.mir");
}

Test(command, mir_in_ssa_form_is_unchecked) {
    expect_run(
        3, "SSA form",
        "$BIN/llc -mtriple=x86_64 -stop-after=finalize-isel pressure.ll -o ssa.mir && racheck alloc ssa.mir ssa.mir");
}
