/* The fixture harness. A fixture is one input, NAME.in, and for each phase that it tests an expected file, NAME.PHASE.
 *
 * An expected file holds standard output, then standard error, then `exit N` unless N is 0. A line that ends in
 * `error:` requires an error at that point, whatever its wording; what precedes the word, if anything, must match.
 * To add a phase to a fixture, create its file empty and regenerate. */
#include "ra/dump/lines.h"
#include "ra/names.h"
#include "ra/text.h"
#include "tests/cli/harness/process.h"

#include <dirent.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { FAILED = 1, MISUSED = 2 };

static const struct phase {
    const char *name, *option;
} phases[] = {{"check", "--format=text"},     {"json", "--format=json"},        {"ops", "--print=ops"},
              {"effects", "--print=effects"}, {"liveness", "--print=liveness"}, {"rewrite", "--print=rewrite"}};

static const char usage[] =
    "usage: fixtures [--regenerate] [--phases check,json,ops,effects,liveness,rewrite] BINARY FOLDER\n";
static const char error_mark[] = "error:";

struct harness {
    char binary[PATH_MAX];
    const char *folder;
    bool regenerates;
    bool wanted[RA_COUNT_OF(phases)];
    struct ra_names inputs; /* the text of each so far */
    unsigned runs, failures;
};

/* NULL if there is none. */
static const struct phase *phase_named(struct ra_view name) {
    for (size_t i = 0; i < RA_COUNT_OF(phases); i++)
        if (ra_view_equal(name, ra_view_of(phases[i].name)))
            return &phases[i];
    return nullptr;
}

static void complain(struct harness *harness, const char *file, const char *problem) {
    printf("%s: %s\n", file, problem);
    harness->failures++;
}

/* Up to and including `error:`, or empty. */
static struct ra_view error_prefix(struct ra_view line) {
    const char *found = ra_view_find(line, error_mark);
    return ra_view_between(line.at, found ? found + strlen(error_mark) : line.at);
}

static bool line_matches(struct ra_view expected, struct ra_view actual) {
    if (ra_view_equal(expected, ra_view_of(error_mark)))
        return error_prefix(actual).length != 0;
    return ra_view_equal(expected, actual) || (expected.length && ra_view_equal(expected, error_prefix(actual)));
}

static struct ra_lines lines_of(const char *text) {
    struct ra_lines lines;
    ra_lines_open(&lines, text, strlen(text), nullptr);
    return lines;
}

/* NULL if they match; otherwise the first difference, for the caller to free. */
static char *compare(const char *expected_text, const char *actual_text) {
    struct ra_lines expected = lines_of(expected_text), actual = lines_of(actual_text);
    for (unsigned number = 1;; number++) {
        struct ra_view wanted = ra_view_of("(the end)"), got = wanted;
        bool wants_more = ra_lines_next(&expected, &wanted), has_more = ra_lines_next(&actual, &got);
        if (!wants_more && !has_more)
            return nullptr;
        if (wants_more != has_more || !line_matches(wanted, got))
            return formatted("line %u differs\n  expected: %.*s\n  actual:   %.*s", number, (int)wanted.length,
                             wanted.at, (int)got.length, got.at);
    }
}

/* `with_wording` is false for an expected file, which pins where an error is and not how it is put. */
static void transcribe(struct ra_text *text, const struct outcome *outcome, bool with_wording) {
    ra_text_put(text, outcome->out);
    struct ra_lines errors = lines_of(outcome->err);
    for (struct ra_view line; ra_lines_next(&errors, &line);) {
        struct ra_view kept = with_wording || !error_prefix(line).length ? line : error_prefix(line);
        ra_text_printf(text, "%.*s\n", (int)kept.length, kept.at);
    }
    if (outcome->status)
        ra_text_printf(text, "exit %d\n", outcome->status);
}

static void run_phase(struct harness *harness, const char *input, const struct phase *phase, const char *path) {
    struct outcome outcome =
        run_program(harness->folder, (const char *[]){harness->binary, phase->option, input, nullptr});
    struct ra_text actual = {};
    transcribe(&actual, &outcome, true);
    char *expected = read_file(path);
    char *difference = compare(expected ? expected : "", ra_text_string(&actual));
    if (difference && harness->regenerates) {
        ra_text_clear(&actual);
        transcribe(&actual, &outcome, false);
        if (!write_file(path, ra_text_string(&actual)))
            complain(harness, path, "cannot be written");
    } else if (difference) {
        complain(harness, path, difference);
    }
    harness->runs++;
    free(difference);
    free(expected);
    ra_text_free(&actual);
    outcome_free(&outcome);
}

/* The caller frees it. NULL if there is no such file. */
static char *sibling(const struct harness *harness, struct ra_view stem, const char *extension) {
    char *path = formatted("%s/%.*s.%s", harness->folder, (int)stem.length, stem.at, extension);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return nullptr;
}

static void run_fixture(struct harness *harness, const char *file, struct ra_view stem, const char *path) {
    char *text = read_file(path);
    uint32_t earlier = harness->inputs.entries.count;
    if (!text || ra_names_intern(&harness->inputs, text, strlen(text)) != earlier)
        complain(harness, file, text ? "is a duplicate of another input" : "cannot be read");
    free(text);
    bool is_tested = false;
    for (size_t i = 0; i < RA_COUNT_OF(phases); i++) {
        char *expected = sibling(harness, stem, phases[i].name);
        is_tested |= expected != nullptr;
        if (expected && harness->wanted[i])
            run_phase(harness, file, &phases[i], expected);
        free(expected);
    }
    if (!is_tested)
        complain(harness, file, "has no expected file");
}

static bool is_snake_case(struct ra_view name) {
    return name.length && ra_is_letter(name.at[0]) && name.at[name.length - 1] != '_' && !ra_view_find(name, "__") &&
           strspn(name.at, "abcdefghijklmnopqrstuvwxyz0123456789_") == name.length;
}

static void visit(struct harness *harness, const char *file) {
    const char *dot = strrchr(file, '.');
    struct ra_view stem = dot ? ra_view_between(file, dot) : ra_view_of(file);
    char *input = sibling(harness, stem, "in");
    if (!is_snake_case(stem))
        complain(harness, file, "is not named in snake_case");
    else if (dot && input && strcmp(dot, ".in") == 0)
        run_fixture(harness, file, stem, input);
    else if (!dot || !phase_named(ra_view_of(dot + 1)))
        complain(harness, file, "has neither the extension .in nor that of a phase");
    else if (!input)
        complain(harness, file, "has no input");
    free(input);
}

static bool want_phases(struct harness *harness, struct ra_view list) {
    memset(harness->wanted, false, sizeof harness->wanted);
    while (list.length) {
        const struct phase *phase = phase_named(ra_view_take_until(&list, ','));
        if (!phase)
            return false;
        harness->wanted[phase - phases] = true;
    }
    return true;
}

static bool read_options(struct harness *harness, int count, char **arguments) {
    static const struct option options[] = {
        {"regenerate", no_argument, nullptr, 'r'}, {"phases", required_argument, nullptr, 'p'}, {0}};
    memset(harness->wanted, true, sizeof harness->wanted);
    for (int option; (option = getopt_long(count, arguments, "", options, nullptr)) != -1;) {
        harness->regenerates |= option == 'r';
        if (option == '?' || (option == 'p' && !want_phases(harness, ra_view_of(optarg))))
            return false;
    }
    harness->folder = arguments[count - 1];
    return count - optind == 2 && realpath(arguments[optind], harness->binary);
}

int main(int count, char **arguments) {
    struct harness harness = {};
    struct dirent **entries;
    int entry_count =
        read_options(&harness, count, arguments) ? scandir(harness.folder, &entries, nullptr, alphasort) : -1;
    if (entry_count < 0) {
        fputs(usage, stderr);
        return MISUSED;
    }
    for (int i = 0; i < entry_count; i++) {
        if (entries[i]->d_name[0] != '.')
            visit(&harness, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    ra_names_free(&harness.inputs);
    if (!harness.runs)
        complain(&harness, harness.folder, "has no fixture for these phases");
    printf("%u run, %u failed\n", harness.runs, harness.failures);
    return harness.failures ? FAILED : EXIT_SUCCESS;
}
