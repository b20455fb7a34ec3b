#include "plugin/execute/execute.h"

#include "oracle/sentinel/sentinel.h"
#include "plugin/loader/module.h"

#include <racheck/execute.h>

static const struct ra_emulator *load_emulator(struct ra_error *error) {
    return ra_module_symbol("unicorn", "ra_unicorn_emulator", error);
}

static const struct ra_assembler *load_assembler(struct ra_error *error) {
    return ra_module_symbol("assembler", "ra_llvm_assembler", error);
}

const struct ra_equipment ra_installed_equipment = {load_emulator, load_assembler};

/* The ops of one call. Each op's ticket is its place here. */
struct session {
    struct ra_execution *execution;
    RA_VEC(bool) checked;
};

static enum ra_status open_session(struct session *session, const struct ra_backend *backend, const char *target,
                                   struct ra_error *error) {
    session->execution = ra_execution_new(&ra_installed_equipment, backend, target);
    return session->execution ? RA_OK : ra_fail_memory(error);
}

static enum ra_status add_op(struct session *session, const void *op, const char *text, bool checked,
                             struct ra_error *error) {
    if (!ra_vec_push(&session->checked, checked))
        return ra_fail_memory(error);
    return ra_execution_add_op(session->execution, op, true, &(struct ra_site){.op = text}, session->checked.count - 1,
                               error);
}

/* Judges and counts the ops, unless `status` is already a failure. */
static enum ra_status close_session(struct session *session, enum ra_status status, unsigned jobs,
                                    struct ra_report *report, struct ra_error *error) {
    if (status == RA_OK)
        status = ra_execution_finish(session->execution, jobs, report, session->checked.at, error);
    for (uint32_t i = 0; i < session->checked.count && status == RA_OK; i++) {
        report->counts.ops_checked += session->checked.at[i];
        report->counts.ops_unchecked += !session->checked.at[i];
    }
    ra_execution_free(session->execution);
    ra_vec_free(&session->checked);
    return status;
}

static enum ra_status add_case(void *session, const struct ra_visit *visit, bool *checked, struct ra_error *error) {
    return add_op(session, visit->op, visit->text, *checked, error);
}

enum ra_status ra_execute_catalogue(const struct ra_backend *backend, const struct ra_watch *watch, unsigned jobs,
                                    struct ra_report *report, struct ra_error *error) {
    struct session session = {};
    enum ra_status status = ra_backend_validate(backend, error);
    if (status == RA_OK)
        status = open_session(&session, backend, nullptr, error);
    if (status == RA_OK) {
        ra_execution_watch(session.execution, watch);
        status = ra_sentinel_tables(backend, &(struct ra_tables_extras){watch, add_case, &session}, report, error);
    }
    /* The cases are counted again once it is known which of them ran. */
    for (uint32_t i = 0; i < session.checked.count && status == RA_OK; i++) {
        report->counts.ops_checked -= session.checked.at[i];
        report->counts.ops_unchecked -= !session.checked.at[i];
    }
    return close_session(&session, status, jobs, report, error);
}

enum ra_status ra_execute_tables(const struct ra_backend *backend, unsigned jobs, struct ra_report *report,
                                 struct ra_error *error) {
    return ra_execute_catalogue(backend, nullptr, jobs, report, error);
}

enum ra_status ra_execute_ops(const struct ra_backend *backend, const void *ops, size_t count, size_t stride,
                              unsigned jobs, struct ra_report *report, struct ra_error *error) {
    struct session session = {};
    struct ra_op_checker *checker = nullptr;
    enum ra_status status = ra_op_checker_new(backend, &checker, error);
    if (status == RA_OK)
        status = open_session(&session, backend, nullptr, error);
    for (size_t i = 0; i < count && status == RA_OK; i++) {
        const void *op = stride ? (const char *)ops + i * stride : ((const void *const *)ops)[i];
        bool checked = true;
        status = ra_sentinel_op(checker, op, nullptr, 0, nullptr, report, &checked, error);
        if (status == RA_OK)
            status = add_op(&session, op, nullptr, checked, error);
    }
    ra_op_checker_free(checker);
    return close_session(&session, status, jobs, report, error);
}

static enum ra_status add_lines(struct session *session, const struct ra_dump *dump, const char *file,
                                struct ra_report *report, struct ra_error *error) {
    enum ra_status status = ra_vec_resize(&session->checked, dump->ops.count) ? RA_OK : ra_fail_memory(error);
    const struct ra_dump_function *function = dump->functions.at;
    for (uint32_t i = 0; i < dump->ops.count && status == RA_OK; i++) {
        const struct ra_dump_op *op = &dump->ops.at[i];
        function += i == function->ops.first + function->ops.count;
        struct ra_site site = {file, op->line, function->name, ra_dump_text(dump, op).at};
        session->checked.at[i] = op->claims != RA_NONE;
        if (op->claims == RA_NONE)
            ra_report_add_unchecked(report, RA_ORACLE_EXECUTION, &site, "it has no claims");
        else
            status = ra_execution_add_claims(session->execution, dump, op, &site, i, error);
    }
    return status;
}

enum ra_status ra_execute_claims(const char *text, size_t size, const char *file, unsigned jobs,
                                 struct ra_report *report, struct ra_error *error) {
    struct session session = {};
    struct ra_dump dump = {};
    enum ra_status status = ra_dump_read(&dump, text, size, nullptr, error);
    if (status == RA_OK)
        status = open_session(&session, nullptr, dump.target ? dump.target : "thumb2", error);
    if (status == RA_OK)
        status = add_lines(&session, &dump, file, report, error);
    status = close_session(&session, status, jobs, report, error);
    ra_dump_free(&dump);
    return status;
}
