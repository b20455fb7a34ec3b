/* Faults that an op shows only under other register assignments, from a backend that can encode. */
#include "tests/execution/support.h"

enum { REGISTER_COUNT = 12, SCRATCH = 5 };

/* D, A and B stand for the def and the two uses, L for the def's low three bits, and S for the scratch register. */
struct target {
    const char *name;
    const char *registers[REGISTER_COUNT];
    const char *sound, *in_two_steps, *mangled, *borrows, *saves;
    size_t low_size; /* of `sound` on the first three registers */
    bool has_flags, size_varies;
};

static const struct target targets[] = {
    {"thumb2",
     {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11"},
     "adds D, A, B",
     "mov D, A; sub D, D, B",
     "sub L, A, B",
     "lsl S, A, #1; sub D, S, B",
     "push {S}; lsl S, A, #1; add D, S, B; pop {S}",
     2,
     true,
     true},
    {"aarch64",
     {"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11"},
     "add D, A, B",
     "mov D, A; sub D, D, B",
     "sub L, A, B",
     "lsl S, A, #1; sub D, S, B",
     "str S, [sp, #-16]!; lsl S, A, #1; add D, S, B; ldr S, [sp], #16",
     4,
     false,
     false},
    {"riscv64",
     {"s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "s2", "s3"},
     "mul D, A, B",
     "mv D, A; sub D, D, B",
     "sub L, A, B",
     "slli S, A, 1; sub D, S, B",
     "addi sp, sp, -16; sd S, 0(sp); slli S, A, 1; add D, S, B; ld S, 0(sp); addi sp, sp, 16",
     4,
     false,
     false},
    {"x86-64",
     {"rax", "rcx", "rdx", "rbx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13"},
     "lea D, [A + 2*B]",
     "mov D, A; lea D, [D + 2*B]",
     "lea L, [A + 2*B]",
     "mov S, A; lea D, [S + 2*B]",
     "push S; mov S, A; lea D, [S + 2*B]; pop S",
     4,
     false,
     true},
};

struct op {
    ra_reg d, a, b;
};

struct toy {
    const struct target *target;
    const char *pattern;
    unsigned def_flags, scratch_flags;
    size_t size;
    struct ra_register registers[REGISTER_COUNT + 1];
    struct ra_backend backend;
};

static bool reg_effect(void *context, const void *opaque, struct ra_effect *effect) {
    const struct toy *toy = context;
    const struct op *op = opaque;
    ra_effect_add(effect, op->d, RA_DEF | toy->def_flags);
    ra_effect_add(effect, op->a, RA_USE);
    ra_effect_add(effect, op->b, RA_USE);
    if (toy->scratch_flags)
        ra_effect_add(effect, SCRATCH, RA_IMPLICIT | toy->scratch_flags);
    if (toy->target->has_flags)
        ra_effect_add(effect, REGISTER_COUNT, RA_IMPLICIT | RA_CLOBBER);
    return true;
}

static void *rewrite_op(void *, const void *opaque, const struct ra_map *uses, const struct ra_map *defs,
                        void *scratch) {
    const struct op *op = opaque;
    *(struct op *)scratch = (struct op){ra_map_get(defs, op->d), ra_map_get(uses, op->a), ra_map_get(uses, op->b)};
    return scratch;
}

static size_t assembly(void *context, const void *opaque, char *text, size_t capacity) {
    static const char letters[] = "DABLS";
    const struct toy *toy = context;
    const struct op *op = opaque;
    const ra_reg registers[] = {op->d, op->a, op->b, op->d & 7, SCRATCH};
    size_t length = 0;
    for (const char *at = toy->pattern; *at; at++) {
        const char *letter = strchr(letters, *at);
        length += (size_t)(letter ? snprintf(text + length, capacity - length, "%s",
                                             toy->target->registers[registers[letter - letters]])
                                  : snprintf(text + length, capacity - length, "%c", *at));
    }
    return length;
}

static size_t size(void *context, const void *) {
    return ((const struct toy *)context)->size;
}

static void build_backend(struct toy *toy) {
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        toy->registers[i].name = toy->target->registers[i];
    toy->registers[REGISTER_COUNT] = (struct ra_register){.name = "flags", .bank = 1, .flags = RA_REGISTER_RESERVED};
    toy->backend = (struct ra_backend){.version = RA_BACKEND_VERSION,
                                       .flags = RA_BACKEND_FLAT_OPS,
                                       .context = toy,
                                       .op_size = sizeof(struct op),
                                       .register_count = REGISTER_COUNT + 1,
                                       .registers = toy->registers,
                                       .reg_effect = reg_effect,
                                       .rewrite_op = rewrite_op,
                                       .target = toy->target->name,
                                       .size = toy->size ? size : nullptr,
                                       .assembly = assembly};
}

static const char *judge(const struct ra_backend *backend) {
    struct ra_report *report = ra_report_new();
    struct ra_error error = {};
    cr_assert_eq(ra_execute_ops(backend, &(struct op){0, 1, 2}, 1, sizeof(struct op), 1, report, &error), RA_OK, "%s",
                 error.message);
    cr_expect_eq(ra_report_counts(report).ops_checked + ra_report_counts(report).ops_unchecked, 1);
    const char *outcome = outcome_at(report, 0);
    ra_report_free(report);
    return outcome;
}

/* `reg` is the register that the outcome names, or RA_NONE. */
static void expect(struct toy toy, const char *rule, ra_reg reg) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%s%s%s", rule, reg == RA_NONE ? "" : " ",
             reg == RA_NONE ? "" : toy.target->registers[reg]);
    build_backend(&toy);
    const char *outcome = judge(&toy.backend);
    cr_expect_str_eq(outcome, wanted, "%s on %s gave `%s`, not `%s`", toy.pattern, toy.target->name, outcome, wanted);
}

#define EACH_TARGET for (const struct target *t = targets; t < targets + RA_COUNT_OF(targets); t++)

Test(assignments, a_def_on_a_use_must_work_unless_it_is_early) {
    EACH_TARGET {
        expect((struct toy){t, t->sound, .size = 0}, "", RA_NONE);
        expect((struct toy){t, t->in_two_steps, .size = 0}, "early-clobber", 0);
        expect((struct toy){t, t->in_two_steps, .def_flags = RA_EARLY}, "", RA_NONE);
    }
}

Test(assignments, a_high_register_must_not_overflow_its_field) {
    EACH_TARGET {
        expect((struct toy){t, t->mangled, .size = 0}, "bad-encoding", 8);
    }
}

Test(assignments, a_use_on_a_scratch_register_must_work_unless_that_is_early) {
    EACH_TARGET {
        expect((struct toy){t, t->borrows, .size = 0}, "hidden-write", SCRATCH);
        expect((struct toy){t, t->borrows, .scratch_flags = RA_CLOBBER}, "early-clobber", SCRATCH);
        expect((struct toy){t, t->borrows, .scratch_flags = RA_CLOBBER | RA_EARLY}, "", RA_NONE);
    }
}

Test(assignments, an_operand_on_a_saved_register_must_work) {
    EACH_TARGET {
        expect((struct toy){t, t->saves, .size = 0}, "bad-encoding", SCRATCH);
    }
}

Test(assignments, the_estimate_must_hold_for_each) {
    EACH_TARGET {
        expect((struct toy){t, t->sound, .size = t->low_size}, t->size_varies ? "size-mismatch" : "", RA_NONE);
        struct toy toy = {t, t->sound, .size = 8};
        expect(toy, "size-mismatch", RA_NONE);
        build_backend(&toy);
        toy.backend.flags |= RA_BACKEND_SIZE_IS_BOUND;
        cr_expect_str_empty(judge(&toy.backend));
    }
}

/* `adds d, a, b` in its 16-bit form, whatever the registers. */
static size_t encode_narrow(void *, const void *opaque, uint8_t *bytes, size_t capacity) {
    const struct op *op = opaque;
    unsigned half = 0x1800 | op->b << 6 | op->a << 3 | op->d;
    if (capacity >= 2)
        memcpy(bytes, (uint8_t[]){(uint8_t)half, (uint8_t)(half >> 8)}, 2);
    return 2;
}

static size_t encode_low_only(void *context, const void *opaque, uint8_t *bytes, size_t capacity) {
    const struct op *op = opaque;
    return (op->d | op->a | op->b) < 8 ? encode_narrow(context, op, bytes, capacity) : 0;
}

Test(assignments, an_encoder_may_decline_but_not_mangle) {
    struct toy toy = {targets, "", .size = 2};
    build_backend(&toy);
    toy.backend.encode = encode_narrow;
    cr_expect_str_eq(judge(&toy.backend), "bad-encoding r8");
    toy.backend.encode = encode_low_only;
    cr_expect_str_empty(judge(&toy.backend));
}

Test(assignments, a_backend_that_cannot_encode_is_skipped) {
    struct toy toy = {targets, "", .size = 2};
    build_backend(&toy);
    toy.backend.assembly = nullptr;
    cr_expect_str_empty(judge(&toy.backend));
}

Test(assignments, a_register_that_the_machine_lacks_is_unchecked) {
    struct toy toy = {targets, targets->sound, .size = 0};
    build_backend(&toy);
    toy.registers[1].name = "acc";
    cr_expect_str_eq(judge(&toy.backend), "unchecked: thumb2 has no register 'acc'");
}
