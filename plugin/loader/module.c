#include "plugin/loader/module.h"

#include "plugin/loader/folders.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The folder of the program or shared object that this code was linked into. */
static bool find_home(char home[PATH_MAX]) {
    static const char anchor = 0;
    Dl_info info;
    void *object = nullptr;
    bool is_shared = dladdr1(&anchor, &info, &object, RTLD_DL_LINKMAP) && ((struct link_map *)object)->l_name[0];
    if (!realpath(is_shared ? info.dli_fname : "/proc/self/exe", home))
        return false;
    *strrchr(home, '/') = '\0';
    return true;
}

/* An installed copy must not load code from a build folder that anyone may since have made again. */
static bool is_in_build_tree(const char *home) {
    char root[PATH_MAX];
    if (!realpath(RA_BUILD_ROOT, root))
        return false;
    size_t length = strlen(root);
    return strncmp(home, root, length) == 0 && (home[length] == '/' || !home[length]);
}

static bool look_in(const char *folder, const char *subfolder, const char *name, char path[PATH_MAX]) {
    char candidate[PATH_MAX];
    int length = snprintf(candidate, sizeof candidate, "%s/%s/racheck-%s.so", folder, subfolder, name);
    return length < PATH_MAX && realpath(candidate, path);
}

static bool look_near_home(const char *name, char path[PATH_MAX]) {
    char home[PATH_MAX];
    if (!find_home(home))
        return false;
    if (is_in_build_tree(home) &&
        (look_in(RA_BUILD_DIR, ".", name, path) || look_in(RA_BUILD_DIR "/plugin", name, name, path)))
        return true;
    /* From another module, from the shared library, and from the command. */
    return look_in(home, ".", name, path) || look_in(home, "racheck", name, path) ||
           look_in(home, RA_BIN_TO_MODULES, name, path);
}

bool ra_module_path(const char *name, char path[PATH_MAX], struct ra_error *error) {
    if (look_near_home(name, path) || look_in(RA_MODULE_DIR, ".", name, path))
        return true;
    ra_fail(error, RA_IO_ERROR, 0, "the module racheck-%s.so is not installed", name);
    return false;
}

const void *ra_module_symbol(const char *name, const char *symbol, struct ra_error *error) {
    char path[PATH_MAX];
    bool found = ra_module_path(name, path, error);
    /* A program that holds the static library can point at a moved prefix only through its run path. */
    if (!found)
        snprintf(path, sizeof path, "racheck-%s.so", name);
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!module) {
        if (found)
            ra_fail(error, RA_IO_ERROR, 0, "the module racheck-%s.so does not load: %s", name, dlerror());
        return nullptr;
    }
    const void *address = dlsym(module, symbol);
    dlclose(module);
    if (!address)
        ra_fail(error, RA_IO_ERROR, 0, "the module racheck-%s.so is of another version: it lacks %s", name, symbol);
    return address;
}
