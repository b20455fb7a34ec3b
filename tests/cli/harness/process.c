#include "tests/cli/harness/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, KILLED = 128 };

static void require(bool holds, const char *what) {
    if (!holds) {
        perror(what);
        abort();
    }
}

char *formatted(const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    require(length >= 0, "vasprintf");
    return text;
}

static char *read_and_close(FILE *file) {
    require(fseek(file, 0, SEEK_END) == 0, "fseek");
    long size = ftell(file);
    require(size >= 0 && fseek(file, 0, SEEK_SET) == 0, "fseek");
    char *text = calloc((size_t)size + 1, 1);
    require(text && fread(text, 1, (size_t)size, file) == (size_t)size, "fread");
    fclose(file);
    return text;
}

char *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    return file ? read_and_close(file) : nullptr;
}

bool write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

struct outcome run_program(const char *folder, const char *const *arguments) {
    FILE *out = tmpfile(), *err = tmpfile();
    require(out && err, "tmpfile");
    pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        int nothing = open("/dev/null", O_RDONLY);
        if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(fileno(out), STDOUT_FILENO) >= 0 &&
            dup2(fileno(err), STDERR_FILENO) >= 0 && chdir(folder) == 0)
            execvp(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(CANNOT_RUN);
    }
    int status;
    require(waitpid(child, &status, 0) == child, "waitpid");
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status), read_and_close(out),
                            read_and_close(err)};
}

void outcome_free(struct outcome *outcome) {
    free(outcome->out);
    free(outcome->err);
    *outcome = (struct outcome){};
}
