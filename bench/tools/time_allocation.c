/* Times the C interface of the allocation oracle:  time_allocation prove|build-and-prove FUNCTIONS OPS_IN_EACH */
#include "bench/tools/clock.h"
#include "bench/tools/sample.h"

#include <inttypes.h>
#include <racheck/allocation.h>
#include <string.h>

int main(int count, char **arguments) {
    must(count == 4);
    bool times_building = strcmp(arguments[1], "build-and-prove") == 0;
    struct ra_prover *prover = ra_prover_new();
    struct ra_report *report = ra_report_new();
    must(prover && report);
    struct sample sample;
    sample_init(&sample);
    double seconds = 0;
    for (uint32_t number = 0; number < strtoul(arguments[2], nullptr, 10); number++) {
        sample_generate(&sample, number, strtoul(arguments[3], nullptr, 10));
        double generated = cpu_seconds();
        sample_build(&sample, number);
        double start = times_building ? generated : cpu_seconds();
        must(ra_check_allocation(prover, sample.functions[0], sample.functions[1], report) == RA_OK);
        seconds += cpu_seconds() - start;
    }
    printf("checked=%" PRIu64 " digest=%016" PRIx64 "\n", ra_report_counts(report).functions_checked,
           ra_report_digest(report));
    report_seconds(seconds);
    enum ra_verdict verdict = ra_report_verdict(report);
    sample_free(&sample);
    ra_report_free(report);
    ra_prover_free(prover);
    return (int)verdict;
}
