/* Decides which bytes of the stack are slots, and which are memory.
 *
 * Only its own loads and stores can touch a byte whose address a function never lets out, so they are spills and
 * reloads. A listing does not say how large the object at an escaped address is, so all from there up to the saved
 * registers is memory, whose loads and stores keep their order. The after side may have moved that memory as a whole.
 * Any shift is sound, because the oracle then proves every address and access equal; the best fit is chosen only so
 * that a right allocation can be proved.
 *
 *     | arguments of calls, spills | memory | saves | fixed: the caller's, and arguments pushed next to them
 *     depth                        origin   top     fixed_from
 */
#include "oracle/lowering/stack.h"

enum { MOST_ARGUMENT_WORDS = 256 };

static int32_t word_size(const struct ra_code_checker *checker) {
    return (int32_t)checker->machine.convention.word_size;
}

/* The saved registers below the entry's stack pointer span [*top, *fixed_from). Both are 0 if there are none. */
static void find_saves(const struct ra_code_checker *checker, const struct ra_body *body, int32_t *top,
                       int32_t *fixed_from) {
    int32_t low = 0, high = INT32_MIN;
    for (uint32_t i = 0; i < body->words.count; i++) {
        const struct ra_word *word = &body->words.at[i];
        if (!(word->flags & RA_WORD_SAVE) || (word->flags & RA_WORD_STORED) || word->address >= 0)
            continue;
        low = word->address < low ? word->address : low;
        high = word->address > high ? word->address : high;
    }
    *top = low;
    *fixed_from = low ? high + word_size(checker) : 0;
}

static bool is_only_stored(const struct ra_word *word) {
    return word && (word->flags & (RA_WORD_STORED | RA_WORD_LOADED | RA_WORD_SAVE)) == RA_WORD_STORED;
}

/* A call's arguments lie from the stack pointer up, with single words of alignment, and are never loaded back. */
static void mark_arguments(struct ra_code_checker *checker, int32_t sp, int32_t limit) {
    for (uint32_t i = 0, end = 1; i < end && i < MOST_ARGUMENT_WORDS; i++) {
        int32_t address = sp + (int32_t)i * word_size(checker);
        struct ra_word *word = ra_find_word(&checker->before, address);
        if (address >= limit || !is_only_stored(word))
            continue;
        word->flags |= RA_WORD_ARGUMENT;
        checker->layout.argument_words = ra_max(checker->layout.argument_words, i + 1);
        end = i + 3;
    }
}

/* A word that is only loaded or only stored must be reached in some other way too. */
static int32_t lowest_shared_word(const struct ra_body *body, int32_t lowest) {
    for (uint32_t i = 0; i < body->words.count; i++) {
        unsigned flags = body->words.at[i].flags;
        if ((flags == RA_WORD_LOADED || flags == RA_WORD_STORED) && body->words.at[i].address < lowest)
            lowest = body->words.at[i].address;
    }
    return lowest;
}

/* Returns the top of its memory. */
static int32_t lay_out_before(struct ra_code_checker *checker) {
    struct ra_body *body = &checker->before;
    struct ra_layout *layout = &checker->layout;
    int32_t top = 0;
    find_saves(checker, body, &top, &layout->fixed_from);
    layout->argument_words = 0;
    layout->fixed_is_memory = body->escapes.count && *ra_vec_last(&body->escapes) >= layout->fixed_from;
    bool has_locals = body->escapes.count && (body->reach < layout->fixed_from || (!top && !body->reach));
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        const struct ra_node *node = &body->nodes.at[i];
        if (node->frame.knows_sp && ra_node_is(body, node, RA_FLOW_CALL))
            mark_arguments(checker, node->frame.sp, has_locals ? body->reach : layout->fixed_is_memory ? 0 : INT32_MAX);
    }
    body->origin = has_locals ? lowest_shared_word(body, body->reach < top ? body->reach : top) : top;
    layout->memory_size = top - body->origin;
    return top;
}

static bool lets_out(const struct ra_body *body, int32_t address) {
    uint32_t low = 0, high = body->escapes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (body->escapes.at[middle] < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < body->escapes.count && body->escapes.at[low] == address;
}

static uint32_t count_local_escapes(const struct ra_code_checker *checker, const struct ra_body *body) {
    uint32_t count = 0;
    while (count < body->escapes.count && body->escapes.at[count] < checker->layout.fixed_from)
        count++;
    return count;
}

static uint32_t matched_escapes(const struct ra_code_checker *checker, int32_t shift) {
    uint32_t matched = 0;
    for (uint32_t i = 0, count = count_local_escapes(checker, &checker->before); i < count; i++)
        matched += lets_out(&checker->after, checker->before.escapes.at[i] + shift);
    return matched;
}

static uint64_t fit_of(const struct ra_code_checker *checker, int32_t shift) {
    const struct ra_body *before = &checker->before;
    uint64_t fit = (uint64_t)matched_escapes(checker, shift) << 32;
    for (uint32_t i = 0; i < before->words.count; i++)
        if (ra_is_memory(checker, before, before->words.at[i].address))
            fit += ra_word_flags(&checker->after, before->words.at[i].address + shift) == before->words.at[i].flags;
    return fit;
}

static int32_t best_shift(const struct ra_code_checker *checker, int32_t top_shift) {
    const struct ra_body *before = &checker->before, *after = &checker->after;
    uint32_t old = count_local_escapes(checker, before), fresh = count_local_escapes(checker, after);
    int32_t shifts[] = {top_shift, after->depth - before->depth, top_shift, top_shift}, best = top_shift;
    /* In a frame that has not grown, there was no cause to move anything. */
    if (shifts[1] == top_shift)
        return best;
    if (old && fresh) {
        shifts[2] = after->escapes.at[0] - before->escapes.at[0];
        shifts[3] = after->escapes.at[fresh - 1] - before->escapes.at[old - 1];
    }
    for (size_t i = 1; i < RA_COUNT_OF(shifts); i++)
        best = fit_of(checker, shifts[i]) > fit_of(checker, best) ? shifts[i] : best;
    return best;
}

/* The after side may store to a word of memory that the before side leaves alone only if no object lies there. */
static bool check_new_word(struct ra_code_checker *checker, const struct ra_word *word, int32_t callers_end) {
    const struct ra_body *before = &checker->before, *after = &checker->after;
    bool is_fixed = word->address >= checker->layout.fixed_from;
    int32_t old = is_fixed ? word->address : word->address - after->origin + before->origin;
    if (word->flags == RA_WORD_LOADED || ra_word_flags(before, old) || lets_out(before, old))
        return true;
    if (ra_is_memory(checker, after, word->address))
        return ra_give_up(checker, after, RA_NONE,
                          "the word at %+d from the entry's stack pointer is newly stored to, and may be part of an "
                          "object whose address is taken",
                          word->address);
    return word->address < callers_end || !after->depth ||
           ra_give_up(checker, after, RA_NONE,
                      "the word at %+d from the entry's stack pointer is newly stored to, and may be the caller's",
                      word->address);
}

static bool check_new_words(struct ra_code_checker *checker) {
    const struct ra_body *before = &checker->before, *after = &checker->after;
    int32_t callers_end = 0;
    for (uint32_t i = 0; i < before->words.count; i++)
        callers_end = before->words.at[i].address > callers_end ? before->words.at[i].address : callers_end;
    for (uint32_t i = 0; i < after->words.count; i++)
        if (after->words.at[i].flags && !check_new_word(checker, &after->words.at[i], callers_end))
            return false;
    return true;
}

/* Sums up the loads and stores that the oracle takes for ordinary ops, and notes one through a frame pointer. */
static uint64_t sum_accesses(const struct ra_code_checker *checker, const struct ra_body *body, uint32_t *framed) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < body->nodes.count; i++) {
        const struct ra_node *node = &body->nodes.at[i];
        const struct ra_action *action = ra_action_of(body, node);
        if (!node->frame.reached || node->kind != RA_NODE_OP || !action->move_count)
            continue;
        const struct ra_move *move = &body->moves.at[action->first_move];
        int32_t address = 0;
        if (!ra_accesses_memory(move) || ra_is_plain_moves(checker, body, node))
            continue;
        sum += XXH3_64bits(&action->identity, sizeof action->identity);
        if ((ra_mask_of(&checker->machine, move->from) & checker->machine.callee_saved) &&
            ra_known_address(checker, &node->frame, move, &address))
            *framed = ra_min(*framed, node->step);
    }
    return sum;
}

/* Once an address has escaped, a frame pointer is a pointer like any other, and a spill through it looks like a store.
 */
static bool check_frame_pointer(struct ra_code_checker *checker) {
    uint32_t old = RA_NONE, fresh = RA_NONE;
    if (!checker->before.escapes.count ||
        sum_accesses(checker, &checker->before, &old) == sum_accesses(checker, &checker->after, &fresh) ||
        fresh == RA_NONE)
        return true;
    return ra_give_up(checker, &checker->after, fresh,
                      "the loads and stores have changed, and those through a frame pointer may be spills or may reach "
                      "an object whose address is taken");
}

static bool lay_out_after(struct ra_code_checker *checker, int32_t old_top) {
    const struct ra_body *before = &checker->before;
    struct ra_body *after = &checker->after;
    int32_t top = 0, fixed_from = 0;
    find_saves(checker, after, &top, &fixed_from);
    int32_t shift = best_shift(checker, top - old_top);
    bool has_grown = after->depth - before->depth != top - old_top;
    uint32_t locals = count_local_escapes(checker, before);
    after->origin = before->origin + shift;
    if (after->computes_sp && !before->computes_sp)
        return ra_give_up(checker, after, RA_NONE, "only the after side computes its stack pointer at run time");
    if (before->computes_sp && has_grown)
        return ra_give_up(checker, after, RA_NONE, "the frame has changed, and its size is computed at run time");
    if (has_grown && locals == count_local_escapes(checker, after) && matched_escapes(checker, shift) < locals)
        return ra_give_up(checker, after, RA_NONE, "the objects on the stack whose address is taken were rearranged");
    if (checker->layout.memory_size && old_top + shift > checker->layout.fixed_from)
        return ra_give_up(checker, after, RA_NONE, "an object on the stack may now reach into the caller's frame");
    return check_frame_pointer(checker) && check_new_words(checker);
}

static bool list_handed_on(struct ra_code_checker *checker, const struct ra_body *body) {
    for (uint32_t i = 0; i < body->words.count; i++) {
        const struct ra_word *word = &body->words.at[i];
        bool is_listed = body != &checker->before && (ra_word_flags(&checker->before, word->address) & RA_WORD_STORED);
        if (word->address >= 0 && (word->flags & RA_WORD_STORED) && !is_listed && !checker->layout.fixed_is_memory &&
            (body->depth || body == &checker->before || ra_word_flags(&checker->before, word->address)) &&
            !ra_got_memory(checker, ra_vec_push(&checker->layout.handed_on, word->address)))
            return false;
    }
    return true;
}

bool ra_lay_out_stack(struct ra_code_checker *checker) {
    int32_t top = lay_out_before(checker);
    checker->layout.handed_on.count = 0;
    return list_handed_on(checker, &checker->before) &&
           (checker->is_alone || (lay_out_after(checker, top) && list_handed_on(checker, &checker->after)));
}
