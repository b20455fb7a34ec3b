#include "plugin/llvm/lanes.h"

bool mir_may_have_lost_spare_lanes(const struct mir_pair *pair, const struct ra_report *report) {
    struct mir_target *target = pair->target;
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const struct ra_finding *finding = &report->findings.at[i];
        uint32_t reg = finding->reg && finding->reg[0] == '$' ? mir_register_named(target, finding->reg + 1) : 0;
        if (finding->rule != RA_RULE_WRONG_VALUE || !reg || !(mir_register(target, reg)->extent.traits & MIR_IN_TUPLE))
            return false;
    }
    return report->findings.count && target->facts.tracks_lanes;
}

void mir_doubt_lanes(const struct mir_function *after, struct ra_report *report) {
    struct ra_site site = mir_site(after, RA_NONE);
    ra_report_clear(report);
    mir_leave_unchecked(report, &site, "a lane was lost that the coalescer may have known to be undefined");
}

static bool is_also_in(void *context, struct ra_finding *finding) {
    const struct ra_report *other = context;
    for (uint32_t i = 0; i < other->findings.count; i++)
        if (other->findings.at[i].site.line == finding->site.line)
            return true;
    return false;
}

static enum ra_status try_lane(struct mir_pair *pair, uint32_t lane, struct ra_report *report) {
    pair->translation.thins = true;
    pair->translation.lane_on_trial = lane;
    enum ra_status status =
        mir_check_pair(pair, pair->sides[0].snapshot, pair->sides[1].snapshot, (struct mir_doubts){}, report);
    pair->translation.thins = false;
    return status;
}

/* A read is at fault if it fails whichever lane is on trial. Only such reads are then reported. */
enum ra_status mir_excuse_spare_lanes(struct mir_pair *pair, struct ra_report *report) {
    if (!mir_may_have_lost_spare_lanes(pair, report))
        return RA_OK;
    struct ra_report *certain = ra_report_new();
    struct ra_report *trial = ra_report_new();
    enum ra_status status = certain && trial ? try_lane(pair, 0, certain) : RA_NO_MEMORY;
    for (uint32_t lane = 1; status == RA_OK && certain->findings.count && lane < pair->translation.most_lanes; lane++) {
        status = try_lane(pair, lane, trial);
        ra_report_filter(certain, is_also_in, trial);
    }
    if (status == RA_OK && !certain->findings.count)
        mir_doubt_lanes(pair->sides[1].snapshot, report);
    else if (status == RA_OK && (status = try_lane(pair, 0, report)) == RA_OK)
        ra_report_filter(report, is_also_in, certain);
    ra_report_free(certain);
    ra_report_free(trial);
    return status;
}
