/* The racheck command: does what the options ask, prints what that gathered, and chooses the exit status. */
#include "cli/backends.h"
#include "cli/commands.h"
#include "cli/crash.h"
#include "cli/progress.h"
#include "plugin/loader/module.h"
#include "plugin/output/output.h"
#include "ra/format/escape.h"

#include <racheck/format.h>
#include <racheck/gaps.h>

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2, EXIT_UNCHECKED = 3 };

static struct ra_style style_for(const struct options *options, FILE *stream) {
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool suits = !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0) && isatty(fileno(stream));
    return (struct ra_style){options->colour == COLOUR_ALWAYS || (options->colour == COLOUR_AUTO && suits),
                             options->limit};
}

static void print_error(const struct run *run, enum ra_status status) {
    bool is_explained = run->error.message[0] != '\0';
    struct ra_text text = {};
    ra_text_put_printable(&text, run->error_file ? run->error_file : "racheck");
    if (run->error_file && run->error.line)
        ra_text_printf(&text, ":%u", run->error.line);
    ra_text_put(&text, style_for(run->options, stderr).colour ? ": \033[1;31merror:\033[0m " : ": error: ");
    ra_text_put_printable(&text, is_explained ? run->error.message : ra_status_text(status));
    fprintf(stderr, "%s\n", text.failed ? "racheck: error: out of memory" : ra_text_string(&text));
    ra_text_free(&text);
}

static enum ra_status print_text(const struct run *run, FILE *stream) {
    struct ra_style style = style_for(run->options, stream);
    char *text = (options_reports(run->options) ? ra_format_report : ra_format_details)(run->report, &style);
    if (!text)
        return RA_NO_MEMORY;
    fputs(text, stream);
    free(text);
    return RA_OK;
}

static enum ra_status print_results(const struct run *run) {
    if (run->out.failed || run->warnings.failed || run->report->failed)
        return RA_NO_MEMORY;
    if (!options_reports(run->options)) {
        fputs(ra_text_string(&run->warnings), stderr);
        fwrite(ra_text_string(&run->out), 1, run->out.length, stdout);
        return run->report->unchecked.count && fflush(stdout) == 0 ? print_text(run, stderr) : RA_OK;
    }
    if (run->options->format == FORMAT_TEXT)
        return print_text(run, stdout);
    return (run->options->format == FORMAT_JSON ? ra_write_json : ra_write_sarif)(run->report, stdout);
}

/* A report that did not arrive must not look like one that found nothing. */
static enum ra_status deliver(struct run *run) {
    signal(SIGPIPE, SIG_IGN);
    run->error = (struct ra_error){};
    enum ra_status status = print_results(run);
    if (!ferror(stdout) && fclose(stdout) == 0)
        return run_blame(run, nullptr, status);
    return run_fail(run, nullptr, 0, "cannot write the output: %s", strerror(errno));
}

static enum ra_status print_plugin(struct run *run) {
    char path[PATH_MAX];
    if (!ra_module_path("llvm", path, &run->error))
        return RA_IO_ERROR;
    ra_text_printf(&run->out, "%s\n", path);
    return RA_OK;
}

static enum ra_status dispatch(struct run *run) {
    switch (run->options->command) {
    case COMMAND_CHECK:
        return command_check(run);
    case COMMAND_TABLES:
        return command_tables(run);
    case COMMAND_ALLOC:
        return command_alloc(run);
    case COMMAND_HASH:
        return command_hash(run);
    case COMMAND_SUMMARY:
        return command_summary(run);
    case COMMAND_PRINT:
        return command_print(run);
    case COMMAND_EXPLAIN:
        return command_explain(run);
    case COMMAND_PRINT_PLUGIN:
        return print_plugin(run);
    case COMMAND_HELP:
        ra_text_put(&run->out, options_help);
        break;
    case COMMAND_VERSION:
        ra_text_printf(&run->out, "racheck %s\n", ra_version());
        break;
    }
    return RA_OK;
}

/* A bad gaps file is refused before the work, and a file that is to be written is read after it. */
static enum ra_status dispatch_with_gaps(struct run *run) {
    const char *path = run->options->gaps;
    bool writes = run->options->write_gaps;
    struct ra_gaps *gaps = nullptr;
    ra_gaps_prepare(run->report);
    enum ra_status status = writes ? RA_OK : run_blame(run, path, ra_gaps_load(path, &gaps, &run->error));
    if (status == RA_OK)
        status = dispatch(run);
    if (status == RA_OK && writes)
        status = run_blame(run, path, ra_gaps_write(path, run->report, &run->error));
    if (status == RA_OK && writes)
        status = run_blame(run, path, ra_gaps_load(path, &gaps, &run->error));
    if (status == RA_OK)
        status = ra_gaps_apply(gaps, run->report);
    ra_gaps_free(gaps);
    return status;
}

static int execute(struct run *run) {
    const struct options *options = run->options;
    crash_install();
    enum ra_status status = backends_load(run);
    if (status == RA_OK)
        status = options->gaps && options_reports(options) ? dispatch_with_gaps(run) : dispatch(run);
    crash_unwatch();
    progress_erase();
    bool lacks_plugin = status != RA_OK && options->command == COMMAND_PRINT_PLUGIN;
    if (status == RA_OK)
        status = deliver(run);
    if (status != RA_OK) {
        print_error(run, status);
        return lacks_plugin ? EXIT_UNCHECKED : EXIT_BAD_INPUT;
    }
    if (options_reports(options))
        return (int)ra_report_verdict(run->report);
    return run->report->unchecked.count ? EXIT_UNCHECKED : EXIT_SUCCESS;
}

int main(int count, char **arguments) {
    struct options options;
    struct ra_report report = {};
    struct run run = {.options = &options, .report = &report};
    if (options_parse(&options, count, arguments, &run.error) != RA_OK) {
        print_error(&run, RA_BAD_INPUT);
        fputs("Try `racheck --help` for the usage.\n", stderr);
        return EXIT_BAD_INPUT;
    }
    run.workers = options.jobs;
    run.shows_progress = progress_start();
    int exit_status = execute(&run);
    ra_report_clear(&report);
    ra_text_free(&run.out);
    ra_text_free(&run.warnings);
    return exit_status;
}
