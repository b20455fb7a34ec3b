/* Whether two opaque ops are the same op, wherever their operands are. */
#ifndef RA_ALLOCATION_CHANGES_H
#define RA_ALLOCATION_CHANGES_H

#include "oracle/allocation/wording.h"

enum ra_likeness {
    RA_SAME_OP,
    RA_OTHER_LITERAL, /* alike but for an immediate or a symbol */
    RA_OTHER_OP
};

static inline bool ra_is_use(const struct ra_operand *input) {
    return input->kind == RA_OPERAND_USE || input->kind == RA_OPERAND_UNDEF;
}

/* Targets are compared by whoever follows them. */
static inline enum ra_likeness ra_compare_ops(const struct ra_route *route, struct ra_step pair) {
    const struct ra_op *before = &route->function[RA_BEFORE]->ops.at[pair.op[RA_BEFORE]];
    const struct ra_op *after = &route->function[RA_AFTER]->ops.at[pair.op[RA_AFTER]];
    uint32_t count = before->clobbers - before->inputs;
    if (before->name != after->name || before->inputs - before->defs != after->inputs - after->defs ||
        count != after->clobbers - after->inputs)
        return RA_OTHER_OP;
    const struct ra_operand *old = &route->function[RA_BEFORE]->operands.at[before->inputs];
    const struct ra_operand *new = &route->function[RA_AFTER]->operands.at[after->inputs];
    enum ra_likeness likeness = RA_SAME_OP;
    for (const struct ra_operand *end = old + count; old < end; old++, new ++) {
        if (ra_is_use(old) && ra_is_use(new))
            continue;
        if (old->kind != new->kind)
            return RA_OTHER_OP;
        if (old->kind == RA_OPERAND_SYMBOL ? old->symbol != new->symbol : old->immediate != new->immediate)
            likeness = RA_OTHER_LITERAL;
    }
    return likeness;
}

/* Working memory for finding clobbers that the after side leaves out. */
struct ra_clobber_check {
    ra_ids written_in; /* by root register: the round that last saw it written */
    ra_ids is_read;    /* by root register; empty until it is needed */
    uint32_t round;
};

struct ra_operand_range {
    uint32_t first, end;
};

static inline void ra_clobber_check_reset(struct ra_clobber_check *check) {
    check->written_in.count = check->is_read.count = check->round = 0;
}
void ra_clobber_check_free(struct ra_clobber_check *check);

/* The machine registers that an op or an edge destroys are part of what it is. Reports one among the before side's
 * `destroyed` that the after op neither defines nor has in `declared`, if the after side ever reads it. */
void ra_check_destroyed(struct ra_clobber_check *check, struct ra_wording *wording, struct ra_step pair,
                        struct ra_operand_range destroyed, struct ra_operand_range declared);
/* The same, for the ops' own clobbers. */
void ra_check_clobbers(struct ra_clobber_check *check, struct ra_wording *wording, struct ra_step pair);

/* Reports `changed-code` at the after op, with the before op as a note. Either may be RA_NONE. */
void ra_report_change(struct ra_wording *wording, struct ra_step pair, const char *message);

#endif
