/* A file named on the command line. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/run.h"
#include "ra/dump/lines.h"

#include <stdio.h>

enum input_kind {
    INPUT_DUMP,    /* an op dump or a listing */
    INPUT_GENERIC, /* `.target generic`, or no target under `--backend generic` */
    INPUT_IR,      /* .ll or .bc, or text that starts as IR does */
    INPUT_MIR
};

struct input {
    const char *path; /* where LLVM can read it */
    const char *name; /* for findings and errors; lasts until the command ends */
    enum input_kind kind;
    struct ra_source source; /* empty for a .ll, .bc or .mir file, which LLVM reads */
    struct ra_view target;   /* what `.target` names, or empty */
    FILE *copy;              /* of IR or MIR that may have come through a pipe, or NULL */
    char copy_path[32];
};

/* What messages call the file: `path` itself, unless that stands for standard input. */
const char *input_name(const char *path);

/* Close it whatever the status. */
enum ra_status input_open(struct run *run, const char *path, struct input *input);
void input_close(struct input *input);

/* 0 without a `.target`. */
uint32_t input_target_line(const struct input *input);

typedef enum ra_status input_visitor(struct run *run, const struct input *input);

/* Opens, visits and closes each of the command's files, as jobs. */
enum ra_status input_for_each(struct run *run, input_visitor *visit);

#endif
