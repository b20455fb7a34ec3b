/* Stands in for libFuzzer in an ordinary build: gives the target each file of the folders that are named. */
#include "tests/fuzz/fuzz.h"

#include <ftw.h>
#include <stdio.h>

static unsigned replayed;

static int replay(const char *path, const struct stat *about, int type) {
    if (type != FTW_F)
        return type != FTW_D;
    puts(path);
    fflush(stdout);
    size_t size = (size_t)about->st_size;
    uint8_t *bytes = malloc(size);
    FILE *file = fopen(path, "rb");
    promise(bytes && file && fread(bytes, 1, size, file) == size, path);
    fclose(file);
    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
    replayed++;
    return 0;
}

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++)
        promise(ftw(arguments[i], replay, 1) == 0, arguments[i]);
    return !replayed;
}
