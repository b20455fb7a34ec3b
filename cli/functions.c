#include "cli/functions.h"

enum { BYTES_PER_MILLISECOND = 100000, SPARE_REGISTERS = 512 };

static size_t total_size(const struct function_files *files) {
    size_t size = 0;
    for (uint32_t i = 0; i < files->count; i++)
        size += files->inputs[i].source.size;
    return size;
}

static enum ra_status index_dump(struct run *run, void *context, uint32_t file) {
    struct function_files *files = context;
    const struct input *input = &files->inputs[file];
    enum ra_status status =
        ra_generic_index(&files->dumps[file], input->source.text, input->source.size, input->name, &run->error);
    if (status == RA_OK && !files->dumps[file].functions.count)
        return run_fail(run, input->name, 1, "there is no function in this file");
    return run_blame(run, input->name, status);
}

static enum ra_status read_listings(struct run *run, struct function_files *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        const struct listing *listing = &files->listings[i];
        enum ra_status status = listing_read(run, &files->inputs[i], PARSE_ALL, &files->listings[i]);
        if (status != RA_OK)
            return status;
        if (!listing->backend)
            return run_fail(run, listing->file, listing->dump.target_line,
                            "no backend reads these ops: give one with --backend, or write a `.target generic` dump");
        if (listing->backend != files->listings[0].backend)
            return run_fail(run, listing->file, listing->dump.target_line, "its target is not that of %s",
                            files->listings[0].file);
    }
    return RA_OK;
}

enum ra_status function_files_read(struct run *run, struct input *inputs, uint32_t count,
                                   struct function_files *files) {
    *files = (struct function_files){.inputs = inputs, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        if (inputs[i].kind == INPUT_IR || inputs[i].kind == INPUT_MIR)
            return run_fail(run, inputs[i].name, 0, "expected a generic dump or a listing, not LLVM's %s",
                            inputs[i].kind == INPUT_IR ? "IR" : "MIR");
        files->are_generic |= inputs[i].kind == INPUT_GENERIC;
    }
    files->workers = calloc(run->workers, sizeof *files->workers);
    if (!files->workers)
        return ra_fail_memory(&run->error);
    files->worker_count = run->workers;
    if (!files->are_generic)
        return read_listings(run, files);
    uint32_t grain = inputs[0].source.size > BYTES_WORTH_A_THREAD ? 1 : count;
    return run_jobs(run, &(struct jobs){"files", count, grain, index_dump, files});
}

static void free_worker(struct function_worker *worker) {
    for (uint32_t i = 0; i < MOST_FUNCTION_FILES; i++) {
        ra_function_free(worker->functions[i]);
        code_buffer_free(&worker->buffers[i]);
    }
    ra_generic_reader_free(worker->reader);
    ra_vocabulary_free(worker->vocabulary);
    ra_prover_free(worker->prover);
    ra_code_checker_free(worker->checker);
    *worker = (struct function_worker){};
}

void function_files_free(struct function_files *files) {
    for (uint32_t i = 0; i < files->worker_count; i++)
        free_worker(&files->workers[i]);
    free(files->workers);
    for (uint32_t i = 0; i < files->count; i++) {
        ra_generic_dump_free(&files->dumps[i]);
        listing_free(&files->listings[i]);
    }
}

uint32_t function_count(const struct function_files *files, uint32_t file) {
    return files->are_generic ? files->dumps[file].functions.count : files->listings[file].dump.functions.count;
}

struct ra_site function_site(const struct function_files *files, uint32_t file, uint32_t index) {
    struct ra_site site = {.file = files->inputs[file].name};
    if (files->are_generic) {
        site.line = ra_generic_function_line(&files->dumps[file], index);
        site.function = ra_names_text(&files->dumps[file].names, index);
    } else {
        const struct ra_dump_function *function = &files->listings[file].dump.functions.at[index];
        site.line = function->line;
        site.function = function->name ? function->name : RA_UNNAMED_FUNCTION;
    }
    return site;
}

uint32_t functions_per_millisecond(const struct function_files *files) {
    return (uint32_t)(1 + (uint64_t)function_count(files, 0) * BYTES_PER_MILLISECOND / (total_size(files) + 1));
}

static enum ra_status start_reader(struct run *run, const struct function_files *files,
                                   struct function_worker *worker) {
    worker->vocabulary = ra_vocabulary_new();
    for (uint32_t i = 0; i < files->count; i++)
        if (!worker->vocabulary || !(worker->functions[i] = ra_function_new(worker->vocabulary)))
            return ra_fail_memory(&run->error);
    worker->prover = ra_prover_new();
    worker->reader = ra_generic_reader_new(worker->vocabulary);
    if (!worker->prover || !worker->reader)
        return ra_fail_memory(&run->error);
    size_t at_fault = 0;
    enum ra_status status = ra_generic_declare(worker->reader, files->dumps, files->count, &at_fault, &run->error);
    worker->declared_registers = worker->vocabulary->roots.count;
    return run_blame(run, files->inputs[at_fault].name, status);
}

/* Each function pays for every register in the vocabulary, and a dump may give each temporary a new name. */
static bool is_crowded(const struct function_worker *worker) {
    return worker->reader && worker->vocabulary->roots.count > 2 * worker->declared_registers + SPARE_REGISTERS;
}

enum ra_status function_read(struct run *run, struct function_files *files, uint32_t file, uint32_t index) {
    struct function_worker *worker = &files->workers[run->worker];
    if (file == 0 && is_crowded(worker))
        free_worker(worker);
    enum ra_status status = worker->reader ? RA_OK : start_reader(run, files, worker);
    if (status != RA_OK) {
        free_worker(worker);
        return status;
    }
    status = ra_generic_read(worker->reader, &files->dumps[file], index, worker->functions[file], &run->error);
    return run_blame(run, files->inputs[file].name, status);
}

enum ra_status function_code(struct run *run, struct function_files *files, uint32_t file, uint32_t index,
                             struct ra_code *code) {
    struct function_worker *worker = &files->workers[run->worker];
    if (!worker->checker)
        worker->checker = ra_code_checker_new(files->listings[file].backend);
    if (!worker->checker || !listing_code(&files->listings[file], index, &worker->buffers[file], code))
        return ra_fail_memory(&run->error);
    code->name = function_site(files, file, index).function;
    return RA_OK;
}
