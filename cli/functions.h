/* The functions of a generic dump or of a listing, for the commands that work a function at a time. */
#ifndef CLI_FUNCTIONS_H
#define CLI_FUNCTIONS_H

#include "cli/listing.h"
#include "ra/generic/reader.h"

#include <racheck/allocation.h>

enum { MOST_FUNCTION_FILES = 2, BYTES_WORTH_A_THREAD = 1 << 20 };

/* What one thread keeps from function to function. The last two serve listings, the others generic dumps. */
struct function_worker {
    struct ra_vocabulary *vocabulary;
    uint32_t declared_registers;
    struct ra_generic_reader *reader;
    struct ra_function *functions[MOST_FUNCTION_FILES];
    struct ra_prover *prover;
    struct ra_code_checker *checker;
    struct code_buffer buffers[MOST_FUNCTION_FILES];
};

/* Files of one kind, which share their declarations or their backend. */
struct function_files {
    struct input *inputs;
    uint32_t count;
    bool are_generic;
    struct ra_generic_dump dumps[MOST_FUNCTION_FILES];
    struct listing listings[MOST_FUNCTION_FILES];
    struct function_worker *workers; /* by run->worker */
    uint32_t worker_count;
};

/* Finds the functions of open inputs, and refuses a file that has none. Free `files` whatever the status. */
enum ra_status function_files_read(struct run *run, struct input *inputs, uint32_t count, struct function_files *files);
void function_files_free(struct function_files *files);

uint32_t function_count(const struct function_files *files, uint32_t file);
struct ra_site function_site(const struct function_files *files, uint32_t file, uint32_t index);
/* For jobs.grain. */
uint32_t functions_per_millisecond(const struct function_files *files);

/* Reads a function of a generic dump into the worker's functions[file]. Of a pair, read file 0 first. */
enum ra_status function_read(struct run *run, struct function_files *files, uint32_t file, uint32_t index);
/* Gives a function of a listing, and makes the worker's checker ready for it. */
enum ra_status function_code(struct run *run, struct function_files *files, uint32_t file, uint32_t index,
                             struct ra_code *code);

#endif
