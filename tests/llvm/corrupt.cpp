// A plugin for tests alone. Loaded before racheck, it damages the code right after a pass, as a bug in that pass would.
//
//     -corrupt-after=PASS -corrupt=EDIT -corrupt-at=OPCODE [-corrupt-in-slot] [-corrupt-skip=N] [-corrupt-with=OPCODE]
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

using namespace llvm;

namespace {

enum class Edit { erase, read_def, read_other_slot, shrink_slot, become, precede, flip_role, untie, drop_implicit };

// NOLINTBEGIN(bugprone-throwing-static-initialization)
cl::opt<std::string> after("corrupt-after");
cl::opt<std::string> victim_name("corrupt-at");
cl::opt<std::string> other_name("corrupt-with");
cl::opt<unsigned> skip("corrupt-skip");
cl::opt<bool> in_slot("corrupt-in-slot");
cl::opt<Edit> edit("corrupt",
                   cl::values(clEnumValN(Edit::erase, "erase", "Delete it"),
                              clEnumValN(Edit::read_def, "read-def", "Read its def's register as the last source"),
                              clEnumValN(Edit::read_other_slot, "other-slot", "Use another slot of the same size"),
                              clEnumValN(Edit::shrink_slot, "shrink-slot", "Halve its slot"),
                              clEnumValN(Edit::become, "become", "Change its opcode"),
                              clEnumValN(Edit::precede, "precede", "Put a copy of another instruction before it"),
                              clEnumValN(Edit::flip_role, "flip-role", "Flag its def as a use"),
                              clEnumValN(Edit::untie, "untie", "Remove the flags that tie its def"),
                              clEnumValN(Edit::drop_implicit, "drop-implicit", "Remove its last operand")));
// NOLINTEND(bugprone-throwing-static-initialization)

MachineOperand *slot_of(MachineInstr &instruction) {
    for (MachineOperand &operand : instruction.operands())
        if (operand.isFI() && instruction.getMF()->getFrameInfo().isSpillSlotObjectIndex(operand.getIndex()))
            return &operand;
    return nullptr;
}

MachineInstr &find(MachineFunction &function, StringRef name, unsigned skipped, bool needs_slot) {
    const TargetInstrInfo &instructions = *function.getSubtarget().getInstrInfo();
    for (MachineBasicBlock &block : function)
        for (MachineInstr &instruction : block)
            if (instructions.getName(instruction.getOpcode()) == name && (!needs_slot || slot_of(instruction)) &&
                skipped-- == 0)
                return instruction;
    reportFatalUsageError("there is no " + name + " to corrupt");
}

void become(MachineInstr &victim) {
    const TargetInstrInfo &instructions = *victim.getMF()->getSubtarget().getInstrInfo();
    for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); opcode++)
        if (instructions.getName(opcode) == other_name)
            victim.setDesc(instructions.get(opcode));
}

void use_other_slot(MachineOperand &slot, const MachineFrameInfo &frame) {
    for (int other = 0; other < frame.getObjectIndexEnd(); other++)
        if (other != slot.getIndex() && !frame.isDeadObjectIndex(other) && frame.isSpillSlotObjectIndex(other) &&
            frame.getObjectSize(other) == frame.getObjectSize(slot.getIndex()))
            return slot.setIndex(other);
}

void read_def(MachineInstr &victim) {
    for (MachineOperand &source : reverse(victim.explicit_uses()))
        if (source.isReg() && source.getReg()) {
            source.setReg(victim.getOperand(0).getReg());
            return source.setSubReg(victim.getOperand(0).getSubReg());
        }
}

void corrupt(MachineFunction &function) {
    MachineInstr &victim = find(function, victim_name, skip, in_slot);
    MachineFrameInfo &frame = function.getFrameInfo();
    switch (edit.getValue()) {
    case Edit::erase:
        return victim.eraseFromParent();
    case Edit::read_def:
        return read_def(victim);
    case Edit::read_other_slot:
        return use_other_slot(*slot_of(victim), frame);
    case Edit::shrink_slot:
        return frame.setObjectSize(slot_of(victim)->getIndex(), frame.getObjectSize(slot_of(victim)->getIndex()) / 2);
    case Edit::become:
        return become(victim);
    case Edit::precede:
        victim.getParent()->insert(victim, function.CloneMachineInstr(&find(function, other_name, 0, false)));
        return;
    case Edit::flip_role:
        return victim.getOperand(0).setIsDef(false);
    case Edit::untie:
        return victim.untieRegOperand(0);
    case Edit::drop_implicit:
        return victim.removeOperand(victim.getNumOperands() - 1);
    }
}

struct Corrupt : MachineFunctionPass {
    static inline char ID = 0;

    Corrupt() : MachineFunctionPass(ID) {}

    bool runOnMachineFunction(MachineFunction &function) override {
        corrupt(function);
        return true;
    }
};

// NOLINTBEGIN(bugprone-throwing-static-initialization)
RegisterPass<Corrupt> registration("corrupt-code", "Damage machine code");
RegisterTargetPassConfigCallback callback([](TargetMachine &, PassManagerBase &, TargetPassConfig *config) {
    config->insertPass(PassRegistry::getPassRegistry()->getPassInfo(after)->getTypeInfo(), &Corrupt::ID);
});
// NOLINTEND(bugprone-throwing-static-initialization)

} // namespace
