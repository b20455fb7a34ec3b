/* Allocations in a backend's own ops, without memory. */
#include "ra/status.h"
#include "ra/thumb2/op.h"
#include "tests/memory/failing.h"

#include <racheck/racheck.h>

#include <criterion/criterion.h>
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
        void *op = NULL;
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
        checker ? ra_check_code(checker, &sides[0].code, &sides[1].code, report, NULL) : RA_NO_MEMORY;
    if (checker && may_try_again(status, report))
        status = ra_check_code(checker, &sides[0].code, &sides[1].code, report, NULL);
    ra_code_checker_free(checker);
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
