/* The steps that call on a module: assembling the forms, running the jobs and disassembling what is at fault. Each is
 * done in child processes, whose answers are filed here. */
#include "oracle/execution/queue.h"

#include <sys/resource.h>

enum { TEXTS_PER_BATCH = 512, BATCHES_PER_PROCESS = 32, JOBS_PER_PROCESS = 1024, FAULTS_PER_PROCESS = 1 << 14 };

static struct ra_view answer_of(const struct ra_answers *answers, uint32_t item) {
    const struct ra_reply *answer = &answers->items.at[item];
    return (struct ra_view){ra_text_string(&answers->bytes) + answer->offset, answer->length};
}

/* How an assembled text is sent: this, then its code or its error. */
struct assembled_head {
    bool failed;
    uint32_t length;
    struct ra_sizes sizes;
};

struct assembling {
    struct ra_execution *execution;
    RA_VEC(struct ra_range) batches; /* of execution->assembly */
    struct ra_form *results;         /* for each text */
};

static void send_assembled(void *answer, const struct ra_assembled *assembled) {
    struct assembled_head head = {};
    head.failed = assembled->error != nullptr;
    head.length = head.failed ? (uint32_t)strlen(assembled->error) : assembled->length;
    head.sizes = assembled->sizes;
    ra_text_append(answer, (const char *)&head, sizeof head);
    ra_text_append(answer, head.failed ? assembled->error : (const char *)assembled->code, head.length);
}

static void assemble_batch(void *context, uint32_t item, struct ra_text *answer) {
    const struct assembling *assembling = context;
    const struct ra_execution *execution = assembling->execution;
    struct ra_range batch = assembling->batches.at[item];
    const char *texts[TEXTS_PER_BATCH];
    for (uint32_t i = 0; i < batch.count; i++)
        texts[i] = ra_names_text(&execution->assembly, batch.first + i);
    if (!execution->assembler->assemble(execution->target, texts, batch.count, send_assembled, answer))
        answer->failed = true;
}

static void file_batch(struct assembling *assembling, struct ra_range batch, struct ra_view answer) {
    for (struct ra_form *form = assembling->results + batch.first; answer.length; form++) {
        struct assembled_head head;
        memcpy(&head, answer.at, sizeof head);
        const char *body = answer.at + sizeof head;
        if (head.failed)
            form->failure =
                ra_execution_printf(assembling->execution, "it does not assemble: %.*s", (int)head.length, body);
        else
            ra_form_set_code(assembling->execution, form, (const uint8_t *)body, head.length);
        form->sizes = head.sizes;
        answer = ra_view_after(answer, sizeof head + head.length);
    }
}

/* Assembles `batches`, and leaves there the halves of those that crashed. */
static enum ra_status assemble_round(struct assembling *assembling, unsigned jobs, struct ra_error *error) {
    struct ra_execution *execution = assembling->execution;
    struct ra_task task = {assembling->batches.count, BATCHES_PER_PROCESS, assemble_batch, assembling, nullptr};
    struct ra_answers answers = {};
    enum ra_status status = ra_isolate(&task, jobs, &answers, error);
    for (uint32_t i = 0; i < task.count && status == RA_OK; i++) {
        struct ra_range batch = assembling->batches.at[i], half = {batch.first, batch.count / 2};
        struct ra_range rest = {batch.first + half.count, batch.count - half.count};
        if (answers.items.at[i].given)
            file_batch(assembling, batch, answer_of(&answers, i));
        else if (batch.count == 1)
            assembling->results[batch.first].failure = "the assembler crashes on it";
        else
            execution->failed |= !ra_vec_push(&assembling->batches, half) || !ra_vec_push(&assembling->batches, rest);
    }
    assembling->batches.count -= task.count;
    memmove(assembling->batches.at, assembling->batches.at + task.count,
            assembling->batches.count * sizeof *assembling->batches.at);
    ra_answers_free(&answers);
    return status;
}

static void share_results(struct ra_execution *execution, const struct ra_form *results) {
    for (struct ra_form *form = execution->forms.at; form < execution->forms.at + execution->forms.count; form++) {
        if (form->assembly == RA_NONE)
            continue;
        const struct ra_form *result = &results[form->assembly];
        form->failure = execution->assembler ? result->failure : execution->no_assembler.message;
        form->code = result->code;
        form->length = result->length;
        form->sizes = result->sizes;
    }
}

enum ra_status ra_assemble_forms(struct ra_execution *execution, unsigned jobs, struct ra_error *error) {
    uint32_t count = execution->assembly.entries.count;
    if (!count)
        return RA_OK;
    struct assembling assembling = {.execution = execution, .results = calloc(count, sizeof *assembling.results)};
    if (!assembling.results)
        return ra_fail_memory(error);
    for (uint32_t first = 0; first < count && ra_execution_assembler(execution); first += TEXTS_PER_BATCH)
        execution->failed |=
            !ra_vec_push(&assembling.batches, (struct ra_range){first, ra_min(TEXTS_PER_BATCH, count - first)});
    enum ra_status status = RA_OK;
    while (assembling.batches.count && status == RA_OK && !execution->failed)
        status = assemble_round(&assembling, jobs, error);
    share_results(execution, assembling.results);
    ra_vec_free(&assembling.batches);
    free(assembling.results);
    return status;
}

struct running {
    const struct ra_execution *execution;
    ra_ids jobs;
    struct ra_bench *bench; /* in a child */
};

static void run_job(void *context, uint32_t item, struct ra_text *answer) {
    struct running *running = context;
    const struct ra_execution *execution = running->execution;
    const struct ra_job *job = &execution->jobs.at[running->jobs.at[item]];
    if (!running->bench && !(running->bench = ra_bench_new(execution->machine))) {
        answer->failed = true;
        return;
    }
    struct ra_experiment experiment = {.forms = execution->forms.at + job->forms.first,
                                       .form_count = job->forms.count,
                                       .operands = execution->operands.at,
                                       .operand_count = job->operand_count,
                                       .untracked = &execution->masks.at[job->untracked],
                                       .is_claim = job->is_claim,
                                       .naming = execution->naming.at,
                                       .naming_count = job->is_claim ? 0 : execution->naming.count};
    ra_experiment_run(running->bench, &experiment, answer);
}

static void file_faults(struct ra_execution *execution, struct ra_job *job, struct ra_view answer) {
    job->evidence = (struct ra_range){execution->evidence.count, (uint32_t)(answer.length / sizeof(struct ra_breach))};
    for (uint32_t i = 0; i < job->evidence.count; i++) {
        struct ra_evidence evidence = {};
        memcpy(&evidence.fault, answer.at + i * sizeof evidence.fault, sizeof evidence.fault);
        evidence.form = &execution->forms.at[job->forms.first + evidence.fault.form];
        execution->failed |= !ra_vec_push(&execution->evidence, evidence);
    }
}

static void open_machine(void *context, uint32_t, struct ra_text *answer) {
    struct running *running = context;
    running->bench = ra_bench_new(running->execution->machine);
    answer->failed = !running->bench;
}

/* An emulator reserves much address space, and exits if it cannot. That is no op's fault, so the jobs are called off.
 */
static enum ra_status check_room(struct ra_execution *execution, struct running *running, struct ra_error *error) {
    struct rlimit limit;
    if (!running->jobs.count || getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return RA_OK;
    struct ra_answers answers = {};
    enum ra_status status = ra_isolate(&(struct ra_task){1, 1, open_machine, running, nullptr}, 1, &answers, error);
    while (status == RA_OK && !answers.items.at[0].given && running->jobs.count)
        execution->jobs.at[running->jobs.at[--running->jobs.count]].obstacle =
            "the emulator cannot start under this limit on address space (ulimit -v)";
    ra_answers_free(&answers);
    return status;
}

enum ra_status ra_run_jobs(struct ra_execution *execution, unsigned jobs, struct ra_error *error) {
    struct running running = {.execution = execution};
    /* Forms index this array even when no op has an operand. */
    execution->failed |= !ra_vec_reserve(&execution->operands, 1);
    for (uint32_t i = 0; i < execution->jobs.count; i++) {
        const struct ra_job *job = &execution->jobs.at[i];
        if (job->wants_execution && !job->obstacle && !execution->forms.at[job->forms.first].failure)
            execution->failed |= !ra_vec_push(&running.jobs, i);
    }
    enum ra_status status = check_room(execution, &running, error);
    struct ra_task task = {execution->failed ? 0 : running.jobs.count, JOBS_PER_PROCESS, run_job, &running,
                           execution->watch};
    struct ra_answers answers = {};
    if (status == RA_OK)
        status = ra_isolate(&task, jobs, &answers, error);
    for (uint32_t i = 0; i < task.count && status == RA_OK; i++) {
        struct ra_job *job = &execution->jobs.at[running.jobs.at[i]];
        if (answers.items.at[i].given)
            file_faults(execution, job, answer_of(&answers, i));
        else
            job->obstacle = "the emulator crashes on it";
    }
    ra_answers_free(&answers);
    ra_vec_free(&running.jobs);
    return status;
}

static void disassemble_fault(void *context, uint32_t item, struct ra_text *answer) {
    const struct ra_execution *execution = context;
    const struct ra_evidence *evidence = &execution->evidence.at[item];
    char text[200];
    if (evidence->fault.offset < evidence->form->length &&
        execution->assembler->disassemble(execution->target, evidence->form->code, evidence->form->length,
                                          evidence->fault.offset, text, sizeof text))
        ra_text_put(answer, text);
}

enum ra_status ra_disassemble_faults(struct ra_execution *execution, unsigned jobs, struct ra_error *error) {
    if (!execution->evidence.count || !ra_execution_assembler(execution))
        return RA_OK;
    struct ra_task task = {execution->evidence.count, FAULTS_PER_PROCESS, disassemble_fault, execution, nullptr};
    struct ra_answers answers = {};
    enum ra_status status = ra_isolate(&task, jobs, &answers, error);
    for (uint32_t i = 0; i < task.count && status == RA_OK; i++) {
        struct ra_view text = answer_of(&answers, i);
        if (answers.items.at[i].given)
            execution->evidence.at[i].instruction = ra_execution_keep(execution, text.at, text.length);
    }
    ra_answers_free(&answers);
    return status;
}
