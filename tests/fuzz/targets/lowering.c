/* `racheck alloc` and `racheck hash` on two Thumb-2 listings written as one diff. A listing is the same code as itself.
 */
#include "tests/fuzz/command.h"

void fuzz(struct ra_view input) {
    struct ra_text texts[2] = {{0}};
    fuzz_split(input, texts);
    struct ra_view before = {ra_text_string(&texts[0]), texts[0].length};
    struct ra_view after = {ra_text_string(&texts[1]), texts[1].length};
    struct ra_report report = {};
    if (fuzz_command(command_alloc, (struct options){}, (struct ra_view[]){before, after}, 2, &report)) {
        fuzz_render(&report);
        ra_report_clear(&report);
        fuzz_command(command_alloc, (struct options){}, (struct ra_view[]){after, after}, 2, &report);
        promise(!fuzz_has_rule(&report, RA_RULE_CHANGED_CODE), fuzz_shown(&report));
        /* The hash is slow, and it is the lowering that is under test. */
        if (input.length % 4 == 0)
            fuzz_command(command_hash, (struct options){}, &after, 1, nullptr);
    }
    ra_report_clear(&report);
    ra_text_free(&texts[0]);
    ra_text_free(&texts[1]);
}
