/* The plugin under clang and lld. */
#include "tests/llvm/tools.h"

LLVM_SUITE(clang);

static const char source[] = "int use(int);\n"
                             "int f(int a, int b) {\n"
                             "    int c = use(a);\n"
                             "    return use(c - b);\n"
                             "}\n";

Test(clang, takes_options_and_emits_the_same_object) {
    put_file("f.c", source);
    expect_run(0, "1 function checked, 0 unchecked",
               "$CLANG -O2 -g -mllvm -racheck-stats -c f.c -o f.o && "
               "$BIN/clang --target=x86_64-linux-gnu -O2 -g -c f.c -o plain.o && cmp f.o plain.o");
}

Test(clang, a_finding_gives_the_source_line_and_leaves_no_object) {
    put_file("f.c", source);
    expect_run(1, "f.c:4: racheck: ",
               "$CLANG -O2 -g -fplugin=" CORRUPT " -mllvm -corrupt-after=virtregrewriter -mllvm -corrupt=read-def "
               "-mllvm -corrupt-at=SUB32rr -c f.c -o f.o");
    expect_run(0, "", "test ! -e f.o");
}

Test(clang, link_time_code_generation_is_checked) {
    put_file("f.c", source);
    static const char *const kinds[] = {"full", "thin"};
    for (size_t i = 0; i < 2; i++)
        expect_run(0, "1 function checked, 0 unchecked",
                   "$BIN/clang --target=x86_64-linux-gnu -O2 -fPIC -flto=%s -c f.c && "
                   "$HOSTED $BIN/ld.lld -shared f.o -mllvm -load=$PLUGIN -mllvm -racheck-stats",
                   kinds[i]);
}

Test(clang, the_corpus_of_pressure_is_proved) {
    static const char *const flags[] = {"-O2 -march=skylake-avx512", "-O0", "-O2 --target=aarch64-linux-gnu"};
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++)
        expect_run(0, "0 findings",
                   "$CLANG %s -ffreestanding -mllvm -racheck-strict -mllvm -racheck-stats -c "
                   "\"$SOURCE\"/bench/corpus/numeric.c",
                   flags[i]);
}
