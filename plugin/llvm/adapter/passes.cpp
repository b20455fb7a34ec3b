// Puts probes into the code generator's pipeline of any program that loads this module, and gives them its options.
extern "C" {
#include "plugin/llvm/session.h"
}

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

using namespace llvm;

namespace {

// LLVM's way to add options and passes is by static objects, and it is built without exceptions.
// NOLINTBEGIN(bugprone-throwing-static-initialization)
cl::OptionCategory category("racheck options");
cl::opt<std::string> report("racheck-report", cl::value_desc("file"), cl::cat(category),
                            cl::desc("Append each module's results to this file, as a line of JSON"));
cl::opt<std::string> gaps("racheck-gaps", cl::value_desc("file"), cl::cat(category),
                          cl::desc("Accept the findings that this known-gaps file lists"));
cl::opt<std::string> dump_folder("racheck-dump", cl::value_desc("folder"), cl::cat(category),
                                 cl::desc("Save each failing pair here, for `racheck alloc` to replay"));
cl::opt<bool> write_gaps("racheck-write-gaps", cl::cat(category),
                         cl::desc("Create or update the known-gaps file to accept this run's findings"));
cl::opt<bool> stats("racheck-stats", cl::cat(category), cl::desc("Print a summary for each module"));
cl::opt<bool> warn("racheck-warn", cl::cat(category), cl::desc("Report findings as warnings"));
cl::opt<bool> strict("racheck-strict", cl::cat(category), cl::desc("Fail on what could not be checked"));
// NOLINTEND(bugprone-throwing-static-initialization)

// Holds the session, so that each pass manager, and so each thread, has its own.
class Session : public ImmutablePass {
  public:
    static inline char ID = 0;

    Session() : ImmutablePass(ID) {}

    bool doInitialization(Module &module) override {
        const mir_options options = {report.c_str(), gaps.c_str(), dump_folder.c_str(), write_gaps, stats,
                                     warn,           strict};
        file = module.getModuleIdentifier();
        has_stages = false;
        session = mir_session_begin(&options, file.c_str(), say, &module.getContext());
        if (!session)
            report_bad_alloc_error("racheck");
        return false;
    }

    bool doFinalization(Module &module) override {
        for (const Function &function : module)
            if (!has_stages && !function.isDeclarationForLinker())
                mir_session_miss(session, function.getName().str().c_str());
        mir_session_end(session);
        return false;
    }

    void take(const mir_step &step, const MachineFunction *function) {
        has_stages |= step.ends_function;
        mir_session_step(session, &step, reinterpret_cast<const mir_live *>(function));
    }

  private:
    static void say(void *context, mir_severity severity, const char *text) {
        if (severity == MIR_INFORMATION)
            errs() << std::string(text) + '\n';
        else
            static_cast<LLVMContext *>(context)->diagnose(
                DiagnosticInfoGeneric(text, severity == MIR_ERROR ? DS_Error : DS_Warning));
    }

    std::string file;
    mir_session *session = nullptr;
    bool has_stages = false;
};

// No MachineFunctionPass, which would make a machine function where there is none yet.
class Probe : public FunctionPass {
  public:
    static inline char ID = 0;

    Probe() : FunctionPass(ID) {}

    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.addRequired<Session>().addRequired<MachineModuleInfoWrapperPass>().setPreservesAll();
    }

    bool runOnFunction(Function &function) override {
        if (!std::exchange(is_planned, true))
            plan();
        if (!step.begins_chain && !step.ends_stage)
            return false;
        if (const MachineFunction *code =
                getAnalysis<MachineModuleInfoWrapperPass>().getMMI().getMachineFunction(function))
            getAnalysis<Session>().take(step, code);
        return false;
    }

  private:
    void plan() {
        auto &manager = static_cast<FPPassManager &>(getResolver()->getPMDataManager());
        PMTopLevelManager &top = *manager.getTopLevelManager();
        std::vector<mir_pass> passes;
        size_t own = 0;
        for (unsigned i = 0; i < manager.getNumContainedPasses(); i++) {
            Pass *pass = manager.getContainedPass(i);
            const PassInfo *known = top.findAnalysisPassInfo(pass->getPassID());
            const char *name = names.save(known ? known->getPassArgument() : pass->getPassName()).begin();
            passes.push_back({name, pass->getPassID() == &ID, top.findAnalysisUsage(pass)->getPreservesAll()});
            own = pass == this ? i : own;
        }
        step = mir_plan_step(passes.data(), passes.size(), own);
    }

    BumpPtrAllocator memory;
    StringSaver names{memory};
    bool is_planned = false;
    mir_step step{};
};

void add_probes(TargetMachine &, PassManagerBase &manager, TargetPassConfig *config) {
    manager.add(new Session);
    if (StringRef(TargetPassConfig::getLimitedCodeGenPipelineReason()).contains("start-"))
        manager.add(new Probe);
    for (size_t i = 0; const char *anchor = mir_anchor(i); i++)
        if (const PassInfo *known = PassRegistry::getPassRegistry()->getPassInfo(StringRef(anchor)))
            config->insertPass(known->getTypeInfo(), &Probe::ID);
}

// NOLINTBEGIN(bugprone-throwing-static-initialization)
RegisterPass<Session> session_registration("racheck-session", "racheck's results", false, true);
RegisterPass<Probe> probe_registration("racheck", "Check register allocation");
RegisterTargetPassConfigCallback callback(add_probes);
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "racheck", ra_version(), [](PassBuilder &) {}, nullptr};
}
