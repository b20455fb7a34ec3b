// Copies a machine function into a snapshot, without changing it.
#include "plugin/llvm/adapter/machine.hpp"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/PseudoSourceValue.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/EHPersonalities.h>

using namespace llvm;

namespace {

static_assert(std::has_unique_object_representations_v<mir_instruction> &&
              std::has_unique_object_representations_v<mir_block> &&
              std::has_unique_object_representations_v<mir_successor> && sizeof(mir_operand) == 2 * sizeof(int64_t));

// Lengthens a vector, and gives the first new item.
template <typename Vector> auto *extend(Vector &vector, size_t count = 1) {
    if (!ra_vec_resize(&vector, vector.count + count))
        report_bad_alloc_error("racheck");
    return vector.at + vector.count - count;
}

constexpr unsigned flag_if(bool holds, unsigned flag) {
    return holds ? flag : 0;
}

// An operand keeps its eight flags in one byte. Looking that up is several times cheaper than asking for each.
class FlagTable {
  public:
    FlagTable() {
        for (unsigned bits = 0; bits < table.size(); bits++) {
            auto has = [&](unsigned flag) { return (bits & flag) != 0; };
            if (has(MIR_DEF) ? has(MIR_KILLED) : has(MIR_DEAD))
                continue;
            MachineOperand sample = MachineOperand::CreateReg(1, has(MIR_DEF), has(MIR_IMPLICIT), has(MIR_KILLED),
                                                              has(MIR_DEAD), has(MIR_UNDEF), has(MIR_EARLY), 0, false,
                                                              has(internal_read), has(MIR_RENAMABLE));
            table[byte_of(sample)] = bits & ~(internal_read | flag_if(!has(MIR_DEF), MIR_EARLY));
        }
    }

    unsigned operator[](const MachineOperand &operand) const {
        return table[byte_of(operand)];
    }

  private:
    static constexpr unsigned internal_read = 2 * MIR_RENAMABLE;
    static_assert(LLVM_VERSION_MAJOR == 22, "see that the flags still follow 24 bits of kind, sub-register and tie");

    static uint8_t byte_of(const MachineOperand &operand) {
        return reinterpret_cast<const uint8_t *>(&operand)[3];
    }

    std::array<uint8_t, 256> table{};
};

const FlagTable register_flags; // NOLINT(bugprone-throwing-static-initialization): built without exceptions

class Capture {
  public:
    Capture(mir_machine &machine, const MachineFunction &function, ra_vocabulary *symbols, mir_function &into)
        : machine(machine), function(function), frame(function.getFrameInfo()), symbols(symbols), into(into) {}

    void run() {
        begin();
        if (into.unreadable)
            return;
        for (const MachineBasicBlock &block : function)
            add_block(block);
        const MachineRegisterInfo &registers = function.getRegInfo();
        for (mir_mention &mention : MutableArrayRef(into.mentions.at, into.mentions.count))
            mention.flags = std::exchange(machine.mentions[mention.reg], 0) |
                            flag_if(registers.isReserved(mention.reg), MIR_RESERVED);
        uint16_t *classes = extend(into.classes, registers.getNumVirtRegs());
        for (uint32_t i = 0; i < into.classes.count; i++) {
            const TargetRegisterClass *reg_class = registers.getRegClassOrNull(Register::index2VirtReg(i));
            classes[i] = reg_class ? reg_class->getID() : MIR_NO_CLASS;
            into.contents |= flag_if(reg_class && registers.shouldTrackSubRegLiveness(*reg_class), MIR_HAS_LANES);
        }
        uint32_t *sizes = extend(into.object_sizes, frame.getObjectIndexEnd());
        for (int i = 0; i < frame.getObjectIndexEnd(); i++) {
            sizes[i] = frame.getStackID(i) == TargetStackID::Default ? frame.getObjectSize(i) : MIR_SCALABLE;
            into.contents |= flag_if(frame.isSpillSlotObjectIndex(i), MIR_HAS_SLOTS);
        }
    }

  private:
    void begin() {
        const Function &ir = function.getFunction();
        into.blocks.count = into.successors.count = into.instructions.count = into.operands.count = 0;
        into.branch_terms.count = into.mentions.count = into.classes.count = into.object_sizes.count = 0;
        into.name = ir.hasName() ? ir.getName().data() : "<unnamed>";
        into.ir = &ir;
        into.contents = 0;
        into.optimises_size = ir.hasOptSize();
        into.fixed_objects = frame.getNumFixedObjects();
        into.unreadable = function.getProperties().hasFailedRegAlloc()  ? "the allocator ran out of registers"
                          : function.getProperties().hasFailedISel()    ? "instruction selection failed"
                          : !function.getRegInfo().reservedRegsFrozen() ? "instruction selection has not ended"
                          : function.empty()                            ? "it has no machine code"
                                                                        : nullptr;
        const Constant *personality = ir.hasPersonalityFn() ? ir.getPersonalityFn() : nullptr;
        has_landing_pads = personality && !isScopedEHPersonality(classifyEHPersonality(personality));
        const TargetLowering &lowering = *function.getSubtarget().getTargetLowering();
        into.exception_registers[0] = has_landing_pads ? lowering.getExceptionPointerRegister(personality).id() : 0;
        into.exception_registers[1] = has_landing_pads ? lowering.getExceptionSelectorRegister(personality).id() : 0;
        if (std::exchange(machine.symbols_of, &ir) != &ir)
            machine.symbols.clear();
        if (std::exchange(machine.module, ir.getParent()) != ir.getParent())
            machine.slots = std::make_unique<ModuleSlotTracker>(ir.getParent(), false);
    }

    void add_block(const MachineBasicBlock &block) {
        mir_block &added = *extend(into.blocks);
        added.entry_mask = block.isEHPad() ? unwind_mask(block) : nullptr;
        added.number = block.getNumber();
        added.flags = flag_if(block.isEHPad(), MIR_UNWIND_TARGET | flag_if(has_landing_pads, MIR_LANDING_PAD));
        added.falls_to = RA_NONE;
        added.first_successor = into.successors.count;
        for (const MachineBasicBlock *successor : block.successors()) {
            *extend(into.successors) = {uint32_t(successor->getNumber()), successor->isEHPad()};
            if (successor == block.getNextNode() && !successor->isEHPad())
                added.falls_to = successor->getNumber();
        }
        added.end_successor = into.successors.count;
        added.first_instruction = into.instructions.count;
        for (const MachineInstr &instruction : block.instrs()) {
            if (!instruction.isDebugOrPseudoInstr() && !instruction.isBundle())
                add_instruction(instruction);
            position++;
        }
        added.end_instruction = into.instructions.count;
        added.branch = {RA_NONE, 0, 0, 0, 0};
        if (block.succ_size() == 2)
            add_branch(block, added);
    }

    const uint32_t *unwind_mask(const MachineBasicBlock &block) const {
        const uint32_t *mask = block.getBeginClobberMask(&machine.registers);
        return mask ? mask : machine.registers.getCustomEHPadPreservedMask(function);
    }

    static SmallVector<int64_t, 4> terms_of(ArrayRef<MachineOperand> condition) {
        SmallVector<int64_t, 4> terms;
        for (const MachineOperand &operand : condition)
            if (operand.isImm())
                terms.push_back(operand.getImm());
        return terms;
    }

    [[gnu::noinline]] void add_branch(const MachineBasicBlock &block, mir_block &added) {
        MachineBasicBlock *taken = nullptr, *not_taken = nullptr;
        SmallVector<MachineOperand, 4> condition;
        if (machine.instructions.analyzeBranch(const_cast<MachineBasicBlock &>(block), taken, not_taken, condition) ||
            condition.empty() || !taken || (!not_taken && added.falls_to == RA_NONE))
            return;
        uint32_t first = added.end_instruction;
        for (const MachineInstr &terminator : block.terminators()) {
            if (terminator.isDebugInstr())
                continue;
            if (!terminator.isBranch() || terminator.isBundled() || !terminator.all_defs().empty())
                return;
            first--;
        }
        uint32_t targets[] = {uint32_t(taken->getNumber()), not_taken ? not_taken->getNumber() : added.falls_to};
        SmallVector<int64_t, 4> terms = terms_of(condition);
        if (!machine.instructions.reverseBranchCondition(condition) && terms_of(condition) < terms) {
            terms = terms_of(condition);
            std::swap(targets[0], targets[1]);
        }
        added.branch = {first, into.branch_terms.count, uint32_t(terms.size()), targets[0], targets[1]};
        copy(terms, extend(into.branch_terms, terms.size()));
    }

    void add_instruction(const MachineInstr &instruction) {
        uint32_t first = into.operands.count;
        mir_operand *operands = extend(into.operands, instruction.getNumOperands());
        unsigned flags = flag_if(instruction.getFlag(MachineInstr::NoFPExcept), MIR_NO_FP_EXCEPTION);
        mir_operand *next = operands;
        for (const MachineOperand &operand : instruction.operands()) {
            mir_operand &out = *next++;
            if (operand.isReg()) {
                read_register(operand, out);
            } else if (operand.isImm()) {
                out = {};
                out.kind = MIR_IMMEDIATE;
                out.immediate = operand.getImm();
            } else {
                read_other(operand, out);
                flags |= flag_if(out.kind == MIR_SLOT, MIR_TOUCHES_SLOT);
            }
        }
        mir_instruction &added = *extend(into.instructions);
        added = {instruction.getDebugLoc().getAsMDNode(),
                 instruction.getOpcode(),
                 first,
                 uint32_t(next - operands),
                 position,
                 flags,
                 0};
        if (instruction.getDesc().hasExtraDefRegAllocReq() || instruction.getDesc().hasExtraSrcRegAllocReq())
            pin_registers(instruction, operands);
        if (added.flags & MIR_TOUCHES_SLOT)
            added.flags |= flag_if(moves_slot(instruction), MIR_SPILL_OR_RELOAD);
        else if (instruction.getDesc().mayLoad())
            describe_load(instruction, added);
        else if (instruction.getDesc().isMoveReg())
            added.flags |= flag_if(is_plain_move(instruction), MIR_MOVE);
        if (instruction.isInlineAsm())
            mark_asm_operands(instruction, operands);
    }

    bool moves_slot(const MachineInstr &instruction) const {
        int slot = 0;
        return machine.instructions.isLoadFromStackSlot(instruction, slot) ||
               machine.instructions.isStoreToStackSlot(instruction, slot);
    }

    bool is_plain_move(const MachineInstr &instruction) const {
        return machine.instructions.isCopyInstr(instruction) && !machine.instructions.isPredicated(instruction) &&
               instruction.getOperand(1).isReg() &&
               none_of(drop_begin(instruction.explicit_operands(), 2),
                       [](const MachineOperand &operand) { return operand.isReg() && operand.getReg(); });
    }

    // As a push of a constant does, once the load is folded into it.
    bool stores_invariant(const MachineInstr &instruction) const {
        auto loads = make_filter_range(instruction.memoperands(), [](auto *access) { return access->isLoad(); });
        return instruction.getDesc().mayStore() && !loads.empty() && all_of(loads, [&](auto *access) {
                   const PseudoSourceValue *source = access->getPseudoValue();
                   return access->isUnordered() && !access->isStore() &&
                          ((access->isInvariant() && access->isDereferenceable()) ||
                           (source && source->isConstant(&frame)));
               });
    }

    // LLVM reloads an immutable argument wherever it likes, whatever the memory operands say.
    bool loads_immutable_object(const MachineInstr &load) const {
        return frame.getNumFixedObjects() && !load.getDesc().mayStore() &&
               any_of(load.explicit_operands(),
                      [&](const MachineOperand &at) {
                          return at.isFI() && frame.isImmutableObjectIndex(at.getIndex());
                      }) &&
               (load.memoperands_empty() || !load.hasOrderedMemoryRef());
    }

    [[gnu::noinline]] void describe_load(const MachineInstr &load, mir_instruction &added) const {
        bool invariant =
            load.isDereferenceableInvariantLoad() || stores_invariant(load) || loads_immutable_object(load);
        added.flags |=
            flag_if(invariant, MIR_INVARIANT) | flag_if(!invariant && load.hasOrderedMemoryRef(), MIR_VOLATILE);
        if (invariant && load.hasOneMemOperand()) {
            LocationSize size = load.memoperands().front()->getSize();
            added.loaded_bytes = size.hasValue() ? size.getValue().getKnownMinValue() : 0;
        }
    }

    static void mark_asm_operands(const MachineInstr &assembly, mir_operand *operands) {
        uint32_t end = InlineAsm::MIOp_FirstOperand;
        while (end < assembly.getNumOperands() && assembly.getOperand(end).isImm())
            end += 1 + InlineAsm::Flag(assembly.getOperand(end).getImm()).getNumOperandRegisters();
        for (uint32_t i = 0; i < std::min(end, assembly.getNumOperands()); i++)
            operands[i].flags |= MIR_ASM_OPERAND;
    }

    // Some opcodes overrule the flag.
    static void pin_registers(const MachineInstr &instruction, mir_operand *operands) {
        for (auto [i, operand] : enumerate(instruction.operands()))
            if ((operands[i].flags & MIR_RENAMABLE) && !operand.isRenamable())
                operands[i].flags &= ~MIR_RENAMABLE;
    }

    void read_register(const MachineOperand &operand, mir_operand &out) {
        Register reg = operand.getReg();
        unsigned flags = register_flags[operand];
        bool is_tied = operand.isTied();
        uint16_t subregister = operand.getSubReg();
        out = {};
        if (reg.isVirtual()) {
            out.kind = MIR_VIRTUAL;
            out.number = reg.virtRegIndex();
            out.subregister = subregister;
            out.flags = flags & ~MIR_RENAMABLE;
        } else if (reg) {
            out.kind = MIR_REGISTER;
            out.number = reg.id();
            out.flags = flags;
            mention(reg.id(), (flags & (MIR_DEF | MIR_IMPLICIT | MIR_DEAD)) == MIR_DEF);
        } else if (flags & MIR_IMPLICIT) {
            out.flags = flags & ~MIR_RENAMABLE;
        } else {
            return;
        }
        if (is_tied)
            out.tie =
                flags & MIR_DEF
                    ? operand.getParent()->findTiedOperandIdx(&operand - operand.getParent()->operands_begin()) + 1
                    : 1;
    }

    void mention(unsigned reg, bool is_assigned) {
        uint16_t &flags = machine.mentions[reg];
        if (!flags)
            extend(into.mentions)->reg = reg;
        flags |= MIR_MENTIONED | flag_if(is_assigned, MIR_ASSIGNED);
    }

    [[gnu::noinline]] void read_other(const MachineOperand &operand, mir_operand &out) {
        out = {};
        if (operand.isFI()) {
            int index = operand.getIndex();
            bool is_slot = index >= 0 && frame.isSpillSlotObjectIndex(index);
            out.kind = is_slot ? MIR_SLOT : MIR_OBJECT;
            out.number = index + (is_slot ? 0 : into.fixed_objects);
        } else if (operand.isMBB()) {
            out.kind = MIR_BLOCK;
            out.number = operand.getMBB()->getNumber();
        } else if (operand.isRegMask()) {
            out.kind = MIR_MASK;
            out.mask = operand.getRegMask();
        } else {
            out.kind = MIR_SYMBOL;
            out.number = symbol(operand);
            out.flags = operand.isCPI() ? pool_flags(pool_entry(operand)) : 0;
        }
    }

    const MachineConstantPoolEntry &pool_entry(const MachineOperand &operand) const {
        return function.getConstantPool()->getConstants()[operand.getIndex()];
    }

    static unsigned pool_flags(const MachineConstantPoolEntry &entry) {
        if (entry.isMachineConstantPoolEntry())
            return MIR_IN_POOL;
        return MIR_IN_POOL | flag_if(entry.Val.ConstVal->isNullValue(), MIR_ALL_ZEROS) |
               flag_if(entry.Val.ConstVal->isAllOnesValue(), MIR_ALL_ONES);
    }

    // What tells it from other operands in this function, or 0 if that is not known.
    uintptr_t identity_of(const MachineOperand &operand) const {
        switch (operand.getType()) {
        case MachineOperand::MO_GlobalAddress:
            return reinterpret_cast<uintptr_t>(operand.getGlobal());
        case MachineOperand::MO_ExternalSymbol:
            return reinterpret_cast<uintptr_t>(operand.getSymbolName());
        case MachineOperand::MO_BlockAddress:
            return reinterpret_cast<uintptr_t>(operand.getBlockAddress());
        case MachineOperand::MO_ConstantPoolIndex:
            return pool_entry(operand).isMachineConstantPoolEntry() ? 0 : operand.getIndex() + 1;
        default:
            return 0;
        }
    }

    ra_name symbol(const MachineOperand &operand) {
        uintptr_t identity = identity_of(operand);
        if (!identity)
            return spell(operand);
        auto [known, is_new] = machine.symbols.try_emplace({operand.getTargetFlags(), identity, operand.getOffset()});
        if (is_new)
            known->second = spell(operand);
        return known->second;
    }

    ra_name spell(const MachineOperand &operand) const {
        SmallString<128> text;
        raw_svector_ostream stream(text);
        if (operand.isMetadata())
            stream << "!metadata";
        else if (operand.isCPI() && pool_entry(operand).isMachineConstantPoolEntry())
            pool_entry(operand).Val.MachineCPVal->print(stream);
        else
            operand.print(stream, *machine.slots, LLT(), std::nullopt, false, true, false, 0, &machine.registers);
        return ra_intern(symbols, text.data(), text.size());
    }

    mir_machine &machine;
    const MachineFunction &function;
    const MachineFrameInfo &frame;
    ra_vocabulary *symbols;
    mir_function &into;
    uint32_t position = 0;
    bool has_landing_pads = false;
};

} // namespace

void mir_capture(mir_machine *machine, const mir_live *live, ra_vocabulary *symbols, mir_function *into) {
    Capture(*machine, mir_unwrap(live), symbols, *into).run();
}

bool mir_source_line(const mir_function *function, const void *location, const char **file, uint32_t *line) {
    const auto *at = static_cast<const DILocation *>(location);
    const DISubprogram *whole = static_cast<const Function *>(function->ir)->getSubprogram();
    bool is_exact = at && at->getLine();
    if (!is_exact && !whole)
        return false;
    StringRef name = is_exact ? at->getFilename() : whole->getFilename();
    if (name.empty())
        return false;
    *file = name.data();
    *line = is_exact ? at->getLine() : whole->getLine();
    return true;
}
