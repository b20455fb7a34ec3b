/* On entering a join from one predecessor, each of its phis equals its input from there. A pure value depends on its
 * inputs alone, so it then equals the same op on those inputs. Only terms of the join's rank can depend on its phis,
 * and none depends on anything later. */
#include "liveness/values/substitution.h"

struct round {
    struct ra_substitution *substitution;
    struct ra_values *values;
    const struct ra_function *function;
    struct ra_index *made;
    uint32_t rank, position;
};

void ra_substitution_reset(struct ra_substitution *substitution) {
    substitution->replacements.count = substitution->round = 0;
    for (enum ra_side side = 0; side < RA_SIDES; side++)
        ra_index_clear(&substitution->made[side]);
}

void ra_substitution_free(struct ra_substitution *substitution) {
    free(substitution->replacements.at);
    free(substitution->pending.at);
    for (enum ra_side side = 0; side < RA_SIDES; side++)
        ra_index_free(&substitution->made[side]);
}

static const struct ra_op *op_of(const struct round *round, uint32_t term) {
    return &round->function->ops.at[round->values->terms.at[term].op];
}

static uint32_t input_size(const struct round *round, const struct ra_op *op, uint32_t input) {
    const struct ra_operand *operand = &round->function->operands.at[op->inputs + input];
    return operand->kind == RA_OPERAND_USE ? ra_place_size(round->function, operand->place) : 0;
}

static bool is_replaced(const struct round *round, uint32_t term) {
    return round->substitution->replacements.at[term].round == round->substitution->round;
}

/* Returns whether the term has inputs that must be replaced before it can be. */
static bool postpone(const struct round *round, uint32_t term) {
    const struct ra_values *values = round->values;
    const struct ra_op *op = op_of(round, term);
    ra_ids *pending = &round->substitution->pending;
    uint32_t height = pending->count;
    for (uint32_t input = 0; input < op->clobbers - op->inputs; input++) {
        struct ra_slice slice = values->slices.at[values->terms.at[term].first_slice + input];
        for (uint32_t done = 0, size = input_size(round, op, input); done < size;) {
            struct ra_run run = ra_run_at(values, slice, done, size - done);
            const struct ra_value *atom = &values->values.at[run.value];
            if (atom->kind == RA_VALUE_PURE && atom->rank == round->rank && !is_replaced(round, atom->source))
                ra_allocated(values->effort, ra_vec_push(pending, atom->source));
            done += run.size;
        }
    }
    return pending->count > height;
}

static struct ra_slice replace_run(const struct round *round, struct ra_run run) {
    const struct ra_values *values = round->values;
    const struct ra_value *atom = &values->values.at[run.value];
    if (atom->rank != round->rank)
        return (struct ra_slice){run.value, run.offset};
    if (atom->kind == RA_VALUE_PURE) {
        uint32_t term = round->substitution->replacements.at[atom->source].term;
        return (struct ra_slice){values->terms.at[term].first_value + atom->part, run.offset};
    }
    struct ra_slice input = values->slices.at[atom->part + round->position];
    return (struct ra_slice){input.value, input.offset + run.offset};
}

static struct ra_slice replace_slice(const struct round *round, struct ra_slice slice, uint32_t size) {
    struct ra_mixer mixer = ra_mix_begin(round->values);
    for (uint32_t done = 0; done < size;) {
        struct ra_run run = ra_run_at(round->values, slice, done, size - done);
        ra_mix_append(&mixer, replace_run(round, run), run.size);
        done += run.size;
    }
    return (struct ra_slice){ra_mix_end(&mixer, size), 0};
}

static bool same_inputs(const struct round *round, const struct ra_op *op, uint32_t first, uint32_t other_first) {
    const struct ra_values *values = round->values;
    for (uint32_t input = 0; input < op->clobbers - op->inputs; input++)
        for (uint32_t done = 0, size = input_size(round, op, input); done < size;) {
            struct ra_run run = ra_run_at(values, values->slices.at[first + input], done, size - done);
            struct ra_run other = ra_run_at(values, values->slices.at[other_first + input], done, size - done);
            if (run.value != other.value || (run.value >= RA_FIRST_ENTRY && run.offset != other.offset))
                return false;
            done += ra_min(run.size, other.size);
        }
    return true;
}

static uint32_t add_term(const struct round *round, uint32_t from, uint32_t first_slice, uint32_t rank, uint64_t hash) {
    struct ra_values *values = round->values;
    struct ra_term model = values->terms.at[from];
    const struct ra_op *op = op_of(round, from);
    uint32_t term = values->terms.count;
    struct ra_term made = {model.op, first_slice, values->values.count,
                           ra_is_made(&model) ? model.node : RA_MADE_FROM | from};
    if (!ra_allocated(values->effort, ra_vec_push(&values->terms, made) && ra_index_add(round->made, hash, term)))
        return RA_NONE;
    for (uint32_t def = 0; def < op->inputs - op->defs; def++) {
        struct ra_value value = values->values.at[model.first_value + def];
        value.source = term;
        value.rank = rank;
        ra_value_add(values, value);
    }
    return term;
}

static uint32_t replace_term(const struct round *round, uint32_t term) {
    struct ra_values *values = round->values;
    const struct ra_op *op = op_of(round, term);
    struct ra_term model = values->terms.at[term];
    uint32_t first = values->slices.count;
    uint32_t rank = 0;
    uint64_t hash = model.op;
    for (uint32_t input = 0; input < op->clobbers - op->inputs; input++) {
        uint32_t size = input_size(round, op, input);
        struct ra_slice slice = replace_slice(round, values->slices.at[model.first_slice + input], size);
        if (!ra_allocated(values->effort, ra_vec_push(&values->slices, slice)))
            return RA_NONE;
        rank = ra_max(rank, ra_slice_rank(values, slice, size));
        uint32_t lowest_atom = ra_run_at(values, slice, 0, 1).value;
        hash = XXH3_64bits_withSeed(&lowest_atom, sizeof lowest_atom, hash);
    }
    struct ra_probe probe = ra_index_probe(round->made, hash);
    for (uint32_t known = term; known != RA_NONE && ra_spend(values->effort, 1);
         known = ra_index_next(round->made, &probe)) {
        const struct ra_term *candidate = &values->terms.at[known];
        if (candidate->op == model.op && same_inputs(round, op, first, candidate->first_slice)) {
            values->slices.count = first;
            return known;
        }
    }
    return add_term(round, term, first, rank, hash);
}

uint32_t ra_substitute(struct ra_substitution *substitution, struct ra_values *values, const struct ra_route *route,
                       enum ra_side side, uint32_t value, uint32_t position) {
    struct ra_value whole = values->values.at[value];
    struct round round = {substitution, values, route->function[side], &substitution->made[side], whole.rank, position};
    ra_ids *pending = &substitution->pending;
    pending->count = 0;
    if (!ra_allocated(values->effort, ra_vec_reserve(&substitution->replacements, values->terms.count) &&
                                          ra_vec_push(pending, whole.source)))
        return RA_UNDEFINED;
    while (substitution->replacements.count < values->terms.count)
        substitution->replacements.at[substitution->replacements.count++] = (struct ra_replacement){};
    substitution->round++;

    while (pending->count) {
        uint32_t term = *ra_vec_last(pending);
        const struct ra_op *op = op_of(&round, term);
        if (!ra_spend(values->effort, op->end - op->defs))
            return RA_UNDEFINED;
        if (is_replaced(&round, term))
            pending->count--;
        else if (!postpone(&round, term) && ra_may_go_on(values->effort))
            substitution->replacements.at[term] =
                (struct ra_replacement){substitution->round, replace_term(&round, term)};
    }
    return replace_run(&round, (struct ra_run){value, 0, 0}).value;
}
