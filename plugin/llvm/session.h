/* The plugin's work on one module: what becomes of the findings. One thread at a time may use a session. */
#ifndef MIR_SESSION_H
#define MIR_SESSION_H

#include "plugin/llvm/stages.h"

enum mir_severity { MIR_ERROR, MIR_WARNING, MIR_INFORMATION };

/* A path that was not given is empty. */
struct mir_options {
    const char *report, *gaps, *dump;
    bool write_gaps, stats, warn, strict;
};

typedef void mir_say_fn(void *context, enum mir_severity severity, const char *text);

struct mir_session;

/* The options' strings and `file` must outlive the session. NULL without memory. */
struct mir_session *mir_session_begin(const struct mir_options *options, const char *file, mir_say_fn *say,
                                      void *context);
void mir_session_step(struct mir_session *session, const struct mir_step *step, const struct mir_live *live);
/* For a function with code that no stage has seen. */
void mir_session_miss(struct mir_session *session, const char *function);
/* Frees it. */
void mir_session_end(struct mir_session *session);

/* While this thread has a collector, sessions add their results to it and ignore the options. */
struct mir_collector {
    struct ra_report *report;
    const char *file;
    enum ra_status status;
    struct ra_error error;
};
void mir_collect(struct mir_collector *collector);

#endif
