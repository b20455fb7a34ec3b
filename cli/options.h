/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "ra/status.h"

#include <racheck/report.h>

enum command {
    COMMAND_CHECK,
    COMMAND_TABLES,
    COMMAND_ALLOC,
    COMMAND_HASH,
    COMMAND_SUMMARY,
    COMMAND_PRINT,
    COMMAND_EXPLAIN,
    COMMAND_PRINT_PLUGIN,
    COMMAND_HELP,
    COMMAND_VERSION
};

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF };
enum phase { PHASE_OPS, PHASE_EFFECTS, PHASE_LIVENESS, PHASE_REWRITE };
enum colour { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

/* A string that was not given is NULL. */
struct options {
    enum command command;
    char **files; /* as many as the command takes */
    uint32_t file_count;

    const char *backend;
    bool execute;
    const char *gaps;
    bool write_gaps;
    uint32_t jobs; /* at least 1 */

    enum format format;
    enum colour colour;
    uint32_t limit; /* 0 for none */
    enum phase phase;
    const char *rule;

    /* For LLVM IR. */
    uint32_t level; /* 0 to 3; 2 by default */
    const char *triple, *cpu, *features, *allocator;
};

enum ra_status options_parse(struct options *options, int count, char **arguments, struct ra_error *error);

/* Whether the command's output is a report. */
static inline bool options_reports(const struct options *options) {
    enum command command = options->command;
    return command == COMMAND_CHECK || command == COMMAND_TABLES || command == COMMAND_ALLOC ||
           command == COMMAND_SUMMARY;
}

extern const char options_help[];

#endif
