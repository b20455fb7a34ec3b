/* IR, bitcode and MIR, which go to the LLVM module. It is loaded only here. */
#include "cli/commands.h"
#include "plugin/llvm/module.h"
#include "plugin/loader/module.h"

/* NULL, with the input left unchecked, if the module cannot be had. */
static const struct mir_module *load(struct run *run, const struct input *input) {
    struct ra_error error;
    const struct mir_module *module = ra_module_symbol("llvm", MIR_MODULE_SYMBOL, &error);
    if (!module) {
        ra_report_add_unchecked(run->report, RA_ORACLE_ALLOCATION, &(struct ra_site){.file = input->name}, "%s",
                                error.message);
        run->report->counts.functions_unchecked++;
    }
    return module;
}

static struct mir_request request_of(const struct options *options) {
    return (struct mir_request){options->triple, options->cpu, options->features, options->allocator, options->level};
}

enum ra_status llvm_check_ir(struct run *run, const struct input *input) {
    const struct mir_module *module = load(run, input);
    if (!module)
        return ra_report_status(run->report);
    struct mir_request request = request_of(run->options);
    struct ra_counts known = run->report->counts;
    enum ra_status status =
        module->check_ir(&request, (struct mir_input){input->path, input->name}, run->report, &run->error);
    if (status == RA_OK && run->report->counts.functions_checked == known.functions_checked &&
        run->report->counts.functions_unchecked == known.functions_unchecked)
        return run_fail(run, input->name, 0, "nothing to check: it defines no function");
    return run_blame(run, input->name, status);
}

enum ra_status llvm_check_mir(struct run *run, const struct input *before, const struct input *after) {
    const struct mir_module *module = load(run, after);
    if (!module)
        return ra_report_status(run->report);
    struct mir_request request = request_of(run->options);
    const struct mir_input inputs[] = {{before->path, before->name}, {after->path, after->name}};
    int blamed = 0;
    enum ra_status status = module->check_mir(&request, inputs, &blamed, run->report, &run->error);
    return run_blame(run, inputs[blamed].name, status);
}
