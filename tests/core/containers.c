#include "ra/names.h"
#include "ra/text.h"

#include <criterion/criterion.h>
#include <stdio.h>

Test(containers, names_keep_their_ids_and_their_addresses) {
    struct ra_names names = {};
    const char *first = nullptr;
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < 5000; i++) {
            char name[16];
            cr_assert_eq(ra_names_intern(&names, name, (size_t)snprintf(name, sizeof name, "n%u", i)), i);
            first = first ? first : ra_names_text(&names, 0);
        }
    cr_expect_eq(first, ra_names_text(&names, 0));
    cr_expect_eq(ra_names_find(&names, "n12", 3), 12);
    cr_expect_eq(ra_names_find(&names, "n12\0", 4), RA_NONE);
    ra_names_free(&names);
}

Test(containers, an_index_gives_every_id_of_a_hash_and_no_other) {
    struct ra_index index = {};
    for (uint32_t id = 0; id < 300; id++)
        cr_assert(ra_index_add(&index, (uint64_t)(id % 3) << 20, id));
    uint32_t found = 0;
    struct ra_probe probe = ra_index_probe(&index, 1 << 20);
    for (uint32_t id; (id = ra_index_next(&index, &probe)) != RA_NONE; found++)
        cr_expect_eq(id % 3, 1);
    cr_expect_eq(found, 100);
    ra_index_clear(&index);
    probe = ra_index_probe(&index, 1 << 20);
    cr_expect_eq(ra_index_next(&index, &probe), RA_NONE);
    ra_index_free(&index);
}

Test(containers, text_grows_to_fit_what_is_printed) {
    struct ra_text text = {};
    cr_expect_str_eq(ra_text_string(&text), "");
    ra_text_put(&text, "a");
    ra_text_printf(&text, "%1000d", 7);
    cr_expect_eq(text.length, 1001);
    cr_expect_str_eq(text.at + 999, " 7");
    ra_text_free(&text);
}
