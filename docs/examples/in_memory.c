/* Checks two allocations of one function without any text:
 *
 *     before               right                wrong
 *     %0 = load            r0 = load            r0 = load
 *                          [0] = copy r0
 *     call clobbers r0     call clobbers r0     call clobbers r0
 *     ret %0               ret [0]              ret r0
 */
#include <racheck/racheck.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct ra_op_head named(struct ra_vocabulary *vocabulary, const char *name) {
    return (struct ra_op_head){.kind = RA_OP_ORDERED, .name = ra_intern(vocabulary, name, strlen(name))};
}

/* The value is loaded into `first`, and kept in `kept` over the call. */
static bool build(struct ra_function *function, struct ra_vocabulary *vocabulary, struct ra_place first,
                  struct ra_place kept) {
    struct ra_place r0 = ra_register_named(vocabulary, ra_intern(vocabulary, "r0", 2));
    ra_function_begin(function, "f", NULL, 0);
    ra_function_block(function, 0, 0);
    ra_function_add(function, named(vocabulary, "load"), (struct ra_operand[]){ra_def(first)}, 1);
    if (kept.id != first.id)
        ra_function_add(function, (struct ra_op_head){.kind = RA_OP_COPY},
                        (struct ra_operand[]){ra_def(kept), ra_use(first)}, 2);
    ra_function_add(function, named(vocabulary, "call"), (struct ra_operand[]){ra_clobber(r0)}, 1);
    ra_function_add(function, named(vocabulary, "ret"), (struct ra_operand[]){ra_use(kept)}, 1);

    struct ra_error error;
    if (ra_function_finish(function, &error) == RA_OK)
        return true;
    fprintf(stderr, "%s\n", error.message);
    return false;
}

static bool has_verdict(const struct ra_function *before, const struct ra_function *after, enum ra_verdict expected) {
    struct ra_report *report = ra_report_new();
    bool as_expected =
        report && ra_check_allocation(NULL, before, after, report) == RA_OK && ra_report_verdict(report) == expected;
    char *text = report ? ra_format_report(report, NULL) : NULL;
    fputs(text ? text : "out of memory\n", stdout);
    free(text);
    ra_report_free(report);
    return as_expected;
}

int main(void) {
    struct ra_vocabulary *vocabulary = ra_vocabulary_new();
    if (!vocabulary)
        return EXIT_FAILURE;
    struct ra_place r0 = ra_register_named(vocabulary, ra_intern(vocabulary, "r0", 2));
    struct ra_function *before = ra_function_new(vocabulary);
    struct ra_function *after = ra_function_new(vocabulary);
    bool as_expected = before && after && build(before, vocabulary, ra_virtual(0), ra_virtual(0)) &&
                       build(after, vocabulary, r0, ra_slot(0)) && has_verdict(before, after, RA_CONSISTENT) &&
                       build(after, vocabulary, r0, r0) && has_verdict(before, after, RA_FAULTY);
    ra_function_free(before);
    ra_function_free(after);
    ra_vocabulary_free(vocabulary);
    return as_expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
