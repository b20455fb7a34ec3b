#include "plugin/llvm/pipeline.h"

#include "plugin/llvm/adapter/snapshot.h"

#include <string.h>

enum part {
    OTHER,
    INERT,    /* an analysis that does not say so */
    BOUNDARY, /* changes code by rules of its own, right before or between stages */
    ASSIGNS,  /* an allocator that leaves the code to the rewriter */
    CHECKED
};

static const char lane_renamer[] = "rename-independent-subregs";
static const char slot_colourer[] = "stack-slot-coloring";

/* Those that get a probe come first. */
static const struct {
    const char *name;
    enum part part;
} known_passes[] = {
    {"register-coalescer", CHECKED},
    {lane_renamer, CHECKED},
    {"regallocfast", CHECKED},
    {"virtregrewriter", CHECKED},
    {slot_colourer, CHECKED},
    {"machinelicm", CHECKED},
    {"machine-cp", CHECKED},
    {"twoaddressinstruction", BOUNDARY},
    {"machine-scheduler", BOUNDARY},
    {"aarch64-post-coalescer-pass", BOUNDARY},
    {"riscv-insert-vsetvli", BOUNDARY},
    {"riscv-dead-defs", BOUNDARY},
    {"ppc-vsx-fma-mutate", BOUNDARY},
    {"systemz-post-rewrite", BOUNDARY},
    {"loongarch-dead-defs", BOUNDARY},
    {"hexagon-expand-condsets", BOUNDARY},
    {"liveintervals", INERT},
    {"greedy", ASSIGNS},
    {"regallocbasic", ASSIGNS},
    {"PBQP Register Allocator", ASSIGNS},
};

const char *mir_anchor(size_t index) {
    enum part part = index < RA_COUNT_OF(known_passes) ? known_passes[index].part : OTHER;
    return part == CHECKED || part == BOUNDARY ? known_passes[index].name : nullptr;
}

static enum part part_of(const char *name) {
    for (size_t i = 0; i < RA_COUNT_OF(known_passes); i++)
        if (strcmp(known_passes[i].name, name) == 0)
            return known_passes[i].part;
    return OTHER;
}

enum kind { NOTHING, STAGE, BREAK, END };

struct stretch {
    enum kind kind;
    size_t far_probe;
    const char *pass, *foreign;
    unsigned changers; /* how many of its passes may change code */
};

/* What lies between a probe and the next one in a direction. */
static struct stretch stretch_from(const struct mir_pass *passes, size_t count, size_t probe, int direction) {
    struct stretch stretch = {.kind = END, .far_probe = probe};
    const char *allocator = nullptr;
    bool has_boundary = false;
    while ((stretch.far_probe += (size_t)direction) < count && !passes[stretch.far_probe].is_probe) {
        const struct mir_pass *pass = &passes[stretch.far_probe];
        enum part part = part_of(pass->name);
        has_boundary |= part == BOUNDARY;
        stretch.changers += part == CHECKED || (part != INERT && !pass->claims_no_change);
        if (part == CHECKED)
            stretch.pass = pass->name;
        else if (part == ASSIGNS)
            allocator = pass->name;
        else if (part != INERT && !pass->claims_no_change)
            stretch.foreign = pass->name;
    }
    if (stretch.far_probe >= count)
        return stretch;
    stretch.kind = has_boundary || (stretch.foreign && !stretch.pass) ? BREAK : stretch.pass ? STAGE : NOTHING;
    if (allocator)
        stretch.pass = strchr(allocator, ' ') ? "pbqp" : allocator;
    return stretch;
}

static struct stretch next_work(const struct mir_pass *passes, size_t count, size_t probe, int direction) {
    struct stretch stretch = stretch_from(passes, count, probe, direction);
    while (stretch.kind == NOTHING)
        stretch = stretch_from(passes, count, stretch.far_probe, direction);
    return stretch;
}

/* Copy propagation runs again after frame lowering, where other rules hold. The stages end at the last probe before
 * that. */
static size_t allocation_end(const struct mir_pass *passes, size_t count) {
    size_t end = 0;
    while (end < count && strcmp(passes[end].name, "prologepilog") != 0 &&
           strcmp(passes[end].name, "removeredundantdebugvalues") != 0)
        end++;
    return end;
}

struct mir_step mir_plan_step(const struct mir_pass *passes, size_t count, size_t probe) {
    struct mir_step step = {};
    count = allocation_end(passes, count);
    if (probe >= count)
        return step;
    struct stretch behind = stretch_from(passes, count, probe, -1);
    if (behind.kind != STAGE) {
        step.begins_chain =
            stretch_from(passes, count, probe, 1).kind == STAGE && next_work(passes, count, probe, -1).kind != STAGE;
        return step;
    }
    struct stretch ahead = next_work(passes, count, probe, 1);
    step = (struct mir_step){
        .ends_stage = true, .ends_chain = ahead.kind != STAGE, .pass = behind.pass, .foreign = behind.foreign};
    if (behind.changers == 1)
        step.needs = strcmp(step.pass, lane_renamer) == 0    ? MIR_HAS_LANES
                     : strcmp(step.pass, slot_colourer) == 0 ? MIR_HAS_SLOTS
                                                             : 0;
    while (ahead.kind == BREAK)
        ahead = next_work(passes, count, ahead.far_probe, 1);
    step.ends_function = ahead.kind == END;
    return step;
}
