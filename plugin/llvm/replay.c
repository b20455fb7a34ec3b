#include "plugin/llvm/replay.h"

#include "ra/generic/print.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_STEM = 80 };

static bool write_file(const struct ra_text *path, const struct ra_text *content) {
    errno = ENOMEM;
    FILE *file = path->failed || content->failed ? NULL : fopen(path->at, "w");
    if (!file)
        return false;
    bool is_written = fwrite(content->at, 1, content->length, file) == content->length;
    return fclose(file) == 0 && is_written;
}

/* The digest keeps apart the functions of one name that a parallel build may save. */
static void name_file(struct ra_text *path, const char *folder, const char *function, const char *pass,
                      uint64_t digest) {
    ra_text_printf(path, "%s/", folder);
    for (size_t i = 0; function[i] && i < LONGEST_STEM; i++)
        ra_text_append(path, isalnum((unsigned char)function[i]) ? &function[i] : "_", 1);
    ra_text_printf(path, ".%s.%08x", pass, (unsigned)digest);
}

void mir_save_pair(const struct mir_pair *pair, const char *folder, const char *pass, struct ra_report *report) {
    static const char *const endings[] = {".before.ra", ".after.ra"};
    struct ra_text dumps[2] = {{0}};
    struct ra_text paths[2] = {{0}};
    uint64_t digest = 0;
    for (int side = 0; side < 2; side++) {
        ra_print_dump(&dumps[side], pair->sides[side].function);
        digest = XXH3_64bits_withSeed(dumps[side].at, dumps[side].length, digest);
    }
    bool is_saved = mkdir(folder, ACCESSPERMS) == 0 || errno == EEXIST;
    for (int side = 0; side < 2 && is_saved; side++) {
        name_file(&paths[side], folder, pair->sides[side].snapshot->name, pass, digest);
        ra_text_put(&paths[side], endings[side]);
        is_saved = write_file(&paths[side], &dumps[side]);
    }
    if (is_saved)
        ra_report_note(report, NULL, 0, "to replay: racheck alloc %s %s", paths[0].at, paths[1].at);
    else
        ra_report_note(report, NULL, 0, "the pair could not be saved in %s: %s", folder, strerror(errno));
    for (int side = 0; side < 2; side++) {
        ra_text_free(&dumps[side]);
        ra_text_free(&paths[side]);
    }
}
