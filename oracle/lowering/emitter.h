/* Builds one side's function, an op at a time: operands are gathered, and then an op takes them. */
#ifndef RA_ORACLE_LOWERING_EMITTER_H
#define RA_ORACLE_LOWERING_EMITTER_H

#include "oracle/lowering/checker.h"

struct ra_emitter {
    struct ra_code_checker *checker;
    const struct ra_machine *machine;
    struct ra_body *body;
    const struct ra_node *node;
    bool failed;
};

static inline void ra_gather(struct ra_emitter *emitter, struct ra_operand operand) {
    if (!ra_vec_push(&emitter->checker->operands, operand))
        emitter->failed = true;
}

static inline void ra_emit_op(struct ra_emitter *emitter, enum ra_op_kind kind, unsigned flags, ra_name name) {
    struct ra_code_checker *checker = emitter->checker;
    struct ra_op_head head = {kind, flags, name, emitter->node->step};
    if (checker->operands.count || kind != RA_OP_COPY)
        ra_function_add(emitter->body->function, head, checker->operands.at, checker->operands.count);
    checker->operands.count = 0;
}

static inline ra_name ra_named(const struct ra_emitter *emitter, const char *name) {
    return ra_intern(emitter->checker->vocabulary, name, strlen(name));
}

/* Lowers an op for which ra_is_plain_moves holds. */
void ra_emit_moves(struct ra_emitter *emitter);
/* Sets a register to an address in the stack, in terms that both sides share. */
void ra_emit_address(struct ra_emitter *emitter, struct ra_place to, int32_t address);
/* `size` bytes at an address of the stack, all within one word. */
struct ra_place ra_stack_place(struct ra_emitter *emitter, int32_t address, uint32_t size);

#endif
