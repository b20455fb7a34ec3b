/* The inside of a struct ra_execution. */
#ifndef ORACLE_EXECUTION_QUEUE_H
#define ORACLE_EXECUTION_QUEUE_H

#include "oracle/execution/execution.h"
#include "oracle/execution/experiment.h"
#include "oracle/execution/isolate.h"

/* A distinct op. */
struct ra_job {
    struct ra_range forms;
    uint32_t operand_count;
    uint32_t untracked; /* in `masks` */
    bool is_claim, size_is_bound;
    bool wants_execution, wants_size;
    const char *obstacle;     /* why it cannot be executed, though it may have code */
    struct ra_range evidence; /* once it has run */
};

/* A place where an op occurs. */
struct ra_entry {
    struct ra_site site;
    uint32_t job;
    uint32_t ticket;
};

struct ra_evidence {
    struct ra_breach fault;
    const struct ra_form *form;
    const char *instruction; /* the one at fault; NULL without a disassembler, and empty if the bytes are none */
};

struct ra_execution {
    const struct ra_equipment *equipment;
    const struct ra_backend *backend;
    const char *target;
    const struct ra_watch *watch;

    bool machine_sought, assembler_sought;
    const struct ra_machine_type *machine;
    const struct ra_assembler *assembler;
    struct ra_error no_machine, no_assembler; /* why they are NULL */
    bool target_unknown;

    RA_VEC(struct ra_entry) entries;
    RA_VEC(struct ra_job) jobs;
    RA_VEC(struct ra_form) forms;
    RA_VEC(struct ra_claimed) operands;
    RA_VEC(struct ra_mask) masks;
    RA_VEC(struct ra_claimed) naming; /* for each of the backend's registers; no name if the machine lacks it */
    RA_VEC(struct ra_evidence) evidence;

    struct ra_names keys;     /* of jobs, with the same ids */
    struct ra_names assembly; /* the texts to assemble */
    struct ra_names strings;  /* owns every other string, and all code */
    struct ra_text scratch;
    struct ra_op_queuer *queuer;
    const char *skipped[RA_ORACLE_COUNT];
    bool failed; /* for want of memory; it sticks */
};

/* Each loads its module on first use. NULL if it cannot. */
const struct ra_machine_type *ra_execution_machine(struct ra_execution *execution);
const struct ra_assembler *ra_execution_assembler(struct ra_execution *execution);

/* A lasting copy, with a NUL after it. Empty without memory. */
const char *ra_execution_keep(struct ra_execution *execution, const void *bytes, size_t length);
const char *ra_execution_printf(struct ra_execution *execution, const char *format, ...) RA_PRINTF(2, 3);

/* Queues an occurrence of the op whose key is in `scratch`. If it is the first, returns its job to be filled in. */
struct ra_job *ra_execution_enter(struct ra_execution *execution, const struct ra_site *site, uint32_t ticket);

/* A form with no code, whose operands are the next to be added. */
struct ra_form ra_form_new(const struct ra_execution *execution, const char *text);
void ra_form_set_code(struct ra_execution *execution, struct ra_form *form, const uint8_t *code, size_t length);
void ra_form_set_assembly(struct ra_execution *execution, struct ra_form *form, const char *text, size_t length);
/* Adds the form to the job, which is the latest. */
void ra_job_add_form(struct ra_execution *execution, struct ra_job *job, const struct ra_form *form);
void ra_job_set_untracked(struct ra_execution *execution, struct ra_job *job, const struct ra_mask *untracked);

void ra_op_queuer_free(struct ra_op_queuer *queuer);

/* The steps of ra_execution_finish, in order. */
enum ra_status ra_assemble_forms(struct ra_execution *execution, unsigned jobs, struct ra_error *error);
enum ra_status ra_run_jobs(struct ra_execution *execution, unsigned jobs, struct ra_error *error);
enum ra_status ra_disassemble_faults(struct ra_execution *execution, unsigned jobs, struct ra_error *error);
void ra_report_entries(struct ra_execution *execution, struct ra_report *report, bool *checked);

static inline enum ra_status ra_execution_status(const struct ra_execution *execution, struct ra_error *error) {
    return execution->failed || execution->scratch.failed ? ra_fail_memory(error) : RA_OK;
}

#endif
