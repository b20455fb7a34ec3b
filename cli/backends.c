#include "cli/backends.h"

#include "cli/crash.h"
#include "ra/backend.h"

#include <racheck/thumb2.h>

#include <dlfcn.h>
#include <limits.h>

#define TARGET_NAMES "thumb2, aarch64, riscv64, x86-64 and generic"

/* NULL if there is none of this name. */
static const char *machine_named(struct ra_view name) {
    static const char *const spellings[][2] = {{"thumb2", "thumb2"},   {"aarch64", "aarch64"}, {"arm64", "aarch64"},
                                               {"riscv64", "riscv64"}, {"x86-64", "x86-64"},   {"x86_64", "x86-64"}};
    for (size_t i = 0; i < RA_COUNT_OF(spellings); i++)
        if (ra_view_is(name, spellings[i][0]))
            return spellings[i][1];
    return nullptr;
}

static const struct ra_backend *built_in_for(const char *machine) {
    const struct ra_backend *built_in = ra_thumb2_backend();
    return machine && strcmp(machine, built_in->name) == 0 ? built_in : nullptr;
}

static bool names_module(const char *name) {
    return name && (strchr(name, '/') || strstr(name, ".so"));
}

static enum ra_status load_module(struct run *run, const char *path) {
    /* dlopen would look a bare name up among the system's libraries. */
    char absolute[PATH_MAX];
    if (!realpath(path, absolute))
        return run_fail(run, path, 0, "cannot load the backend: there is no such file");
    void *module = dlopen(absolute, RTLD_NOW | RTLD_LOCAL);
    if (!module)
        return run_fail(run, path, 0, "cannot load the backend: %s", dlerror());
    union {
        void *address;
        const struct ra_backend *(*call)(void);
    } entry = {dlsym(module, "racheck_backend")};
    if (!entry.address)
        return run_fail(run, path, 0, "this is no backend module: it does not export racheck_backend()");
    run->backend = entry.call();
    if (!run->backend)
        return run_fail(run, path, 0, "racheck_backend() returned NULL");
    return run_blame(run, path, ra_backend_validate(run->backend, &run->error));
}

enum ra_status backends_load(struct run *run) {
    const char *name = run->options->backend;
    if (names_module(name)) {
        crash_watch((struct ra_site){.file = name});
        enum ra_status status = load_module(run, name);
        crash_unwatch();
        return status;
    }
    if (!name || ra_view_is(ra_view_of(name), "generic"))
        return RA_OK;
    const char *machine = machine_named(ra_view_of(name));
    run->backend = built_in_for(machine);
    if (machine)
        return RA_OK;
    return run_fail(run, nullptr, 0, "unknown backend `%.60s`; give a module as PATH.so, or one of " TARGET_NAMES,
                    name);
}

enum ra_status backends_choose(struct run *run, const struct input *input, const struct ra_backend **backend,
                               const char **target) {
    const char *option = run->options->backend;
    const char *of_file = machine_named(input->target);
    if (names_module(option)) {
        *backend = run->backend;
        *target = of_file ? of_file : run->backend->target;
        return RA_OK;
    }
    if (input->target.length && !of_file)
        return run_fail(run, input->name, input_target_line(input),
                        "unknown target `%.*s`; the targets are " TARGET_NAMES ", and --backend PATH.so loads another",
                        RA_QUOTE(input->target));
    const char *of_option = option ? machine_named(ra_view_of(option)) : nullptr;
    if (option && of_file && !(of_option && strcmp(of_file, of_option) == 0))
        return run_fail(run, input->name, input_target_line(input), "the target is %s, but --backend says %s", of_file,
                        option);
    *target = of_file ? of_file : of_option ? of_option : ra_thumb2_backend()->name;
    *backend = built_in_for(*target);
    return RA_OK;
}
