/* `racheck hash`: prints each function's execution hash. */
#include "cli/commands.h"
#include "cli/crash.h"
#include "cli/functions.h"
#include "oracle/lowering/lowering.h"
#include "ra/format/escape.h"

#include <inttypes.h>
#include <racheck/hash.h>

/* `*function` is NULL, and the report says why, for a function that cannot be run. */
static enum ra_status lower(struct run *run, struct function_files *files, uint32_t index, struct ra_code *code,
                            const struct ra_function **function) {
    enum ra_status status = function_code(run, files, 0, index, code);
    if (status != RA_OK)
        return status;
    struct ra_site site = function_site(files, 0, index);
    crash_watch(site);
    status = ra_lower_code(files->workers[run->worker].checker, code, function, &run->error);
    crash_unwatch();
    if (status == RA_OK && !*function) {
        site.line = run->error.line ? run->error.line : site.line;
        ra_report_add_unchecked(run->report, RA_ORACLE_ALLOCATION, &site, "%s", run->error.message);
        run->report->counts.functions_unchecked++;
    }
    return run_blame(run, site.file, status);
}

static void warn_of_undefined_read(struct ra_text *text, const struct ra_function *function, uint32_t tag) {
    struct ra_op_origin origin = {.file = ra_text_string(&function->file), .line = tag};
    if (function->describe)
        function->describe(function->describe_context, tag, &origin);
    ra_text_put_printable(text, origin.file);
    ra_text_printf(text,
                   ":%u: warning: this op reads something undefined, so another allocation may hash differently\n",
                   origin.line);
}

static enum ra_status hash_function(struct run *run, void *context, uint32_t index) {
    struct function_files *files = context;
    const struct ra_function *function = nullptr;
    struct ra_code code; /* the lowered function refers to it */
    enum ra_status status =
        files->are_generic ? function_read(run, files, 0, index) : lower(run, files, index, &code, &function);
    if (files->are_generic)
        function = files->workers[run->worker].functions[0];
    if (status != RA_OK || !function)
        return status;
    struct ra_hash hash;
    if (ra_hash_function(function, &hash) != RA_OK)
        return ra_fail_memory(&run->error);
    ra_text_put_printable(&run->out, function_site(files, 0, index).function);
    ra_text_printf(&run->out, " %016" PRIx64 "\n", hash.value);
    if (hash.read_undefined)
        warn_of_undefined_read(&run->warnings, function, hash.undefined_tag);
    run->report->counts.functions_checked++;
    return RA_OK;
}

static enum ra_status hash_file(struct run *run, const char *path) {
    struct input input = {};
    struct function_files files = {};
    enum ra_status status = input_open(run, path, &input);
    if (status == RA_OK)
        status = function_files_read(run, &input, 1, &files);
    if (status == RA_OK) {
        uint32_t grain = functions_per_millisecond(&files);
        status = run_jobs(run, &(struct jobs){"functions", function_count(&files, 0), grain, hash_function, &files});
    }
    function_files_free(&files);
    input_close(&input);
    return status;
}

enum ra_status command_hash(struct run *run) {
    enum ra_status status = RA_OK;
    for (uint32_t i = 0; i < run->options->file_count && status == RA_OK; i++)
        status = hash_file(run, run->options->files[i]);
    return status;
}
