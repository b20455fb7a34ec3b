/* Functions for tests, written on one line: `top: add %1, %0, #1; bx lr @ r0`. What follows @ is a `uses` claim. */
#ifndef TESTS_HOOK_PAIRS_H
#define TESTS_HOOK_PAIRS_H

#include "ra/dump/view.h"
#include "ra/thumb2/op.h"

#include <criterion/criterion.h>
#include <racheck/code.h>
#include <racheck/thumb2.h>

enum { MOST_ITEMS = 64 };

struct written {
    struct ra_code code;
    struct ra_item items[MOST_ITEMS];
    struct t2_op ops[MOST_ITEMS];
};

static inline void write_function(struct written *out, const char *source) {
    const struct ra_backend *backend = ra_thumb2_backend();
    size_t count = 0;
    for (struct ra_view rest = ra_view_of(source); rest.length;) {
        struct ra_view claim = ra_view_take_until(&rest, ';');
        if (ra_view_find(claim, ": ")) {
            struct ra_view label = ra_view_take_until(&claim, ':');
            out->items[count++] = (struct ra_item){.kind = RA_ITEM_LABEL, .text = label.at, .length = label.length};
        }
        bool has_claim = ra_view_find(claim, "@");
        struct ra_view text = ra_view_take_until(&claim, '@');
        struct ra_item item = {.kind = text.at[0] == '.' ? RA_ITEM_DATA : RA_ITEM_OP,
                               .text = text.at,
                               .length = text.length,
                               .uses = has_claim ? claim.at : nullptr,
                               .uses_length = claim.length};
        void *op = nullptr;
        struct ra_error error = {};
        if (item.kind == RA_ITEM_OP)
            cr_assert_neq(backend->parse(nullptr, text.at, text.length, &out->ops[count], &op, &error),
                          RA_PARSE_MALFORMED, "%.*s: %s", RA_QUOTE(text), error.message);
        item.op = op;
        out->items[count++] = item;
        cr_assert_lt(count + 1, MOST_ITEMS);
    }
    out->code = (struct ra_code){"f", nullptr, 1, out->items, count};
}

#endif
