#include "cli/sentinel.h"
#include "oracle/sentinel/records.h"

struct recorder {
    const struct ra_dump *dump;
    RA_VEC(struct ra_recorded_call) calls;
    RA_VEC(struct ra_rename) renames;
};

static struct ra_name_list names_in(const struct ra_dump *dump, struct ra_range range) {
    return (struct ra_name_list){range.count ? &dump->listed.at[range.first] : nullptr, range.count};
}

static struct ra_recorded_effect recorded_effect(const struct ra_dump *dump, const struct ra_dump_effect *effect) {
    return (struct ra_recorded_effect){names_in(dump, effect->defs), names_in(dump, effect->uses),
                                       names_in(dump, effect->clobbers)};
}

/* `renames` has room. */
static struct ra_recorded_map recorded_map(struct recorder *recorder, struct ra_range pairs) {
    struct ra_recorded_map map = {&recorder->renames.at[recorder->renames.count], pairs.count / 2};
    const uint32_t *listed = recorder->dump->listed.at;
    for (uint32_t i = pairs.first; i < pairs.first + pairs.count; i += 2)
        recorder->renames.at[recorder->renames.count++] = (struct ra_rename){listed[i], listed[i + 1]};
    return map;
}

static bool record_calls(struct recorder *recorder, struct ra_range rewrites) {
    const struct ra_dump *dump = recorder->dump;
    size_t listed = 0;
    for (uint32_t i = rewrites.first; i < rewrites.first + rewrites.count; i++)
        listed += (size_t)dump->rewrites.at[i].def_map.count + dump->rewrites.at[i].use_map.count;
    recorder->renames.count = 0;
    if (!ra_vec_reserve(&recorder->renames, listed / 2 + 1) || !ra_vec_resize(&recorder->calls, rewrites.count))
        return false;
    for (uint32_t i = 0; i < rewrites.count; i++) {
        const struct ra_dump_rewrite *rewrite = &dump->rewrites.at[rewrites.first + i];
        struct ra_recorded_call *call = &recorder->calls.at[i];
        *call = (struct ra_recorded_call){
            .line = rewrite->line, .declined = rewrite->declined, .result = recorded_effect(dump, &rewrite->result)};
        call->defs = recorded_map(recorder, rewrite->def_map);
        call->uses = recorded_map(recorder, rewrite->use_map);
    }
    return true;
}

static enum ra_status check_records(struct recorder *recorder, const struct ra_dump_claims *claims, struct ra_site site,
                                    struct ra_report *report, bool *checked) {
    const struct ra_dump *dump = recorder->dump;
    if (!record_calls(recorder, claims->rewrites))
        return RA_NO_MEMORY;
    struct ra_recorded_op op = {.site = site,
                                .names = &dump->registers,
                                .effect = recorded_effect(dump, &claims->effect),
                                .rmw = names_in(dump, claims->effect.rmw),
                                .early = names_in(dump, claims->effect.early),
                                .implicit = names_in(dump, claims->effect.implicit),
                                .untracked = names_in(dump, claims->untracked),
                                .calls = recorder->calls.at,
                                .call_count = recorder->calls.count};
    return ra_sentinel_records(&op, report, checked);
}

enum ra_status sentinel_check_records(struct run *run, const struct listing *listing, bool *checked) {
    const struct ra_dump *dump = &listing->dump;
    struct recorder recorder = {.dump = dump};
    enum ra_status status = RA_OK;
    for (uint32_t i = 0; i < dump->ops.count && status == RA_OK; i++) {
        if (dump->ops.at[i].claims == RA_NONE)
            continue;
        const struct ra_dump_claims *claims = &dump->claims.at[dump->ops.at[i].claims];
        /* Where nothing can run, records are all that could check an op. */
        if (claims->rewrites.count || !listing->target)
            status = check_records(&recorder, claims, listing_site(listing, i), run->report, &checked[i]);
        else
            ra_report_skip(run->report, RA_ORACLE_SENTINEL, "claims without .rewrite records");
    }
    ra_vec_free(&recorder.calls);
    ra_vec_free(&recorder.renames);
    return status;
}
