/* Addresses in the stack frame, and the words there. */
#ifndef RA_ORACLE_LOWERING_STACK_H
#define RA_ORACLE_LOWERING_STACK_H

#include "oracle/lowering/checker.h"

/* Whether `move.from + move.offset` is a known address in the stack, which it then gives. */
bool ra_known_address(const struct ra_code_checker *checker, const struct ra_frame_state *frame,
                      const struct ra_move *move, int32_t *address);

/* Whether the node's op can be lowered move by move, because each address that it needs is a known one. */
bool ra_is_plain_moves(const struct ra_code_checker *checker, const struct ra_body *body, const struct ra_node *node);

/* The stack pointer once the node's op is done. False if that is unknown. */
bool ra_sp_after(const struct ra_code_checker *checker, const struct ra_body *body, const struct ra_node *node,
                 int32_t *sp);

/* The address of the word that holds a byte. */
static inline int32_t ra_word_start(const struct ra_code_checker *checker, int32_t address) {
    int32_t size = (int32_t)checker->machine.convention.word_size;
    return address - (address % size + size) % size;
}

/* NULL if no op names the word at this address. */
struct ra_word *ra_find_word(const struct ra_body *body, int32_t address);
/* NULL without memory. */
struct ra_word *ra_add_word(struct ra_body *body, int32_t address);

static inline unsigned ra_word_flags(const struct ra_body *body, int32_t address) {
    const struct ra_word *word = ra_find_word(body, address);
    return word ? word->flags : 0;
}

/* Whether a byte is memory that other code may reach, rather than part of a slot. */
static inline bool ra_is_memory(const struct ra_code_checker *checker, const struct ra_body *body, int32_t address) {
    if (address >= checker->layout.fixed_from)
        return checker->layout.fixed_is_memory;
    return address >= body->origin && address - body->origin < checker->layout.memory_size;
}

#endif
