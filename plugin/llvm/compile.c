#include "plugin/llvm/compile.h"

#include "plugin/llvm/adapter/processors.h"
#include "plugin/llvm/adapter/reader.h"
#include "plugin/llvm/session.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <stdio.h>
#include <string.h>

struct compilation {
    const struct mir_request *request;
    struct mir_input input;
    struct mir_collector collector;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
};

/* Takes the message, and keeps its first line. */
static enum ra_status fail_with(struct ra_error *error, const char *lead, char *message) {
    const char *text = message;
    uint32_t line = 0;
    const char *severity = strstr(text, "error: ");
    if (severity && severity < text + strcspn(text, "\n")) {
        line = (uint32_t)strtoul(strchr(text, ':') + 1, nullptr, 10);
        text = severity + strlen("error: ");
    }
    ra_fail(error, RA_BAD_INPUT, line, "%s%.*s", lead, (int)strcspn(text, "\n"), text);
    LLVMDisposeMessage(message);
    return RA_BAD_INPUT;
}

static enum ra_status check_names(const struct mir_request *request, const char *triple, struct ra_error *error) {
    if (request->triple && !mir_knows_triple(triple))
        return ra_fail(error, RA_BAD_INPUT, 0, "LLVM does not know every part of the triple '%s'", request->triple);
    if (request->cpu && request->cpu[0] && !mir_knows_processor(triple, request->cpu))
        return ra_fail(error, RA_BAD_INPUT, 0, "LLVM has no processor '%s' for %s", request->cpu, triple);
    for (const char *at = request->features; at && *(at += strspn(at, ","));) {
        size_t length = strcspn(at, ",");
        if (*at != '+' && *at != '-')
            return ra_fail(error, RA_BAD_INPUT, 0, "the feature '%.*s' must start with + or -", (int)length, at);
        if (!mir_knows_feature(triple, at + 1, length - 1))
            return ra_fail(error, RA_BAD_INPUT, 0, "LLVM has no feature '%.*s' for %s", (int)length - 1, at + 1,
                           triple);
        at += length;
    }
    return RA_OK;
}

LLVMTargetMachineRef mir_make_machine(const struct mir_request *request, const char *triple, bool is_relocatable,
                                      struct ra_error *error) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
    triple = request->triple ? request->triple : triple;
    char *normal = triple[0] ? LLVMNormalizeTargetTriple(triple) : LLVMGetDefaultTargetTriple();
    LLVMTargetRef target;
    LLVMTargetMachineRef machine = nullptr;
    if (LLVMGetTargetFromTriple(normal, &target, nullptr))
        ra_fail(error, RA_BAD_INPUT, 0, "LLVM has no target for the triple '%s'", triple);
    else if (check_names(request, normal, error) == RA_OK)
        machine =
            LLVMCreateTargetMachine(target, normal, request->cpu ? request->cpu : "",
                                    request->features ? request->features : "", (LLVMCodeGenOptLevel)request->level,
                                    is_relocatable ? LLVMRelocPIC : LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMDisposeMessage(normal);
    return machine;
}

/* LLVM's options belong to the process, and may be given only once. */
static void choose_allocator(const char *allocator) {
    static bool is_chosen;
    if (!allocator || is_chosen)
        return;
    bool is_fast = strcmp(allocator, "fast") == 0;
    char option[32];
    snprintf(option, sizeof option, "-regalloc=%s", allocator);
    const char *arguments[] = {"racheck", option, is_fast ? "-optimize-regalloc=false" : "-optimize-regalloc=true"};
    LLVMParseCommandLineOptions(RA_COUNT_OF(arguments), arguments, nullptr);
    is_chosen = true;
}

static void keep_first_error(LLVMDiagnosticInfoRef diagnostic, void *context) {
    struct mir_collector *collector = context;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError && collector->status == RA_OK)
        collector->status =
            fail_with(&collector->error, "LLVM cannot compile this: ", LLVMGetDiagInfoDescription(diagnostic));
}

static enum ra_status read_module(struct compilation *compilation) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct ra_error *error = &compilation->collector.error;
    const char *path = compilation->input.path;
    LLVMMemoryBufferRef file;
    char *message;
    if (strcmp(path, "-") == 0 ? LLVMCreateMemoryBufferWithSTDIN(&file, &message)
                               : LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &message))
        return fail_with(error, "", message);
    const char *bytes = LLVMGetBufferStart(file);
    size_t skipped = strncmp(bytes, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
    /* Under a name with no colon, so that the first colon of a message comes before its line. */
    LLVMMemoryBufferRef content =
        LLVMCreateMemoryBufferWithMemoryRange(bytes + skipped, LLVMGetBufferSize(file) - skipped, "input", true);
    bool failed = LLVMParseIRInContext2(compilation->context, content, &compilation->module, &message);
    LLVMDisposeMemoryBuffer(content);
    LLVMDisposeMemoryBuffer(file);
    if (failed)
        return fail_with(error, "", message);
    if (LLVMVerifyModule(compilation->module, LLVMReturnStatusAction, &message))
        return fail_with(error, "the IR is not valid: ", message);
    LLVMDisposeMessage(message);
    return RA_OK;
}

static enum ra_status generate_code(struct compilation *compilation) {
    static const char pic_flag[] = "PIC Level";
    struct ra_error *error = &compilation->collector.error;
    LLVMModuleRef module = compilation->module;
    compilation->machine = mir_make_machine(compilation->request, LLVMGetTarget(module),
                                            LLVMGetModuleFlag(module, pic_flag, strlen(pic_flag)) != nullptr, error);
    if (!compilation->machine)
        return RA_BAD_INPUT;
    char *message = LLVMGetTargetMachineTriple(compilation->machine);
    LLVMSetTarget(module, message);
    LLVMDisposeMessage(message);
    bool makes_objects = LLVMTargetHasAsmBackend(LLVMGetTargetMachineTarget(compilation->machine));
    LLVMMemoryBufferRef output = nullptr;
    bool failed = LLVMTargetMachineEmitToMemoryBuffer(
        compilation->machine, module, makes_objects ? LLVMObjectFile : LLVMAssemblyFile, &message, &output);
    LLVMDisposeMemoryBuffer(output);
    return failed ? fail_with(error, "", message) : compilation->collector.status;
}

static enum ra_status compile(void *context) {
    struct compilation *compilation = context;
    compilation->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(compilation->context, keep_first_error, &compilation->collector);
    enum ra_status status = read_module(compilation);
    if (status == RA_OK)
        status = generate_code(compilation);
    LLVMDisposeTargetMachine(compilation->machine);
    LLVMContextDispose(compilation->context);
    return status;
}

enum ra_status mir_check_ir(const struct mir_request *request, struct mir_input input, struct ra_report *report,
                            struct ra_error *error) {
    struct compilation compilation = {
        .request = request, .input = input, .collector = {report, input.name, RA_OK, {0}}};
    choose_allocator(request->allocator);
    mir_collect(&compilation.collector);
    enum ra_status status = mir_guard(compile, &compilation, &compilation.collector.error);
    mir_collect(nullptr);
    *error = compilation.collector.error;
    return status;
}
