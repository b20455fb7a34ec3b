/* What each probe is told to do. */
#include "plugin/llvm/pipeline.h"

#include "ra/text.h"

#include <criterion/criterion.h>
#include <string.h>

/* Passes are words; | is a probe, and a word in brackets preserves every analysis. Each probe's step comes back as
 * `begin`, `-`, or its pass followed by . if it ends a chain and ! if it ends the function. */
static void expect_plan(const char *pipeline, const char *expected) {
    char *words = strdup(pipeline);
    struct mir_pass passes[64];
    size_t count = 0;
    for (char *word = strtok(words, " "); word; word = strtok(nullptr, " "))
        passes[count++] = (struct mir_pass){word, word[0] == '|', word[0] == '('};
    struct ra_text plan = {};
    for (size_t i = 0; i < count; i++) {
        if (!passes[i].is_probe)
            continue;
        struct mir_step step = mir_plan_step(passes, count, i);
        ra_text_printf(&plan, "%s%s%s%s%s%s", plan.length ? " " : "",
                       step.begins_chain ? "begin"
                       : step.ends_stage ? step.pass
                                         : "-",
                       step.foreign ? "+" : "", step.foreign ? step.foreign : "", step.ends_chain ? "." : "",
                       step.ends_function ? "!" : "");
    }
    cr_expect_str_eq(ra_text_string(&plan), expected);
    ra_text_free(&plan);
    free(words);
}

Test(pipeline, the_scheduler_parts_two_chains) {
    expect_plan("twoaddressinstruction | (slotindexes) liveintervals register-coalescer | machine-scheduler | greedy "
                "virtregrewriter | machine-cp | machinelicm | x86-fp-stackifier",
                "begin register-coalescer. begin greedy machine-cp machinelicm.!");
}

static bool may_be_idle_with(struct mir_pass other) {
    const struct mir_pass passes[] = {
        {"|", true, false}, {"stack-slot-coloring", false, false}, other, {"|", true, false}};
    return mir_plan_step(passes, RA_COUNT_OF(passes), RA_COUNT_OF(passes) - 1).needs;
}

Test(pipeline, a_stage_may_be_idle_only_if_nothing_else_in_it_changes_code) {
    cr_expect(may_be_idle_with((struct mir_pass){"printer", false, true}));
    cr_expect_not(may_be_idle_with((struct mir_pass){"odd-pass", false, false}));
    cr_expect_not(may_be_idle_with((struct mir_pass){"machine-cp", false, false}));
}

Test(pipeline, a_target_pass_between_allocators_parts_them) {
    expect_plan("| regallocfast | riscv-insert-vsetvli | regallocfast |", "begin regallocfast. begin regallocfast.!");
}

Test(pipeline, only_the_last_of_several_boundaries_begins_a_chain) {
    expect_plan("| machine-scheduler | (verifier) | riscv-dead-defs | greedy virtregrewriter |",
                "- - - begin greedy.!");
}

Test(pipeline, passes_that_change_nothing_keep_a_chain_whole) {
    expect_plan("| greedy virtregrewriter | (printer) | machine-cp |", "begin greedy - machine-cp.!");
}

Test(pipeline, an_unknown_pass_in_a_stage_is_named) {
    expect_plan("| greedy odd-pass virtregrewriter |", "begin greedy+odd-pass.!");
}

Test(pipeline, copy_propagation_after_frame_lowering_is_no_stage) {
    expect_plan("| machinelicm | prologepilog machine-cp | machine-cp |", "begin machinelicm.! - -");
}

Test(pipeline, a_pass_without_a_probe_on_both_sides_is_no_stage) {
    expect_plan("register-coalescer | machine-scheduler | greedy", "- -");
}
