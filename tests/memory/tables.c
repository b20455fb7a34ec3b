/* The sentinel oracle without memory. */
#include "ra/report.h"
#include "ra/thumb2/op.h"
#include "tests/memory/failing.h"

#include <racheck/racheck.h>

#include <criterion/criterion.h>
#include <string.h>

static void *rewrite_with_swapped_maps(void *context, const void *op, const struct ra_map *uses,
                                       const struct ra_map *defs, void *scratch) {
    return ra_thumb2_backend()->rewrite_op(context, op, defs, uses, scratch); /* NOLINT(*-suspicious-call-argument) */
}

static bool first_cases(void *context, uint32_t index, struct ra_case *out) {
    return index < 3 && ra_thumb2_backend()->catalogue(context, index, out);
}

/* The built-in backend, cut down to a few cases of its first opcodes. */
static struct ra_backend small_backend(bool drifts) {
    struct ra_backend backend = *ra_thumb2_backend();
    backend.catalogue = first_cases;
    backend.opcode_count = drifts ? 3 : 1;
    if (drifts)
        backend.rewrite_op = rewrite_with_swapped_maps;
    return backend;
}

static const char *const texts[] = {"add r0, r0, r1", "movt r2, #1", "ldm r0!, {r1, r2}", "vadd.f32 s0, s1, s2"};
enum { OP_COUNT = RA_COUNT_OF(texts) };

static void parse_ops(const struct ra_backend *backend, struct t2_op ops[OP_COUNT]) {
    struct ra_error error;
    void *op;
    for (size_t i = 0; i < OP_COUNT; i++)
        backend->parse(backend->context, texts[i], strlen(texts[i]), &ops[i], &op, &error);
}

static enum ra_status check_tables(const void *backend, struct ra_report *report) {
    return ra_check_tables(backend, report, nullptr);
}

static enum ra_status check_ops(const void *backend, struct ra_report *report) {
    struct t2_op ops[OP_COUNT];
    parse_ops(backend, ops);
    return ra_check_ops(backend, ops, OP_COUNT, sizeof *ops, report, nullptr);
}

static enum ra_status check_with(struct ra_op_checker *checker, const struct t2_op *ops, struct ra_report *report) {
    enum ra_status status = RA_OK;
    for (size_t i = 0; i < OP_COUNT && status == RA_OK; i++) {
        struct ra_site site = {"a.s", (uint32_t)i + 1, "f", nullptr};
        status = ra_check_op(checker, &ops[i], texts[i], strlen(texts[i]), &site, report, nullptr);
        if (status == RA_OK)
            status = ra_check_op_roles(checker, &ops[i], &site, report, nullptr);
    }
    return status;
}

/* A checker must not remember as passed what it failed to finish. */
static enum ra_status check_one_by_one(const void *backend, struct ra_report *report) {
    struct t2_op ops[OP_COUNT];
    parse_ops(backend, ops);
    struct ra_op_checker *checker = nullptr;
    enum ra_status status = ra_op_checker_new(backend, &checker, nullptr);
    if (status == RA_OK)
        status = check_with(checker, ops, report);
    if (checker && may_try_again(status, report))
        status = check_with(checker, ops, report);
    ra_op_checker_free(checker);
    return status;
}

static void survive_with_and_without_drift(work_fn *work) {
    struct ra_backend sound = small_backend(false), drifting = small_backend(true);
    survive(work, &sound, RA_CONSISTENT);
    survive(work, &drifting, RA_FAULTY);
}

Test(tables, a_catalogue) {
    survive_with_and_without_drift(check_tables);
}

Test(tables, an_array_of_ops) {
    survive_with_and_without_drift(check_ops);
}

Test(tables, one_op_at_a_time) {
    survive_with_and_without_drift(check_one_by_one);
}
