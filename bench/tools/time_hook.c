/* Times the example allocator with the pass hook on or off:  time_hook on|off FUNCTIONS */
#include "bench/tools/clock.h"
#include "docs/examples/toy/toy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: time_hook on|off FUNCTIONS\n", stderr);
        return 2;
    }
    const struct ra_backend *backend = toy_backend(false);
    struct ra_hook_options options = {.enabled = strcmp(arguments[1], "on") == 0};
    struct ra_hook *hook = nullptr;
    struct ra_report *report = ra_report_new();
    enum ra_status status = report ? ra_hook_new(backend, &options, &hook, nullptr) : RA_NO_MEMORY;
    double start = cpu_seconds();
    for (unsigned long left = strtoul(arguments[2], nullptr, 10); left && status == RA_OK; left--) {
        struct toy_function function = toy_sample();
        status = toy_allocate(backend, &function, hook, report, nullptr);
    }
    report_seconds(cpu_seconds() - start);
    bool failed = status != RA_OK || ra_report_verdict(report) == RA_FAULTY;
    if (!failed)
        printf("checked=%" PRIu64 " digest=%016" PRIx64 "\n", ra_report_counts(report).functions_checked,
               ra_report_digest(report));
    ra_hook_free(hook);
    ra_report_free(report);
    return failed;
}
