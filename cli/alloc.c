/* `racheck alloc`: pairs the functions of two files by name, and has each pair proved. */
#include "cli/commands.h"
#include "cli/crash.h"
#include "cli/functions.h"
#include "cli/heap.h"

#include <sys/stat.h>

enum { BEFORE, AFTER, SIDES };

/* An index on each side, or RA_NONE. */
struct pair {
    uint32_t function[SIDES];
    uint32_t next_namesake; /* a later pair of the same name, or RA_NONE */
};

struct allocation {
    struct input inputs[SIDES];
    struct function_files files;
    RA_VEC(struct pair) pairs; /* in the order of the before side; then what only the after side has */
};

/* `waiting` gets, for each of `names`, the first pair of that name. */
static bool list_before_side(struct allocation *allocation, struct ra_names *names, ra_ids *waiting) {
    uint32_t count = function_count(&allocation->files, BEFORE);
    if (!ra_vec_resize(&allocation->pairs, count) || !ra_ids_fill(waiting, count, RA_NONE))
        return false;
    for (uint32_t i = count; i-- > 0;) {
        const char *name = function_site(&allocation->files, BEFORE, i).function;
        uint32_t id = ra_names_intern(names, name, strlen(name));
        if (id == RA_NONE)
            return false;
        allocation->pairs.at[i] = (struct pair){{i, RA_NONE}, waiting->at[id]};
        waiting->at[id] = i;
    }
    return true;
}

/* Functions of one name, as static ones in an archive can be, pair in order. */
static bool pair_functions(struct allocation *allocation) {
    struct ra_names names = {};
    ra_ids waiting = {};
    bool has_memory = list_before_side(allocation, &names, &waiting);
    for (uint32_t i = 0; has_memory && i < function_count(&allocation->files, AFTER); i++) {
        const char *name = function_site(&allocation->files, AFTER, i).function;
        uint32_t id = ra_names_find(&names, name, strlen(name));
        if (id == RA_NONE || waiting.at[id] == RA_NONE) {
            has_memory = ra_vec_push(&allocation->pairs, (struct pair){{RA_NONE, i}, RA_NONE});
        } else {
            struct pair *pair = &allocation->pairs.at[waiting.at[id]];
            pair->function[AFTER] = i;
            waiting.at[id] = pair->next_namesake;
        }
    }
    ra_names_free(&names);
    ra_vec_free(&waiting);
    return has_memory;
}

static enum ra_status report_unpaired(struct run *run, struct function_files *files, uint32_t side, uint32_t index) {
    enum ra_status status = files->are_generic ? function_read(run, files, side, index) : RA_OK;
    if (status != RA_OK)
        return status;
    struct ra_finding finding = {.rule = RA_RULE_CHANGED_CODE, .site = function_site(files, side, index)};
    struct ra_text message = {};
    ra_text_printf(&message, "function '%s' is %s", finding.site.function,
                   side == BEFORE ? "missing after allocation" : "new after allocation");
    finding.message = ra_text_string(&message);
    finding.measured = side == BEFORE ? "only before" : "only after";
    ra_report_add(run->report, &finding);
    ra_report_add_subject(run->report, RA_ORACLE_ALLOCATION, finding.site.function);
    run->report->ran[RA_ORACLE_ALLOCATION] = true;
    run->report->failed |= message.failed;
    ra_text_free(&message);
    return run->report->failed ? ra_fail_memory(&run->error) : RA_OK;
}

static enum ra_status check_generic_pair(struct run *run, struct allocation *allocation, struct pair pair) {
    for (uint32_t side = BEFORE; side < SIDES; side++) {
        enum ra_status status = function_read(run, &allocation->files, side, pair.function[side]);
        if (status != RA_OK)
            return status;
        /* One huge function can use the memory that its text took. */
        if (allocation->pairs.count == 1)
            ra_source_free(&allocation->inputs[side].source);
    }
    const struct function_worker *worker = &allocation->files.workers[run->worker];
    enum ra_status status =
        ra_check_allocation(worker->prover, worker->functions[BEFORE], worker->functions[AFTER], run->report);
    return status == RA_OK ? RA_OK : ra_fail(&run->error, status, 0, "%s", ra_status_text(status));
}

static enum ra_status check_listed_pair(struct run *run, struct function_files *files, struct pair pair) {
    struct ra_code code[SIDES];
    for (uint32_t side = BEFORE; side < SIDES; side++) {
        enum ra_status status = function_code(run, files, side, pair.function[side], &code[side]);
        if (status != RA_OK)
            return status;
    }
    struct ra_site site = function_site(files, AFTER, pair.function[AFTER]);
    crash_watch(site);
    enum ra_status status =
        ra_check_code(files->workers[run->worker].checker, &code[BEFORE], &code[AFTER], run->report, &run->error);
    crash_unwatch();
    return run_blame(run, site.file, status);
}

static enum ra_status check_pair(struct run *run, void *context, uint32_t index) {
    struct allocation *allocation = context;
    struct pair pair = allocation->pairs.at[index];
    if (pair.function[AFTER] == RA_NONE)
        return report_unpaired(run, &allocation->files, BEFORE, pair.function[BEFORE]);
    if (pair.function[BEFORE] == RA_NONE)
        return report_unpaired(run, &allocation->files, AFTER, pair.function[AFTER]);
    return allocation->files.are_generic ? check_generic_pair(run, allocation, pair)
                                         : check_listed_pair(run, &allocation->files, pair);
}

static enum ra_status check_files(struct run *run, struct allocation *allocation) {
    struct input *inputs = allocation->inputs;
    if (inputs[BEFORE].kind == INPUT_MIR && inputs[AFTER].kind == INPUT_MIR)
        return llvm_check_mir(run, &inputs[BEFORE], &inputs[AFTER]);
    if (inputs[BEFORE].kind == INPUT_MIR || inputs[AFTER].kind == INPUT_MIR)
        return run_fail(run, inputs[AFTER].name, 0, "a .mir file can only be compared with another");
    enum ra_status status = function_files_read(run, inputs, SIDES, &allocation->files);
    if (status != RA_OK)
        return status;
    if (!pair_functions(allocation))
        return ra_fail_memory(&run->error);
    uint32_t grain = functions_per_millisecond(&allocation->files);
    return run_jobs(run, &(struct jobs){"functions", allocation->pairs.count, grain, check_pair, allocation});
}

static enum ra_status open_side(struct run *run, void *context, uint32_t side) {
    struct allocation *allocation = context;
    return input_open(run, run->options->files[side], &allocation->inputs[side]);
}

static size_t size_of(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? (size_t)about.st_size : 0;
}

enum ra_status command_alloc(struct run *run) {
    size_t size = size_of(run->options->files[BEFORE]);
    heap_prepare(size);
    struct allocation allocation = {};
    uint32_t grain = size > BYTES_WORTH_A_THREAD ? 1 : SIDES;
    enum ra_status status = run_jobs(run, &(struct jobs){"files", SIDES, grain, open_side, &allocation});
    if (status == RA_OK)
        status = check_files(run, &allocation);
    function_files_free(&allocation.files);
    ra_vec_free(&allocation.pairs);
    input_close(&allocation.inputs[BEFORE]);
    input_close(&allocation.inputs[AFTER]);
    return status;
}
