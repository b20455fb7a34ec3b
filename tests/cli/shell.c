#include "tests/cli/shell.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *folder;
static struct outcome latest;

void shell_enter(void) {
    const char *temporary = getenv("TMPDIR"), *inherited = getenv("PATH");
    folder = formatted("%s/racheck-test-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert_not_null(mkdtemp(folder));
    char *path = formatted("%s:%s:%s", COMMAND_DIR, TESTS_DIR, inherited ? inherited : "/usr/bin:/bin");
    setenv("PATH", path, 1);
    free(path);
    char *link = formatted("%s/" BUILD_LINK, folder);
    cr_assert_eq(symlink(COMMAND_DIR, link), 0);
    free(link);
    setenv("TOY", BUILD_LINK "/tests/cli/toy.so", 1);
    setenv("SOURCE", SOURCE_DIR, 1);
    /* Criterion's sandbox hands these to its workers, and they are not for the workers' children. */
    unsetenv("BXFI_MAP");
    unsetenv("NO_COLOR");
}

void shell_leave(void) {
    outcome_free(&latest);
    latest = run_program("/", (const char *[]){"rm", "-rf", folder, nullptr});
    outcome_free(&latest);
    free(folder);
}

const struct outcome *shell(const char *command) {
    outcome_free(&latest);
    latest = run_program(folder, (const char *[]){"bash", "-c", command, nullptr});
    return &latest;
}

const struct outcome *expect_shell(const char *command, int status, const char *text) {
    shell(command);
    cr_expect(latest.status == status && (strstr(latest.out, text) || strstr(latest.err, text)),
              "%s\nwanted status %d and \"%s\", got status %d and:\n%.2000s%.2000s", command, status, text,
              latest.status, latest.out, latest.err);
    return &latest;
}

void put_file(const char *name, const char *text) {
    char *path = formatted("%s/%s", folder, name);
    cr_assert(write_file(path, text));
    free(path);
}
