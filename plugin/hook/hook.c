/* A pass holds all that one function needs, so threads share only the list of idle passes, and the gaps, which are
 * read-only. A pass that has ended keeps its memory and the shapes that it has checked for the next function. */
#include <racheck/hook.h>

#include "liveness/sets/symbols.h"
#include "oracle/lowering/lowering.h"
#include "oracle/sentinel/sentinel.h"
#include "plugin/hook/shapes.h"
#include "plugin/replay/replay.h"
#include "ra/backend.h"

#include <pthread.h>
#include <racheck/gaps.h>

struct ra_hook {
    const struct ra_backend *backend;
    struct ra_gaps *gaps;
    char *dump_folder;
    pthread_mutex_t lock;
    struct ra_pass *idle;
};

struct ra_pass {
    struct ra_hook *hook;
    struct ra_pass *next_idle;
    struct ra_code_checker *checker;
    struct ra_shapes shapes;
    struct ra_report *report;
    struct ra_code before; /* a copy, with the text of each op in place of the op */
    RA_VEC(struct ra_item) items;
    struct ra_text strings;
};

/* NULL if neither is set. */
static const char *setting(const char *given, const char *variable) {
    const char *value = given ? given : secure_getenv(variable);
    return value && *value ? value : nullptr;
}

static enum ra_status configure(struct ra_hook *hook, const struct ra_hook_options *options, struct ra_error *error) {
    const char *folder = setting(options->dump_folder, "RACHECK_DUMP");
    const char *gaps_file = setting(options->gaps_file, "RACHECK_GAPS");
    hook->dump_folder = folder ? strdup(folder) : nullptr;
    if (folder && !hook->dump_folder)
        return ra_fail_memory(error);
    struct ra_error why = {};
    enum ra_status status = gaps_file ? ra_gaps_load(gaps_file, &hook->gaps, &why) : RA_OK;
    return status == RA_OK ? RA_OK : ra_fail(error, status, why.line, "%s: %s", gaps_file, why.message);
}

enum ra_status ra_hook_new(const struct ra_backend *backend, const struct ra_hook_options *options,
                           struct ra_hook **hook, struct ra_error *error) {
    static const struct ra_hook_options defaults = {};
    const char *wanted = setting(nullptr, "RACHECK");
    options = options ? options : &defaults;
    *hook = nullptr;
    if (!options->enabled && (!wanted || strcmp(wanted, "0") == 0))
        return RA_OK;
    if (!options->enabled && strcmp(wanted, "1") != 0)
        return ra_fail(error, RA_BAD_INPUT, 0, "RACHECK must be 0 or 1");
    enum ra_status status = ra_backend_validate(backend, error);
    if (status != RA_OK)
        return status;
    struct ra_hook *made = malloc(sizeof *made);
    if (!made)
        return ra_fail_memory(error);
    *made = (struct ra_hook){.backend = backend, .lock = PTHREAD_MUTEX_INITIALIZER};
    status = configure(made, options, error);
    if (status == RA_OK)
        *hook = made;
    else
        ra_hook_free(made);
    return status;
}

static void free_pass(struct ra_pass *pass) {
    ra_code_checker_free(pass->checker);
    ra_shapes_free(&pass->shapes);
    ra_report_free(pass->report);
    ra_vec_free(&pass->items);
    ra_text_free(&pass->strings);
    free(pass);
}

void ra_hook_free(struct ra_hook *hook) {
    if (!hook)
        return;
    while (hook->idle) {
        struct ra_pass *pass = hook->idle;
        hook->idle = pass->next_idle;
        free_pass(pass);
    }
    pthread_mutex_destroy(&hook->lock);
    ra_gaps_free(hook->gaps);
    free(hook->dump_folder);
    free(hook);
}

/* NULL without memory. */
static struct ra_pass *take_pass(struct ra_hook *hook) {
    pthread_mutex_lock(&hook->lock);
    struct ra_pass *pass = hook->idle;
    hook->idle = pass ? pass->next_idle : nullptr;
    pthread_mutex_unlock(&hook->lock);
    if (pass)
        return pass;
    pass = calloc(1, sizeof *pass);
    if (!pass)
        return nullptr;
    pass->hook = hook;
    pass->shapes.backend = hook->backend;
    pass->checker = ra_code_checker_new(hook->backend);
    pass->report = ra_report_new();
    if (pass->checker && pass->report)
        return pass;
    free_pass(pass);
    return nullptr;
}

void ra_hook_abandon(struct ra_pass *pass) {
    if (!pass)
        return;
    ra_report_clear(pass->report);
    pthread_mutex_lock(&pass->hook->lock);
    pass->next_idle = pass->hook->idle;
    pass->hook->idle = pass;
    pthread_mutex_unlock(&pass->hook->lock);
}

static const char *take_string(const char **next, size_t length) {
    *next += length + 1;
    return *next - length - 1;
}

static void keep_string(struct ra_text *strings, const char *string, size_t length) {
    ra_text_append(strings, string ? string : "", string ? length : 0);
    ra_text_append(strings, "", 1);
}

/* The strings are first appended one after another, and pointed at once they have stopped moving. */
static bool copy_code(struct ra_pass *pass, const struct ra_code *code) {
    struct ra_text *strings = &pass->strings;
    size_t name_length = code->name ? strlen(code->name) : 0, file_length = code->file ? strlen(code->file) : 0;
    if (!ra_vec_resize(&pass->items, code->count))
        return false;
    ra_text_clear(strings);
    keep_string(strings, code->name, name_length);
    keep_string(strings, code->file, file_length);
    for (size_t i = 0; i < code->count; i++) {
        struct ra_item *item = &pass->items.at[i];
        uint32_t start = strings->length;
        *item = code->items[i];
        if (!item->text && item->kind == RA_ITEM_OP && item->op)
            ra_op_print(pass->hook->backend, item->op, strings);
        keep_string(strings, item->text, item->length);
        item->length = strings->length - start - 1;
        keep_string(strings, item->uses, item->uses_length);
    }
    if (strings->failed)
        return false;
    const char *next = strings->at, *name = take_string(&next, name_length), *file = take_string(&next, file_length);
    pass->before = (struct ra_code){name, code->file ? file : nullptr, code->line, pass->items.at, code->count};
    for (size_t i = 0; i < code->count; i++) {
        struct ra_item *item = &pass->items.at[i];
        const char *text = take_string(&next, item->length),
                   *uses = take_string(&next, item->uses ? item->uses_length : 0);
        item->text = item->length ? text : nullptr;
        item->uses = item->uses ? uses : nullptr;
    }
    return true;
}

static enum ra_status begin_pass(struct ra_pass *pass, const struct ra_code *code, struct ra_error *error) {
    ra_gaps_prepare(pass->report);
    if (!copy_code(pass, code))
        return ra_fail_memory(error);
    enum ra_status status = ra_take_before(pass->checker, &pass->before, error);
    for (uint32_t i = 0; i < pass->items.count; i++)
        pass->items.at[i].op = nullptr;
    ra_shapes_begin_function(&pass->shapes);
    return status == RA_OK ? ra_shapes_check(&pass->shapes, code, pass->report, error) : status;
}

enum ra_status ra_hook_before(struct ra_hook *hook, const struct ra_code *code, struct ra_pass **pass,
                              struct ra_error *error) {
    *pass = nullptr;
    if (!hook)
        return RA_OK;
    struct ra_pass *taken = take_pass(hook);
    if (!taken)
        return ra_fail_memory(error);
    enum ra_status status = begin_pass(taken, code, error);
    if (status == RA_OK)
        *pass = taken;
    else
        free_pass(taken);
    return status;
}

static bool allocation_failed(const struct ra_report *report) {
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const struct ra_finding *finding = &report->findings.at[i];
        if (finding->rule == RA_RULE_GAP_CHANGED || ra_rule_oracle(finding->rule) == RA_ORACLE_ALLOCATION)
            return true;
    }
    return false;
}

static enum ra_status end_pass(struct ra_pass *pass, const struct ra_code *code, struct ra_report *report,
                               struct ra_error *error) {
    const struct ra_function *before = nullptr, *after = nullptr;
    enum ra_status status = ra_shapes_check(&pass->shapes, code, pass->report, error);
    if (status == RA_OK)
        status = ra_check_after(pass->checker, code, pass->report, error);
    if (status != RA_OK)
        return status;
    ra_sentinel_note_no_catalogue(pass->report);
    if (pass->hook->gaps)
        ra_gaps_apply(pass->hook->gaps, pass->report);
    if (pass->hook->dump_folder && allocation_failed(pass->report) && ra_lowered_pair(pass->checker, &before, &after))
        ra_save_pair(before, after, pass->hook->dump_folder, nullptr, pass->report);
    return ra_report_merge(report, pass->report) == RA_OK ? RA_OK : ra_fail_memory(error);
}

enum ra_status ra_hook_after(struct ra_pass *pass, const struct ra_code *code, struct ra_report *report,
                             struct ra_error *error) {
    enum ra_status status = pass ? end_pass(pass, code, report, error) : RA_OK;
    if (status == RA_OK)
        ra_hook_abandon(pass);
    else
        free_pass(pass);
    return status;
}
