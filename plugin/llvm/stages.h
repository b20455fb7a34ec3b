/* Follows each function of a module through the probes, and judges it. One thread at a time may use one. */
#ifndef MIR_STAGES_H
#define MIR_STAGES_H

#include "plugin/llvm/adapter/adapter.h"
#include "plugin/llvm/pipeline.h"

#include <racheck/report.h>

struct mir_stages;

/* `file` is for findings that have no source line. Failing pairs are saved in `dump_folder` unless that is NULL. Both
 * must outlive the stages. NULL without memory. */
struct mir_stages *mir_stages_new(const char *file, const char *dump_folder);
void mir_stages_free(struct mir_stages *stages);

/* Adds to `report`, which must be the same for all the steps of one function and hold nothing else. After the step that
 * ends the function, it counts the function once. */
enum ra_status mir_take_step(struct mir_stages *stages, const struct mir_step *step, const struct mir_live *live,
                             struct ra_report *report, struct ra_error *error);

#endif
