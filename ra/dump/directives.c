/* The dump format's own directives, and an assembler's. One that could hide an op is never passed over in silence. */
#include "ra/dump/reader.h"

enum kind {
    UNKNOWN,
    IGNORED,
    DATA,
    TARGET,
    FUNCTION,
    UNTRACKED,
    REWRITE,
    EXPORT,
    TYPE,
    ENTRY_FOLLOWS,
    SIZE,
    CODE_SECTION,
    DATA_SECTION,
    SECTION,
    PREVIOUS_SECTION,
    ARM,
    THUMB,
    CODE_WIDTH,
    INSTRUCTION,
    MACRO,
    END_MACRO,
    REPEAT,
    END_REPEAT,
    CONDITION,
    INCLUDE
};

enum { LONGEST_NAME = 24 };

/* In strcmp order. */
static const struct directive {
    const char *name;
    enum kind kind;
} directives[] = {
    {"2byte", DATA},
    {"4byte", DATA},
    {"8byte", DATA},
    {"addrsig", IGNORED},
    {"addrsig_sym", IGNORED},
    {"align", IGNORED},
    {"align32", IGNORED},
    {"altmacro", IGNORED},
    {"arch", IGNORED},
    {"arch_extension", IGNORED},
    {"arm", ARM},
    {"ascii", IGNORED},
    {"asciz", IGNORED},
    {"att_syntax", IGNORED},
    {"attribute", IGNORED},
    {"balign", IGNORED},
    {"balignl", IGNORED},
    {"balignw", IGNORED},
    {"base64", IGNORED},
    {"bss", DATA_SECTION},
    {"build_version", IGNORED},
    {"bundle_align_mode", IGNORED},
    {"bundle_lock", IGNORED},
    {"bundle_unlock", IGNORED},
    {"byte", DATA},
    {"cantunwind", IGNORED},
    {"cg_profile", IGNORED},
    {"code", CODE_WIDTH},
    {"code32", IGNORED},
    {"code64", IGNORED},
    {"comm", IGNORED},
    {"cpu", IGNORED},
    {"data", DATA_SECTION},
    {"data_region", IGNORED},
    {"dc.b", DATA},
    {"dc.l", DATA},
    {"dc.w", DATA},
    {"desc", IGNORED},
    {"double", DATA},
    {"dword", DATA},
    {"eabi_attribute", IGNORED},
    {"eject", IGNORED},
    {"else", IGNORED},
    {"elseif", IGNORED},
    {"end", IGNORED},
    {"end_data_region", IGNORED},
    {"endfunc", IGNORED},
    {"endif", IGNORED},
    {"endm", END_MACRO},
    {"endmacro", END_MACRO},
    {"endr", END_REPEAT},
    {"equ", IGNORED},
    {"equiv", IGNORED},
    {"eqv", IGNORED},
    {"even", IGNORED},
    {"exitm", IGNORED},
    {"extern", IGNORED},
    {"file", IGNORED},
    {"fill", DATA},
    {"float", DATA},
    {"fnend", IGNORED},
    {"fnstart", IGNORED},
    {"force_thumb", IGNORED},
    {"fpu", IGNORED},
    {"func", IGNORED},
    {"function", FUNCTION},
    {"global", EXPORT},
    {"globl", EXPORT},
    {"gnu_attribute", IGNORED},
    {"half", DATA},
    {"handlerdata", IGNORED},
    {"hidden", IGNORED},
    {"hword", DATA},
    {"ident", IGNORED},
    {"if", CONDITION},
    {"ifb", CONDITION},
    {"ifc", CONDITION},
    {"ifdef", CONDITION},
    {"ifeq", CONDITION},
    {"ifeqs", CONDITION},
    {"ifge", CONDITION},
    {"ifgt", CONDITION},
    {"ifle", CONDITION},
    {"iflt", CONDITION},
    {"ifnb", CONDITION},
    {"ifnc", CONDITION},
    {"ifndef", CONDITION},
    {"ifne", CONDITION},
    {"ifnes", CONDITION},
    {"ifnotdef", CONDITION},
    {"incbin", INCLUDE},
    {"include", INCLUDE},
    {"indirect_symbol", IGNORED},
    {"insn", INSTRUCTION},
    {"inst", INSTRUCTION},
    {"inst.n", INSTRUCTION},
    {"inst.w", INSTRUCTION},
    {"int", DATA},
    {"intel_syntax", IGNORED},
    {"internal", IGNORED},
    {"irp", REPEAT},
    {"irpc", REPEAT},
    {"lcomm", IGNORED},
    {"line", IGNORED},
    {"linker_option", IGNORED},
    {"list", IGNORED},
    {"ln", IGNORED},
    {"loc", IGNORED},
    {"loc_label", IGNORED},
    {"local", IGNORED},
    {"long", DATA},
    {"lto_discard", IGNORED},
    {"ltorg", IGNORED},
    {"macro", MACRO},
    {"movsp", IGNORED},
    {"no_dead_strip", IGNORED},
    {"noaltmacro", IGNORED},
    {"nolist", IGNORED},
    {"object_arch", IGNORED},
    {"octa", DATA},
    {"option", IGNORED},
    {"org", IGNORED},
    {"p2align", IGNORED},
    {"p2alignl", IGNORED},
    {"p2alignw", IGNORED},
    {"pad", IGNORED},
    {"personality", IGNORED},
    {"personalityindex", IGNORED},
    {"pool", IGNORED},
    {"popsection", PREVIOUS_SECTION},
    {"prefalign", IGNORED},
    {"previous", PREVIOUS_SECTION},
    {"print", IGNORED},
    {"private_extern", IGNORED},
    {"protected", IGNORED},
    {"pseudoprobe", IGNORED},
    {"psize", IGNORED},
    {"purgem", IGNORED},
    {"pushsection", SECTION},
    {"quad", DATA},
    {"reloc", IGNORED},
    {"rep", REPEAT},
    {"rept", REPEAT},
    {"rewrite", REWRITE},
    {"rodata", DATA_SECTION},
    {"save", IGNORED},
    {"sbttl", IGNORED},
    {"section", SECTION},
    {"set", IGNORED},
    {"setfp", IGNORED},
    {"short", DATA},
    {"single", DATA},
    {"size", SIZE},
    {"skip", DATA},
    {"sleb128", IGNORED},
    {"space", DATA},
    {"stabd", IGNORED},
    {"stabn", IGNORED},
    {"stabs", IGNORED},
    {"string", IGNORED},
    {"subsection", IGNORED},
    {"subsections_via_symbols", IGNORED},
    {"symver", IGNORED},
    {"syntax", IGNORED},
    {"target", TARGET},
    {"text", CODE_SECTION},
    {"thumb", THUMB},
    {"thumb_func", ENTRY_FOLLOWS},
    {"thumb_set", IGNORED},
    {"title", IGNORED},
    {"tlsdesccall", IGNORED},
    {"tlsdescseq", IGNORED},
    {"type", TYPE},
    {"uleb128", IGNORED},
    {"unreq", IGNORED},
    {"untracked", UNTRACKED},
    {"unwind_raw", IGNORED},
    {"value", DATA},
    {"variant_cc", IGNORED},
    {"variant_pcs", IGNORED},
    {"version", IGNORED},
    {"vsave", IGNORED},
    {"warning", IGNORED},
    {"weak", EXPORT},
    {"weak_definition", IGNORED},
    {"weak_reference", IGNORED},
    {"weakref", IGNORED},
    {"word", DATA},
    {"xword", DATA},
    {"zero", DATA},
    {"zerofill", IGNORED},
};

static int compare_directive(const void *name, const void *row) {
    const char *a = name, *b = ((const struct directive *)row)->name;
    return a[0] != b[0] ? (unsigned char)a[0] - (unsigned char)b[0] : strcmp(a, b);
}

/* Takes the directive's name, with its dot, off the statement. */
static struct ra_view take_name(struct ra_view *statement) {
    struct ra_view name = {statement->at, 0};
    while (name.length < statement->length && !ra_is_blank(name.at[name.length]) && name.at[name.length] != '"')
        name.length++;
    *statement = ra_view_trim(ra_view_after(*statement, name.length));
    return name;
}

static enum kind kind_of(struct ra_view name) {
    if (ra_view_starts(name, ".cfi_") || ra_view_starts(name, ".seh_") || ra_view_starts(name, ".cv_"))
        return IGNORED;
    if (name.length > LONGEST_NAME)
        return UNKNOWN;
    char lower[LONGEST_NAME] = {};
    for (size_t i = 1; i < name.length; i++)
        lower[i - 1] = ra_lower(name.at[i]);
    const struct directive *row =
        bsearch(lower, directives, RA_COUNT_OF(directives), sizeof *directives, compare_directive);
    return row ? row->kind : UNKNOWN;
}

bool ra_is_data_directive(struct ra_view statement) {
    return ra_view_starts(statement, ".") && kind_of(take_name(&statement)) == DATA;
}

/* The fewest insertions, deletions and changes of a letter that turn one into the other. */
static size_t edit_distance(struct ra_view typed, const char *word) {
    size_t row[LONGEST_NAME + 1], length = strlen(word);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < typed.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (ra_lower(typed.at[i]) != word[j - 1]);
            size_t moved = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = changed < moved ? changed : moved;
        }
    }
    return row[length];
}

static bool read_unknown(struct ra_reader *reader, struct ra_view name, struct ra_view statement) {
    static const char *const own[] = {".target", ".function", ".untracked", ".rewrite"};
    for (size_t i = 0; i < RA_COUNT_OF(own) && name.length <= LONGEST_NAME; i++)
        if (edit_distance(name, own[i]) <= 2)
            return ra_reader_fail(reader, "unknown directive `%.*s`; did you mean `%s`?", RA_QUOTE(name), own[i]);
    return ra_reader_add_op(reader, statement, "this directive is not known, and may emit code") != nullptr;
}

static bool read_target(struct ra_reader *reader, struct ra_view operands) {
    struct ra_dump *dump = reader->dump;
    struct ra_view name = ra_view_take_word(&operands);
    if (!name.length || operands.length)
        return ra_reader_fail(reader, "`.target` takes one name");
    if (dump->target && !ra_view_is(name, dump->target))
        return ra_reader_fail(reader, "a file has one target, and line %u says `%s`", dump->target_line, dump->target);
    if (dump->target)
        return true;
    if (dump->ops.count)
        return ra_reader_fail(reader, "`.target` must come before the first op, which is on line %u",
                              dump->ops.at[0].line);
    dump->target_line = reader->line;
    dump->target = ra_reader_fold(reader, name, &name) ? ra_reader_keep(reader, name) : nullptr;
    return dump->target != nullptr;
}

static bool read_function(struct ra_reader *reader, struct ra_view name) {
    if (!name.length)
        return ra_reader_fail(reader, "`.function` needs a name");
    return ra_reader_open_function(reader, name, RA_SCOPE_DECLARED);
}

static bool declare_entry(struct ra_reader *reader, struct ra_view name) {
    return ra_reader_had_memory(reader, ra_names_intern(&reader->assembly.entries, name.at, name.length) != RA_NONE);
}

static bool read_exports(struct ra_reader *reader, struct ra_view names) {
    while (names.length)
        if (!declare_entry(reader, ra_view_take_until(&names, ',')))
            return false;
    return true;
}

static bool read_type(struct ra_reader *reader, struct ra_view operands) {
    struct ra_view name = ra_view_take_until(&operands, ',');
    return !(ra_view_find(operands, "func") || ra_view_find(operands, "FUNC")) || declare_entry(reader, name);
}

static void read_size(struct ra_reader *reader, struct ra_view operands) {
    const char *open = reader->scope == RA_SCOPE_NONE ? nullptr : ra_vec_last(&reader->dump->functions)->name;
    if (open && ra_view_equal(ra_view_take_until(&operands, ','), ra_view_of(open)))
        ra_reader_close_function(reader);
}

static bool names_data_section(struct ra_view operands) {
    struct ra_view name = ra_view_take_until(&operands, ',');
    struct ra_view flags = ra_view_take_until(&operands, ',');
    return !ra_view_find(name, ".text") && !ra_view_find(flags, "x");
}

static void enter_section(struct ra_assembly_state *state, bool is_data) {
    state->was_in_data = state->in_data;
    state->in_data = is_data;
}

static bool read_macro(struct ra_reader *reader, struct ra_view operands) {
    reader->assembly.skipped = (struct ra_skipped_body){1, reader->line, true};
    struct ra_view word = ra_view_take_word(&operands), name;
    return ra_reader_fold(reader, ra_view_take_until(&word, ','), &name) &&
           ra_reader_had_memory(reader, ra_names_intern(&reader->assembly.macros, name.at, name.length) != RA_NONE);
}

static void nest(struct ra_skipped_body *body, enum kind kind) {
    body->depth += kind == (body->is_macro ? MACRO : REPEAT);
    body->depth -= kind == (body->is_macro ? END_MACRO : END_REPEAT);
}

static bool leave_unread(struct ra_reader *reader, struct ra_view statement, const char *why) {
    reader->dump->has_macros = true;
    return ra_reader_add_op(reader, statement, why) != nullptr;
}

/* Those that only change how later lines are read. */
static void set_state(struct ra_assembly_state *state, enum kind kind, struct ra_view operands) {
    if (kind == CODE_SECTION || kind == DATA_SECTION)
        enter_section(state, kind == DATA_SECTION);
    else if (kind == SECTION)
        enter_section(state, names_data_section(operands));
    else if (kind == PREVIOUS_SECTION)
        enter_section(state, state->was_in_data);
    else if (kind == ARM || kind == THUMB || kind == ENTRY_FOLLOWS || kind == CODE_WIDTH)
        state->is_a32 = kind == ARM || (kind == CODE_WIDTH && ra_view_is(operands, "32"));
    state->entry_follows |= kind == ENTRY_FOLLOWS && !operands.length;
}

bool ra_read_directive(struct ra_reader *reader, struct ra_view statement) {
    struct ra_assembly_state *state = &reader->assembly;
    struct ra_view operands = statement;
    struct ra_view name = take_name(&operands);
    enum kind kind = kind_of(name);
    if (state->skipped.depth) {
        nest(&state->skipped, kind);
        return true;
    }
    state->saw_directive |= kind == CODE_SECTION || kind == SECTION || kind == EXPORT || kind == TYPE || kind == THUMB;
    switch (kind) {
    case UNKNOWN:
        return read_unknown(reader, name, statement);
    case TARGET:
        return read_target(reader, operands);
    case FUNCTION:
        return read_function(reader, operands);
    case UNTRACKED:
        return ra_read_untracked(reader, operands);
    case REWRITE:
        return ra_read_rewrite(reader, operands);
    case DATA:
        return state->in_data || ra_reader_add_datum(reader, statement, RA_NO_ADDRESS);
    case EXPORT:
        return read_exports(reader, operands);
    case TYPE:
        return read_type(reader, operands);
    case SIZE:
        read_size(reader, operands);
        return true;
    case INSTRUCTION:
        return ra_reader_add_op(reader, statement, nullptr) != nullptr;
    case MACRO:
        return read_macro(reader, operands);
    case REPEAT:
        state->skipped = (struct ra_skipped_body){1, reader->line, false};
        return leave_unread(reader, statement, "repetitions are not expanded");
    case CONDITION:
        return leave_unread(reader, statement, "conditions are not evaluated");
    case INCLUDE:
        return leave_unread(reader, statement, "included files are not read");
    case END_MACRO:
    case END_REPEAT:
        return ra_reader_fail(reader, "`%.*s` closes nothing", RA_QUOTE(name));
    default:
        set_state(state, kind, operands);
        return true;
    }
}
