/* Threads share one hook. This has a main of its own so that it can be built with ThreadSanitizer. */
#include "docs/examples/toy/toy.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, FUNCTIONS = 200 };

struct compiler {
    pthread_t thread;
    struct ra_hook *hook;
    struct ra_report *report;
    bool failed;
};

static void *compile(void *context) {
    struct compiler *compiler = context;
    for (int i = 0; i < FUNCTIONS; i++) {
        struct toy_function function = toy_sample();
        compiler->failed |=
            toy_allocate(toy_backend(true), &function, compiler->hook, compiler->report, nullptr) != RA_OK;
    }
    return nullptr;
}

int main(void) {
    struct ra_hook_options options = {.enabled = true};
    struct compiler compilers[THREADS];
    struct ra_hook *hook = nullptr;
    if (ra_hook_new(toy_backend(true), &options, &hook, nullptr) != RA_OK)
        return 1;
    for (int i = 0; i < THREADS; i++) {
        compilers[i] = (struct compiler){.hook = hook, .report = ra_report_new()};
        pthread_create(&compilers[i].thread, nullptr, compile, &compilers[i]);
    }
    bool failed = false;
    for (int i = 0; i < THREADS; i++) {
        size_t findings = 0;
        pthread_join(compilers[i].thread, nullptr);
        ra_report_findings(compilers[i].report, &findings);
        printf("thread %d: %zu findings\n", i, findings);
        failed |= compilers[i].failed || findings != (size_t)2 * FUNCTIONS ||
                  ra_report_digest(compilers[i].report) != ra_report_digest(compilers[0].report);
    }
    for (int i = 0; i < THREADS; i++)
        ra_report_free(compilers[i].report);
    ra_hook_free(hook);
    return failed;
}
