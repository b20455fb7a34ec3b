/* The allocation oracle, on two generic functions written as one diff. A function keeps its own values, and where the
 * execution hashes differ, with nothing undefined read before allocation, the oracle must not accept the pair. */
#include "ra/function/function.h"
#include "tests/fuzz/fuzz.h"

#include <racheck/allocation.h>
#include <racheck/format.h>
#include <racheck/generic.h>
#include <racheck/hash.h>

static struct ra_hash hash_of(const struct ra_function *function) {
    struct ra_hash hash;
    promise(ra_hash_function(function, &hash) == RA_OK, "no hash");
    return hash;
}

static bool is_opaque(const struct ra_op *op) {
    return op->kind == RA_OP_ORDERED || op->kind == RA_OP_PURE;
}

/* A correct allocation may have another hash if it duplicates an ordered op, or marks an op differently. With the
 * op's position and its marks in its name, that becomes changed code. */
static void rename_ops(struct ra_function *function) {
    uint32_t position = 0;
    for (struct ra_op *op = function->ops.at; op < function->ops.at + function->ops.count; op++) {
        if (!is_opaque(op))
            continue;
        struct ra_text name = {};
        ra_text_printf(&name, "op%u_%u_%u_", op->name, op->kind == RA_OP_ORDERED ? ++position : 0, op->flags);
        for (uint32_t i = op->inputs; i < op->clobbers; i++)
            ra_text_put(&name, function->operands.at[i].flags & RA_OPERAND_DOUBTFUL ? "m" : "u");
        op->name = ra_intern(function->vocabulary, name.at, name.length);
        ra_text_free(&name);
    }
}

static bool op_reads_more(const struct ra_function *before, const struct ra_op *old, const struct ra_function *after,
                          const struct ra_op *now) {
    for (uint32_t i = old->inputs; i < old->clobbers; i++)
        for (uint32_t j = now->inputs; j < now->clobbers; j++) {
            const struct ra_operand *stated = &before->operands.at[i], *read = &after->operands.at[j];
            bool may_pair = i - old->inputs == j - now->inputs || (old->flags & RA_OP_COMMUTATIVE);
            if (may_pair && stated->kind == RA_OPERAND_USE && read->kind == RA_OPERAND_USE &&
                ra_place_size(after, read->place) > ra_place_size(before, stated->place))
                return true;
        }
    return false;
}

/* The oracle compares the bytes that a use had before allocation; the hash sees all that each side reads. */
static bool reads_more(const struct ra_function *before, const struct ra_function *after) {
    for (const struct ra_op *old = before->ops.at; old < before->ops.at + before->ops.count; old++)
        for (const struct ra_op *now = after->ops.at; now < after->ops.at + after->ops.count; now++)
            if (is_opaque(old) && old->name == now->name && op_reads_more(before, old, after, now))
                return true;
    return false;
}

/* A function can break its own constraints, and lose a callee-saved register. Returns whether it does not do that. */
static bool judge_alone(struct ra_prover *prover, const struct ra_function *function) {
    struct ra_report report = {};
    promise(ra_check_allocation(prover, function, function, &report) == RA_OK, "no verdict");
    promise(!fuzz_has_rule(&report, RA_RULE_CHANGED_CODE), fuzz_shown(&report));
    bool keeps_registers = !fuzz_has_rule(&report, RA_RULE_WRONG_VALUE);
    promise(keeps_registers || function->preserved.count, fuzz_shown(&report));
    ra_report_clear(&report);
    return keeps_registers;
}

static void judge_pair(struct ra_prover *prover, const struct ra_function *before, const struct ra_function *after) {
    struct ra_report report = {};
    promise(ra_check_allocation(prover, before, after, &report) == RA_OK, "no verdict");
    if (ra_report_verdict(&report) == RA_CONSISTENT && !reads_more(before, after)) {
        struct ra_hash source = hash_of(before);
        promise(source.read_undefined || source.value == hash_of(after).value, "the oracle misses a fault");
    } else {
        free(ra_format_report(&report, nullptr));
    }
    ra_report_clear(&report);
}

void fuzz(struct ra_view input) {
    struct ra_text texts[2] = {{0}};
    fuzz_split(input, texts);
    struct ra_vocabulary *vocabulary = ra_vocabulary_new();
    struct ra_function *sides[2] = {ra_function_new(vocabulary), ra_function_new(vocabulary)};
    bool are_read = true;
    for (int i = 0; i < 2; i++)
        are_read = are_read && ra_read_function(sides[i], texts[i].at, texts[i].length, nullptr, nullptr) == RA_OK;
    if (are_read && sides[0]->big_endian == sides[1]->big_endian) {
        rename_ops(sides[0]);
        rename_ops(sides[1]);
        struct ra_prover *prover = ra_prover_new();
        if (judge_alone(prover, sides[0]))
            judge_pair(prover, sides[0], sides[1]);
        ra_prover_free(prover);
    }
    for (int i = 0; i < 2; i++) {
        ra_function_free(sides[i]);
        ra_text_free(&texts[i]);
    }
    ra_vocabulary_free(vocabulary);
}
