#include "ra/generic/print.h"
#include "ra/generic/reader.h"

#include <racheck/generic.h>

static enum ra_status visit_each(const struct ra_generic_dump *dump, struct ra_function *function,
                                 ra_visit_function_fn *visit, void *context, struct ra_error *error) {
    struct ra_generic_reader *reader = ra_generic_reader_new(function->vocabulary);
    if (!reader)
        return ra_fail_memory(error);
    size_t at_fault = 0;
    enum ra_status status = ra_generic_declare(reader, dump, 1, &at_fault, error);
    for (uint32_t i = 0; i < dump->functions.count && status == RA_OK; i++) {
        status = ra_generic_read(reader, dump, i, function, error);
        if (status == RA_OK && visit && (status = visit(context, ra_names_text(&dump->names, i), function)) != RA_OK)
            ra_fail(error, status, function->line, "%s", ra_status_text(status));
    }
    ra_generic_reader_free(reader);
    return status;
}

enum ra_status ra_read_functions(struct ra_function *function, const char *text, size_t length, const char *file,
                                 ra_visit_function_fn *visit, void *context, struct ra_error *error) {
    struct ra_generic_dump dump = {};
    enum ra_status status = ra_generic_index(&dump, text, length, file, error);
    if (status == RA_OK)
        status = visit_each(&dump, function, visit, context, error);
    ra_generic_dump_free(&dump);
    return status;
}

enum ra_status ra_read_function(struct ra_function *function, const char *text, size_t length, const char *file,
                                struct ra_error *error) {
    struct ra_generic_dump dump = {};
    enum ra_status status = ra_generic_index(&dump, text, length, file, error);
    if (status == RA_OK && dump.functions.count != 1)
        status = ra_fail(error, RA_BAD_INPUT, dump.functions.count ? ra_generic_function_line(&dump, 1) : 0,
                         "expected one function, not %u", dump.functions.count);
    if (status == RA_OK)
        status = visit_each(&dump, function, nullptr, nullptr, error);
    ra_generic_dump_free(&dump);
    return status;
}

char *ra_function_text(const struct ra_function *function) {
    struct ra_text text = {};
    ra_print_dump(&text, function);
    if (text.failed)
        ra_text_free(&text);
    return text.at;
}
