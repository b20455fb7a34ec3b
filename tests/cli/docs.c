/* Runs what the manual shows. In a ```console block, a line that starts with `$ ` is run from the repository's root,
 * and the lines below it must appear in its output, in order; `...` stands for any text. A command with no lines below
 * it must succeed, unless the next one asks for `$?`. */
#include "ra/dump/lines.h"
#include "ra/text.h"
#include "tests/cli/shell.h"

#include <fnmatch.h>
#include <glob.h>

#define SEPARATOR "\036"

struct step {
    uint32_t line;
    struct ra_view command, expected;
};

typedef RA_VEC(struct step) steps;

static struct ra_lines lines_in(struct ra_view text) {
    struct ra_lines lines;
    cr_assert_eq(ra_lines_open(&lines, text.at, text.length, nullptr), RA_OK);
    return lines;
}

static bool line_matches(struct ra_view expected, struct ra_view actual) {
    struct ra_text pattern = {};
    for (size_t i = 0; i < expected.length; i++) {
        bool skips = ra_view_starts(ra_view_after(expected, i), "...");
        ra_text_printf(&pattern, "%c%c", skips ? '*' : '\\', skips ? '*' : expected.at[i]);
        i += skips ? 2 : 0;
    }
    char *line = formatted("%.*s", (int)actual.length, actual.at);
    bool matches = fnmatch(ra_text_string(&pattern), line, 0) == 0;
    free(line);
    ra_text_free(&pattern);
    return matches;
}

/* The first expected line that the output lacks, or an empty view. */
static struct ra_view first_missing(struct ra_view expected_text, struct ra_view output) {
    struct ra_lines expected = lines_in(expected_text), actual = lines_in(output);
    for (struct ra_view wanted, got; ra_lines_next(&expected, &wanted);) {
        wanted = ra_view_trim(wanted);
        bool found = !wanted.length || ra_view_is(wanted, "...");
        while (!found && ra_lines_next(&actual, &got))
            found = line_matches(wanted, ra_view_trim(got));
        if (!found)
            return wanted;
    }
    return ra_view_of("");
}

/* One shell runs them all, so that variables and `$?` carry over. Each output ends with its status, set apart. */
static char *run_steps(const steps *block) {
    struct ra_text script = {};
    ra_text_put(&script, "cd \"$SOURCE\"; exec 2>&1\n");
    for (uint32_t i = 0; i < block->count; i++)
        ra_text_printf(&script, "%.*s\nlast=$?; printf '" SEPARATOR "%%d" SEPARATOR "' $last; (exit $last)\n",
                       (int)block->at[i].command.length, block->at[i].command.at);
    char *output = formatted("%s", shell(ra_text_string(&script))->out);
    ra_text_free(&script);
    return output;
}

static void check_block(const char *page, const steps *block, struct ra_text *problems) {
    char *output = run_steps(block);
    struct ra_view rest = ra_view_of(output);
    for (uint32_t i = 0; i < block->count; i++) {
        const struct step *step = &block->at[i];
        struct ra_view printed = ra_view_take_until(&rest, SEPARATOR[0]);
        bool succeeded = ra_view_is(ra_view_take_until(&rest, SEPARATOR[0]), "0");
        bool shows_result = step->expected.length || (i + 1 < block->count && ra_view_find(step[1].command, "$?"));
        struct ra_view missing = first_missing(step->expected, printed);
        if (missing.length || !(succeeded || shows_result))
            ra_text_printf(problems, "%s:%u: %s%.*s\nin the output:\n%.*s\n", page, step->line,
                           missing.length ? "missing: " : "the command failed", (int)missing.length, missing.at,
                           (int)printed.length, printed.at);
    }
    free(output);
}

static void add_line(steps *block, struct ra_view line, uint32_t number) {
    struct step *last = block->count ? ra_vec_last(block) : nullptr;
    if (last && !last->expected.length && ra_view_end(last->command)[-1] == '\\')
        last->command = ra_view_between(last->command.at, ra_view_end(line));
    else if (ra_view_starts(line, "$ "))
        cr_assert(ra_vec_push(block, (struct step){number, ra_view_after(line, 2), ra_view_of("")}));
    else if (last)
        last->expected = ra_view_between(last->expected.length ? last->expected.at : line.at, ra_view_end(line));
}

/* Returns how many commands it ran. */
static uint32_t check_page(const char *page, const char *text, struct ra_text *problems) {
    struct ra_lines lines = lines_in(ra_view_of(text));
    steps block = {};
    uint32_t commands = 0;
    bool in_block = false;
    for (struct ra_view line; ra_lines_next(&lines, &line);) {
        line = ra_view_trim(line);
        if (!ra_view_starts(line, "```")) {
            if (in_block)
                add_line(&block, line, lines.number);
            continue;
        }
        if (in_block)
            check_block(page, &block, problems);
        commands += block.count;
        block.count = 0;
        in_block = ra_view_is(line, "```console");
    }
    ra_vec_free(&block);
    return commands;
}

static bool page_holds(const char *text) {
    struct ra_text problems = {};
    bool holds = check_page("page", text, &problems) && !problems.length;
    ra_text_free(&problems);
    return holds;
}

SHELL_SUITE(docs);

Test(docs, the_checker_tells_true_pages_from_false) {
    cr_expect(
        page_holds("```console\n$ x=4; seq \\\n  $x\n1\n...\n4\n$ echo a[$x]c\na[4...\n```\n```sh\n$ false\n```\n"));
    cr_expect(page_holds("```console\n$ (exit 3)\n$ echo $?\n3\n```\n"));
    cr_expect_not(page_holds("```console\n$ seq 3\n2\n1\n```\n"));
    cr_expect_not(page_holds("```console\n$ echo 12\n1\n```\n"));
    cr_expect_not(page_holds("```console\n$ true\n1\n$ echo 1\n```\n"));
    cr_expect_not(page_holds("```console\n$ false\n```\n"));
}

Test(docs, console_blocks_print_what_they_show) {
    glob_t pages;
    cr_assert_eq(glob(SOURCE_DIR "/{,docs/,docs/examples/}*.md", GLOB_BRACE, nullptr, &pages), 0);
    struct ra_text problems = {};
    uint32_t commands = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        char *text = read_file(pages.gl_pathv[i]);
        commands += check_page(pages.gl_pathv[i], text, &problems);
        free(text);
    }
    cr_expect_gt(commands, 0);
    cr_expect_eq(problems.length, 0, "%s", ra_text_string(&problems));
    ra_text_free(&problems);
    globfree(&pages);
}

Test(docs, the_rules_page_is_what_explain_prints) {
    expect_shell("diff <(sed -n '/^## /,$p' \"$SOURCE/docs/rules.md\") <(racheck --explain all)", 0, "");
}

Test(docs, each_option_of_the_help_is_in_the_manual_and_the_man_page) {
    const struct outcome *outcome =
        shell("for option in $(racheck --help | grep -o -- '--[a-z-]*'); do\n"
              "  grep -q -- $option \"$SOURCE/docs/command-line.md\" || echo $option\n"
              "  tr -d '\\\\' <\"$SOURCE/cli/racheck.1\" | grep -c -- $option >/dev/null || echo $option\n"
              "done; echo done");
    cr_expect_str_eq(outcome->out, "done\n");
}
