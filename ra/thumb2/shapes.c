/* Each list has every kind of operand that its family takes, and the constants on either side of each limit at which
 * the encoding changes. */
#include "ra/thumb2/shapes.h"

#include "ra/status.h"
#include "ra/thumb2/spelling.h"

#define S .sets_flags = true
#define WIDE .width = T2_WIDE
#define BANG .writeback = true
#define CONSTANT(value) .mode = T2_MODE_CONSTANT, .constant = (value)
#define REGISTER .mode = T2_MODE_REGISTER
#define SHIFT(kind, by) .shift = T2_SHIFT_##kind, .amount = (by)
#define OFFSET(value) .mode = T2_MODE_OFFSET, .constant = (value)
#define POST(value) .mode = T2_MODE_POST, .constant = (value), BANG
#define INDEX .mode = T2_MODE_INDEX
#define LABEL .mode = T2_MODE_LABEL, .symbol = "label"
#define PIN(...) .pinned = {__VA_ARGS__}
#define SMALL(...) .small = {__VA_ARGS__}
#define LIST(length) .list_length = (length)

/* What may be the last operand of a data-processing op. `...` ends each shape. */
#define FLEXIBLE(...) \
    {CONSTANT(0), __VA_ARGS__}, {CONSTANT(7), __VA_ARGS__}, {CONSTANT(255), __VA_ARGS__}, \
        {CONSTANT(0xff000), __VA_ARGS__}, {REGISTER, __VA_ARGS__}, { \
        REGISTER, WIDE, __VA_ARGS__ \
    }
#define SHIFTED(...) \
    {REGISTER, SHIFT(LSL, 3), __VA_ARGS__}, {REGISTER, SHIFT(ASR, 32), __VA_ARGS__}, { \
        REGISTER, SHIFT(RRX, 0), __VA_ARGS__ \
    }
#define ACCESSES \
    {OFFSET(0)}, {OFFSET(31)}, {OFFSET(32)}, {OFFSET(62)}, {OFFSET(124)}, {OFFSET(128)}, {OFFSET(4092)}, {OFFSET(-4)}, \
        {OFFSET(4), WIDE}, {OFFSET(4), BANG}, {POST(-4)}, {INDEX}, {INDEX, SHIFT(LSL, 2)}, \
        {OFFSET(1020), PIN(0, T2_SP)}, {OFFSET(1024), PIN(0, T2_SP)}, { \
        OFFSET(-4), BANG, PIN(0, T2_SP) \
    }
#define LITERALS \
    {OFFSET(8), PIN(0, T2_PC)}, {OFFSET(-8), PIN(0, T2_PC)}, { \
        LABEL \
    }
#define DUALS \
    {OFFSET(0)}, {OFFSET(-1020)}, {OFFSET(8), BANG}, {POST(8)}, { \
        OFFSET(8), PIN(0, 0, T2_SP) \
    }
#define LISTS \
    {LIST(2)}, {LIST(2), BANG}, {LIST(4), BANG}, {LIST(3), BANG, WIDE}, { \
        LIST(3), BANG, PIN(T2_SP) \
    }

typedef const struct t2_shape shapes[];

// clang-format off
static shapes plain = {{0}};
static shapes either_width = {{0}, {WIDE}};
static shapes add = {
    FLEXIBLE(), FLEXIBLE(S), SHIFTED(), SHIFTED(S), {CONSTANT(8), S}, {CONSTANT(4095)}, {CONSTANT(-5), S},
    {CONSTANT(1020), PIN(0, T2_SP)}, {CONSTANT(1024), PIN(0, T2_SP)}, {CONSTANT(508), PIN(T2_SP, T2_SP)},
    {CONSTANT(512), PIN(T2_SP, T2_SP)}, {REGISTER, PIN(0, T2_SP)}, {REGISTER, PIN(T2_SP, T2_SP)},
    {CONSTANT(8), PIN(0, T2_PC)}};
static shapes add_pc = {{PIN(0, T2_PC)}, {PIN(T2_PC)}};
static shapes add_wide = {{.constant = 4095}, {.constant = 4, PIN(0, T2_SP)}, {.constant = 4, PIN(0, T2_PC)}};
static shapes alu = {FLEXIBLE(), FLEXIBLE(S), SHIFTED(), SHIFTED(S)};
static shapes unary = {{0}, {S}};
static shapes move = {
    FLEXIBLE(), FLEXIBLE(S), {CONSTANT(0xffff)}, {CONSTANT(-2)}, {REGISTER, PIN(0, T2_SP)}, {REGISTER, PIN(T2_SP)},
    {REGISTER, PIN(0, T2_PC)}, {REGISTER, PIN(T2_PC)}};
static shapes move_half = {{.constant = 0x1234}, {.symbol = ":lower16:label"}};
static shapes compare = {FLEXIBLE(), SHIFTED()};
static shapes shift = {
    {CONSTANT(1)}, {CONSTANT(31), S}, {CONSTANT(2), S, WIDE}, {REGISTER}, {REGISTER, S}, {REGISTER, S, WIDE}};
static shapes address = {{LABEL}, {CONSTANT(1020)}, {CONSTANT(1024)}, {CONSTANT(-8)}};
static shapes extend = {{0}, {SHIFT(ROR, 8)}};
static shapes extend_short = {{0}, {WIDE}, {SHIFT(ROR, 16)}};
static shapes pack_bottom = {{0}, {SHIFT(LSL, 16)}};
static shapes pack_top = {{SHIFT(ASR, 16)}, {SHIFT(ASR, 32)}};
static shapes saturate = {{SMALL(8)}, {SMALL(16), SHIFT(LSL, 4)}, {SMALL(12), SHIFT(ASR, 4)}};
static shapes eight = {{SMALL(8)}};
static shapes bitfield = {{SMALL(4, 8)}, {SMALL(31, 1)}};
static shapes load = {ACCESSES, LITERALS};
static shapes load_word = {
    ACCESSES, LITERALS, {LABEL, .width = T2_NARROW}, {.mode = T2_MODE_POOL, .symbol = "label"},
    {POST(4), PIN(T2_PC, T2_SP)}, {INDEX, SHIFT(LSL, 2), PIN(T2_PC)}};
static shapes store = {ACCESSES};
static shapes load_dual = {DUALS, {OFFSET(8), PIN(0, 0, T2_PC)}, {LABEL}};
static shapes store_dual = {DUALS};
static shapes no_offset = {{OFFSET(0)}};
static shapes small_offset = {{OFFSET(0)}, {OFFSET(252)}};
static shapes preload = {{OFFSET(0)}, {OFFSET(-8)}, {INDEX, SHIFT(LSL, 2)}, {OFFSET(8), PIN(T2_PC)}, {LABEL}};
static shapes load_list = {LISTS, {LIST(3), BANG, PIN(T2_SP), .last = T2_PC}, {LIST(2), .last = T2_PC}};
static shapes store_list = {LISTS};
static shapes pop = {{LIST(1)}, {LIST(4)}, {LIST(2), WIDE}, {LIST(3), .last = T2_LR}, {LIST(3), .last = T2_PC}};
static shapes push = {{LIST(1)}, {LIST(4)}, {LIST(2), WIDE}, {LIST(3), .last = T2_LR}};
static shapes branch = {{LABEL}, {LABEL, WIDE}, {LABEL, .width = T2_NARROW}};
static shapes call = {{LABEL}, {.mode = T2_MODE_LABEL, .symbol = ".L1"}};
static shapes label = {{LABEL}};
static shapes table_byte = {{INDEX}, {INDEX, PIN(T2_PC)}};
static shapes table_half = {{INDEX, SHIFT(LSL, 1)}, {INDEX, SHIFT(LSL, 1), PIN(T2_PC)}};
static shapes if_then = {{SMALL(T2_IF_EQ, 1)}, {SMALL(T2_IF_LT, 3)}, {SMALL(T2_IF_HI, 10)}};
static shapes barrier = {{SMALL(T2_BARRIER_SY)}};
static shapes undefined = {{.constant = 255}, {.constant = 256}, {WIDE}};
static shapes interrupts = {{SMALL(T2_MASK_INTERRUPTS)}, {SMALL(T2_MASK_FAULTS)}};
static shapes read_special = {
    {SMALL(T2_SPECIAL_APSR)}, {SMALL(T2_SPECIAL_IPSR)}, {SMALL(T2_SPECIAL_MSP)}, {SMALL(T2_SPECIAL_CONTROL)}};
static shapes write_special = {
    {SMALL(T2_SPECIAL_APSR, T2_PART_NZCVQ)}, {SMALL(T2_SPECIAL_APSR, T2_PART_GE)},
    {SMALL(T2_SPECIAL_APSR, T2_PART_NZCVQ | T2_PART_GE)}, {SMALL(T2_SPECIAL_MSP)}, {SMALL(T2_SPECIAL_CONTROL)}};
static shapes coprocessor = {{SMALL(7, 1, 2)}};
static shapes coprocessor_memory = {
    {SMALL(7, 1), OFFSET(8)}, {SMALL(7, 1), OFFSET(-8), BANG}, {SMALL(7, 1), POST(8)},
    {SMALL(7, 1), .mode = T2_MODE_OPTION, .constant = 3}};
static shapes float_constant = {{.constant = 0x70}, {.constant = 0xc1}};
static shapes lane = {{SMALL(0)}, {SMALL(1)}};
static shapes float_load = {{OFFSET(0)}, {OFFSET(-1020)}, {OFFSET(8), PIN(0, T2_SP)}, LITERALS};
static shapes float_store = {{OFFSET(0)}, {OFFSET(-1020)}, {OFFSET(8), PIN(0, T2_SP)}};
static shapes float_list = {{LIST(1)}, {LIST(4)}, {LIST(3), BANG}, {LIST(2), BANG, PIN(T2_SP)}};
static shapes float_list_down = {{LIST(1), BANG}, {LIST(3), BANG}, {LIST(2), BANG, PIN(T2_SP)}};
static shapes float_stack = {{LIST(1)}, {LIST(8)}};
static shapes selection = {{SMALL(T2_IF_GT)}};
static shapes selection_of_two = {{SMALL(T2_IF_GT)}, {SMALL(T2_IF_EQ), PIN(0, T2_ZR)}};
static shapes long_shift = {{CONSTANT(3)}, {REGISTER}};
static shapes long_shift_right = {{CONSTANT(32)}};
static shapes vector_memory = {{OFFSET(0)}, {OFFSET(-16), BANG}, {POST(16)}};
static shapes interleave_2 = {{LIST(2)}, {LIST(2), BANG}};
static shapes interleave_4 = {{LIST(4)}, {LIST(4), BANG}};
// clang-format on

#define ALL(list) {list, RA_COUNT_OF(list)}

/* A family that is left out has no shapes, so the oracle reports its opcodes as uncovered. */
static const struct t2_shapes by_family[T2_FAMILY_COUNT] = {
    [T2_FAMILY_PLAIN] = ALL(plain),
    [T2_FAMILY_UNCONDITIONAL] = ALL(plain),
    [T2_FAMILY_SHORT] = ALL(plain),
    [T2_FAMILY_PAIR] = ALL(plain),
    [T2_FAMILY_ADD] = ALL(add),
    [T2_FAMILY_ADD_PC] = ALL(add_pc),
    [T2_FAMILY_ADD_WIDE] = ALL(add_wide),
    [T2_FAMILY_ALU] = ALL(alu),
    [T2_FAMILY_UNARY] = ALL(unary),
    [T2_FAMILY_MOVE] = ALL(move),
    [T2_FAMILY_MOVE_NOT] = ALL(alu),
    [T2_FAMILY_MOVE_HALF] = ALL(move_half),
    [T2_FAMILY_COMPARE] = ALL(compare),
    [T2_FAMILY_SHIFT] = ALL(shift),
    [T2_FAMILY_ADDRESS] = ALL(address),
    [T2_FAMILY_MULTIPLY] = ALL(plain),
    [T2_FAMILY_MULTIPLY_SHORT] = ALL(plain),
    [T2_FAMILY_REVERSE] = ALL(either_width),
    [T2_FAMILY_EXTEND] = ALL(extend),
    [T2_FAMILY_EXTEND_SHORT] = ALL(extend_short),
    [T2_FAMILY_PACK_BOTTOM] = ALL(pack_bottom),
    [T2_FAMILY_PACK_TOP] = ALL(pack_top),
    [T2_FAMILY_SATURATE] = ALL(saturate),
    [T2_FAMILY_SATURATE_HALVES] = ALL(eight),
    [T2_FAMILY_BITFIELD] = ALL(bitfield),
    [T2_FAMILY_LOAD] = ALL(load),
    [T2_FAMILY_LOAD_WORD] = ALL(load_word),
    [T2_FAMILY_STORE] = ALL(store),
    [T2_FAMILY_STORE_WORD] = ALL(store),
    [T2_FAMILY_LOAD_DUAL] = ALL(load_dual),
    [T2_FAMILY_STORE_DUAL] = ALL(store_dual),
    [T2_FAMILY_UNPRIVILEGED] = ALL(small_offset),
    [T2_FAMILY_EXCLUSIVE] = ALL(no_offset),
    [T2_FAMILY_EXCLUSIVE_WORD] = ALL(small_offset),
    [T2_FAMILY_PRELOAD] = ALL(preload),
    [T2_FAMILY_LOAD_LIST] = ALL(load_list),
    [T2_FAMILY_STORE_LIST] = ALL(store_list),
    [T2_FAMILY_POP] = ALL(pop),
    [T2_FAMILY_PUSH] = ALL(push),
    [T2_FAMILY_BRANCH] = ALL(branch),
    [T2_FAMILY_CALL] = ALL(call),
    [T2_FAMILY_EXCHANGE] = ALL(plain),
    [T2_FAMILY_COMPARE_BRANCH] = ALL(label),
    [T2_FAMILY_TABLE_BYTE] = ALL(table_byte),
    [T2_FAMILY_TABLE_HALF] = ALL(table_half),
    [T2_FAMILY_IF_THEN] = ALL(if_then),
    [T2_FAMILY_HINT] = ALL(either_width),
    [T2_FAMILY_DEBUG] = ALL(eight),
    [T2_FAMILY_BARRIER] = ALL(barrier),
    [T2_FAMILY_SUPERVISOR] = ALL(plain),
    [T2_FAMILY_BREAKPOINT] = ALL(plain),
    [T2_FAMILY_UNDEFINED] = ALL(undefined),
    [T2_FAMILY_INTERRUPTS] = ALL(interrupts),
    [T2_FAMILY_READ_SPECIAL] = ALL(read_special),
    [T2_FAMILY_WRITE_SPECIAL] = ALL(write_special),
    [T2_FAMILY_COPROCESSOR] = ALL(coprocessor),
    [T2_FAMILY_COPROCESSOR_MEMORY] = ALL(coprocessor_memory),
    [T2_FAMILY_FIXED_POINT] = ALL(eight),
    [T2_FAMILY_FLOAT_CONSTANT] = ALL(float_constant),
    [T2_FAMILY_SINGLES] = ALL(plain),
    [T2_FAMILY_LANE] = ALL(lane),
    [T2_FAMILY_FLOAT_LOAD] = ALL(float_load),
    [T2_FAMILY_FLOAT_STORE] = ALL(float_store),
    [T2_FAMILY_FLOAT_LIST] = ALL(float_list),
    [T2_FAMILY_FLOAT_LIST_DOWN] = ALL(float_list_down),
    [T2_FAMILY_FLOAT_STACK] = ALL(float_stack),
    [T2_FAMILY_SELECT] = ALL(selection),
    [T2_FAMILY_LONG_SHIFT] = ALL(long_shift),
    [T2_FAMILY_LONG_SHIFT_RIGHT] = ALL(long_shift_right),
    [T2_FAMILY_LOOP] = ALL(label),
    [T2_FAMILY_REDUCE] = ALL(plain),
    [T2_FAMILY_VECTOR_MEMORY] = ALL(vector_memory),
    [T2_FAMILY_INTERLEAVE_2] = ALL(interleave_2),
    [T2_FAMILY_INTERLEAVE_4] = ALL(interleave_4),
};

struct t2_shapes ra_thumb2_shapes_of(enum t2_opcode opcode) {
    if (opcode == T2_CSEL || opcode == T2_CSINC || opcode == T2_CSINV || opcode == T2_CSNEG)
        return (struct t2_shapes)ALL(selection_of_two);
    return by_family[ra_thumb2_rows[opcode].family];
}
