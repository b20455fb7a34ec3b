/* The command under a cap on its address space. */
#include "tests/cli/shell.h"

SHELL_SUITE(limits);

#define CAPPED(kib) "ulimit -v " #kib "; racheck "
#define GENERIC "echo .target generic; "

Test(limits, endless_input_is_refused) {
    expect_shell(CAPPED(65536) "/dev/zero", 2, "binary data");
    expect_shell("tr '\\0' a </dev/zero | (" CAPPED(65536) "-)", 2, "longer than the limit");
    expect_shell("yes nop | (" CAPPED(65536) "-)", 2, "out of memory");
}

Test(limits, what_is_past_a_limit_is_refused_before_it_fills_memory) {
    expect_shell("truncate -s 2G a.s; " CAPPED(65536) "a.s", 2, "larger than the limit");
    expect_shell("{ printf 'push {'; seq -s, -f r%.0f 100000; } >a.s; " CAPPED(65536) "a.s", 2,
                 "a.s:1: error: the op is longer");
    expect_shell("{ printf 'nop // ra: defs='; seq -s, -f r%.0f 100000; } >a.s; " CAPPED(65536) "a.s", 2,
                 "limit of 512");
    expect_shell("{ " GENERIC "echo \"$(seq -s, -f %%%.0f 70000) = args\"; } >a; " CAPPED(65536) "alloc a a", 2,
                 "at most 65535 defs");
    expect_shell("{ " GENERIC "seq -f '.class c%.0f = r0' 70000; echo ret; } >a; " CAPPED(65536) "alloc a a", 2,
                 "limit of 65535 classes");
    expect_shell("{ " GENERIC "yes a | head -n 20000001; } >a; " CAPPED(131072) "hash a", 2, "limit of 20000000 lines");
}

Test(limits, register_names_of_earlier_functions_do_not_pile_up) {
    shell("{ " GENERIC
          "seq 3000 | sed 's/.*/.function f&\\nt& = load\\nret t&/'; } >a; sed 's/ret t2999/ret t1/' a >b");
    expect_shell("racheck alloc -j 1 a a", 0, "3000 functions checked");
    expect_shell("racheck alloc -j 1 a b", 1, "1 finding");
}

Test(limits, large_numbers_cost_no_memory) {
    put_file("a", ".target generic\n%1073741823 = args\n[1073741823][0:4096] = copy %1073741823\nret [1073741823]\n");
    expect_shell(CAPPED(16384) "alloc a a", 0, "1 function checked");
    expect_shell(CAPPED(16384) "hash a", 0, "unnamed ");
}

/* Status 1 would pass for a finding. The lower caps leave no room for a thread's stack. */
Test(limits, any_cap_gives_the_right_result_or_status_2) {
    shell("{ " GENERIC
          "seq -f $'.function f%.0f\\n%%0 = load\\nret %%0' 30000; } >a; seq -f 'ldr r0, =%.0f' 30000 >b.s");
    expect_shell("for arguments in 'alloc a a' b.s; do seen=;"
                 "  for kib in 5000 7000 10000 14000 20000 28000 40000 1000000; do"
                 "    (ulimit -v $kib; racheck --jobs 8 $arguments) >out 2>&1; status=$?; seen+=$status;"
                 "    [[ $status == 0 || $status$(<out) == 2*'out of memory' ]] || { cat out; exit 1; };"
                 "  done; [[ $seen == 2*0 ]] || exit 1;"
                 "done; echo done",
                 0, "done");
}
