#include "tests/memory/failing.h"

#include "ra/report.h"

#include <racheck/format.h>

#include <criterion/criterion.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

static struct {
    atomic_size_t *made;                /* shared with child processes, so that their allocations fail in turn too */
    size_t first_failure, last_failure; /* counted from 1; 0 for none */
    long live;
} heap;

static bool refuses(void) {
    size_t made = heap.made ? ++*heap.made : 1;
    if (made < heap.first_failure || made > heap.last_failure)
        return false;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block) {
    heap.live += block != nullptr;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
#define WRAP(name, parameters, arguments) \
    void *__real_##name parameters; \
    void *__wrap_##name parameters { \
        return refuses() ? nullptr : counted(__real_##name arguments); \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t length), (text, length))

void *__real_realloc(void *block, size_t size);
void *__wrap_realloc(void *block, size_t size) {
    if (refuses())
        return nullptr;
    return block ? __real_realloc(block, size) : counted(__real_realloc(nullptr, size));
}

void __real_free(void *block);
void __wrap_free(void *block) {
    heap.live -= block != nullptr;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier) */

bool may_try_again(enum ra_status status, struct ra_report *report) {
    bool may = status == RA_NO_MEMORY && *heap.made >= heap.last_failure;
    if (may)
        ra_report_clear(report);
    return may;
}

struct outcome {
    enum ra_status status;
    enum ra_verdict verdict;
    size_t allocations;
    char *text; /* of the report, if the status is RA_OK */
};

static struct outcome attempt(work_fn *work, const void *input, size_t first_failure, size_t last_failure) {
    long live = heap.live;
    *heap.made = 0;
    heap.first_failure = first_failure;
    heap.last_failure = last_failure;
    struct ra_report *report = ra_report_new();
    struct outcome outcome = {.status = report ? work(input, report) : RA_NO_MEMORY};
    outcome.allocations = *heap.made;
    heap.last_failure = 0;
    if (outcome.status == RA_OK) {
        outcome.verdict = ra_report_verdict(report);
        outcome.text = ra_format_report(report, nullptr);
    }
    ra_report_free(report);
    if (heap.live != live + (outcome.text != nullptr))
        cr_assert_fail("memory leaks when allocations %zu to %zu fail", first_failure, last_failure);
    return outcome;
}

static void compare(struct outcome outcome, const char *expected, size_t failure) {
    if (outcome.status != RA_OK && outcome.status != RA_NO_MEMORY)
        cr_assert_fail("when allocation %zu fails, the status is: %s", failure, ra_status_text(outcome.status));
    if (outcome.status == RA_OK && strcmp(outcome.text, expected) != 0)
        cr_assert_fail("when allocation %zu fails, the report is:\n%sand not:\n%s", failure, outcome.text, expected);
    free(outcome.text);
}

void survive(work_fn *work, const void *input, enum ra_verdict expected) {
    if (!heap.made)
        heap.made = mmap(nullptr, sizeof *heap.made, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(heap.made, MAP_FAILED);
    struct outcome whole = attempt(work, input, 0, 0);
    cr_assert_eq(whole.status, RA_OK, "%s", ra_status_text(whole.status));
    cr_assert_eq(whole.verdict, expected, "%s", whole.text);
    cr_assert_gt(whole.allocations, 1);
    for (size_t failure = 1; failure <= whole.allocations; failure++) {
        compare(attempt(work, input, failure, failure), whole.text, failure);
        compare(attempt(work, input, failure, SIZE_MAX), whole.text, failure);
    }
    free(whole.text);
}
