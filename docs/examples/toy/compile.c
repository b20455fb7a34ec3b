/* Allocates the sample with the drifting backend, and prints it. With RACHECK=1 the miscompile is caught. */
#include "toy.h"

#include <racheck/format.h>
#include <stdio.h>
#include <stdlib.h>

static void print_function(const struct ra_backend *backend, const struct toy_function *function) {
    for (uint32_t at = 0; at < function->count; at++) {
        char text[64];
        backend->print(backend->context, &function->ops[at], text, sizeof text);
        puts(text);
    }
}

static int print_report(const struct ra_report *report) {
    char *text = ra_format_report(report, NULL);
    fputs(text ? text : "out of memory\n", stdout);
    free(text);
    return (int)ra_report_verdict(report);
}

int main(void) {
    const struct ra_backend *backend = toy_backend(true);
    struct toy_function function = toy_sample();
    struct ra_report *report = ra_report_new();
    struct ra_error error = {0, "out of memory"};
    struct ra_hook *hook = NULL;
    int status = 2;
    if (report && ra_hook_new(backend, NULL, &hook, &error) == RA_OK &&
        toy_allocate(backend, &function, hook, report, &error) == RA_OK) {
        print_function(backend, &function);
        status = hook ? print_report(report) : 0;
    } else {
        fprintf(stderr, "toy: %s\n", error.message);
    }
    ra_hook_free(hook);
    ra_report_free(report);
    return status;
}
