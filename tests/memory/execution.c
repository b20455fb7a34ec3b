/* The execution and size oracles without memory, in this process or in a worker. */
#include "ra/thumb2/op.h"
#include "tests/memory/failing.h"

#include <racheck/racheck.h>

#include <criterion/criterion.h>
#include <string.h>

static enum ra_status execute_claims(const void *text, struct ra_report *report) {
    return ra_execute_claims(text, strlen(text), "a.ops", 1, report, nullptr);
}

Test(execution, claims) {
    survive(execute_claims, "mov r0, r1 // ra: defs=r0 uses=r1 size=2 bytes=0846\n", RA_CONSISTENT);
    survive(execute_claims, ".untracked r12\nmov r0, r1 // ra: defs=r2 size=4 bytes=0846\nnop\n", RA_FAULTY);
}

static bool first_case(void *context, uint32_t index, struct ra_case *out) {
    return index == 0 && ra_thumb2_backend()->catalogue(context, index, out);
}

/* Whatever the op, it is a `nop`. */
static size_t encode_nop(void *, const void *, uint8_t *bytes, size_t capacity) {
    static const uint8_t nop[] = {0x00, 0xbf};
    if (capacity >= sizeof nop)
        memcpy(bytes, nop, sizeof nop);
    return sizeof nop;
}

static enum ra_status execute_tables(const void *backend, struct ra_report *report) {
    return ra_execute_tables(backend, 1, report, nullptr);
}

static enum ra_status execute_op(const void *input, struct ra_report *report) {
    const struct ra_backend *backend = input;
    struct ra_case first;
    struct t2_op op;
    first_case(backend->context, 0, &first);
    return ra_execute_ops(backend, backend->build(backend->context, &first, &op), 1, sizeof op, 1, report, nullptr);
}

Test(execution, a_backend_with_a_wrong_encoder) {
    struct ra_backend backend = *ra_thumb2_backend();
    backend.catalogue = first_case;
    backend.opcode_count = 1;
    backend.encode = encode_nop;
    survive(execute_tables, &backend, RA_FAULTY);
    survive(execute_op, &backend, RA_FAULTY);
}
