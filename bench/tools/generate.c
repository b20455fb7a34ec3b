/* Writes before.ops and after.ops:  generate FUNCTIONS OPS_IN_EACH */
#include "bench/tools/sample.h"

#include <racheck/generic.h>

int main(int count, char **arguments) {
    must(count == 3);
    FILE *files[] = {fopen("before.ops", "w"), fopen("after.ops", "w")};
    must(files[0] && files[1]);
    struct sample sample;
    sample_init(&sample);
    for (uint32_t number = 0; number < strtoul(arguments[1], nullptr, 10); number++) {
        sample_generate(&sample, number, strtoul(arguments[2], nullptr, 10));
        sample_build(&sample, number);
        for (int side = 0; side < 2; side++) {
            char *text = ra_function_text(sample.functions[side]);
            must(text && fputs(text, files[side]) >= 0);
            free(text);
        }
    }
    sample_free(&sample);
    must(fclose(files[0]) == 0 && fclose(files[1]) == 0);
    return 0;
}
