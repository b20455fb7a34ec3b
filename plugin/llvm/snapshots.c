#include "plugin/llvm/snapshots.h"

#include <string.h>

#define SAME(array) \
    (before->array.count == after->array.count && \
     (!before->array.count || \
      memcmp(before->array.at, after->array.at, before->array.count * sizeof *before->array.at) == 0))

bool mir_is_unchanged(const struct mir_function *before, const struct mir_function *after) {
    return !before->unreadable && !after->unreadable && before->fixed_objects == after->fixed_objects &&
           SAME(operands) && SAME(instructions) && SAME(blocks) && SAME(successors) && SAME(branch_terms) &&
           SAME(mentions) && SAME(classes) && SAME(object_sizes);
}

void mir_function_free(struct mir_function *function) {
    void *arrays[] = {function->blocks.at,   function->successors.at,   function->instructions.at,
                      function->operands.at, function->branch_terms.at, function->mentions.at,
                      function->classes.at,  function->object_sizes.at};
    for (size_t i = 0; i < RA_COUNT_OF(arrays); i++)
        free(arrays[i]);
}
