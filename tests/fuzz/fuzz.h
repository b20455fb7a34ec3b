/* What the fuzz targets share. A target takes any bytes, and aborts where racheck breaks a promise. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "ra/dump/view.h"
#include "ra/report.h"

/* Each target defines this. The input ends where its memory does, so that ASan sees any overrun. */
void fuzz(struct ra_view input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

[[noreturn]] void fuzz_fail(const char *promise, const char *evidence);
#define promise(holds, evidence) ((holds) ? (void)0 : fuzz_fail(#holds, evidence))

/* Whether the input was accepted. A refusal must be for bad input, and say why. */
bool fuzz_accepted(enum ra_status status, const struct ra_error *error);

/* Writes the report in every format: the text must be safe on a terminal, and the JSON must read back. */
void fuzz_render(const struct ra_report *report);
/* The report as text, for evidence. It is never freed. */
const char *fuzz_shown(const struct ra_report *report);
bool fuzz_has_rule(const struct ra_report *report, enum ra_rule rule);

/* Two texts in one, as in a diff: a line that starts with `<` is only in the first, and with `>` only in the second. */
void fuzz_split(struct ra_view input, struct ra_text sides[2]);

static inline struct ra_view fuzz_unmarked(struct ra_view line) {
    return ra_view_after(line, ra_view_starts(line, "<") || ra_view_starts(line, ">"));
}

#endif
