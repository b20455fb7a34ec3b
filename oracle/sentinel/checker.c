/* Checks single ops: the memory of those that passed, then the screen, then the examination. */
#include "oracle/sentinel/examine.h"

#include <stdio.h>
#include <string.h>

static bool equip(struct ra_op_checker *checker) {
    const struct ra_backend *backend = checker->backend;
    checker->assigner = ra_assigner_new(backend);
    bool ok = checker->assigner && ra_maps_init(&checker->still, backend->register_count) &&
              ra_maps_init(&checker->stirred, backend->register_count) && ra_stir(checker);
    for (enum ra_scratch slot = 0; slot < RA_SCRATCH_COUNT && ok; slot++) {
        checker->scratch[slot] = ra_op_scratch_new(backend);
        ok = checker->scratch[slot] != nullptr;
    }
    return ok;
}

enum ra_status ra_op_checker_new(const struct ra_backend *backend, struct ra_op_checker **checker,
                                 struct ra_error *error) {
    *checker = nullptr;
    enum ra_status status = ra_backend_validate(backend, error);
    if (status != RA_OK)
        return status;
    struct ra_op_checker *made = calloc(1, sizeof *made);
    if (made)
        made->backend = backend;
    if (!made || !equip(made)) {
        ra_op_checker_free(made);
        return ra_fail_memory(error);
    }
    *checker = made;
    return RA_OK;
}

void ra_op_checker_free(struct ra_op_checker *checker) {
    if (!checker)
        return;
    ra_assigner_free(checker->assigner);
    ra_maps_free(&checker->still);
    ra_maps_free(&checker->stirred);
    free(checker->sentinels);
    for (enum ra_scratch slot = 0; slot < RA_SCRATCH_COUNT; slot++)
        free(checker->scratch[slot]);
    ra_names_free(&checker->passed);
    for (size_t i = 0; i < RA_COUNT_OF(checker->texts); i++)
        ra_text_free(&checker->texts[i]);
    free(checker);
}

static const char *print_into(const struct ra_backend *backend, const void *op, struct ra_text *text) {
    ra_text_clear(text);
    ra_op_print(backend, op, text);
    return ra_text_string(text);
}

bool ra_ops_alike(struct ra_op_checker *checker, const void *a, const void *b) {
    const struct ra_backend *backend = checker->backend;
    if (backend->equal)
        return backend->equal(backend->context, a, b);
    if (backend->flags & RA_BACKEND_FLAT_OPS)
        return memcmp(a, b, backend->op_size) == 0;
    struct ra_text *first = &checker->texts[RA_FIRST_TEXT], *second = &checker->texts[RA_SECOND_TEXT];
    return strcmp(print_into(backend, a, first), print_into(backend, b, second)) == 0 || first->failed ||
           second->failed;
}

struct ra_site ra_site_with_text(struct ra_op_checker *checker, const void *op, const struct ra_site *site) {
    struct ra_site named = site ? *site : (struct ra_site){};
    if (named.op)
        return named;
    struct ra_text *text = &checker->texts[RA_SITE_TEXT];
    bool modelled;
    if (!*print_into(checker->backend, op, text)) {
        ra_text_put(text, "op");
        if (ra_op_effect(checker->backend, op, &checker->after, &modelled, nullptr) == RA_OK && modelled) {
            ra_text_put(text, " with ");
            ra_effect_print(checker->backend, &checker->after, text);
        }
    }
    named.op = ra_text_string(text);
    return named;
}

static const char *what_cannot_run(const struct ra_backend *backend, enum ra_depth depth) {
    if (depth == RA_ROLES_ONLY)
        return "only the survivor and read-modify-write checks ran";
    if (!ra_can_compare(backend))
        return "missed-register, and op-changed on anything but a register, need `equal` or `print`";
    if (depth == RA_AND_PRINTER && !backend->print)
        return "a field that both tables ignore shows only with `print` or a catalogue";
    return nullptr;
}

void ra_sentinel_note_no_catalogue(struct ra_report *report) {
    ra_report_skip(report, RA_ORACLE_SENTINEL, "a field that both tables ignore shows only in `racheck tables`");
}

enum ra_status ra_sentinel_finish(struct ra_op_checker *checker, struct ra_report *report, struct ra_error *error) {
    report->ran[RA_ORACLE_SENTINEL] = true;
    bool failed = report->failed;
    for (size_t i = 0; i < RA_COUNT_OF(checker->texts); i++)
        failed |= checker->texts[i].failed;
    report->failed = failed;
    return failed ? ra_fail_memory(error) : RA_OK;
}

struct job {
    const void *op;
    const struct ra_site *site;
    enum ra_depth depth;
    bool checked, passed;
};

static enum ra_status examine(struct ra_op_checker *checker, struct job *job, struct ra_report *report,
                              struct ra_error *error) {
    struct ra_exam exam = {.checker = checker,
                           .op = job->op,
                           .site = job->site,
                           .report = report,
                           .text_is_plain = job->depth == RA_AND_PRINTER};
    enum ra_status status = ra_examine(&exam, error);
    if (status != RA_OK)
        return status;
    job->checked = ra_exam_conclude(&exam);
    job->passed = job->checked && !exam.faulty;
    return RA_OK;
}

/* Does what is left once `passed` says whether the op is already known to be sound. */
static inline enum ra_status settle(struct ra_op_checker *checker, struct job *job, struct ra_report *report,
                                    struct ra_error *error) {
    job->checked = job->passed;
    enum ra_status status = job->passed ? RA_OK : examine(checker, job, report, error);
    if (status != RA_OK)
        return status;
    if (job->checked && report->wants_subjects)
        ra_report_add_subject(report, RA_ORACLE_SENTINEL, ra_site_with_text(checker, job->op, job->site).op);
    const char *lack = report->skipped[RA_ORACLE_SENTINEL] ? nullptr : what_cannot_run(checker->backend, job->depth);
    if (lack)
        ra_report_skip(report, RA_ORACLE_SENTINEL, lack);
    return ra_sentinel_finish(checker, report, error);
}

/* Only passes are remembered. A repeat of any other op is examined again, for a finding in its own words. */
enum ra_status ra_sentinel_op(struct ra_op_checker *checker, const void *op, const void *key, size_t key_size,
                              const struct ra_site *site, struct ra_report *report, bool *checked,
                              struct ra_error *error) {
    if (!key && (checker->backend->flags & RA_BACKEND_FLAT_OPS)) {
        key = op;
        key_size = checker->backend->op_size;
    }
    struct ra_names *passed = &checker->passed;
    bool known = key && ra_names_find(passed, key, key_size) != RA_NONE;
    struct job job = {op, site, RA_WHOLE_OP, .passed = known || ra_screen(checker, op, RA_WHOLE_OP)};
    enum ra_status status = settle(checker, &job, report, error);
    *checked = job.checked;
    if (status == RA_OK && key && job.passed && !known && ra_names_intern(passed, key, key_size) == RA_NONE)
        return ra_fail_memory(error);
    return status;
}

enum ra_status ra_check_op(struct ra_op_checker *checker, const void *op, const void *key, size_t key_size,
                           const struct ra_site *site, struct ra_report *report, struct ra_error *error) {
    bool checked;
    enum ra_status status = ra_sentinel_op(checker, op, key, key_size, site, report, &checked, error);
    ra_count_op(report, checked && status == RA_OK);
    return status;
}

enum ra_status ra_check_op_roles(struct ra_op_checker *checker, const void *op, const struct ra_site *site,
                                 struct ra_report *report, struct ra_error *error) {
    struct job job = {op, site, RA_ROLES_ONLY, .passed = ra_screen(checker, op, RA_ROLES_ONLY)};
    enum ra_status status = settle(checker, &job, report, error);
    ra_count_op(report, job.checked && status == RA_OK);
    return status;
}

enum ra_status ra_check_ops(const struct ra_backend *backend, const void *ops, size_t count, size_t stride,
                            struct ra_report *report, struct ra_error *error) {
    struct ra_op_checker *checker;
    enum ra_status status = ra_op_checker_new(backend, &checker, error);
    for (size_t i = 0; i < count && status == RA_OK; i++) {
        char label[32];
        snprintf(label, sizeof label, "ops[%zu]", i);
        struct ra_site site = {.op = backend->print ? nullptr : label};
        struct job job = {stride ? (const char *)ops + i * stride : ((const void *const *)ops)[i], &site,
                          .depth = RA_AND_PRINTER};
        status = settle(checker, &job, report, error);
        ra_count_op(report, job.checked && status == RA_OK);
    }
    ra_op_checker_free(checker);
    return status;
}
