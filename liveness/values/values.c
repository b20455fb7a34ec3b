#include "liveness/values/values.h"

bool ra_values_reset(struct ra_values *values, const struct ra_vocabulary *vocabulary, struct ra_effort *effort) {
    values->effort = effort;
    values->pieces.count = values->slices.count = values->terms.count = 0;
    if (!ra_allocated(effort, ra_vec_resize(&values->values, (size_t)RA_FIRST_ENTRY + vocabulary->roots.count)))
        return false;
    struct ra_value *at = values->values.at;
    at[RA_UNDEFINED] = at[RA_ABSENT] = (struct ra_value){.kind = RA_VALUE_UNDEFINED, .size = UINT16_MAX};
    at[RA_ZERO] = (struct ra_value){.kind = RA_VALUE_CONSTANT, .size = UINT16_MAX};
    for (uint32_t root = 0; root < vocabulary->roots.count; root++)
        at[RA_FIRST_ENTRY + root] = (struct ra_value){
            .kind = RA_VALUE_ENTRY, .source = root, .size = vocabulary->registers.at[vocabulary->roots.at[root]].size};
    return true;
}

void ra_values_free(struct ra_values *values) {
    free(values->values.at);
    free(values->pieces.at);
    free(values->slices.at);
    free(values->terms.at);
}

struct ra_run ra_mix_run(const struct ra_values *values, const struct ra_value *mix, uint32_t offset) {
    const struct ra_piece *piece = &values->pieces.at[mix->source];
    for (uint32_t count = mix->part; count > 1;) {
        uint32_t half = count / 2;
        piece += piece[half - 1].end <= offset ? half : 0;
        count -= half;
    }
    uint32_t size = piece->end - offset;
    return (struct ra_run){piece->value, piece->offset + piece->size - size, size};
}

uint32_t ra_slice_rank(const struct ra_values *values, struct ra_slice slice, uint32_t size) {
    uint32_t rank = 0;
    for (uint32_t done = 0; done < size;) {
        struct ra_run run = ra_run_at(values, slice, done, size - done);
        rank = ra_max(rank, values->values.at[run.value].rank);
        done += run.size;
    }
    return rank;
}

static bool continues(const struct ra_piece *last, const struct ra_piece *piece) {
    return last->value == piece->value && last->offset + last->size == piece->offset;
}

static void append_run(struct ra_mixer *mixer, struct ra_run run) {
    struct ra_values *values = mixer->values;
    mixer->size += run.size;
    struct ra_piece piece = {run.value, (uint16_t)run.offset, (uint16_t)run.size, (uint16_t)mixer->size};
    /* These have the same byte everywhere. Offsets that follow the position let neighbours join. */
    if (run.value < RA_FIRST_ENTRY)
        piece.offset = (uint16_t)(mixer->size - run.size);
    if (values->pieces.count > mixer->first_piece && continues(ra_vec_last(&values->pieces), &piece)) {
        ra_vec_last(&values->pieces)->size += piece.size;
        ra_vec_last(&values->pieces)->end = piece.end;
    } else if (ra_spend(values->effort, 1)) {
        ra_allocated(values->effort, ra_vec_push(&values->pieces, piece));
    }
}

void ra_mix_append(struct ra_mixer *mixer, struct ra_slice slice, uint32_t size) {
    for (uint32_t done = 0; done < size;) {
        struct ra_run run = ra_run_at(mixer->values, slice, done, size - done);
        append_run(mixer, run);
        done += run.size;
    }
}

uint32_t ra_mix_end(struct ra_mixer *mixer, uint32_t enough) {
    struct ra_values *values = mixer->values;
    if (!ra_may_go_on(values->effort))
        return RA_UNDEFINED;
    if (values->pieces.count > mixer->first_piece && ra_vec_last(&values->pieces)->value == RA_ABSENT)
        values->pieces.count--;
    uint32_t count = values->pieces.count - mixer->first_piece;
    if (!count)
        return RA_UNDEFINED;
    struct ra_piece last = *ra_vec_last(&values->pieces);
    if (count == 1 && !last.offset && last.size >= ra_min(enough, values->values.at[last.value].size)) {
        values->pieces.count--;
        return last.value;
    }
    return ra_value_add(
        values, (struct ra_value){.kind = RA_VALUE_MIX, .source = mixer->first_piece, .part = count, .size = last.end});
}

struct ra_slice ra_slice_cut(struct ra_values *values, struct ra_slice slice, uint32_t size) {
    if (slice.offset + size >= values->values.at[slice.value].size)
        return slice;
    struct ra_mixer mixer = ra_mix_begin(values);
    ra_mix_append(&mixer, slice, size);
    return (struct ra_slice){ra_mix_end(&mixer, UINT32_MAX), 0};
}
