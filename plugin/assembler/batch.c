/* LLVM-C assembles only as part of compiling, so a batch is the inline assembly of an empty module. The texts lie one
 * after another in one section, which opens with a table of where each begins and ends. A diagnostic's line number says
 * which text is bad; the rest are then assembled again, since an error leaves the layout in doubt. */
#include "plugin/assembler/batch.h"

#include "oracle/execution/machine.h"
#include "ra/dump/view.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

#define SECTION ".racheck"

enum { ENTRY_SIZE = 12 };

struct batch {
    struct batcher *batcher;
    struct piece **pieces;
    uint32_t count;
    struct ra_text source;
    uint32_t counted_bytes, counted_lines;
    ra_ids lines;     /* for each piece, the first line of its text and the one after its last */
    bool has_culprit; /* some piece has failed */
    char stray_error[sizeof((struct piece *)0)->error];
};

static bool is_word_character(char c) {
    return ra_is_letter(c) || ra_is_digit(c) || c == '_' || c == '.' || c == '$';
}

const char *next_word(const char **rest, size_t *length) {
    const char *word = *rest;
    while (*word && (!is_word_character(*word) || *word == '$'))
        word++;
    for (*rest = word; is_word_character(**rest);)
        ++*rest;
    *length = (size_t)(*rest - word);
    return *word ? word : nullptr;
}

static void mark_line(struct batch *batch) {
    for (; batch->counted_bytes < batch->source.length; batch->counted_bytes++)
        batch->counted_lines += batch->source.at[batch->counted_bytes] == '\n';
    batch->batcher->failed |= !ra_vec_push(&batch->lines, batch->counted_lines + 1);
}

static void write_near_symbols(struct batch *batch, const char *text, uint32_t index) {
    size_t length = 0;
    for (const char *word; (word = next_word(&text, &length));)
        if (ra_names_find(&batch->batcher->undefined, word, length) != RA_NONE)
            ra_text_printf(&batch->source, ".set %.*s, .Lracheck_near%u\n", (int)length, word, index);
}

bool is_local_reference(const char *word, size_t length) {
    return length > 1 && strspn(word, "0123456789") == length - 1 && strchr("bf", word[length - 1]);
}

/* Defines each numeric label that the text looks for in one direction. Any that it defines itself is nearer. */
static void write_local_labels(struct batch *batch, const struct piece *piece, char direction) {
    const char *rest = piece->text;
    size_t length = 0;
    for (const char *word; (word = next_word(&rest, &length));)
        if (is_local_reference(word, length) && word[length - 1] == direction)
            ra_text_printf(&batch->source,
                           piece->has_near_symbols ? "%.*s:\n.space 8\n"
                                                   : ".pushsection .far,\"ax\"\n%.*s:\n.popsection\n",
                           (int)length - 1, word);
}

static void write_piece(struct batch *batch, uint32_t index) {
    const struct piece *piece = batch->pieces[index];
    const struct dialect *dialect = batch->batcher->dialect;
    struct ra_text *source = &batch->source;
    write_local_labels(batch, piece, 'b');
    ra_text_printf(source, ".balign 16, 0\n.Lracheck_code%u:\n", index);
    mark_line(batch);
    if (piece->has_near_symbols)
        write_near_symbols(batch, piece->text, index);
    if (piece->condition[0])
        ra_text_printf(source, "it %s\n", piece->condition);
    ra_text_printf(source, ".Lracheck_start%u:\n%s\n", index, piece->text);
    mark_line(batch);
    ra_text_printf(source, ".Lracheck_end%u:\n", index);
    /* These use up an IT block that the text leaves open, whether or not they are valid in it. */
    if (dialect->has_it_blocks && strcasestr(piece->text, "it"))
        ra_text_put(source, "bkpt\nbkpt\nbkpt\nbkpt\n");
    if (dialect->has_it_blocks && strchr(piece->text, '='))
        ra_text_put(source, ".ltorg\n");
    if (piece->has_near_symbols)
        ra_text_printf(source, ".space 8\n.balign 8, 0\n.Lracheck_near%u:\n", index);
    write_local_labels(batch, piece, 'f');
}

static void write_source(struct batch *batch) {
    struct ra_text *source = &batch->source;
    ra_text_put(source, ".section " SECTION ",\"ax\"\n.Lracheck:\n");
    for (uint32_t i = 0; i < batch->count; i++)
        ra_text_printf(source,
                       ".long .Lracheck_code%u-.Lracheck, .Lracheck_start%u-.Lracheck, .Lracheck_end%u-.Lracheck\n", i,
                       i, i);
    if (batch->batcher->dialect->before)
        ra_text_printf(source, "%s\n", batch->batcher->dialect->before);
    for (uint32_t i = 0; i < batch->count; i++)
        write_piece(batch, i);
    batch->batcher->failed |= source->failed;
}

static void fail_piece(struct batch *batch, struct piece *piece, struct ra_view message) {
    if (!piece->failed)
        snprintf(piece->error, sizeof piece->error, "%.*s", (int)message.length, message.at);
    batch->has_culprit = piece->failed = true;
}

static void note_undefined(struct batch *batch, const char *name, size_t length) {
    batch->batcher->failed |= ra_names_intern(&batch->batcher->undefined, name, length) == RA_NONE;
}

/* `message` is "<inline asm>:LINE:COLUMN: what" or "<unknown>:0: what". */
static void blame(struct batch *batch, struct ra_view message) {
    static const char temporary[] = "undefined temporary symbol ";
    ra_view_take_until(&message, ':');
    unsigned long line = strtoul(ra_view_take_until(&message, ':').at, nullptr, 10);
    if (line)
        ra_view_take_until(&message, ':');
    if (ra_view_starts(message, temporary)) {
        note_undefined(batch, message.at + strlen(temporary), message.length - strlen(temporary));
        return;
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        if (line >= batch->lines.at[2 * (size_t)i] && line < batch->lines.at[2 * (size_t)i + 1]) {
            fail_piece(batch, batch->pieces[i], message);
            return;
        }
    }
    if (!batch->stray_error[0])
        snprintf(batch->stray_error, sizeof batch->stray_error, "%.*s", (int)message.length, message.at);
}

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *batch) {
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    struct ra_view message = {description, strcspn(description, "\n")};
    /* The fixes that this announces come as notes, one for each encoding that nearly fits. */
    const char *lead_in = ra_view_find(message, ", any one of the following");
    blame(batch, lead_in ? ra_view_between(message.at, lead_in) : message);
    LLVMDisposeMessage(description);
}

/* NULL, with `stray_error` set, if LLVM gives no object. */
static LLVMMemoryBufferRef compile(struct batch *batch, LLVMContextRef context) {
    const struct dialect *dialect = batch->batcher->dialect;
    LLVMTargetRef target = nullptr;
    LLVMMemoryBufferRef object = nullptr;
    char *message = nullptr;
    if (!LLVMGetTargetFromTriple(dialect->triple, &target, &message)) {
        LLVMTargetMachineRef machine =
            LLVMCreateTargetMachine(target, dialect->triple, dialect->cpu, dialect->features, LLVMCodeGenLevelNone,
                                    LLVMRelocStatic, LLVMCodeModelDefault);
        LLVMModuleRef module = LLVMModuleCreateWithNameInContext("racheck", context);
        LLVMSetTarget(module, dialect->triple);
        LLVMSetModuleInlineAsm2(module, batch->source.at, batch->source.length);
        LLVMContextSetDiagnosticHandler(context, on_diagnostic, batch);
        LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object);
        LLVMDisposeModule(module);
        LLVMDisposeTargetMachine(machine);
    }
    if (message)
        snprintf(batch->stray_error, sizeof batch->stray_error, "%s", message);
    LLVMDisposeMessage(message);
    return object;
}

/* False if the table is not as it was written. */
static bool read_pieces(struct batch *batch, const char *section, uint64_t size) {
    if (size < (uint64_t)batch->count * ENTRY_SIZE)
        return false;
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint8_t *entry = (const uint8_t *)section + (size_t)i * ENTRY_SIZE;
        uint64_t code = ra_bytes_get(entry, 4), start = ra_bytes_get(entry + 4, 4), end = ra_bytes_get(entry + 8, 4);
        if (!code || code > start || start > end || end > size)
            return false;
        struct piece *piece = batch->pieces[i];
        piece->code = batch->batcher->code.length;
        piece->length = (uint32_t)(end - code);
        piece->size = (uint32_t)(end - start);
        ra_text_append(&batch->batcher->code, section + code, piece->length);
    }
    return true;
}

static void read_symbols(struct batch *batch, LLVMBinaryRef binary, LLVMSectionIteratorRef section) {
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        const char *name = LLVMGetSymbolName(symbol);
        if (name && !LLVMGetSectionContainsSymbol(section, symbol) && strcmp(name, "racheck") != 0)
            note_undefined(batch, name, strlen(name));
    }
    LLVMDisposeSymbolIterator(symbol);
}

static bool read_object(struct batch *batch, LLVMMemoryBufferRef object) {
    char *message = nullptr;
    LLVMBinaryRef binary = LLVMCreateBinary(object, nullptr, &message);
    LLVMDisposeMessage(message);
    if (!binary)
        return false;
    bool is_read = false;
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; section && !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        if (!name || strcmp(name, SECTION) != 0)
            continue;
        read_symbols(batch, binary, section);
        is_read = read_pieces(batch, LLVMGetSectionContents(section), LLVMGetSectionSize(section));
    }
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(binary);
    return is_read;
}

/* True if every piece has its code. */
static bool try_batch(struct batch *batch) {
    write_source(batch);
    bool is_read = false;
    if (!batch->batcher->failed) {
        LLVMContextRef context = LLVMContextCreate();
        LLVMMemoryBufferRef object = compile(batch, context);
        if (object) {
            is_read = read_object(batch, object);
            LLVMDisposeMemoryBuffer(object);
        }
        LLVMContextDispose(context);
    }
    ra_text_free(&batch->source);
    ra_vec_free(&batch->lines);
    return is_read && !batch->has_culprit && !batch->stray_error[0];
}

/* Moves the pieces that are still in the running to the front, and counts them. */
static uint32_t gather(struct piece **pieces, uint32_t count, bool (*is_out)(const struct piece *piece)) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct piece *piece = pieces[i];
        if (is_out(piece))
            continue;
        pieces[i] = pieces[kept];
        pieces[kept++] = piece;
    }
    return kept;
}

static bool has_failed(const struct piece *piece) {
    return piece->failed;
}

static bool is_alone(const struct piece *piece) {
    return piece->is_alone;
}

/* False if an error could be pinned on no one piece. */
static bool assemble_together(struct batcher *batcher, struct piece **pieces, uint32_t count) {
    while ((count = gather(pieces, count, has_failed)) && !batcher->failed) {
        struct batch batch = {.batcher = batcher, .pieces = pieces, .count = count};
        if (try_batch(&batch))
            return true;
        if (!batch.has_culprit && count > 1)
            return false;
        if (!batch.has_culprit)
            fail_piece(&batch, pieces[0], ra_view_of(batch.stray_error[0] ? batch.stray_error : "it is incomplete"));
    }
    return true;
}

void assemble_pieces(struct batcher *batcher, struct piece **pieces, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        pieces[i]->failed = false;
    uint32_t together = gather(pieces, count, is_alone);
    for (uint32_t i = assemble_together(batcher, pieces, together) ? together : 0; i < count; i++)
        assemble_together(batcher, pieces + i, 1);
    batcher->failed |= batcher->code.failed;
}
