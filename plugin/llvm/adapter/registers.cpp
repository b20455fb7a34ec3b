// Lays LLVM's registers out in bytes. LLVM knows which registers contain which, but often not where.
//
// A tuple is a register that no single sub-register nearly fills: ax, or q0_q1. A root is a widest register that is no
// tuple, such as rax or z0. Whatever lies under a root is a piece of it, and any other tuple is its widest parts in a
// row. Two roots that still overlap have no layout.
#include "plugin/llvm/adapter/machine.hpp"

using namespace llvm;

namespace {

constexpr unsigned unknown_offset = UINT16_MAX;

class Geometry {
  public:
    explicit Geometry(mir_machine &machine) : machine(machine), registers(machine.registers) {}

    ArrayRef<mir_piece> pieces(MCRegister reg) {
        mir_machine::Layout &layout = machine.layouts[reg];
        if (!layout.is_known) {
            layout.is_known = true;
            if (MCRegister root = root_of(reg))
                add_piece(layout.pieces, root, reg);
            else
                add_row(layout.pieces, reg);
        }
        return layout.pieces;
    }

    unsigned size(MCRegister reg) {
        unsigned bytes = 0;
        for (const mir_piece &piece : pieces(reg))
            bytes += piece.size;
        return bytes;
    }

    unsigned widest_class_bits(MCRegister reg) const {
        unsigned bits = 0;
        for (const TargetRegisterClass *candidate : registers.regclasses())
            if (candidate->contains(reg))
                bits = std::max<unsigned>(bits, registers.getRegSizeInBits(*candidate).getKnownMinValue());
        return bits;
    }

  private:
    int parts(MCRegister reg) {
        int &count = machine.layouts[reg].parts;
        if (count < 0)
            count =
                int(count_if(registers.subregs(reg), [&](MCRegister part) { return !registers.isArtificial(part); }));
        return count;
    }

    // The sub-register that holds all the others.
    MCRegister core(MCRegister reg) {
        for (MCRegister part : registers.subregs(reg))
            if (!registers.isArtificial(part) && parts(part) + 1 == parts(reg))
                return part;
        return {};
    }

    bool is_tuple(MCRegister reg) {
        return parts(reg) && !core(reg);
    }

    // Of two extensions of one register, such as PowerPC's x3 and s3, the plainer is the one in common use.
    std::pair<int, int> rank(MCRegister reg) {
        return {parts(reg), -int(unit_count(reg))};
    }

    MCRegister root_of(MCRegister reg) {
        MCRegister root;
        for (MCRegister outer : registers.superregs_inclusive(reg))
            if (!is_tuple(outer) && (!root || rank(outer) > rank(root)))
                root = outer;
        return root;
    }

    unsigned unit_count(MCRegister reg) const {
        return range_size(registers.regunits(reg));
    }

    // A scalable register is as wide as its core on paper. Doubling it keeps the two apart.
    unsigned own_size(MCRegister reg) {
        unsigned bits = widest_class_bits(reg);
        MCRegister inner = core(reg);
        if (inner && widest_class_bits(inner) == bits && unit_count(inner) < unit_count(reg))
            bits *= 2;
        return bits ? divideCeil(bits, 8) : RA_WORD_BYTES;
    }

    bool claim_units(MCRegister root) {
        return all_of(registers.regunits(root), [&](MCRegUnit unit) {
            return machine.root_of_unit.try_emplace(static_cast<unsigned>(unit), root).first->second == root;
        });
    }

    bool add_piece(SmallVectorImpl<mir_piece> &row, MCRegister root, MCRegister reg) {
        unsigned whole = own_size(root);
        unsigned bits = reg == root ? 0 : registers.getSubRegIdxOffset(registers.getSubRegIndex(root, reg));
        unsigned offset = bits >= unknown_offset ? 0 : bits / 8;
        if (whole > RA_MAX_PLACE_BYTES || offset >= whole || !claim_units(root))
            return false;
        row.push_back({root, uint16_t(offset), uint16_t(std::min(own_size(reg), whole - offset))});
        return true;
    }

    bool is_widest_part(MCRegister tuple, MCRegister part) {
        return !registers.isArtificial(part) && !is_tuple(part) &&
               none_of(registers.subregs(tuple),
                       [&](MCRegister other) { return registers.isSubRegister(other, part) && !is_tuple(other); });
    }

    // Where a target gives no offsets they are all alike, and its indices are numbered in order.
    void add_row(SmallVectorImpl<mir_piece> &row, MCRegister tuple) {
        SmallVector<std::tuple<unsigned, unsigned, unsigned>> order;
        for (MCSubRegIndexIterator part(tuple, &registers); part.isValid(); ++part)
            if (is_widest_part(tuple, part.getSubReg()))
                order.emplace_back(registers.getSubRegIdxOffset(part.getSubRegIndex()), part.getSubRegIndex(),
                                   part.getSubReg());
        if (any_of(order, [](const auto &entry) { return std::get<0>(entry) >= unknown_offset; }))
            for (auto &entry : order)
                std::get<0>(entry) = 0;
        sort(order);
        for (auto [offset, index, part] : order)
            if (!add_piece(row, root_of(part), part))
                return row.clear();
    }

    mir_machine &machine;
    const TargetRegisterInfo &registers;
};

} // namespace

const char *mir_register_name(const mir_machine *machine, uint32_t reg) {
    return machine->registers.getName(reg);
}

const char *mir_subregister_name(const mir_machine *machine, uint32_t index) {
    return machine->registers.getSubRegIndexName(index);
}

struct mir_register_facts mir_register_facts(mir_machine *machine, uint32_t reg) {
    Geometry geometry(*machine);
    const TargetRegisterInfo &registers = machine->registers;
    ArrayRef<mir_piece> pieces = geometry.pieces(reg);
    bool spans_root = pieces.size() == 1 && equal(registers.regunits(reg), registers.regunits(pieces[0].root));
    return {pieces.data(),
            uint32_t(pieces.size()),
            uint16_t(geometry.size(reg)),
            registers.isConstantPhysReg(reg),
            registers.isInAllocatableClass(reg),
            spans_root};
}

struct mir_class_facts mir_class_facts(mir_machine *machine, uint32_t reg_class) {
    Geometry geometry(*machine);
    const TargetRegisterClass &described = *machine->registers.getRegClass(reg_class);
    unsigned bits = machine->registers.getRegSizeInBits(described).getKnownMinValue();
    bool fills_members = described.getNumRegs() && bits == geometry.widest_class_bits(*described.begin());
    return {machine->registers.getRegClassName(&described),
            described.begin(),
            described.MC->RegSet,
            described.getNumRegs(),
            described.MC->RegSetSize * 8U,
            uint16_t(fills_members ? geometry.size(*described.begin()) : divideCeil(bits, 8))};
}

uint32_t mir_subregister(const mir_machine *machine, uint32_t reg, uint32_t index) {
    return machine->registers.getSubReg(reg, index);
}

uint32_t mir_compose(const mir_machine *machine, uint32_t outer, uint32_t inner) {
    return machine->registers.composeSubRegIndices(outer, inner);
}

bool mir_covers(const mir_machine *machine, uint32_t outer, uint32_t inner) {
    return machine->registers.isSubRegisterEq(outer, inner);
}

bool mir_overlap(const mir_machine *machine, uint32_t a, uint32_t b) {
    return machine->registers.regsOverlap(a, b);
}

mir_piece mir_preserved(mir_machine *machine, uint32_t root, const uint32_t *mask) {
    mir_piece widest = {root, 0, 0};
    for (MCRegister part : machine->registers.subregs_inclusive(root))
        if (!MachineOperand::clobbersPhysReg(mask, part) && !machine->registers.isArtificial(part))
            for (const mir_piece &piece : Geometry(*machine).pieces(part))
                if (piece.size > widest.size)
                    widest = piece;
    return widest;
}

const char *mir_mask_name(const mir_machine *machine, const uint32_t *mask) {
    for (auto [known, name] : zip(machine->registers.getRegMasks(), machine->registers.getRegMaskNames()))
        if (known == mask)
            return name;
    return "<regmask>";
}
