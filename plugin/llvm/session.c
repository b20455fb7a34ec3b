#include "plugin/llvm/session.h"

#include "plugin/llvm/pair.h"
#include "plugin/output/output.h"
#include "ra/format/escape.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <racheck/format.h>
#include <racheck/gaps.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct mir_session {
    struct mir_options options;
    const char *file;
    mir_say_fn *say;
    void *context;
    struct mir_collector *collector;
    struct mir_stages *stages;
    struct ra_gaps *gaps;
    struct ra_report *function, *module;
    struct ra_text text;
};

static thread_local struct mir_collector *thread_collector;

void mir_collect(struct mir_collector *collector) {
    thread_collector = collector;
}

static void say(struct mir_session *session, enum mir_severity severity, const char *format, ...) RA_PRINTF(3, 4);
static void say(struct mir_session *session, enum mir_severity severity, const char *format, ...) {
    ra_text_clear(&session->text);
    va_list arguments;
    va_start(arguments, format);
    ra_text_vprintf(&session->text, format, arguments);
    va_end(arguments);
    if (session->text.length && session->text.at[session->text.length - 1] == '\n')
        session->text.at[--session->text.length] = '\0';
    session->say(session->context, severity, ra_text_string(&session->text));
}

/* Whatever the options, racheck's own failure must not pass for a clean compile. */
static void fail(struct mir_session *session, enum ra_status status, const char *file, const struct ra_error *error) {
    if (session->collector) {
        session->collector->status = status;
        session->collector->error = *error;
    } else if (error->line) {
        say(session, MIR_ERROR, "%s:%u: racheck: %s", file, error->line, error->message);
    } else {
        say(session, MIR_ERROR, "%s: racheck: %s", file, error->message);
    }
}

static void fail_memory(struct mir_session *session) {
    struct ra_error error;
    fail(session, ra_fail_memory(&error), session->file, &error);
}

static void free_session(struct mir_session *session) {
    mir_stages_free(session->stages);
    ra_gaps_free(session->gaps);
    ra_report_free(session->function);
    ra_report_free(session->module);
    ra_text_free(&session->text);
    free(session);
}

struct mir_session *mir_session_begin(const struct mir_options *options, const char *file, mir_say_fn *say_to,
                                      void *context) {
    struct mir_session *session = malloc(sizeof *session);
    if (!session)
        return nullptr;
    struct mir_collector *collector = thread_collector;
    *session = (struct mir_session){.options = collector ? (struct mir_options){.report = "", .gaps = "", .dump = ""}
                                                         : *options,
                                    .file = collector ? collector->file : file,
                                    .say = say_to,
                                    .context = context,
                                    .collector = collector,
                                    .function = ra_report_new(),
                                    .module = ra_report_new()};
    options = &session->options;
    session->stages = mir_stages_new(session->file, options->dump[0] ? options->dump : nullptr);
    if (!session->stages || !session->function || !session->module) {
        free_session(session);
        return nullptr;
    }
    struct ra_error error;
    enum ra_status status =
        options->gaps[0] && !options->write_gaps ? ra_gaps_load(options->gaps, &session->gaps, &error) : RA_OK;
    if (status != RA_OK)
        fail(session, status, options->gaps, &error);
    if (options->write_gaps && !options->gaps[0]) {
        say(session, MIR_ERROR, "racheck: -racheck-write-gaps needs -racheck-gaps=FILE");
        session->options.write_gaps = false;
    }
    if (options->gaps[0] || (collector && collector->report->wants_subjects))
        ra_gaps_prepare(session->function);
    return session;
}

/* LLVM puts the severity first, so the one in the formatted text is taken out. */
static void tell_finding(struct mir_session *session, const struct ra_finding *finding) {
    static const char severity[] = "error: ";
    char *text = ra_format_finding(finding, nullptr);
    const char *at = text ? strstr(text, severity) : nullptr;
    if (at)
        say(session, session->options.warn ? MIR_WARNING : MIR_ERROR, "%.*sracheck: %s", (int)(at - text), text,
            at + strlen(severity));
    else
        fail_memory(session);
    free(text);
}

static void tell_unchecked(struct mir_session *session, const struct ra_unchecked *unchecked) {
    const struct ra_site *site = &unchecked->site;
    struct ra_text text = {};
    ra_text_put_printable(&text, site->file);
    if (site->line)
        ra_text_printf(&text, ":%u", site->line);
    ra_text_printf(&text, ": racheck: unchecked %s `", site->op ? "op" : "function");
    ra_text_put_printable(&text, site->op ? site->op : site->function);
    ra_text_put(&text, "`: ");
    ra_text_put_printable(&text, unchecked->reason);
    say(session, session->options.strict ? MIR_ERROR : MIR_WARNING, "%s", ra_text_string(&text));
    ra_text_free(&text);
}

static void diagnose(struct mir_session *session, const struct ra_report *report) {
    for (uint32_t i = 0; i < report->findings.count && !session->options.write_gaps; i++)
        tell_finding(session, &report->findings.at[i]);
    for (uint32_t i = 0; i < report->unchecked.count; i++)
        tell_unchecked(session, &report->unchecked.at[i]);
}

static void end_function(struct mir_session *session) {
    enum ra_status status = session->gaps ? ra_gaps_apply(session->gaps, session->function) : RA_OK;
    if (!session->collector)
        diagnose(session, session->function);
    if (ra_report_merge(session->module, session->function) != RA_OK || status != RA_OK)
        fail_memory(session);
}

void mir_session_step(struct mir_session *session, const struct mir_step *step, const struct mir_live *live) {
    struct ra_error error;
    enum ra_status status = mir_take_step(session->stages, step, live, session->function, &error);
    if (status != RA_OK)
        fail(session, status, session->file, &error);
    if (step->ends_function)
        end_function(session);
}

void mir_session_miss(struct mir_session *session, const char *function) {
    mir_leave_unchecked(session->function, &(struct ra_site){.file = session->file, .function = function},
                        "this pipeline has no stage of register allocation");
    end_function(session);
}

static void summarise(struct mir_session *session) {
    char *summary = ra_format_summary(session->module, nullptr);
    if (summary)
        say(session, MIR_INFORMATION, "%s: %s", session->file, summary);
    else
        fail_memory(session);
    free(summary);
}

/* The modules of a parallel build take turns, by a lock on the file's folder, since the file itself is replaced. */
static void write_gaps(struct mir_session *session) {
    const char *path = session->options.gaps;
    char *copy = strdup(path);
    int folder = copy ? open(dirname(copy), O_RDONLY | O_CLOEXEC) : -1;
    struct ra_error error;
    enum ra_status status = folder >= 0 && flock(folder, LOCK_EX) == 0
                                ? ra_gaps_write(path, session->module, &error)
                                : ra_fail(&error, RA_IO_ERROR, 0, "cannot lock its folder: %s", strerror(errno));
    if (status == RA_OK && (status = ra_gaps_load(path, &session->gaps, &error)) == RA_OK &&
        ra_gaps_apply(session->gaps, session->module) != RA_OK)
        status = ra_fail_memory(&error);
    if (status != RA_OK)
        fail(session, status, path, &error);
    if (folder >= 0)
        close(folder);
    free(copy);
}

void mir_session_end(struct mir_session *session) {
    const struct mir_options *options = &session->options;
    if (options->write_gaps)
        write_gaps(session);
    ra_report_skip(
        session->module, RA_ORACLE_ALLOCATION,
        "PHI elimination, two-address lowering, scheduling, frame lowering and later passes lie outside its stages");
    struct ra_error error;
    enum ra_status status = options->report[0] ? ra_append_json(session->module, options->report, &error) : RA_OK;
    if (status != RA_OK)
        fail(session, status, options->report, &error);
    if (options->stats)
        summarise(session);
    if (session->collector && ra_report_merge(session->collector->report, session->module) != RA_OK)
        fail_memory(session);
    free_session(session);
}
