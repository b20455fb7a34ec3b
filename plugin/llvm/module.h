/* What racheck-llvm.so offers the command. One thread at a time may call it. */
#ifndef MIR_MODULE_H
#define MIR_MODULE_H

#include <racheck/report.h>

/* A string that was not given is NULL. The allocator is one that llc knows, and the same for all the requests of a
 * process. */
struct mir_request {
    const char *triple, *cpu, *features, *allocator;
    uint32_t level;
};

struct mir_input {
    const char *path; /* "-" is standard input */
    const char *name; /* for findings */
};

struct mir_module {
    /* Compiles IR or bitcode with the probes in place, and throws the object away. */
    enum ra_status (*check_ir)(const struct mir_request *request, struct mir_input input, struct ra_report *report,
                               struct ra_error *error);
    /* Checks a file of MIR against an earlier one. After a failure, `*blamed` is the index of the input at fault. */
    enum ra_status (*check_mir)(const struct mir_request *request, const struct mir_input inputs[2], int *blamed,
                                struct ra_report *report, struct ra_error *error);
};

/* The table is shared with the command that was built with it, and the name changes with its layout. */
#define MIR_MODULE_SYMBOL "racheck_llvm_module_1"

#endif
