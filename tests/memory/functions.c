/* Building, reading, printing, hashing and proving functions, without memory. */
#include "ra/report.h"
#include "tests/generic/trial.h"
#include "tests/memory/failing.h"

#include <racheck/racheck.h>

#include <criterion/criterion.h>
#include <inttypes.h>
#include <string.h>

struct texts {
    const char *sides[2];
};

/* Puts the hash and the printed function in the report, so that they too must come out the same. */
static enum ra_status describe(void *report, const char *name, const struct ra_function *function) {
    struct ra_hash hash;
    enum ra_status status = ra_hash_function(function, &hash);
    char *text = ra_function_text(function);
    if (status == RA_OK && text)
        ra_report_add_unchecked(report, RA_ORACLE_ALLOCATION, &(struct ra_site){.function = name}, "%" PRIx64 " %s",
                                hash.value, text);
    status = text ? status : RA_NO_MEMORY;
    free(text);
    return status == RA_OK ? ra_report_status(report) : status;
}

static enum ra_status read_and_describe(const void *text, struct ra_report *report) {
    struct ra_vocabulary *vocabulary = ra_vocabulary_new();
    struct ra_function *function = vocabulary ? ra_function_new(vocabulary) : nullptr;
    enum ra_status status =
        function ? ra_read_functions(function, text, strlen(text), "f.ops", describe, report, nullptr) : RA_NO_MEMORY;
    ra_function_free(function);
    ra_vocabulary_free(vocabulary);
    return status;
}

static enum ra_status prove(struct ra_function *const sides[2], struct ra_report *report) {
    struct ra_prover *prover = ra_prover_new();
    enum ra_status status = ra_check_allocation(prover, sides[0], sides[1], report);
    if (may_try_again(status, report))
        status = ra_check_allocation(prover, sides[0], sides[1], report);
    ra_prover_free(prover);
    return status;
}

static enum ra_status read_and_prove(const void *input, struct ra_report *report) {
    const struct texts *texts = input;
    struct ra_vocabulary *vocabulary = ra_vocabulary_new();
    struct ra_function *sides[2] = {};
    enum ra_status status = vocabulary ? RA_OK : RA_NO_MEMORY;
    for (int i = 0; i < 2 && status == RA_OK; i++) {
        const char *text = texts->sides[i];
        sides[i] = ra_function_new(vocabulary);
        status = sides[i] ? ra_read_function(sides[i], text, strlen(text), "f.ops", nullptr) : RA_NO_MEMORY;
    }
    if (status == RA_OK)
        status = prove(sides, report);
    ra_function_free(sides[0]);
    ra_function_free(sides[1]);
    ra_vocabulary_free(vocabulary);
    return status;
}

static enum ra_status prove_trial(const void *input, struct ra_report *report) {
    const struct trial *trial = input;
    return prove((struct ra_function *[]){trial->before, trial->after}, report);
}

static enum ra_verdict verdict_on(const struct trial *trial) {
    struct ra_report report = {};
    cr_assert_eq(ra_check_allocation(nullptr, trial->before, trial->after, &report), RA_OK);
    enum ra_verdict verdict = ra_report_verdict(&report);
    ra_report_clear(&report);
    return verdict;
}

Test(functions, random_allocations_and_their_mutants) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct trial trial;
        trial_begin(&trial, seed);
        survive(prove_trial, &trial, RA_CONSISTENT);
        program_mutate(&trial.allocated_side, &trial.machine, &trial.random);
        if (program_build(&trial.allocated_side, &trial.machine, "f", trial.after))
            survive(prove_trial, &trial, verdict_on(&trial));
        trial_end(&trial);
    }
}

#define DECLARATIONS \
    ".register q0 16\n.register s0 = q0[0:4]\n.register s1 = q0[4:8]\n.register d0 = s0, s1\n" \
    ".class low = s0, s1\n.callee_saved r4\n.function f\n"

static const char source[] =
    DECLARATIONS "a:\n%0, %900000 = args\nb:\n%2 = phi a:%0, b:%3\n%5 = pure add %2, 1, @x\n"
                 "tied %3 = step %5 clobbers r2\n%4:low = load\nbranch %3 -> b, c overwrites(r3)\n"
                 "c:\nret %900000, %4\n";

#define ALLOCATED(spill, step, load, end) \
    DECLARATIONS "a:\nr0, r2 = args\n" spill " = copy r2\nb:\nr0 = pure add r0, 1, @x\ntied " step \
                 " = step r0 clobbers r2\n" load ":low = load\nbranch " step " -> b, c overwrites(r3)\nc:\n" end \
                 " " spill ", " load "\n"

Test(functions, a_correct_pair) {
    survive(read_and_prove, &(struct texts){{source, ALLOCATED("[0]", "r0", "s1", "ret")}}, RA_CONSISTENT);
}

Test(functions, a_lost_value) {
    survive(read_and_prove, &(struct texts){{source, ALLOCATED("r3", "r0", "s1", "ret")}}, RA_FAULTY);
}

Test(functions, a_lost_callee_saved_register) {
    survive(read_and_prove, &(struct texts){{source, ALLOCATED("r4", "r0", "s1", "ret")}}, RA_FAULTY);
}

Test(functions, broken_constraints) {
    survive(read_and_prove, &(struct texts){{source, ALLOCATED("[0]", "r1", "r5", "ret")}}, RA_FAULTY);
}

Test(functions, changed_code) {
    survive(read_and_prove, &(struct texts){{source, ALLOCATED("[0]", "r0", "s1", "trap")}}, RA_FAULTY);
}

Test(functions, printing_and_hashing) {
    survive(read_and_describe, source, RA_INCOMPLETE);
    survive(read_and_describe, ALLOCATED("[0][0:8]", "R0", "d0", "\"odd name\"") ".function g\nret\n", RA_INCOMPLETE);
}
