#include "pipeline/frontend/triton/ir.h"

#include "base/file.h"
#include "base/jsontext.h"
#include "base/path.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

enum { DEPTH_LIMIT = 64 };

TritonParts triton_parts_read(Tree *tree, const char *path)
{
    TritonParts parts = {0};
    g_autofree char *stem = g_strndup(path, path_extension(path) - path);
    for (unsigned i = 0; i < TRITON_PART_COUNT; i++) {
        g_autofree char *beside =
            g_strconcat(stem, WORDS(".json", ".ttir", ".ttgir", ".llir")[i], NULL);
        parts.texts[i] = tree_read(tree, beside, NULL);
    }
    return parts;
}

void triton_parts_clear(TritonParts *parts)
{
    for (unsigned i = 0; i < TRITON_PART_COUNT; i++)
        g_clear_pointer(&parts->texts[i], g_bytes_unref);
}

typedef struct {
    Sources *sources;
    GHashTable *definitions; /* the text after "#loc3 = " or "!12 = ", by that name */
} IrReader;

static const char *definition_of(const IrReader *reader, const char *name)
{
    g_autofree char *key = g_strndup(name, strcspn(name, " ,)"));
    const char *text = g_hash_table_lookup(reader->definitions, key);
    return text ? text : "";
}

/* From after an opening quote. Both languages write odd bytes as a backslash and two digits. */
static char *unquote(const char *text)
{
    GString *plain = g_string_new("");
    for (; *text && *text != '"'; text++) {
        bool is_code = text[0] == '\\' && g_ascii_isxdigit(text[1]) && g_ascii_isxdigit(text[2]);
        if (is_code)
            g_string_append_c(
                plain, (char)(g_ascii_xdigit_value(text[1]) * 16 + g_ascii_xdigit_value(text[2])));
        text += is_code ? 2 : text[0] == '\\' && text[1];
        if (!is_code)
            g_string_append_c(plain, *text);
    }
    return g_string_free(plain, FALSE);
}

static FrameId add_frame(const IrReader *reader, const char *path, const char *line, FrameId caller)
{
    Frame frame = {.line = (uint32_t)strtoul(line, NULL, 10), .caller = caller};
    if (!frame.line || !*path)
        return caller;
    frame.file = sources_add_file(reader->sources, path);
    return sources_add_frame(reader->sources, frame);
}

/* Of #loc3, "k.py":4:0, "name"(#loc3), callsite(#loc3 at #loc4) or fused[#loc3, #loc4]. */
static FrameId mlir_frame(const IrReader *reader, const char *text, FrameId caller, unsigned depth)
{
    const char *rest = after_prefix(text, "loc(");
    if (!rest)
        rest = after_prefix(text, "fused[");
    if (depth++ > DEPTH_LIMIT)
        return caller;
    if (rest)
        return mlir_frame(reader, rest, caller, depth);
    if (*text == '#')
        return mlir_frame(reader, definition_of(reader, text), caller, depth);
    if (after_prefix(text, "callsite(") && strstr(text, " at ")) {
        FrameId site = mlir_frame(reader, strstr(text, " at ") + strlen(" at "), caller, depth);
        return mlir_frame(reader, text + strlen("callsite("), site, depth);
    }
    const char *close = *text == '"' ? strchr(text + 1, '"') : NULL;
    if (!close || !close[1])
        return caller;
    if (close[1] == '(')
        return mlir_frame(reader, close + 2, caller, depth);
    g_autofree char *path = unquote(text + 1);
    return add_frame(reader, path, close + 2, caller);
}

/* What follows a name like "line: " in a node; or "". */
static const char *field(const char *node, const char *name)
{
    const char *found = strstr(node, name);
    return found ? found + strlen(name) : "";
}

static FrameId llvm_frame(const IrReader *reader, const char *name, unsigned depth)
{
    const char *node = definition_of(reader, name);
    if (!*node || depth > DEPTH_LIMIT)
        return NO_FRAME;
    FrameId caller = llvm_frame(reader, field(node, "inlinedAt: "), depth + 1);
    const char *scope =
        strstr(node, "DILocation") ? definition_of(reader, field(node, "scope: ")) : node;
    const char *file = definition_of(reader, field(scope, " file: "));
    g_autofree char *folder = unquote(field(file, "directory: \""));
    g_autofree char *last = unquote(field(file, "filename: \""));
    g_autofree char *path = g_build_filename(*last == '/' ? "" : folder, last, NULL);
    return add_frame(reader, path, field(node, "line: "), caller);
}

static bool is_location(const char *line)
{
    return after_prefix(line, "#loc") || line[0] == '!';
}

/* The locations are read, and left out of the text. */
static void add_form(Listing *listing, unsigned kernel, const char *name, GBytes *text,
                     bool is_llvm)
{
    Form form = listing_find_form(listing, name);
    if (form == FORM_LIMIT)
        form = listing_add_form(listing, name);
    g_autofree char *valid = g_utf8_make_valid(bytes_text(text), -1);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(valid), "\n", -1);
    g_autoptr(GHashTable) definitions = string_table_new(NULL);
    for (char **line = lines; *line; line++) {
        char *equals = is_location(*line) ? strstr(*line, " = ") : NULL;
        if (equals)
            g_hash_table_insert(definitions, g_strndup(*line, equals - *line),
                                equals + strlen(" = "));
    }
    IrReader reader = {listing->sources, definitions};
    for (char **line = lines; *line; line++) {
        if (is_location(*line))
            continue;
        FrameId frame = NO_FRAME;
        char *place = g_strrstr(*line, is_llvm ? " !dbg !" : " loc(");
        if (place && is_llvm)
            frame = llvm_frame(&reader, place + strlen(" !dbg "), 0);
        else if (place)
            frame = mlir_frame(&reader, place + 1, NO_FRAME, 0);
        if (place && !g_str_has_suffix(*line, "{"))
            place[place > *line && place[-1] == ',' ? -1 : 0] = '\0';
        listing_add_line(listing, kernel, form, *line, frame);
    }
}

void triton_parts_attach(const TritonParts *parts, Listing *listing)
{
    g_autoptr(json_t) metadata = json_loads(bytes_text(parts->texts[TRITON_METADATA]), 0, NULL);
    int shared = 0, warps = 0;
    const char *name = NULL;
    bool is_valid = json_unpack(metadata, "{s:i s:i s?s}", "shared", &shared, "num_warps", &warps,
                                "name", &name) == 0 &&
                    shared >= 0 && shared <= LARGEST_AMOUNT && warps > 0 &&
                    warps <= LARGEST_BLOCK / WARP_SIZE;
    for (unsigned i = listing->unit_start; is_valid && i < listing->kernels->len; i++) {
        Kernel *kernel = listing->kernels->pdata[i];
        if (name && !g_str_equal(name, kernel->symbol))
            continue;
        kernel->launch = (Launch){.block_size = (unsigned)warps * WARP_SIZE,
                                  .dynamic_shared = (unsigned)shared,
                                  .knows_dynamic_shared = true};
        for (unsigned part = TRITON_TTIR; part < TRITON_PART_COUNT; part++)
            if (parts->texts[part])
                add_form(listing, i, WORDS("", "TTIR", "TTGIR", "LLVM IR")[part],
                         parts->texts[part], part == TRITON_LLVM);
    }
}
