/* Times the sentinel oracle in memory, with no cache, on Thumb-2 ops: those of FILE, one a line, or the catalogue's.
 *
 *     time_sentinel roles|full COUNT [FILE] */
#include "bench/tools/clock.h"
#include "oracle/sentinel/catalogue.h"

#include <inttypes.h>
#include <racheck/tables.h>
#include <racheck/thumb2.h>
#include <string.h>

typedef RA_VEC(char) byte_vec;

static enum ra_status keep_op(byte_vec *ops, const void *op, struct ra_error *error) {
    size_t size = ra_thumb2_backend()->op_size;
    if (!ra_vec_resize(ops, ops->count + size) || !ops->at)
        return ra_fail_memory(error);
    memcpy(ops->at + ops->count - size, op, size);
    return RA_OK;
}

static enum ra_status keep_case(void *ops, const struct ra_visit *visit, struct ra_error *error) {
    return keep_op(ops, visit->op, error);
}

/* The ops point into `*text`. */
static enum ra_status read_ops(const char *path, char **text, byte_vec *ops, struct ra_error *error) {
    const struct ra_backend *backend = ra_thumb2_backend();
    FILE *file = fopen(path, "r");
    if (!file)
        return ra_fail(error, RA_IO_ERROR, 0, "cannot open %s", path);
    size_t capacity = 0;
    bool read = getdelim(text, &capacity, '\0', file) > 0;
    fclose(file);
    void *scratch = ra_op_scratch_new(backend), *op;
    enum ra_status status = read && scratch ? RA_OK : ra_fail(error, RA_IO_ERROR, 0, "cannot read %s", path);
    for (char *rest = *text, *line; status == RA_OK && (line = strsep(&rest, "\n"));)
        if (*line)
            status = backend->parse(backend->context, line, strlen(line), scratch, &op, error) == RA_PARSED
                         ? keep_op(ops, op, error)
                         : ra_fail(error, RA_BAD_INPUT, 0, "not an op: %s", line);
    free(scratch);
    return status;
}

static enum ra_status time_checks(const byte_vec *ops, bool full, uint64_t count, struct ra_report *report,
                                  struct ra_error *error) {
    const struct ra_backend *backend = ra_thumb2_backend();
    struct ra_op_checker *checker = nullptr;
    enum ra_status status =
        ops->count ? ra_op_checker_new(backend, &checker, error) : ra_fail(error, RA_BAD_INPUT, 0, "no ops");
    double start = cpu_seconds();
    for (size_t i = 0, at = 0; i < count && status == RA_OK; i++) {
        status = full ? ra_check_op(checker, ops->at + at, nullptr, 0, nullptr, report, error)
                      : ra_check_op_roles(checker, ops->at + at, nullptr, report, error);
        at = at + backend->op_size < ops->count ? at + backend->op_size : 0;
    }
    report_seconds(cpu_seconds() - start);
    ra_op_checker_free(checker);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 4 || (strcmp(argv[1], "roles") != 0 && strcmp(argv[1], "full") != 0)) {
        fputs("usage: time_sentinel roles|full COUNT [FILE]\n", stderr);
        return 2;
    }
    byte_vec ops = {};
    char *text = nullptr;
    struct ra_error error;
    struct ra_report *report = ra_report_new();
    enum ra_status status = report ? RA_OK : ra_fail_memory(&error);
    if (status == RA_OK)
        status = argc == 4 ? read_ops(argv[3], &text, &ops, &error)
                           : ra_catalogue_walk(ra_thumb2_backend(), nullptr, keep_case, &ops, &error);
    if (status == RA_OK)
        status = time_checks(&ops, strcmp(argv[1], "full") == 0, strtoull(argv[2], nullptr, 10), report, &error);
    int verdict = status == RA_OK ? (int)ra_report_verdict(report) : 2;
    if (status == RA_OK)
        printf("%" PRIu64 " ops checked, digest %016" PRIx64 "\n", ra_report_counts(report).ops_checked,
               ra_report_digest(report));
    else
        fprintf(stderr, "time_sentinel: %s\n", error.message);
    ra_report_free(report);
    free(ops.at);
    free(text);
    return verdict;
}
