#include "oracle/gaps/replace.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fill(FILE *file, const struct ra_text *contents, const struct stat *old) {
    return (!old || fchmod(fileno(file), old->st_mode & ALLPERMS) == 0) &&
           fwrite(ra_text_string(contents), 1, contents->length, file) == contents->length && fflush(file) == 0 &&
           fsync(fileno(file)) == 0;
}

static enum ra_status cannot_write(struct ra_error *error) {
    return ra_fail(error, errno == ENOMEM ? RA_NO_MEMORY : RA_IO_ERROR, 0, "cannot write: %s", strerror(errno));
}

enum ra_status ra_replace_file(const char *path, const struct ra_text *contents, struct ra_error *error) {
    char resolved[PATH_MAX], draft[PATH_MAX + 32];
    const char *target = realpath(path, resolved) ? resolved : path;
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return ra_fail(error, RA_IO_ERROR, 0, "cannot write: not a regular file");

    snprintf(draft, sizeof draft, "%.*s.%ld.tmp", PATH_MAX, target, (long)gettid());
    FILE *file = fopen(draft, "wxe");
    if (!file)
        return cannot_write(error);
    enum ra_status status = fill(file, contents, exists ? &old : nullptr) ? RA_OK : cannot_write(error);
    if (fclose(file) != 0 && status == RA_OK)
        status = cannot_write(error);
    if (status == RA_OK && rename(draft, target) != 0)
        status = cannot_write(error);
    if (status != RA_OK)
        unlink(draft);
    return status;
}
