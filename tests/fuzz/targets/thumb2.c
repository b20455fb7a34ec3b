/* Thumb-2 ops, one to a line. Whatever parses prints as text that parses to the same op, and the tables agree on it. */
#include "ra/backend.h"
#include "ra/thumb2/op.h"
#include "tests/fuzz/fuzz.h"

#include <racheck/tables.h>
#include <racheck/thumb2.h>

static void *parse(const struct ra_backend *thumb2, struct ra_view text, struct t2_op *scratch) {
    struct ra_error error = {};
    void *op = nullptr;
    enum ra_parsed result = thumb2->parse(thumb2->context, text.at, text.length, scratch, &op, &error);
    promise(result == RA_PARSED ? op != nullptr : error.message[0], "neither an op nor a reason");
    return result == RA_PARSED ? op : nullptr;
}

static void print_and_parse(const struct ra_backend *thumb2, const void *op) {
    struct ra_text text = {};
    struct t2_op scratch;
    ra_op_print(thumb2, op, &text);
    const void *again = parse(thumb2, (struct ra_view){ra_text_string(&text), text.length}, &scratch);
    promise(again && thumb2->equal(thumb2->context, op, again), ra_text_string(&text));
    ra_text_free(&text);
}

static void ask_the_rest(const struct ra_backend *thumb2, const void *op) {
    char too_short[8];
    struct ra_flow flow = {};
    thumb2->flow(thumb2->context, op, &flow);
    thumb2->assembly(thumb2->context, op, too_short, sizeof too_short);
    size_t size = thumb2->size(thumb2->context, op);
    promise(size == 2 || size == 4, "no instruction has this size");
}

static void check_tables(const struct ra_backend *thumb2, const void *op) {
    static struct ra_op_checker *checker;
    struct ra_error error = {};
    struct ra_report report = {};
    promise(checker || ra_op_checker_new(thumb2, &checker, &error) == RA_OK, error.message);
    promise(ra_check_op(checker, op, nullptr, 0, nullptr, &report, &error) == RA_OK, error.message);
    promise(!report.findings.count, fuzz_shown(&report));
    ra_report_clear(&report);
}

void fuzz(struct ra_view input) {
    const struct ra_backend *thumb2 = ra_thumb2_backend();
    /* No line that reaches a backend holds a NUL. */
    input.length = strnlen(input.at, input.length);
    while (input.length) {
        struct t2_op scratch;
        const void *op = parse(thumb2, ra_view_take_until(&input, '\n'), &scratch);
        if (op) {
            print_and_parse(thumb2, op);
            ask_the_rest(thumb2, op);
            check_tables(thumb2, op);
        }
    }
}
