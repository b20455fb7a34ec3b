#include "ra/generic/endings.h"

#include "ra/status.h"

#include <string.h>

bool ra_is_named_like_exit(const struct ra_function *function, const struct ra_op *op) {
    static const char *const words[] = {"ret", "trap", "unreachable", "throw", "tail", "exit", "abort", "halt"};
    const char *name = ra_name_text(function->vocabulary, op->name);
    for (size_t i = 0; i < RA_COUNT_OF(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

/* Sets `reached` to 1 for each block that the entry leads to. False if memory runs out. */
static bool find_reached(const struct ra_function *function, ra_ids *reached) {
    ra_ids queue = {};
    if (!ra_ids_fill(reached, function->blocks.count, 0) || !ra_ids_fill(&queue, function->blocks.count, 0))
        return false;
    queue.at[0] = function->layout.at[0];
    reached->at[queue.at[0]] = 1;
    for (uint32_t done = 0, found = 1; done < found; done++) {
        const struct ra_block *block = &function->blocks.at[queue.at[done]];
        for (uint32_t op = block->body; op < block->end_op; op++) {
            for (uint32_t i = function->ops.at[op].targets; i < function->ops.at[op].end; i++) {
                const struct ra_operand *target = &function->operands.at[i];
                if (target->kind == RA_OPERAND_TARGET && !reached->at[target->block]) {
                    reached->at[target->block] = 1;
                    queue.at[found++] = target->block;
                }
            }
        }
    }
    free(queue.at);
    return true;
}

void ra_refuse_stranded_blocks(struct ra_function *function, const struct ra_guessed_ending *guesses, uint32_t count) {
    ra_ids reached = {};
    if (!find_reached(function, &reached))
        ra_function_fail(function, RA_NO_MEMORY, 0, "%s", ra_status_text(RA_NO_MEMORY));
    for (uint32_t i = 0; i < count && function->status == RA_OK; i++) {
        const struct ra_op *op = &function->ops.at[guesses[i].op];
        if (reached.at[guesses[i].block] && !reached.at[guesses[i].next_block])
            ra_function_fail(function, RA_BAD_INPUT, op->tag,
                             "'%.60s' may end the function or fall through, and nothing else reaches the next block: "
                             "add a `jump`, or mark it `returns` or `noreturn`",
                             ra_name_text(function->vocabulary, op->name));
    }
    free(reached.at);
}
