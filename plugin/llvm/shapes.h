/* LLVM's instructions as a backend for the sentinel oracle. */
#ifndef MIR_SHAPES_H
#define MIR_SHAPES_H

#include "plugin/llvm/translate/target.h"

#include <racheck/report.h>

struct mir_shapes;

/* NULL without memory. */
struct mir_shapes *mir_shapes_new(struct mir_target *target);
void mir_shapes_free(struct mir_shapes *shapes);

/* Counts each instruction as an op, and checks those of a shape that is new. */
enum ra_status mir_check_shapes(struct mir_shapes *shapes, const struct mir_function *function,
                                struct ra_report *report, struct ra_error *error);

#endif
