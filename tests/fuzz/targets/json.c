/* JSON reports, as `racheck summary` reads them. What is read can be written in every format. */
#include "plugin/output/output.h"
#include "tests/fuzz/fuzz.h"

void fuzz(struct ra_view input) {
    struct ra_report report = {};
    struct ra_error error = {};
    if (fuzz_accepted(ra_read_json(&report, input.at, input.length, &error), &error))
        fuzz_render(&report);
    ra_report_clear(&report);
}
