extern "C" {
#include "plugin/llvm/adapter/reader.h"
}

#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

ra_status mir_guard(ra_status (*work)(void *context), void *context, ra_error *error) {
    std::string reason = "it crashed";
    ScopedFatalErrorHandler handler(
        [](void *kept, const char *given, bool) {
            *static_cast<std::string *>(kept) = StringRef(given).split('\n').first;
            CrashRecoveryContext::GetCurrent()->HandleExit(1);
        },
        &reason);
    ra_status status = RA_OK;
    CrashRecoveryContext::Enable();
    bool returned = CrashRecoveryContext().RunSafely([&] { status = work(context); });
    CrashRecoveryContext::Disable();
    return returned ? status : ra_fail(error, RA_BAD_INPUT, 0, "LLVM cannot handle this: %s", reason.c_str());
}

struct mir_file {
    LLVMContext context;
    std::unique_ptr<TargetMachine> machine;
    std::unique_ptr<MIRParser> parser;
    std::unique_ptr<Module> module;
    std::unique_ptr<MachineModuleInfo> code;
    std::vector<const MachineFunction *> functions;
};

static void keep_first_error(const DiagnosticInfo *diagnostic, void *context) {
    auto *error = static_cast<ra_error *>(context);
    const auto *parsing = dyn_cast<DiagnosticInfoMIRParser>(diagnostic);
    if (parsing && diagnostic->getSeverity() == DS_Error && !error->message[0])
        ra_fail(error, RA_BAD_INPUT, std::max(parsing->getDiagnostic().getLineNo(), 0), "%s",
                parsing->getDiagnostic().getMessage().str().c_str());
}

static void list_functions(mir_file &file) {
    for (const Function &function : *file.module)
        if (MachineFunction *code = file.code->getMachineFunction(function)) {
            code->getProperties().resetFailedISel();
            file.functions.push_back(code);
        }
    sort(file.functions, [](auto *a, auto *b) { return a->getFunctionNumber() < b->getFunctionNumber(); });
}

mir_file *mir_file_parse(const char *text, mir_make_machine_fn *make_machine, const void *context, ra_error *error) {
    auto file = std::make_unique<mir_file>();
    *error = {};
    file->context.setDiagnosticHandlerCallBack(keep_first_error, error);
    file->parser = createMIRParser(MemoryBuffer::getMemBufferCopy(text), file->context);
    file->module = file->parser->parseIRModule([&](StringRef triple, StringRef) -> std::optional<std::string> {
        file->machine.reset(reinterpret_cast<TargetMachine *>(make_machine(context, triple.str().c_str(), error)));
        return file->machine ? std::optional(file->machine->createDataLayout().getStringRepresentation())
                             : std::nullopt;
    });
    if (!file->module || !file->machine)
        return nullptr;
    file->module->setTargetTriple(file->machine->getTargetTriple());
    file->code = std::make_unique<MachineModuleInfo>(file->machine.get());
    if (file->parser->parseMachineFunctions(*file->module, *file->code) || error->message[0])
        return nullptr;
    list_functions(*file);
    return file.release();
}

void mir_file_free(mir_file *file) {
    delete file;
}

const char *mir_file_architecture(const mir_file *file) {
    return Triple::getArchTypeName(file->machine->getTargetTriple().getArch()).data();
}

const mir_live *mir_file_function(const mir_file *file, uint32_t index) {
    return index < file->functions.size() ? reinterpret_cast<const mir_live *>(file->functions[index]) : nullptr;
}

const char *mir_live_name(const mir_live *live) {
    return reinterpret_cast<const MachineFunction *>(live)->getName().data();
}

const mir_live *mir_file_find(const mir_file *file, const char *name, uint32_t *index) {
    const Function *function = file->module->getFunction(name);
    const MachineFunction *code = function ? file->code->getMachineFunction(*function) : nullptr;
    *index = code ? code->getFunctionNumber() : RA_NONE;
    return reinterpret_cast<const mir_live *>(code);
}

bool mir_verify(const mir_live *live, ra_text *complaints) {
    std::string text;
    raw_string_ostream stream(text);
    bool is_valid = reinterpret_cast<const MachineFunction *>(live)->verify(nullptr, nullptr, &stream, false);
    ra_text_append(complaints, text.data(), text.size());
    return is_valid;
}
