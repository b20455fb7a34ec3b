/* Joins the parts of the built-in backend behind the interface that any other backend has. */
#include <racheck/thumb2.h>

#include "liveness/thumb2/reg_effect.h"
#include "liveness/thumb2_meaning/meaning.h"
#include "ra/thumb2/thumb2.h"
#include "rewrite/thumb2/rewrite_op.h"

const struct ra_backend *ra_thumb2_backend(void) {
    static const struct ra_backend thumb2 = {
        .version = RA_BACKEND_VERSION,
        .name = "thumb2",
        .op_size = sizeof(struct t2_op),
        .register_count = T2_REGISTER_COUNT,
        .reg_effect = ra_thumb2_reg_effect,
        .rewrite_op = ra_thumb2_rewrite_op,
        .registers = ra_thumb2_registers,
        .classes = ra_thumb2_classes,
        .class_count = T2_CLASS_COUNT,
        .equal = ra_thumb2_equal,
        .print = ra_thumb2_print,
        .opcode_count = T2_OPCODE_COUNT,
        .opcode_name = ra_thumb2_opcode_name,
        .catalogue = ra_thumb2_catalogue,
        .build = ra_thumb2_build,
        .parse = ra_thumb2_parse,
        .comment_starts = "@",
        .flow = ra_thumb2_flow,
        .meaning = ra_thumb2_meaning,
        .target = "thumb2",
        .size = ra_thumb2_size,
        .assembly = ra_thumb2_assembly,
    };
    return &thumb2;
}
