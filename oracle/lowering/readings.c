/* Where the before side can be read in several ways, tries them on the oracle.
 *
 * A test that guarded only copies goes when they are coalesced. The after side must then be right however each such
 * test comes out, and outside loops, trying every combination covers every path.
 *
 * A parameter arrives somewhere, and nothing says where. Any choice of a different place for each is sound, because the
 * oracle then proves that all their reads get those values. If none is found, the function is unchecked: the register
 * may truly be undefined. */
#include "oracle/lowering/emitter.h"

#include "ra/backend.h"

#include <stdio.h>

enum { MOST_DROPPED_TESTS = 4, MOST_PARAMETERS = 32 };

static bool guards_only_copies(const struct ra_body *body, uint32_t test) {
    for (const struct ra_node *node = &body->nodes.at[test + 1]; node->kind == RA_NODE_OP; node++) {
        const struct ra_action *action = ra_action_of(body, node);
        if (node->step != body->nodes.at[test].step && body->node_of_step.at[node->step] != RA_NONE)
            break;
        bool copies =
            ra_node_is(body, node, RA_FLOW_NEXT) && (action->flags & RA_MEANS_ONLY_MOVES) && !action->status_writes;
        for (uint32_t i = 0; i < action->move_count; i++)
            copies &= body->moves.at[action->first_move + i].kind == RA_MOVE_COPY;
        if (action->condition && !copies)
            return false;
    }
    return true;
}

static bool is_test(const struct ra_body *body, uint32_t index, bool of_copies) {
    const struct ra_node *node = &body->nodes.at[index];
    return node->kind == RA_NODE_TEST && node->frame.reached && (!of_copies || guards_only_copies(body, index));
}

static uint32_t count_tests(const struct ra_body *body, bool of_copies) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->nodes.count; i++)
        count += is_test(body, i, of_copies);
    return count;
}

bool ra_find_dropped_tests(struct ra_code_checker *checker) {
    struct ra_body *body = &checker->before;
    uint32_t old = count_tests(body, false), fresh = count_tests(&checker->after, false);
    uint32_t droppable = old > fresh ? count_tests(body, true) : 0;
    checker->dropped_tests = checker->outcomes = 0;
    for (uint32_t i = 0; i < body->nodes.count; i++)
        body->nodes.at[i].outcome_bit = 0;
    if (!droppable || droppable <= count_tests(&checker->after, true))
        return true;
    if (droppable != old - fresh || droppable > MOST_DROPPED_TESTS)
        return ra_give_up(checker, &checker->after, RA_NONE,
                          "conditional copies were removed with their tests, among too many others to follow");
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        if (is_test(body, i, true)) {
            body->nodes.at[i].outcome_bit = checker->dropped_tests + 1;
            checker->dropped_tests |= body->nodes.at[i].outcome_bit;
        }
    }
    return true;
}

/* A cycle through a node has an edge from that node or a later one to that node or an earlier one. */
static bool check_loops(struct ra_code_checker *checker) {
    const struct ra_body *body = &checker->before;
    for (uint32_t i = body->nodes.count, earliest = RA_NONE; i--;) {
        const struct ra_node *node = &body->nodes.at[i];
        for (uint32_t edge = 0; edge < node->successor_count; edge++)
            earliest = ra_min(earliest, ra_successor(body, node, edge));
        if (node->outcome_bit && earliest <= i)
            return ra_give_up(checker, body, node->step, "a conditional copy in a loop was removed with its test");
    }
    return true;
}

/* False if some outcome of the dropped tests is not proved, which is then the one left emitted. */
static bool proves(struct ra_code_checker *checker) {
    bool is_proved = true;
    for (uint32_t outcomes = 0; is_proved && outcomes <= checker->dropped_tests; outcomes++) {
        checker->outcomes = outcomes;
        struct ra_report *trial = ra_report_new();
        is_proved = ra_got_memory(checker, trial) && ra_emit(checker, &checker->before);
        if (is_proved) {
            ra_check_allocation(checker->prover, checker->before.function, checker->after.function, trial);
            is_proved = ra_got_memory(checker, !trial->failed) && ra_report_verdict(trial) == RA_CONSISTENT;
        }
        ra_report_free(trial);
    }
    return is_proved;
}

static bool has_stopped(const struct ra_code_checker *checker) {
    return checker->status != RA_OK || checker->stopped_in;
}

/* A register that no op can name, to stand for a value at entry. */
static struct ra_place new_source(struct ra_code_checker *checker, const char *kind, uint32_t index, uint32_t size) {
    char name[48];
    size = size ? size : RA_WORD_BYTES;
    snprintf(name, sizeof name, "%s_%u_of_%u_bytes", kind, index, size);
    return ra_declare_register(checker->vocabulary, ra_intern(checker->vocabulary, name, strlen(name)), size);
}

static bool try_source(struct ra_code_checker *checker, uint32_t index, struct ra_place source) {
    struct ra_parameter *parameters = checker->before.parameters.at;
    for (uint32_t i = 0; i < index; i++)
        if (memcmp(&parameters[i].source, &source, sizeof source) == 0)
            return false;
    parameters[index].is_bound = true;
    parameters[index].source = source;
    return !has_stopped(checker) && proves(checker);
}

/* `taken` has the registers that hold something else at entry. */
static bool bind(struct ra_code_checker *checker, uint32_t index, ra_mask *taken) {
    const struct ra_machine *machine = &checker->machine;
    struct ra_body *after = &checker->after;
    struct ra_emitter emitter = {checker, machine, after, after->nodes.at, false};
    uint32_t size = checker->before.parameters.at[index].size;
    if (try_source(checker, index, new_source(checker, "unread", index, size)))
        return true;
    for (uint32_t i = 0; i < after->parameters.count; i++)
        if (after->parameters.at[i].is_bound && try_source(checker, index, after->parameters.at[i].source))
            return true;
    for (ra_reg reg = 0; reg < machine->registers.count; reg++) {
        if (ra_register_allocatable(checker->backend, reg) && (!size || size == machine->registers.at[reg].size) &&
            !(ra_mask_of(machine, reg) & *taken) && try_source(checker, index, machine->registers.at[reg].place)) {
            *taken |= ra_mask_of(machine, reg);
            return true;
        }
    }
    for (uint32_t i = 0; size == machine->convention.word_size && i < after->words.count; i++)
        if (after->words.at[i].address >= 0 &&
            try_source(checker, index, ra_stack_place(&emitter, after->words.at[i].address, size)))
            return true;
    return false;
}

static bool bind_parameters(struct ra_code_checker *checker) {
    const struct ra_body *before = &checker->before;
    ra_mask taken = (ra_live_at_entry(checker, before) & checker->machine.arguments) | checker->machine.link;
    if (before->parameters.count > MOST_PARAMETERS)
        return ra_give_up(checker, before, RA_NONE, "more than %d virtual registers are read before they are defined",
                          MOST_PARAMETERS);
    for (uint32_t i = 0; i < before->parameters.count; i++) {
        if (bind(checker, i, &taken))
            continue;
        return !has_stopped(checker) &&
               ra_give_up(checker, before, before->parameters.at[i].step,
                          "%%%u is read before it is defined, and after allocation its reads do not all get one value "
                          "of its own from the entry; if it is a parameter, copy it from its register first",
                          before->parameters.at[i].reg & ~RA_VIRTUAL);
    }
    return true;
}

bool ra_emit_pair(struct ra_code_checker *checker) {
    struct ra_body *before = &checker->before, *after = &checker->after;
    for (uint32_t i = 0; before->parameters.count && i < ra_min(after->parameters.count, MOST_PARAMETERS); i++) {
        after->parameters.at[i].is_bound = true;
        after->parameters.at[i].source = new_source(checker, "parameter", i, after->parameters.at[i].size);
    }
    if (!before->parameters.count && !checker->dropped_tests)
        return ra_emit(checker, before) && ra_emit(checker, after);
    if (!ra_emit(checker, after) || !proves(checker))
        return !has_stopped(checker);
    return check_loops(checker) && bind_parameters(checker);
}
