#include "cli/options.h"

#include <getopt.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT = 50, MOST_JOBS = 1024 };

const char options_help[] =
    "Usage: racheck [OPTIONS] FILE...    check each op of a dump or listing; compile and check a .ll or .bc\n"
    "       racheck tables [OPTIONS]     check a backend's whole op catalogue\n"
    "       racheck alloc BEFORE AFTER   check allocations: two dumps or listings, or two .mir files\n"
    "       racheck hash FILE            print each function's execution hash\n"
    "       racheck summary FILE...      total the JSON reports that the LLVM plugin appended\n"
    "Checks a register allocator and its tables. A FILE of - is standard input.\n"
    "\n"
    "Checking:\n"
    "  --backend NAME|PATH.so  the backend: thumb2 (the default), generic, or a module\n"
    "  --execute               also run the ops of listings and tables on an emulator\n"
    "  --gaps FILE             accept the known gaps in FILE\n"
    "  --write-gaps [FILE]     create or update FILE, or the --gaps file, to accept this run's findings\n"
    "  -j, --jobs N            use N threads (default: one for each processor)\n"
    "\n"
    "Output:\n"
    "  --format FORMAT         text (the default), json or sarif\n"
    "  --color WHEN            auto (the default), always or never\n"
    "  --limit N               show N findings of each rule as text (default: 50; 0 for all)\n"
    "  --print PHASE           show ops, effects, liveness or rewrite instead of checking\n"
    "\n"
    "Compiling .ll and .bc:\n"
    "  -O0, -O1, -O2, -O3      the optimisation level (default: -O2)\n"
    "  --triple TRIPLE         the target (default: the module's)\n"
    "  --cpu CPU               the processor, such as cortex-m4\n"
    "  --features LIST         its features, such as +avx2,-sse4a\n"
    "  --allocator NAME        greedy, basic, fast or pbqp (default: LLVM's for the level)\n"
    "\n"
    "Information:\n"
    "  --explain RULE          say what a rule means and how to fix it; `all` for every rule\n"
    "  --print-plugin          print the path of the LLVM plugin\n"
    "  -h, --help              print this help\n"
    "  --version               print the version\n"
    "\n"
    "Exit status: 0 consistent, 1 a finding, 2 bad usage or input, 3 something could not be checked.\n";

enum {
    POSITIONAL = 1,
    BACKEND = 256,
    EXECUTE,
    GAPS,
    WRITE_GAPS,
    FORMAT,
    COLOUR,
    LIMIT,
    PRINT,
    TRIPLE,
    CPU,
    FEATURES,
    ALLOCATOR,
    EXPLAIN,
    PRINT_PLUGIN,
    VERSION
};

static const struct option long_options[] = {
    {"backend", required_argument, nullptr, BACKEND},
    {"execute", no_argument, nullptr, EXECUTE},
    {"gaps", required_argument, nullptr, GAPS},
    {"write-gaps", optional_argument, nullptr, WRITE_GAPS},
    {"jobs", required_argument, nullptr, 'j'},
    {"format", required_argument, nullptr, FORMAT},
    {"color", required_argument, nullptr, COLOUR},
    {"colour", required_argument, nullptr, COLOUR},
    {"limit", required_argument, nullptr, LIMIT},
    {"print", required_argument, nullptr, PRINT},
    {"triple", required_argument, nullptr, TRIPLE},
    {"mtriple", required_argument, nullptr, TRIPLE},
    {"cpu", required_argument, nullptr, CPU},
    {"mcpu", required_argument, nullptr, CPU},
    {"features", required_argument, nullptr, FEATURES},
    {"mattr", required_argument, nullptr, FEATURES},
    {"allocator", required_argument, nullptr, ALLOCATOR},
    {"regalloc", required_argument, nullptr, ALLOCATOR},
    {"explain", required_argument, nullptr, EXPLAIN},
    {"print-plugin", no_argument, nullptr, PRINT_PLUGIN},
    {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, VERSION},
    {0},
};

static const struct subcommand {
    const char *name;
    uint32_t least_files, most_files;
    const char *takes;
} subcommands[] = {
    [COMMAND_CHECK] = {"racheck", 1, UINT32_MAX, "needs a file to check"},
    [COMMAND_TABLES] = {"tables", 0, 0, "takes no file; name a module with --backend"},
    [COMMAND_ALLOC] = {"alloc", 2, 2, "takes two files, BEFORE and AFTER"},
    [COMMAND_HASH] = {"hash", 1, 1, "takes one file"},
    [COMMAND_SUMMARY] = {"summary", 1, UINT32_MAX, "needs a report file"},
};

struct parser {
    struct options *options;
    struct ra_error *error;
    char **arguments;
    enum command request;         /* what an option asked for in place of checking, or COMMAND_CHECK */
    const char *after_write_gaps; /* the argument that follows a bare --write-gaps */
    const char *written_gaps;
};

RA_PRINTF(2, 3) static bool refuse(struct parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ra_vfail(parser->error, RA_BAD_INPUT, 0, format, arguments);
    va_end(arguments);
    return false;
}

/* `choices` is like "text, json, sarif", in the order of their enum. */
static bool choose(struct parser *parser, const char *option, const char *choices, unsigned *chosen) {
    *chosen = 0;
    for (const char *choice = choices; *choice; choice += strspn(choice, ", "), ++*chosen) {
        size_t length = strcspn(choice, ",");
        if (length == strlen(optarg) && strncmp(choice, optarg, length) == 0)
            return true;
        choice += length;
    }
    return refuse(parser, "%s takes one of %s, not `%.60s`", option, choices, optarg);
}

static bool read_number(struct parser *parser, const char *option, uint32_t least, uint32_t most, uint32_t *number) {
    char *end;
    long long value = strtoll(optarg, &end, 10);
    if (end == optarg || *end || value < least || value > most)
        return refuse(parser, "%s takes a number from %u to %u, not `%.60s`", option, least, most, optarg);
    *number = (uint32_t)value;
    return true;
}

static bool read_choice(struct parser *parser, int option) {
    struct options *options = parser->options;
    unsigned chosen = 0;
    bool is_valid = false;
    if (option == FORMAT) {
        is_valid = choose(parser, "--format", "text, json, sarif", &chosen);
        options->format = chosen;
    } else if (option == COLOUR) {
        is_valid = choose(parser, "--color", "auto, always, never", &chosen);
        options->colour = chosen;
    } else if (option == PRINT) {
        is_valid = choose(parser, "--print", "ops, effects, liveness, rewrite", &chosen);
        options->phase = chosen;
        parser->request = COMMAND_PRINT;
    } else if (option == ALLOCATOR) {
        is_valid = choose(parser, "--allocator", "greedy, basic, fast, pbqp", &chosen);
        options->allocator = optarg;
    } else {
        is_valid = choose(parser, "-O", "0, 1, 2, 3", &chosen);
        options->level = chosen;
    }
    return is_valid;
}

static bool read_option(struct parser *parser, int option, const char *as_typed) {
    struct options *options = parser->options;
    switch (option) {
    case POSITIONAL:
        /* Over arguments that getopt has left behind. */
        options->files[options->file_count++] = optarg;
        return true;
    case BACKEND:
        options->backend = optarg;
        return true;
    case EXECUTE:
        options->execute = true;
        return true;
    case GAPS:
        options->gaps = optarg;
        return true;
    case WRITE_GAPS:
        options->write_gaps = true;
        parser->written_gaps = optarg;
        parser->after_write_gaps = parser->arguments[optind];
        return true;
    case 'j':
        return read_number(parser, "--jobs", 1, MOST_JOBS, &options->jobs);
    case LIMIT:
        return read_number(parser, "--limit", 0, UINT32_MAX, &options->limit);
    case TRIPLE:
        options->triple = optarg;
        return true;
    case CPU:
        options->cpu = optarg;
        return true;
    case FEATURES:
        options->features = optarg;
        return true;
    case EXPLAIN:
        options->rule = optarg;
        parser->request = COMMAND_EXPLAIN;
        return true;
    case PRINT_PLUGIN:
        parser->request = COMMAND_PRINT_PLUGIN;
        return true;
    case VERSION:
        parser->request = COMMAND_VERSION;
        return true;
    case 'h':
        parser->request = COMMAND_HELP;
        return true;
    case ':':
        return refuse(parser, "%.60s needs a value", as_typed);
    case '?':
        return refuse(parser, "unknown option `%.60s`", as_typed);
    default:
        return read_choice(parser, option);
    }
}

static void remove_file(struct options *options, uint32_t index) {
    options->file_count--;
    memmove((void *)&options->files[index], (void *)&options->files[index + 1],
            (options->file_count - index) * sizeof(char *));
}

/* Without --gaps, the file to write is the argument after --write-gaps. */
static bool settle_gaps(struct parser *parser) {
    struct options *options = parser->options;
    if (parser->written_gaps && options->gaps && strcmp(parser->written_gaps, options->gaps) != 0)
        return refuse(parser, "--gaps and --write-gaps name different files");
    if (parser->written_gaps)
        options->gaps = parser->written_gaps;
    for (uint32_t i = 0; i < options->file_count; i++) {
        const char *file = options->files[i];
        if (file == parser->after_write_gaps && (!options->gaps || strcmp(file, options->gaps) == 0)) {
            options->gaps = file;
            remove_file(options, i);
        }
    }
    return !options->write_gaps || options->gaps || refuse(parser, "--write-gaps needs a file, or --gaps FILE");
}

static bool settle_command(struct parser *parser) {
    struct options *options = parser->options;
    for (enum command command = COMMAND_TABLES; command < RA_COUNT_OF(subcommands); command++)
        if (options->file_count && strcmp(options->files[0], subcommands[command].name) == 0)
            options->command = command;
    if (options->command != COMMAND_CHECK)
        remove_file(options, 0);
    const struct subcommand *subcommand = &subcommands[options->command];
    if (options->file_count < subcommand->least_files || options->file_count > subcommand->most_files)
        return refuse(parser, "`%s` %s", subcommand->name, subcommand->takes);
    if (parser->request == COMMAND_PRINT && options->command != COMMAND_CHECK)
        return refuse(parser, "--print does not go with `%s`", subcommand->name);
    if (options->execute && options->command != COMMAND_CHECK && options->command != COMMAND_TABLES)
        return refuse(parser, "--execute does not go with `%s`", subcommand->name);
    if (parser->request == COMMAND_PRINT)
        options->command = COMMAND_PRINT;
    if (options->command == COMMAND_PRINT && options->format != FORMAT_TEXT)
        return refuse(parser, "--print writes only text");
    if (options->gaps && !options_reports(options))
        return refuse(parser, "known gaps go only with a command that checks something");
    if (options->gaps && options->command == COMMAND_SUMMARY)
        return refuse(parser, "known gaps do not go with `summary`; give them to the plugin, with -racheck-gaps");
    return true;
}

static bool settle_files(struct parser *parser) {
    uint32_t from_stdin = 0;
    for (uint32_t i = 0; i < parser->options->file_count; i++)
        from_stdin += strcmp(parser->options->files[i], "-") == 0;
    return from_stdin <= 1 || refuse(parser, "standard input can be read only once");
}

static uint32_t usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

enum ra_status options_parse(struct options *options, int count, char **arguments, struct ra_error *error) {
    *options = (struct options){.files = arguments + 1, .limit = DEFAULT_LIMIT, .level = 2};
    struct parser parser = {.options = options, .error = error, .arguments = arguments};
    while (parser.request != COMMAND_HELP) {
        const char *as_typed = arguments[optind];
        int option = getopt_long(count, arguments, "-:hj:O:", long_options, nullptr);
        if (option == -1)
            break;
        if (!read_option(&parser, option, as_typed))
            return RA_BAD_INPUT;
    }
    if (parser.request != COMMAND_CHECK && parser.request != COMMAND_PRINT) {
        options->command = parser.request;
        return RA_OK;
    }
    while (optind < count)
        options->files[options->file_count++] = arguments[optind++];
    if (!options->jobs)
        options->jobs = usable_cores();
    return settle_gaps(&parser) && settle_command(&parser) && settle_files(&parser) ? RA_OK : RA_BAD_INPUT;
}
