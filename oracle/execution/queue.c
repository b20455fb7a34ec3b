#include "oracle/execution/queue.h"

struct ra_execution *ra_execution_new(const struct ra_equipment *equipment, const struct ra_backend *backend,
                                      const char *target) {
    struct ra_execution *execution = calloc(1, sizeof *execution);
    if (!execution)
        return nullptr;
    execution->equipment = equipment;
    execution->backend = backend;
    execution->target = target || !backend ? target : backend->target;
    return execution;
}

void ra_execution_free(struct ra_execution *execution) {
    if (!execution)
        return;
    ra_op_queuer_free(execution->queuer);
    ra_vec_free(&execution->entries);
    ra_vec_free(&execution->jobs);
    ra_vec_free(&execution->forms);
    ra_vec_free(&execution->operands);
    ra_vec_free(&execution->masks);
    ra_vec_free(&execution->naming);
    ra_vec_free(&execution->evidence);
    ra_names_free(&execution->keys);
    ra_names_free(&execution->assembly);
    ra_names_free(&execution->strings);
    ra_text_free(&execution->scratch);
    free(execution);
}

void ra_execution_watch(struct ra_execution *execution, const struct ra_watch *watch) {
    execution->watch = watch;
}

const struct ra_machine_type *ra_execution_machine(struct ra_execution *execution) {
    if (execution->machine_sought)
        return execution->machine;
    execution->machine_sought = true;
    const struct ra_emulator *emulator = execution->equipment->emulator(&execution->no_machine);
    execution->machine = emulator ? emulator->find(execution->target) : nullptr;
    execution->target_unknown = emulator && !execution->machine;
    if (execution->target_unknown)
        ra_fail(&execution->no_machine, RA_BAD_INPUT, 0, "there is no emulator for the target '%.60s'",
                execution->target);
    return execution->machine;
}

const struct ra_assembler *ra_execution_assembler(struct ra_execution *execution) {
    if (!execution->assembler_sought)
        execution->assembler = execution->equipment->assembler(&execution->no_assembler);
    execution->assembler_sought = true;
    return execution->assembler;
}

const char *ra_execution_keep(struct ra_execution *execution, const void *bytes, size_t length) {
    uint32_t id = ra_names_intern(&execution->strings, bytes, length);
    execution->failed |= id == RA_NONE;
    return id == RA_NONE ? "" : ra_names_text(&execution->strings, id);
}

const char *ra_execution_printf(struct ra_execution *execution, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ra_text_clear(&execution->scratch);
    ra_text_vprintf(&execution->scratch, format, arguments);
    va_end(arguments);
    return ra_execution_keep(execution, ra_text_string(&execution->scratch), execution->scratch.length);
}

static const char *keep_string(struct ra_execution *execution, const char *string) {
    return string ? ra_execution_keep(execution, string, strlen(string)) : nullptr;
}

struct ra_job *ra_execution_enter(struct ra_execution *execution, const struct ra_site *site, uint32_t ticket) {
    struct ra_entry entry = {
        .site = {keep_string(execution, site->file), site->line, keep_string(execution, site->function),
                 keep_string(execution, site->op)},
        .job = ra_names_intern(&execution->keys, ra_text_string(&execution->scratch), execution->scratch.length),
        .ticket = ticket};
    execution->failed |= entry.job == RA_NONE || !ra_vec_push(&execution->entries, entry);
    if (execution->failed || entry.job < execution->jobs.count)
        return nullptr;
    execution->failed = !ra_vec_push(&execution->jobs, (struct ra_job){.forms.first = execution->forms.count});
    return execution->failed ? nullptr : ra_vec_last(&execution->jobs);
}

struct ra_form ra_form_new(const struct ra_execution *execution, const char *text) {
    return (struct ra_form){.text = text,
                            .failure = "it has no encoding",
                            .estimate = RA_NONE,
                            .assembly = RA_NONE,
                            .first_operand = execution->operands.count,
                            .writer = RA_NONE,
                            .victim = RA_NONE};
}

void ra_form_set_code(struct ra_execution *execution, struct ra_form *form, const uint8_t *code, size_t length) {
    if (length > RA_MAX_CODE) {
        form->failure = "its encoding is longer than 64 KiB";
        return;
    }
    form->failure = nullptr;
    form->code = (const uint8_t *)ra_execution_keep(execution, code, length);
    form->length = form->sizes.least = form->sizes.most = (uint32_t)length;
}

void ra_form_set_assembly(struct ra_execution *execution, struct ra_form *form, const char *text, size_t length) {
    form->assembly = ra_names_intern(&execution->assembly, text, length);
    execution->failed |= form->assembly == RA_NONE;
}

void ra_job_add_form(struct ra_execution *execution, struct ra_job *job, const struct ra_form *form) {
    if (ra_vec_push(&execution->forms, *form))
        job->forms.count++;
    else
        execution->failed = true;
}

void ra_job_set_untracked(struct ra_execution *execution, struct ra_job *job, const struct ra_mask *untracked) {
    if (!execution->masks.count || memcmp(ra_vec_last(&execution->masks), untracked, sizeof *untracked) != 0)
        execution->failed |= !ra_vec_push(&execution->masks, *untracked);
    job->untracked = execution->masks.count - 1;
}

enum ra_status ra_execution_finish(struct ra_execution *execution, unsigned jobs, struct ra_report *report,
                                   bool *checked, struct ra_error *error) {
    static enum ra_status (*const steps[])(struct ra_execution *, unsigned,
                                           struct ra_error *) = {ra_assemble_forms, ra_run_jobs, ra_disassemble_faults};
    enum ra_status status = ra_execution_status(execution, error);
    for (size_t i = 0; i < RA_COUNT_OF(steps) && status == RA_OK; i++) {
        status = steps[i](execution, jobs, error);
        if (status == RA_OK)
            status = ra_execution_status(execution, error);
    }
    if (status != RA_OK)
        return status;
    ra_report_entries(execution, report, checked);
    execution->failed |= report->failed;
    return ra_execution_status(execution, error);
}
