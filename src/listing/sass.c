#include "listing/sass.h"

#include "base/words.h"

#include <stdlib.h>
#include <string.h>

#define PTX_PSEUDO_FILE ".nv_debug_ptx_txt"

typedef struct {
    GHashTable *kernels;
    Sources *sources;
    GStringChunk *strings;
    GHashTable *files; /* path as printed -> 1 + index */

    Kernel *kernel;
    GString *function; /* the symbol last declared as one */
    GArray *chain;     /* Frame: the -gi comments since the last instruction, innermost first */
    uint32_t ptx_line;
    FrameId frame;
    bool has_ptx_lines; /* else the source comments are all there is */
} Reader;

static void forget_place(Reader *reader)
{
    reader->ptx_line = 0;
    reader->frame = NO_FRAME;
    g_array_set_size(reader->chain, 0);
}

static uint32_t file_index(Reader *reader, const char *path)
{
    unsigned file = GPOINTER_TO_UINT(g_hash_table_lookup(reader->files, path));
    if (!file) {
        file = sources_add_file(reader->sources, path) + 1;
        g_hash_table_insert(reader->files, g_strdup(path), GUINT_TO_POINTER(file));
    }
    return file - 1;
}

/* `place` is what follows `//## File "`. */
static void read_place(Reader *reader, char *place)
{
    char *end = strstr(place, "\", line ");
    if (!end)
        return;
    *end = '\0';
    uint32_t line = (uint32_t)strtoul(end + strlen("\", line "), NULL, 10);
    const Ptx *ptx = reader->kernel->module->ptx;
    if (after_prefix(place, PTX_PSEUDO_FILE)) {
        reader->ptx_line = line < ptx->lines->len ? line : 0;
        reader->frame = ptx->has_places ? ptx_line(ptx, line)->frame : reader->frame;
    } else if (!ptx->has_places || !reader->has_ptx_lines) {
        Frame frame = {.file = file_index(reader, place), .line = line};
        g_array_append_val(reader->chain, frame);
    }
}

static void close_chain(Reader *reader)
{
    if (reader->chain->len)
        reader->frame = NO_FRAME;
    for (unsigned i = reader->chain->len; i-- > 0;) {
        Frame frame = g_array_index(reader->chain, Frame, i);
        frame.caller = reader->frame;
        reader->frame = sources_add_frame(reader->sources, frame);
    }
    g_array_set_size(reader->chain, 0);
}

static void read_instruction(Reader *reader, char *line)
{
    char *end;
    unsigned long address = strtoul(line, &end, 16);
    if (!g_ascii_isxdigit(*line) || !after_prefix(end, "*/"))
        return;
    close_chain(reader);
    /* PTX that has no places of its own gets those of its instructions. */
    Ptx *ptx = reader->kernel->module->ptx;
    if (!ptx->has_places && reader->ptx_line && !ptx_line(ptx, reader->ptx_line)->frame)
        g_array_index(ptx->lines, PtxLine, reader->ptx_line).frame = reader->frame;
    /* nvdisasm pads with spaces to a width that depends on the rest of the file. */
    *strchrnul(end, ';') = '\0';
    g_autoptr(GString) text = g_string_new("");
    append_squeezed(text, end + strlen("*/"));
    Instruction instruction = {.text = g_string_chunk_insert(reader->strings, text->str),
                               .address = (uint32_t)address,
                               .ptx_line = reader->ptx_line,
                               .frame = reader->frame};
    g_array_append_val(reader->kernel->instructions, instruction);
}

static void read_label(Reader *reader, const char *name)
{
    if (after_prefix(name, ".text."))
        return;
    Label label = {g_string_chunk_insert(reader->strings, name), reader->kernel->instructions->len,
                   g_str_equal(name, reader->function->str)};
    g_array_append_val(reader->kernel->labels, label);
    /* The slow paths of division and the like have no line, and would inherit the one before. */
    if (label.is_function)
        forget_place(reader);
}

/* The first operand of a directive, cut off in place. */
static char *first_operand(const char *operands)
{
    char *operand = (char *)operands + strspn(operands, " \t");
    operand[strcspn(operand, ",")] = '\0';
    return operand;
}

static void read_line(Reader *reader, char *line, size_t length)
{
    char *code = line + strspn(line, " \t");
    const char *rest;
    if ((rest = after_prefix(code, ".section\t")) || (rest = after_prefix(code, ".section "))) {
        const char *symbol = after_prefix(first_operand(rest), ".text.");
        reader->kernel = symbol ? g_hash_table_lookup(reader->kernels, symbol) : NULL;
        forget_place(reader);
    } else if (!reader->kernel) {
        return;
    } else if ((rest = after_prefix(code, "/*"))) {
        read_instruction(reader, (char *)rest);
    } else if ((rest = after_prefix(code, "//## File \""))) {
        read_place(reader, (char *)rest);
    } else if ((rest = after_prefix(code, ".type")) && strstr(rest, ",@function")) {
        g_string_assign(reader->function, first_operand(rest));
    } else if (code == line && length > 1 && line[length - 1] == ':') {
        line[length - 1] = '\0';
        read_label(reader, line);
    }
}

void sass_read(const char *text, GHashTable *kernels, Sources *sources, GStringChunk *strings)
{
    g_autoptr(GHashTable) files = string_table_new(NULL);
    g_autoptr(GString) function = g_string_new("");
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_autoptr(GString) line = g_string_new("");
    Reader reader = {.kernels = kernels,
                     .sources = sources,
                     .strings = strings,
                     .files = files,
                     .function = function,
                     .chain = chain,
                     .has_ptx_lines = strstr(text, PTX_PSEUDO_FILE) != NULL};
    while (*text) {
        const char *end = strchrnul(text, '\n');
        g_string_append_len(g_string_truncate(line, 0), text, end - text);
        read_line(&reader, line->str, line->len);
        text = end + (*end != '\0');
    }
}
