#include "tests/fuzz/fuzz.h"

#include "plugin/output/output.h"

#include <racheck/format.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz((struct ra_view){(const char *)data, size});
    return 0;
}

void fuzz_fail(const char *promise, const char *evidence) {
    fprintf(stderr, "broken promise: %s\n%s\n", promise, evidence);
    abort();
}

bool fuzz_accepted(enum ra_status status, const struct ra_error *error) {
    promise(status == RA_OK || status == RA_BAD_INPUT, error->message);
    promise(status == RA_OK || error->message[0], "a refusal without a message");
    return status == RA_OK;
}

static void render_text(const struct ra_report *report) {
    char *text = ra_format_report(report, nullptr);
    promise(text, "no memory");
    for (const char *at = text; *at; at++)
        promise((uint8_t)*at >= ' ' || *at == '\n' || *at == '\t', text);
    free(text);
}

static void render_json(const struct ra_report *report) {
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    promise(stream && ra_write_json(report, stream) == RA_OK && fflush(stream) == 0, "no JSON");
    struct ra_report copy = {};
    struct ra_error error = {};
    promise(ra_read_json(&copy, text, size, &error) == RA_OK, error.message);
    promise(copy.findings.count == report->findings.count && ra_report_verdict(&copy) == ra_report_verdict(report),
            text);
    ra_report_clear(&copy);
    promise(ra_write_sarif(report, stream) == RA_OK && fclose(stream) == 0, "no SARIF");
    free(text);
}

void fuzz_render(const struct ra_report *report) {
    render_text(report);
    render_json(report);
}

const char *fuzz_shown(const struct ra_report *report) {
    return ra_format_report(report, nullptr);
}

bool fuzz_has_rule(const struct ra_report *report, enum ra_rule rule) {
    for (uint32_t i = 0; i < report->findings.count; i++)
        if (report->findings.at[i].rule == rule)
            return true;
    return false;
}

void fuzz_split(struct ra_view input, struct ra_text sides[2]) {
    while (input.length) {
        struct ra_view line = ra_view_take_until(&input, '\n');
        struct ra_view text = fuzz_unmarked(line);
        for (int side = 0; side < 2; side++) {
            if (text.at == line.at || line.at[0] == "<>"[side])
                ra_text_append(&sides[side], text.at, text.length);
            ra_text_put(&sides[side], "\n");
        }
    }
}
