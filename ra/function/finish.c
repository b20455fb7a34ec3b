/* Checks what only a whole function can get wrong: its edges. */
#include "ra/function/function.h"

const struct ra_operand *ra_phi_input(const struct ra_function *function, const struct ra_op *phi,
                                      uint32_t from_block) {
    const struct ra_operand *operands = function->operands.at;
    uint32_t low = phi->inputs;
    uint32_t high = phi->clobbers;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (operands[middle].link == from_block)
            return &operands[middle];
        if (operands[middle].link < from_block)
            low = middle + 1;
        else
            high = middle;
    }
    return nullptr;
}

static void refuse_missing_input(struct ra_function *function, const struct ra_op *phi, uint32_t from) {
    ra_name label = function->blocks.at[from].label;
    if (label)
        ra_function_fail(function, RA_BAD_INPUT, phi->tag, "this phi has no input from '%.60s', which leads here",
                         ra_name_text(function->vocabulary, label));
    else
        ra_function_fail(function, RA_BAD_INPUT, phi->tag, "this phi has no input from block %u, which leads here",
                         from);
}

static void take_edge(struct ra_function *function, struct ra_edge edge) {
    struct ra_block *target = &function->blocks.at[edge.to];
    if (target->first_op == RA_NONE) {
        ra_function_fail(function, RA_BAD_INPUT, function->ops.at[edge.op].tag,
                         "block %u is a target, but was never started", edge.to);
        return;
    }
    target->edges_in++;
    for (uint32_t i = target->first_op; i < target->body; i++)
        if (!ra_phi_input(function, &function->ops.at[i], edge.from))
            refuse_missing_input(function, &function->ops.at[i], edge.from);
}

static void take_edges(struct ra_function *function) {
    for (uint32_t i = 0; i < function->blocks.count; i++)
        function->blocks.at[i].edges_in = 0;
    for (uint32_t i = 0; i < function->edges.count && function->status == RA_OK; i++)
        take_edge(function, function->edges.at[i]);
}

static void check_entry(struct ra_function *function) {
    if (!function->layout.count) {
        ra_function_fail(function, RA_BAD_INPUT, function->line, "a function needs a block");
        return;
    }
    const struct ra_block *entry = &function->blocks.at[function->layout.at[0]];
    if (entry->body != entry->first_op)
        ra_function_fail(function, RA_BAD_INPUT, function->ops.at[entry->first_op].tag,
                         "the entry block cannot have a phi: it would have no input at the start");
}

enum ra_status ra_function_finish(struct ra_function *function, struct ra_error *error) {
    if (function->status == RA_OK)
        function->status = ra_vocabulary_status(function->vocabulary, &function->error);
    check_entry(function);
    take_edges(function);
    function->finished = function->status == RA_OK;
    if (!function->finished && error)
        *error = function->error;
    return function->status;
}
