#include "plugin/replay/replay.h"

#include "oracle/gaps/replace.h"
#include "ra/dump/view.h"
#include "ra/generic/print.h"

#include <inttypes.h>
#include <sys/stat.h>

/* The name is cut down to what is safe in a path. The hash keeps apart two functions that then look the same. */
static void spell_stem(struct ra_text *path, const char *name, const char *pass, uint64_t hash) {
    enum { LONGEST_NAME = 64 };
    for (size_t i = 0; name[i] && i < LONGEST_NAME; i++)
        ra_text_append(path, ra_is_letter(name[i]) || ra_is_digit(name[i]) ? &name[i] : "_", 1);
    if (pass)
        ra_text_printf(path, ".%s", pass);
    ra_text_printf(path, ".%08" PRIx32, (uint32_t)hash);
}

/* A folder that cannot be made shows when the file is written. */
static void make_folders_of(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, ACCESSPERMS);
        *slash = '/';
    }
}

void ra_save_pair(const struct ra_function *before, const struct ra_function *after, const char *folder,
                  const char *pass, struct ra_report *report) {
    struct ra_text dumps[2] = {}, paths[2] = {};
    struct ra_error why = {};
    ra_print_dump(&dumps[0], before);
    ra_print_dump(&dumps[1], after);
    uint64_t hash = XXH3_64bits_withSeed(dumps[1].at, dumps[1].length, XXH3_64bits(dumps[0].at, dumps[0].length));
    for (size_t side = 0; side < 2; side++) {
        ra_text_printf(&paths[side], "%s/", folder);
        spell_stem(&paths[side], ra_text_string(&before->name), pass, hash);
        ra_text_put(&paths[side], side ? ".after.ops" : ".before.ops");
        report->failed |= dumps[side].failed || paths[side].failed;
    }
    if (!report->failed) {
        make_folders_of(paths[0].at);
        if (ra_replace_file(paths[0].at, &dumps[0], &why) == RA_OK &&
            ra_replace_file(paths[1].at, &dumps[1], &why) == RA_OK)
            ra_report_note(report, nullptr, 0, "to replay: racheck alloc %s %s", paths[0].at, paths[1].at);
        else
            ra_report_note(report, nullptr, 0, "not saved in %s: %s", folder, why.message);
    }
    for (size_t side = 0; side < 2; side++) {
        ra_text_free(&dumps[side]);
        ra_text_free(&paths[side]);
    }
}
