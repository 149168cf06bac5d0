#include "pipeline/frontend/remote/reply.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "listing/diagnostics.h"
#include "listing/linetable.h"
#include "listing/ptxcopy.h"

#include <elf.h>
#include <string.h>

/* The server's folder has a new name for each build, and may be masked as /app. */
#define SERVER_FOLDER "(?:/app/|/[^\\s\"]*compiler-explorer-compiler[^/\\s\"]*/)"

static char *localise(const Bundle *bundle, const char *text, bool is_escaped)
{
    const char *unit = bundle->is_wrapped ? INSTANTIATION_FILE : path_name(bundle->paths->pdata[0]);
    g_autofree char *name = is_escaped ? g_strescape(unit, NULL) : g_strdup(unit);
    g_autoptr(GRegex) source = g_regex_new(
        "(?<![^\\s\"])(?:<source>|" SERVER_FOLDER "?example\\.cu\\b(?!\\w))", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) folder = g_regex_new("(?<![^\\s\"])" SERVER_FOLDER, G_REGEX_RAW, 0, NULL);
    g_autofree char *named = g_regex_replace_literal(source, text, -1, 0, name, 0, NULL);
    return g_regex_replace_literal(folder, named, -1, 0, "", 0, NULL);
}

static char *join_lines(const json_t *lines)
{
    GString *text = g_string_new("");
    for (size_t i = 0; i < json_array_size(lines); i++)
        g_string_append_printf(text, "%s\n", json_member_text(json_array_get(lines, i), "text"));
    return g_string_free(text, FALSE);
}

char *reply_text(const Bundle *bundle, const json_t *lines)
{
    g_autofree char *text = join_lines(lines);
    g_autoptr(GRegex) colour = g_regex_new("\033\\[[\\d;]*[Km]", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(colour, text, -1, 0, "", 0, NULL);
    return bundle ? localise(bundle, plain, false) : g_steal_pointer(&plain);
}

static const json_t *device_lines(const json_t *reply, const char *form)
{
    const char *name;
    json_t *device;
    json_object_foreach(json_object_get(reply, "devices"), name,
                        device) if (after_prefix(name, form)) return json_object_get(device, "asm");
    return NULL;
}

/* The host's assembly spells out the fatbin, and only the cubin in it has the PTX lines, the
 * control bits and the constants. */
static GBytes *find_cubin(const json_t *lines)
{
    g_autoptr(GString) fatbin = g_string_new("");
    bool is_inside = false;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_member_text(json_array_get(lines, i), "text");
        const char *at = is_inside ? after_prefix(line + strspn(line, " \t"), ".quad") : NULL;
        is_inside = at || after_prefix(line, "fatbinData:");
        for (; at; at = strchr(at + 1, ',')) {
            guint64 word = GUINT64_TO_LE(g_ascii_strtoull(at + (*at == ','), NULL, 16));
            g_string_append_len(fatbin, (const char *)&word, sizeof word);
            if (!*at)
                break;
        }
    }
    const char *start = memmem(fatbin->str, fatbin->len, ELFMAG, SELFMAG);
    g_autoptr(GBytes) bytes =
        start ? bytes_from_data(start, (size_t)(fatbin->str + fatbin->len - start)) : NULL;
    g_autoptr(Cubin) cubin = bytes ? cubin_new(bytes, NULL) : NULL;
    return cubin ? g_steal_pointer(&bytes) : NULL;
}

typedef struct {
    const Cubin *cubin;
    GHashTable *tables; /* see linetable.h; NULL without them */
    GString *out;
    const GArray *rows;
    unsigned next_row;
    bool has_no_source;
} Writer;

/* The reply has no sections, but each begins with a name and the address 0. */
static void write_label(Writer *writer, const char *label, const json_t *next)
{
    g_autofree char *name = g_strndup(label, strlen(label) - 1);
    const json_t *address = json_object_get(next, "address");
    if (*name != '.' && json_is_integer(address) && json_integer_value(address) == 0) {
        const CubinSection *code =
            writer->tables ? cubin_section(writer->cubin, ".text.", name) : NULL;
        writer->rows =
            code ? g_hash_table_lookup(writer->tables, GUINT_TO_POINTER(code->index)) : NULL;
        writer->next_row = 0;
        g_string_append_printf(writer->out, " .section .text.%s,\n", name);
    }
    if (*name != '.') {
        /* The server lets the slow paths inherit the line before. */
        writer->has_no_source = after_prefix(name, "$__internal_") || after_prefix(name, "__cuda_");
        g_string_append_printf(writer->out, " .type %s,@function\n", name);
    }
    g_string_append_printf(writer->out, "%s\n", label);
}

static void write_instruction(Writer *writer, const json_t *line)
{
    uint64_t address = (uint64_t)json_integer_value(json_object_get(line, "address"));
    if (writer->rows)
        line_table_write(writer->out, writer->rows, &writer->next_row, address);
    /* The server flags every line as of the main source, so only the file's name tells. */
    const json_t *source = json_object_get(line, "source");
    const char *file = json_member_text(source, "file");
    if (json_is_object(source) && !writer->has_no_source)
        g_string_append_printf(writer->out, " //## File \"%s\", line %u\n",
                               *file ? file : SERVER_SOURCE,
                               (unsigned)json_integer_value(json_object_get(source, "line")));
    /* It cuts an instruction off at a closing brace. */
    const char *text = json_member_text(line, "text");
    g_string_append_printf(writer->out, " /*%04" G_GINT64_MODIFIER "x*/ %s%s;\n", address, text,
                           strchr(text, '{') && !strchr(text, '}') ? "}" : "");
}

static bool write_sass(Writer *writer, const json_t *lines)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        const char *text = json_member_text(line, "text");
        if (after_prefix(text, "[truncated"))
            return false;
        if (json_is_integer(json_object_get(line, "address"))) {
            write_instruction(writer, line);
        } else if (g_str_has_suffix(text, ":")) {
            size_t next = i + 1;
            while (*json_member_text(json_array_get(lines, next), "text") == '.')
                next++;
            write_label(writer, text, json_array_get(lines, next));
        }
    }
    return true;
}

/* The server drops empty pairs of braces, after which the cubin's line numbers would be off. */
static GBytes *settle_ptx(GBytes *cubin, const char *text)
{
    g_autoptr(GBytes) sent = bytes_from_text(text);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_ptr_array_add(candidates, sent);
    GBytes *certain = cubin ? ptx_of_cubin(cubin, candidates) : NULL;
    return certain ? certain : g_steal_pointer(&sent);
}

bool reply_read(const Bundle *bundle, const json_t *reply, Products *products)
{
    g_autofree char *out = reply_text(bundle, json_object_get(reply, "stdout"));
    g_autofree char *err = reply_text(bundle, json_object_get(reply, "stderr"));
    g_autofree char *log = g_strconcat(err, out, NULL);
    products->log = bytes_from_text(log);
    const json_t *ptx = device_lines(reply, "PTX"), *sass = device_lines(reply, "SASS");
    if (!ptx)
        return true;
    g_autofree char *text = join_lines(ptx), *local = localise(bundle, text, true);
    products->cubin = find_cubin(json_object_get(reply, "asm"));
    products->ptx = settle_ptx(products->cubin, local);
    /* Without nvdisasm, the server sends one line that says so. */
    if (!sass || *json_member_text(json_array_get(sass, 0), "text") == '<')
        return true;

    g_autoptr(Cubin) cubin = products->cubin ? cubin_new(products->cubin, NULL) : NULL;
    g_autoptr(GHashTable) tables = cubin ? line_table_read(cubin, ".nv_debug_line_sass") : NULL;
    g_autoptr(GString) written = g_string_new("");
    bool is_whole = write_sass(&(Writer){.cubin = cubin, .tables = tables, .out = written}, sass);
    g_autofree char *local_sass = localise(bundle, written->str, false);
    products->sass = bytes_from_text(local_sass);
    return is_whole;
}
