#include "tests/thumb2/support.h"

#include <stdio.h>

struct map_storage {
    ra_reg machine[128];
    struct ra_rename virtuals[8];
};

/* `pairs` is as "r0:r4 %1:r5". Other registers stay. */
static struct ra_map map_of(const char *pairs, struct map_storage *storage) {
    struct ra_map map = {
        .machine = storage->machine, .machine_count = THUMB2->register_count, .virtuals = storage->virtuals};
    for (ra_reg reg = 0; reg < map.machine_count; reg++)
        storage->machine[reg] = reg;
    char from[8], to[8];
    for (int used = 0; sscanf(pairs, " %7[^:]:%7s%n", from, to, &used) == 2; pairs += used) {
        if (*from == '%')
            storage->virtuals[map.virtual_count++] = (struct ra_rename){register_named(from), register_named(to)};
        else
            storage->machine[register_named(from)] = register_named(to);
    }
    return map;
}

static void expect_rewrite(const char *text, const char *use_pairs, const char *def_pairs, const char *wanted) {
    struct map_storage use_storage, def_storage;
    struct ra_map uses = map_of(use_pairs, &use_storage), defs = map_of(def_pairs, &def_storage);
    struct op op = parsed(text), scratch;
    void *result = THUMB2->rewrite_op(nullptr, &op, &uses, &defs, &scratch);
    struct line found = result ? printed(result) : (struct line){"declined"};
    cr_expect_str_eq(found.text, wanted, "%s became %s", text, found.text);
}

static void expect_renamed(const char *text, const char *pairs, const char *wanted) {
    expect_rewrite(text, pairs, pairs, wanted);
}

Test(thumb2_renaming, each_field_follows_its_own_map) {
    expect_rewrite("adds r0, #1", "r0:r9", "r0:r10", "adds r10, r9, #1");
    expect_rewrite("ldm r0, {r0, r1}", "r0:r9", "r0:r4 r1:r5", "ldm r9, {r4, r5}");
    expect_rewrite("strex r0, r1, [r2]", "r0:r9 r1:r5", "r0:r4 r1:r9", "strex r4, r5, [r2]");
}

Test(thumb2_renaming, all_fields_move_at_once) {
    expect_renamed("sub r0, r1, r0", "r0:r1 r1:r0", "sub r1, r0, r1");
}

Test(thumb2_renaming, the_maps_must_agree_on_a_field_that_is_read_and_written) {
    static const char *const ops[][2] = {{"movt r0, #1", "movt r4, #1"},
                                         {"moveq r0, #1", "moveq r4, #1"},
                                         {"ldr r1, [r0], #4", "ldr r1, [r4], #4"},
                                         {"umlal r1, r0, r2, r3", "umlal r1, r4, r2, r3"}};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        expect_rewrite(ops[i][0], "r0:r4", "r0:r5", "declined");
        expect_renamed(ops[i][0], "r0:r4", ops[i][1]);
    }
}

Test(thumb2_renaming, implicit_registers_stay) {
    expect_renamed("blx r3", "r3:r4 lr:r5 r0:r6", "blx r4");
    expect_renamed("bx lr", "lr:r5", "bx lr");
}

Test(thumb2_renaming, what_has_no_encoding_is_declined) {
    expect_renamed("cbz r0, x", "r0:r8", "declined");
    expect_renamed("ldr.n r0, x", "r0:r8", "declined");
    expect_renamed("umull r0, r1, r2, r3", "r1:r0", "declined");
    expect_renamed("ldm r0!, {r1, r2}", "r0:r2", "declined");
    expect_renamed("push {r4, r5}", "r4:r6", "declined");
    expect_renamed("pop {r4, pc}", "r4:lr", "declined");
    expect_renamed("vmov s0, s1, r0, r1", "s1:s2", "declined");
    expect_renamed("vpush {d8, d9}", "d8:d7", "declined");
    expect_renamed("asrl r0, r1, #1", "r0:r3", "declined");
    expect_renamed("add r0, r1, r2", "r2:s2", "declined");
    expect_renamed("mul r0, r1, r2", "r2:pc", "declined");
}

Test(thumb2_renaming, what_has_one_is_not) {
    expect_renamed("adds.n r0, r1, r2", "r0:r8", "adds r8, r1, r2");
    expect_renamed("umull r0, r1, r2, r3", "r2:r0 r3:r1", "umull r0, r1, r0, r1");
    expect_renamed("strd r0, r1, [r2], #8", "r1:r0", "strd r0, r0, [r2], #8");
    expect_renamed("vpush {d8, d9}", "d8:d0 d9:d1", "vpush {d0, d1}");
}

Test(thumb2_renaming, virtual_registers_take_machine_ones_of_their_bank) {
    expect_renamed("vldr.64 %1, [%0]", "%0:r2 %1:d3", "vldr d3, [r2]");
    expect_renamed("vldr.64 %1, [%0]", "%0:r2 %1:s3", "declined");
    expect_renamed("ldm %0, {%2, %1}", "%1:r5 %2:r4", "ldm %0, {r4, r5}");
    expect_renamed("ldm %0, {%2, %1}", "%1:r4 %2:r5", "declined");
}
