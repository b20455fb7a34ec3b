// A subtarget, and what its descriptors say of each opcode.
#include "plugin/llvm/adapter/machine.hpp"

#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

mir_machine::mir_machine(const MachineFunction &function)
    : target(function.getTarget()), subtarget(function.getSubtarget()), instructions(*subtarget.getInstrInfo()),
      registers(*subtarget.getRegisterInfo()), context(function.getContext()), layouts(registers.getNumRegs()),
      mentions(registers.getNumRegs()) {}

const void *mir_subtarget_of(const mir_live *live) {
    return &mir_unwrap(live).getSubtarget();
}

mir_machine *mir_machine_new(const mir_live *live, mir_machine_facts *facts) {
    auto *machine = new mir_machine(mir_unwrap(live));
    StringRef family = Triple::getArchTypePrefix(machine->target.getTargetTriple().getArch());
    *facts = {family.empty() ? "" : family.data(),
              machine->instructions.getNumOpcodes(),
              machine->registers.getNumRegs(),
              machine->registers.getNumRegClasses(),
              machine->registers.getNumSubRegIndices(),
              mir_unwrap(live).getDataLayout().isBigEndian(),
              mir_unwrap(live).getRegInfo().subRegLivenessEnabled()};
    return machine;
}

void mir_machine_free(mir_machine *machine) {
    delete machine;
}

const char *mir_opcode_name(const mir_machine *machine, uint32_t opcode) {
    return machine->instructions.getName(opcode).data();
}

struct mir_opcode_facts mir_opcode_facts(const mir_machine *machine, uint32_t opcode) {
    const MCInstrDesc &described = machine->instructions.get(opcode);
    const std::pair<bool, mir_opcode_flag> properties[] = {
        {described.isCall(), MIR_CALL},
        {described.isReturn(), MIR_RETURN},
        {described.isUnconditionalBranch(), MIR_JUMP},
        {described.isTerminator(), MIR_TERMINATOR},
        {described.isBarrier(), MIR_BARRIER},
        {described.mayLoad(), MIR_MAY_LOAD},
        {described.mayStore(), MIR_MAY_STORE},
        {described.hasUnmodeledSideEffects(), MIR_SIDE_EFFECTS},
        {described.mayRaiseFPException(), MIR_FP_EXCEPTION},
        {described.isCommutable(), MIR_COMMUTABLE},
        {described.isVariadic(), MIR_VARIADIC},
        {described.variadicOpsAreDefs(), MIR_VARIADIC_DEFS},
        {described.hasPostISelHook(), MIR_ADJUSTED},
        {!isTargetSpecificOpcode(opcode), MIR_GENERIC},
        {described.isRematerializable(), MIR_REMATERIALISABLE},
    };
    uint32_t flags = 0;
    for (auto [holds, flag] : properties)
        flags |= holds ? flag : 0;
    return {mir_opcode_name(machine, opcode),
            described.implicit_uses().data(),
            described.implicit_defs().data(),
            described.NumImplicitUses,
            described.NumImplicitDefs,
            described.NumOperands,
            described.NumDefs,
            flags};
}

struct mir_field_facts mir_field_facts(const mir_machine *machine, uint32_t opcode, uint32_t index) {
    const MCInstrDesc &described = machine->instructions.get(opcode);
    const MCOperandInfo &field = described.operands()[index];
    const TargetRegisterClass *reg_class = machine->instructions.getRegClass(described, index);
    return {uint16_t(reg_class ? reg_class->getID() : MIR_NO_CLASS),
            uint16_t(described.getOperandConstraint(index, MCOI::TIED_TO) + 1),
            field.OperandType == MCOI::OPERAND_MEMORY, field.isPredicate(), field.isOptionalDef()};
}

// Targets commute only instructions that lie in a function, and the real one must not be touched.
static MachineBasicBlock &workbench(mir_machine &machine, const mir_function &function) {
    std::unique_ptr<MachineFunction> &bench = machine.workbenches[function.optimises_size];
    if (!bench) {
        auto &ir = *static_cast<Function *>(const_cast<void *>(function.ir));
        bench = std::make_unique<MachineFunction>(ir, machine.target, machine.subtarget, machine.context, 0);
        bench->initTargetMachineFunctionInfo(machine.subtarget);
        bench->push_back(bench->CreateMachineBasicBlock());
    }
    return bench->front();
}

static MachineInstr &build(const mir_machine &machine, MachineBasicBlock &block, const mir_form &form) {
    const MCInstrDesc &described = machine.instructions.get(form.opcode);
    MachineInstrBuilder builder = BuildMI(&block, DebugLoc(), described);
    for (uint32_t i = 0; i < form.count; i++) {
        const mir_operand &operand = form.operands[i];
        const TargetRegisterClass *reg_class = machine.instructions.getRegClass(described, i);
        auto state = getDefRegState(operand.flags & MIR_DEF);
        if (operand.kind == MIR_REGISTER || operand.kind == MIR_NO_REGISTER)
            builder.addReg(operand.number, state);
        else if (operand.kind == MIR_VIRTUAL && reg_class)
            builder.addReg(block.getParent()->getRegInfo().createVirtualRegister(reg_class), state);
        else
            builder.addImm(operand.kind == MIR_IMMEDIATE ? operand.immediate : 0);
    }
    return *builder;
}

static void read_back(const MachineInstr &commuted, mir_form &form) {
    for (uint32_t added = form.count; added < commuted.getNumExplicitOperands(); added++)
        form.operands[added].kind = MIR_IMMEDIATE;
    form.opcode = commuted.getOpcode();
    form.count = commuted.getNumExplicitOperands();
    for (uint32_t i = 0; i < form.count; i++)
        if (form.operands[i].kind == MIR_IMMEDIATE)
            form.operands[i].immediate = commuted.getOperand(i).getImm();
}

bool mir_commute(mir_machine *machine, const mir_function *function, mir_form *form, uint32_t a, uint32_t b) {
    MachineInstr &instruction = build(*machine, workbench(*machine, *function), *form);
    bool commutes = instruction.getOperand(a).isReg() && instruction.getOperand(b).isReg() &&
                    machine->instructions.findCommutedOpIndices(instruction, a, b) &&
                    machine->instructions.commuteInstruction(instruction, false, a, b) &&
                    instruction.getNumExplicitOperands() <= MIR_MAX_COMMUTED;
    if (commutes) {
        std::swap(form->operands[a], form->operands[b]);
        read_back(instruction, *form);
    }
    instruction.eraseFromParent();
    return commutes;
}
