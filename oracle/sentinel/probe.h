/* One call of rewrite_op on an op under examination: what to ask, what was seen, and how a finding shows it. */
#ifndef ORACLE_SENTINEL_PROBE_H
#define ORACLE_SENTINEL_PROBE_H

#include "oracle/sentinel/checker.h"
#include "oracle/sentinel/fault.h"

/* An op, and what is known of it so far. */
struct ra_exam {
    struct ra_op_checker *checker;
    const void *op;
    const struct ra_case *of;   /* NULL if it came from no catalogue */
    const struct ra_site *site; /* may be NULL */
    struct ra_report *report;
    bool text_is_plain; /* no symbol in it is spelt like a register, so the printer is a third view */

    bool modelled;
    bool legal;                    /* it keeps its own constraints, so that a decline can be held against rewrite_op */
    bool faulty;                   /* a finding was made */
    bool stopped;                  /* and its cause would taint every further call */
    uint8_t habits[RA_MAX_FIELDS]; /* enum ra_habit */
    bool blamed[RA_MAX_FIELDS];
    struct ra_effect effect;
};

enum ra_through { RA_THROUGH_OWN_MAP, RA_THROUGH_OTHER_MAP, RA_THROUGH_BOTH_MAPS };

/* The maps of a call. A zeroed question asks for the identity. */
struct ra_question {
    const ra_reg *to; /* by field; NULL keeps them all */
    enum ra_through through;
    bool stir; /* move the registers that reg_effect does not list */
    bool singles_out;
    ra_reg reg, as_use, as_def; /* the register singled out, which overrides all the above */
};

enum ra_outcome { RA_CALL_DECLINED, RA_CALL_UNREADABLE, RA_CALL_ACCEPTED };
enum ra_answer { RA_UNKNOWN, RA_YES, RA_NO };

struct ra_observation {
    enum ra_outcome outcome;
    /* The rest is for an accepted call. */
    bool reshaped;                  /* `after` has other fields or roles than the op had */
    bool as_expected;               /* `after` is `expected`, or a sorted or merged form of it */
    bool same_op;                   /* as far as can be told */
    enum ra_answer as_built;        /* these two only for a plain assignment */
    enum ra_outcome way_back;       /* unreadable if it led to another op */
    uint8_t fitting[RA_MAX_FIELDS]; /* enum ra_habit; any, if the fields cannot be paired */
    struct ra_effect expected, after;
};

void ra_ask(const struct ra_exam *exam, const struct ra_question *question, struct ra_observation *seen);

/* Whether the call returned the op as it was. */
static inline bool ra_undisturbed(const struct ra_observation *seen) {
    return seen->outcome == RA_CALL_ACCEPTED && seen->as_expected && seen->same_op;
}

/* The op that the constructor makes for an assignment. NULL if it refuses, or if no case can express `to`. */
void *ra_exam_build(const struct ra_exam *exam, const ra_reg *to, void *scratch, bool *expressible);

/* Whether some field of the effect with one of these flags holds `reg`. */
bool ra_effect_holds(const struct ra_effect *effect, unsigned flags, ra_reg reg);
/* The first field of `a` whose register `b` lacks in one of its roles, or RA_NONE. */
uint32_t ra_effect_surplus(const struct ra_effect *a, const struct ra_effect *b);

/* Each makes a finding that shows the call, if there is a `question`. */
void ra_blame_field(struct ra_exam *exam, const struct ra_question *question, enum ra_symptom symptom, uint32_t field);
void ra_blame_register(struct ra_exam *exam, const struct ra_question *question, enum ra_symptom symptom, ra_reg reg);
void ra_blame_op(struct ra_exam *exam, const struct ra_question *question, enum ra_symptom symptom);

#endif
