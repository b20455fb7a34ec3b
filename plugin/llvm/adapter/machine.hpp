// What the adapter's files share.
#ifndef MIR_ADAPTER_MACHINE_HPP
#define MIR_ADAPTER_MACHINE_HPP

extern "C" {
#include "plugin/llvm/adapter/adapter.h"
}

#include <llvm/ADT/DenseMap.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/IR/ModuleSlotTracker.h>

#include <memory>
#include <tuple>
#include <vector>

struct mir_machine {
    explicit mir_machine(const llvm::MachineFunction &function);

    const llvm::TargetMachine &target;
    const llvm::TargetSubtargetInfo &subtarget;
    const llvm::TargetInstrInfo &instructions;
    const llvm::TargetRegisterInfo &registers;
    llvm::MCContext &context;

    // registers.cpp
    struct Layout {
        bool is_known = false;
        int parts = -1; // how many real sub-registers it has
        llvm::SmallVector<mir_piece, 1> pieces;
    };
    std::vector<Layout> layouts;
    llvm::DenseMap<unsigned, unsigned> root_of_unit;

    // opcodes.cpp: functions in which to commute, without and with optimisation for size
    std::unique_ptr<llvm::MachineFunction> workbenches[2];

    // capture.cpp
    std::vector<uint16_t> mentions;
    const llvm::Function *symbols_of = nullptr;
    llvm::DenseMap<std::tuple<unsigned, uintptr_t, int64_t>, ra_name> symbols;
    const llvm::Module *module = nullptr;
    std::unique_ptr<llvm::ModuleSlotTracker> slots;
};

inline const llvm::MachineFunction &mir_unwrap(const mir_live *live) {
    return *reinterpret_cast<const llvm::MachineFunction *>(live);
}

#endif
