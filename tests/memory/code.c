/* Allocations in a backend's own ops, without memory. */
#include "ra/status.h"
#include "ra/thumb2/op.h"
#include "tests/memory/failing.h"

#include <racheck/racheck.h>

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ITEMS = 16 };

struct side {
    struct t2_op ops[MOST_ITEMS];
    struct ra_item items[MOST_ITEMS];
    struct ra_code code;
};

/* Items end with `;`, and labels with `:`. */
static void parse_side(struct side *side, const char *text) {
    const struct ra_backend *thumb2 = ra_thumb2_backend();
    side->code = (struct ra_code){.name = "f", .items = side->items};
    for (size_t length; *text; text += length + 1) {
        length = strcspn(text, ";:");
        size_t index = side->code.count++;
        struct ra_error error;
        void *op = nullptr;
        if (text[length] == ';')
            thumb2->parse(thumb2->context, text, length, &side->ops[index], &op, &error);
        side->items[index] = (struct ra_item){
            .kind = text[length] == ';' ? RA_ITEM_OP : RA_ITEM_LABEL, .op = op, .text = text, .length = length};
    }
}

static enum ra_status check_code(const void *input, struct ra_report *report) {
    const struct side *sides = input;
    struct ra_code_checker *checker = ra_code_checker_new(ra_thumb2_backend());
    enum ra_status status =
        checker ? ra_check_code(checker, &sides[0].code, &sides[1].code, report, nullptr) : RA_NO_MEMORY;
    if (checker && may_try_again(status, report))
        status = ra_check_code(checker, &sides[0].code, &sides[1].code, report, nullptr);
    ra_code_checker_free(checker);
    return status;
}

static enum ra_status pass_through(struct ra_hook *hook, const struct side *sides, struct ra_report *report) {
    struct ra_pass *pass = nullptr;
    enum ra_status status = ra_hook_before(hook, &sides[0].code, &pass, nullptr);
    ra_hook_abandon(pass);
    if (status == RA_OK)
        status = ra_hook_before(hook, &sides[0].code, &pass, nullptr);
    return status == RA_OK ? ra_hook_after(pass, &sides[1].code, report, nullptr) : status;
}

static char dump_folder[] = "/dev/shm/racheck-dumps-XXXXXX"; /* in memory, as each file waits for the disk */

static enum ra_status run_hook(const void *sides, struct ra_report *report) {
    struct ra_hook_options options = {.enabled = true, .gaps_file = "/dev/null", .dump_folder = dump_folder};
    struct ra_hook *hook = nullptr;
    enum ra_status status = ra_hook_new(ra_thumb2_backend(), &options, &hook, nullptr);
    if (status == RA_OK)
        status = pass_through(hook, sides, report);
    if (hook && may_try_again(status, report))
        status = pass_through(hook, sides, report);
    ra_hook_free(hook);
    return status;
}

#define FUNCTION(body) "push {r4, lr};sub sp, #8;again:" body "bne again;add sp, #8;pop {r4, pc};"

static void survive_each_verdict(work_fn *work) {
    static const struct {
        const char *after;
        enum ra_verdict verdict;
    } cases[] = {{FUNCTION("str r1, [sp];bl g;ldr r4, [sp];adds r0, r0, r4;"), RA_CONSISTENT},
                 {FUNCTION("mov r3, r1;bl g;adds r0, r0, r3;"), RA_FAULTY},
                 {FUNCTION("mov r4, r1;bl g;unheard_of r0;"), RA_INCOMPLETE}};
    struct side sides[2];
    parse_side(&sides[0], FUNCTION("mov %1, r1;bl g;adds r0, r0, %1;"));
    for (size_t i = 0; i < RA_COUNT_OF(cases); i++) {
        parse_side(&sides[1], cases[i].after);
        survive(work, sides, cases[i].verdict);
    }
}

Test(code, a_checker) {
    survive_each_verdict(check_code);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static void remove_dump_folder(void) {
    nftw(dump_folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

Test(code, the_hook, .fini = remove_dump_folder) {
    cr_assert_not_null(mkdtemp(dump_folder));
    survive_each_verdict(run_hook);
}
