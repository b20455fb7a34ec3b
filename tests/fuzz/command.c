#include "tests/fuzz/command.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FILES = 2 };

bool fuzz_command(enum ra_status (*command)(struct run *), struct options options, const struct ra_view *files,
                  uint32_t count, struct ra_report *report) {
    int descriptors[MOST_FILES];
    char paths[MOST_FILES][32];
    for (uint32_t i = 0; i < count; i++) {
        descriptors[i] = memfd_create("input", 0);
        promise(write(descriptors[i], files[i].at, files[i].length) == (ssize_t)files[i].length, "no file");
        snprintf(paths[i], sizeof paths[i], "/proc/self/fd/%d", descriptors[i]);
    }
    options.files = (char *[]){paths[0], paths[1]};
    options.file_count = count;
    options.jobs = 1;
    struct ra_report unwanted = {};
    struct run run = {.options = &options, .report = report ? report : &unwanted, .workers = 1};
    bool accepted = fuzz_accepted(command(&run), &run.error);
    ra_report_clear(&unwanted);
    ra_text_free(&run.out);
    ra_text_free(&run.warnings);
    for (uint32_t i = 0; i < count; i++)
        close(descriptors[i]);
    return accepted;
}
