/* Checks one file of MIR against another. */
#ifndef MIR_FILES_H
#define MIR_FILES_H

#include "plugin/llvm/module.h"

enum ra_status mir_check_files(const struct mir_request *request, const struct mir_input inputs[2], int *blamed,
                               struct ra_report *report, struct ra_error *error);

#endif
