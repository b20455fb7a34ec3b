/* The state that the passes of the lowering share. They run in the order that they are declared here.
 *
 * No pass decides whether an allocation is right. They choose how each side is put to the allocation oracle: which ops
 * only move values, which bytes of the stack are slots, and what each call reads. */
#ifndef RA_ORACLE_LOWERING_CHECKER_H
#define RA_ORACLE_LOWERING_CHECKER_H

#include "liveness/sets/graph.h"
#include "liveness/sets/lists.h"
#include "oracle/lowering/lowering.h"
#include "oracle/lowering/machine.h"
#include "ra/report.h"

#include <racheck/allocation.h>

/* What the backend says of one op, at the index of its step. */
struct ra_action {
    uint32_t first_field, field_count, first_move, move_count;
    ra_name identity, condition;
    ra_mask reads, writes, clobbers; /* without the registers that it reads only by convention */
    uint16_t flags;                  /* enum ra_meaning_flag */
    uint16_t result_size, first_use_size;
    uint8_t condition_reads, status_reads, status_writes;
    bool has_inputs; /* it reads a register that it does not write in place */
    bool defines, defines_virtual, names_stack_pointer, has_literal;
};

enum ra_node_kind {
    RA_NODE_OP,   /* runs its op, whatever the op's condition */
    RA_NODE_TEST, /* goes to its first successor if its op's condition holds, and otherwise to its second */
    RA_NODE_END   /* past the last op */
};

enum { RA_TRACKED_POINTERS = 3 };

/* What is known of the stack on the way into a node. Addresses count from the stack pointer at entry. */
struct ra_frame_state {
    ra_mask intact; /* registers that seem to hold their entry value */
    int32_t sp;
    bool reached, knows_sp, is_settled;
    uint8_t pointer_count;
    struct ra_frame_pointer {
        ra_reg reg;
        int32_t address;
    } pointers[RA_TRACKED_POINTERS];
};

struct ra_node {
    uint32_t step, first_successor, successor_count;
    uint32_t block; /* the block that it starts, or RA_NONE */
    enum ra_node_kind kind;
    uint32_t outcome_bit; /* of a test that the after side has dropped, its bit in the checker's `outcomes`; else 0 */
    struct ra_frame_state frame;
    ra_mask live_out;
    ra_mask feeds_out;          /* on some path, a result's first register is computed from them */
    ra_mask definite, doubtful; /* on the before side, what a call or a return reads by convention */
};

/* What last happened to a register, on some path to a node. */
enum ra_past {
    RA_PAST_ENTRY,      /* nothing */
    RA_PAST_RESULT,     /* a call wrote it */
    RA_PAST_GONE,       /* it was clobbered */
    RA_PAST_SET,        /* written, with a value that no op reads */
    RA_PAST_SHARED,     /* written, with a value that is read on some other path */
    RA_PAST_INCIDENTAL, /* written by an op that is there for another of its results */
    RA_PAST_TESTED,     /* read by an op that makes no value of it: a compare, a store */
    RA_PAST_CONSUMED,   /* read to make another value */
    RA_PAST_COUNT
};

struct ra_history {
    ra_mask may[RA_PAST_COUNT];
    ra_mask written; /* by one of the function's own ops, whatever has read it since */
    /* On some path, the second word of a result may have been made, and these hold nothing computed from it. */
    ra_mask beside_high;
    ra_mask not_address; /* on some path, its value has been the base of no load or store */
    /* On some path, the function has written or read its value, and has computed no result from it. */
    ra_mask unspent;
    ra_mask recent; /* on some path, touched since the first register of its run was last written */
};

enum ra_word_flag {
    RA_WORD_LOADED = 1,
    RA_WORD_STORED = 2,
    RA_WORD_SAVE = 4,     /* holds a callee-saved register or the return address */
    RA_WORD_PADDING = 8,  /* stored along with saves, as a short way to move the stack pointer */
    RA_WORD_ARGUMENT = 16 /* stored for a call to read */
};

/* A word of the stack that some op names by its address. */
struct ra_word {
    int32_t address;
    unsigned flags; /* enum ra_word_flag */
    ra_mask saves;
};

/* A virtual register that is read before anything defines it. */
struct ra_parameter {
    ra_reg reg;
    uint32_t size, step;
    bool is_bound;
    struct ra_place source; /* if so, what holds its value at entry */
};

/* One side of an allocation. */
struct ra_body {
    const struct ra_code *code;
    struct ra_cfg graph;
    RA_VEC(struct ra_action) actions;
    RA_VEC(struct ra_field) fields;
    RA_VEC(struct ra_move) moves;
    bool has_virtuals;
    RA_VEC(struct ra_parameter) parameters;
    uint32_t spill_slots; /* those that ops name by number */

    RA_VEC(struct ra_node) nodes; /* the entry is first, and the end last */
    ra_ids successors, node_of_step;
    struct ra_lists predecessors;

    RA_VEC(struct ra_word) words;
    struct ra_index word_index;
    RA_VEC(int32_t) escapes; /* the addresses that are handed to other ops, sorted */
    int32_t reach;           /* the lowest address that is known to be used through them */
    int32_t depth;           /* the lowest that the stack pointer gets */
    int32_t origin;          /* where the frame's memory begins */
    bool computes_sp, follows_pointers;
    uint32_t lost_node, unbalanced_node; /* the first that needs an unknown stack pointer, or leaves with a wrong one */
    ra_mask unrestored; /* callee-saved registers, and the link, that do not seem intact at some exit */

    struct ra_function *function;
    const struct ra_backend *backend;
    struct ra_text described;
};

/* Which bytes of the stack are memory that other code may reach, and so are no slots. */
struct ra_layout {
    int32_t memory_size; /* from each side's origin; 0 for none */
    int32_t fixed_from;  /* from here up, both sides must use the same addresses */
    bool fixed_is_memory;
    uint32_t argument_words;   /* the most that a call reads from the stack */
    RA_VEC(int32_t) handed_on; /* words of the caller's that either side stores to, which a tail call may read */
};

struct ra_code_checker {
    const struct ra_backend *backend;
    struct ra_vocabulary *vocabulary;
    struct ra_machine machine;
    bool is_declared;
    struct ra_prover *prover;

    struct ra_body before, after;
    bool is_alone; /* there is no after side */
    bool is_lowered;
    bool has_wrong_sp; /* that finding is made, and the lowering goes on only so that the pair can be saved */
    struct ra_layout layout;
    bool keeps_order; /* pure ops that have inputs are paired in order, like any other */
    uint32_t dropped_tests,
        outcomes; /* a bit for each test that only the before side has, set in the second if it fails */
    ra_mask call_reads, exit_reads, call_results;
    ra_mask named;               /* the registers that some op of the before side reads or writes, calls apart */
    ra_mask preserved, compared; /* at each exit: must hold their entry value, or what they hold on the before side */

    enum ra_status status;
    struct ra_error error; /* with RA_OK, why the function cannot be lowered */
    const struct ra_body *stopped_in;
    uint32_t stopped_at; /* a step, or RA_NONE */

    struct ra_op_view view;
    struct ra_text text;
    void *scratch_op;
    ra_ids work, later, marks;
    struct ra_index wide_virtuals; /* fields, by the virtual register that they hold */
    struct ra_index met_virtuals;  /* their numbers */
    RA_VEC(struct ra_operand) operands;
    RA_VEC(struct ra_history) histories;
};

/* Each pass returns false to stop the lowering, and then one of these has said why. */
bool ra_give_up(struct ra_code_checker *checker, const struct ra_body *body, uint32_t step, const char *format, ...)
    RA_PRINTF(4, 5);

static inline bool ra_got_memory(struct ra_code_checker *checker, bool got) {
    if (!got)
        checker->status = ra_fail_memory(&checker->error);
    return got;
}

bool ra_decode(struct ra_code_checker *checker, struct ra_body *body);
bool ra_expand_conditions(struct ra_code_checker *checker, struct ra_body *body);
bool ra_follow_stack(struct ra_code_checker *checker, struct ra_body *body);
bool ra_find_live_registers(struct ra_code_checker *checker, struct ra_body *body);
bool ra_survey_stack(struct ra_code_checker *checker, struct ra_body *body);
bool ra_lay_out_stack(struct ra_code_checker *checker);
bool ra_infer_arguments(struct ra_code_checker *checker);
bool ra_check_widths(struct ra_code_checker *checker);
bool ra_find_dropped_tests(struct ra_code_checker *checker);
bool ra_find_parameters(struct ra_code_checker *checker, struct ra_body *body);
bool ra_emit(struct ra_code_checker *checker, struct ra_body *body);
/* Emits both sides, in the reading of the before side that the report is to be about. */
bool ra_emit_pair(struct ra_code_checker *checker);

/* The watched registers that are read on some path from the entry before they are written. */
ra_mask ra_live_at_entry(const struct ra_code_checker *checker, const struct ra_body *body);

static inline const struct ra_cfg_op *ra_step_of(const struct ra_body *body, const struct ra_node *node) {
    return &body->graph.steps.at[node->step];
}

static inline const struct ra_action *ra_action_of(const struct ra_body *body, const struct ra_node *node) {
    return &body->actions.at[node->step];
}

static inline uint32_t ra_successor(const struct ra_body *body, const struct ra_node *node, uint32_t index) {
    return body->successors.at[node->first_successor + index];
}

static inline bool ra_node_is(const struct ra_body *body, const struct ra_node *node, enum ra_flow_kind kind) {
    return node->kind == RA_NODE_OP && ra_step_of(body, node)->kind == kind;
}

static inline bool ra_node_tail_calls(const struct ra_body *body, const struct ra_node *node) {
    return node->kind == RA_NODE_OP && ra_step_of(body, node)->is_tail_call;
}

static inline bool ra_node_exits(const struct ra_body *body, const struct ra_node *node) {
    return ra_node_is(body, node, RA_FLOW_RETURN) || ra_node_tail_calls(body, node);
}

static inline bool ra_accesses_memory(const struct ra_move *move) {
    return move->kind == RA_MOVE_LOAD || move->kind == RA_MOVE_STORE;
}

/* Whether more than one reached node leads to it, or the entry does too. */
bool ra_node_is_join(const struct ra_body *body, uint32_t node);

/* The op's text, valid until the next call for this body. */
const char *ra_step_text(struct ra_body *body, uint32_t step);

#endif
