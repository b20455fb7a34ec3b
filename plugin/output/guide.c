#include "plugin/output/guide.h"

static const struct ra_rule_guide guide_ROLE_DRIFT = {
    .title = "The two tables disagree on whether a field is read or written.",
    .meaning = "`reg_effect` reports a field as a use and `rewrite_op` renames it through the def map, or the other "
               "way round.",
    .miscompile = "Liveness follows one table and renaming the other. When a register's old and new values get "
                  "different homes, the op reads or writes the wrong one.",
    .fix = "Look the operand up in the architecture manual and correct the table that is wrong. A field that is both "
           "read and written is read-modify-write in both.",
};

static const struct ra_rule_guide guide_MISSED_REGISTER = {
    .title = "The op names a register that `reg_effect` does not report.",
    .meaning = "`rewrite_op` renames a field, or the op's constructor or printer shows one, and `reg_effect` has no "
               "entry for it.",
    .miscompile = "A missed use lets the value die early, so its register is reused before the op reads it. A missed "
                  "def overwrites a value that the allocator believes is safe.",
    .fix = "Report the field in `reg_effect` for this operand shape. Shift registers, index registers and the second "
           "register of a pair are easy to forget.",
};

static const struct ra_rule_guide guide_PHANTOM_REGISTER = {
    .title = "`reg_effect` reports a register that no field holds.",
    .meaning = "The register does not follow any field when the op is renamed or built again, and it is not declared "
               "implicit.",
    .miscompile = "A phantom def ends a live range that the op does not end, so the old value may be lost. A phantom "
                  "use keeps a register busy, and often stands where the real operand was meant.",
    .fix = "Read the register from the op's field. If the op really uses a fixed register, mark it `RA_IMPLICIT`, or "
           "list it under `implicit=` in a dump.",
};

static const struct ra_rule_guide guide_UNREWRITTEN_FIELD = {
    .title = "`rewrite_op` leaves a field as it was.",
    .meaning =
        "`reg_effect` reports the register, the map sends it elsewhere, and the rewritten op still holds the old one.",
    .miscompile = "The allocator moves the value, and this op goes on using its old home.",
    .fix = "Rename the field in `rewrite_op`. If the encoding fixes the register, mark it `RA_IMPLICIT`.",
};

static const struct ra_rule_guide guide_OP_CHANGED = {
    .title = "`rewrite_op` changes more than the registers.",
    .meaning = "The rewritten op is not the op that one would build with the new registers: two fields changed places, "
               "or the opcode, an immediate or a flag differs.",
    .miscompile = "The op computes something else after allocation than it did before.",
    .fix = "Copy the op and assign each register field from its own old value, rather than building the result from "
           "parts.",
};

static const struct ra_rule_guide guide_RMW_NOT_DECLINED = {
    .title = "`rewrite_op` accepts maps that disagree on a read-modify-write field.",
    .meaning = "One field is both read and written, so it cannot go to one register as a use and to another as a def. "
               "`rewrite_op` returned an op for such maps.",
    .miscompile = "The op reads its old value from the wrong register, or leaves its result in the wrong one.",
    .fix = "Look the register up in both maps, and decline when they differ. The allocator can then insert a copy.",
};

static const struct ra_rule_guide guide_SPURIOUS_DECLINE = {
    .title = "`rewrite_op` declines a legal renaming.",
    .meaning = "The maps agree on each read-modify-write field and keep each constraint that `reg_effect` declares, "
               "and `rewrite_op` still declined.",
    .miscompile = "A decline alone only loses an allocation. It often means that `rewrite_op` knows of a read or a "
                  "constraint that liveness does not, and a caller that ignores it keeps the old registers.",
    .fix = "If the decline is right, declare its reason in `reg_effect`: read-modify-write, a register class, or "
           "distinct, ascending or consecutive fields. Otherwise handle this op in `rewrite_op`.",
};

static const struct ra_rule_guide guide_UNCOVERED_OP = {
    .title = "A modelled opcode has no case in the catalogue.",
    .meaning =
        "The backend says that its tables model the opcode, but the catalogue never builds it, so nothing was checked.",
    .miscompile = "Any fault in that opcode's entries would pass unseen.",
    .fix = "Add a case to the catalogue for each operand shape of the opcode.",
};

static const struct ra_rule_guide guide_HIDDEN_WRITE = {
    .title = "The op changes a register that it does not claim.",
    .meaning = "When its bytes ran, a register changed that is not among its defs or clobbers and is not untracked. "
               "Saving and restoring a register is no change.",
    .miscompile = "The allocator keeps a live value in that register across the op, and the op destroys it.",
    .fix = "Declare the register as a clobber, or make the expansion save it or use a scratch register that the "
           "allocator never assigns.",
};

static const struct ra_rule_guide guide_HIDDEN_READ = {
    .title = "The op's result depends on a register that it does not claim to use.",
    .meaning = "Two runs that differed only in that register gave different results. A partial or conditional write "
               "keeps some of the old value, so it is a read too.",
    .miscompile =
        "The value is taken for dead, and its register is reused or its definition deleted before the op reads it.",
    .fix = "Add the register to the op's uses. For a partial or conditional write, make the field read-modify-write.",
};

static const struct ra_rule_guide guide_UNWRITTEN_DEF = {
    .title = "The op does not write a register that it claims always to write.",
    .meaning = "When its bytes ran, a register among its defs kept its old value.",
    .miscompile =
        "Liveness ends the old value's range at the op, and later ops read whatever the register happened to hold.",
    .fix = "Check that the encoder puts this field in the instruction. If the write is conditional, make the field "
           "read-modify-write; if the register is scratch, call it a clobber.",
};

static const struct ra_rule_guide guide_EARLY_CLOBBER = {
    .title = "The op writes a result before it has read all of its sources.",
    .meaning =
        "The op gives another result when a def shares a register with a use, and the def is not declared early.",
    .miscompile = "An allocator may give a result the register of a source that dies at the op. The expansion then "
                  "overwrites the source and reads it afterwards.",
    .fix = "Declare the def early, or reorder the expansion so that it reads every source first.",
};

static const struct ra_rule_guide guide_BAD_ENCODING = {
    .title = "The op's bytes are not the instruction that was meant.",
    .meaning = "The bytes are no valid instruction, or the op computes something else under another legal choice of "
               "registers.",
    .miscompile = "The code traps or uses the wrong register, often only when pressure pushes a value into a high "
                  "register that a short encoding cannot name.",
    .fix =
        "Correct the encoder for those registers, or limit the field to the register class that the encoding can hold.",
};

static const struct ra_rule_guide guide_SIZE_MISMATCH = {
    .title = "The size estimate differs from the encoding's length.",
    .meaning = "The estimator and the encoder disagree about this op. A backend that promises only an upper bound is "
               "at fault only when the estimate is short.",
    .miscompile = "Branch offsets and literal pools are laid out from the estimates, so a branch lands in the wrong "
                  "place or goes out of range.",
    .fix = "Make the estimator choose between short and long forms by the encoder's own conditions, or derive one from "
           "the other.",
};

static const struct ra_rule_guide guide_WRONG_VALUE = {
    .title = "After allocation an op reads another value than it read before.",
    .meaning = "On some path, the register or slot that the op reads does not hold the value that the same op read "
               "before allocation.",
    .miscompile = "This is the miscompile itself: the op computes with a stale, overwritten or undefined value.",
    .fix = "Start from the op that the notes name as overwriting the value. Look for a live range that is too short, a "
           "missing spill, reload or edge copy, a shared slot, or a clobber that the allocator did not know of.",
};

static const struct ra_rule_guide guide_BROKEN_CONSTRAINT = {
    .title = "The allocation breaks a constraint of an operand.",
    .meaning = "Tied operands are apart, an early def overlaps a use, or an operand is outside its class or its fixed "
               "register.",
    .miscompile = "The op cannot be encoded as allocated, or the machine reads or writes another register than the "
                  "allocator assumed.",
    .fix = "Make the allocator see the constraint, and insert a copy where the value's own register cannot meet it.",
};

static const struct ra_rule_guide guide_CHANGED_CODE = {
    .title = "The two sides are not the same program.",
    .meaning = "Apart from copies, spills, reloads and pure ops, something was added, lost, reordered or altered, or a "
               "function or block has no partner.",
    .miscompile = "The allocated function does other work than its source.",
    .fix = "Check that the two sides were taken directly before and after allocation. Mark ops that may be moved, "
           "repeated or dropped as pure.",
};

static const struct ra_rule_guide guide_INVALID_MIR = {
    .title = "LLVM's machine verifier rejects the MIR.",
    .meaning =
        "The file parses, but it breaks a rule of machine code, such as reading a register that nothing defines.",
    .miscompile = "Later passes rely on those rules, and may crash or emit wrong code.",
    .fix = "Read the verifier's message in the finding, and correct the pass or the edit that produced the file.",
};

static const struct ra_rule_guide guide_GAP_CHANGED = {
    .title = "A known gap no longer has the values that were accepted.",
    .meaning = "The known-gaps file accepts a finding for this op or function, but with other measured values.",
    .miscompile = "The fault has changed, so the reason for accepting it may no longer hold.",
    .fix = "Fix the fault, or review the new values and record them with `--write-gaps`.",
};

static const struct ra_rule_guide guide_GAP_STALE = {
    .title = "A known gap is gone.",
    .meaning =
        "The op or function was checked in this run, and the finding that the known-gaps file accepts did not appear.",
    .miscompile = "An entry that stays would hide the fault if it came back.",
    .fix = "Delete the entry, or run with `--write-gaps`.",
};

/* A rule without a guide does not compile. */
const struct ra_rule_guide *ra_rule_guide(enum ra_rule rule) {
#define GUIDE_OF(id, name, oracle) &guide_##id,
    static const struct ra_rule_guide *const guides[] = {RA_RULES(GUIDE_OF)};
    return guides[rule];
}
