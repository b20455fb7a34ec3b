#include "tests/llvm/tools.h"

#include "ra/text.h"

#define PLUGIN BUILD_LINK "/racheck-llvm.so"
#define HOSTED "env LD_PRELOAD=" PRELOAD " ASAN_OPTIONS=detect_leaks=0 "

static void put_pressure(void) {
    enum { VALUES = 34 };
    struct ra_text text = {};
    ra_text_put(&text, "declare i64 @g(i64)\ndefine i64 @f(ptr %p, i64 %n) {\nentry:\n");
    for (int i = 1; i <= VALUES; i++)
        ra_text_printf(&text, "  %%v%d = load volatile i64, ptr %%p\n", i);
    ra_text_put(&text, "  br label %loop\nloop:\n  %i = phi i64 [0, %entry], [%next, %loop]\n"
                       "  %s0 = call i64 @g(i64 %i)\n");
    for (int i = 1; i <= VALUES; i++)
        ra_text_printf(&text, "  %%s%d = sub i64 %%s%d, %%v%d\n  store volatile i64 %%s%d, ptr %%p\n", i, i - 1, i, i);
    ra_text_put(&text, "  %next = add i64 %i, 1\n  %done = icmp eq i64 %next, %n\n"
                       "  br i1 %done, label %exit, label %loop\nexit:\n  ret i64 %s1\n}\n");
    put_file("pressure.ll", ra_text_string(&text));
    ra_text_free(&text);
}

void tools_enter(void) {
    shell_enter();
    setenv("BIN", LLVM_BIN_DIR, 1);
    setenv("PLUGIN", PLUGIN, 1);
    setenv("HOSTED", HOSTED, 1);
    setenv("LLC", HOSTED LLVM_BIN_DIR "/llc -mtriple=x86_64 -o out --load-pass-plugin=" PLUGIN, 1);
    setenv("CORRUPTED", HOSTED LLVM_BIN_DIR "/llc -mtriple=x86_64 -o out -load=" CORRUPT " --load-pass-plugin=" PLUGIN,
           1);
    setenv("CLANG", HOSTED LLVM_BIN_DIR "/clang --target=x86_64-linux-gnu -fpass-plugin=" PLUGIN, 1);
    put_pressure();
    put_file("extend.ll", "declare void @use(i64)\n"
                          "define void @extend(i64 %x) {\n"
                          "  %low = and i64 %x, 4294967295\n"
                          "  call void @use(i64 %low)\n"
                          "  ret void\n"
                          "}\n");
    put_file("branch.ll", "declare void @use(i32)\n"
                          "define void @branch(i32 %a, i32 %b) {\n"
                          "  %less = icmp slt i32 %a, %b\n"
                          "  br i1 %less, label %yes, label %no\n"
                          "yes:\n"
                          "  call void @use(i32 0)\n"
                          "  br label %no\n"
                          "no:\n"
                          "  ret void\n"
                          "}\n");
}

const struct outcome *expect_run(int status, const char *text, const char *format, ...) {
    struct ra_text command = {};
    va_list arguments;
    va_start(arguments, format);
    ra_text_vprintf(&command, format, arguments);
    va_end(arguments);
    const struct outcome *outcome = expect_shell(ra_text_string(&command), status, text);
    ra_text_free(&command);
    return outcome;
}
