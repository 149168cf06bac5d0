#include "pipeline/alone/isolate.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/names.h"
#include "pipeline/alone/twin.h"

#include <string.h>

/* What empty bodies would be warned of, which -Werror would make fatal: names unused or only set,
 * missing results, and attributes that are not known. */
#define QUIET "\n#pragma nv_diag_suppress 177,550,940,1097"

bool is_heavy_template(const char *symbol)
{
    enum { LEAST_LENGTH = 300 };
    return strlen(symbol) >= LEAST_LENGTH;
}

void isolated_clear(Isolated *isolated)
{
    g_bytes_unref(isolated->text);
    g_free(isolated->twin);
}

static void add_names_in(GHashTable *names, const char *start, const char *end)
{
    TokenReader reader = {.at = start};
    for (Span name; (name = next_name(&reader, end)).length;)
        spans_add(names, name);
}

static bool mentions_any(const Declaration *declaration, GHashTable *names)
{
    TokenReader reader = {.at = declaration->start};
    for (Span name; (name = next_name(&reader, declaration->end)).length;)
        if (g_hash_table_contains(names, &name))
            return true;
    return false;
}

static bool can_matter_to_device(const Declaration *declaration)
{
    return !declaration->is_system && (declaration->kind == DECLARATION_OTHER ||
                                       declaration->kind == DECLARATION_DEVICE_FUNCTION);
}

/* Below the kernel, only a declaration of a name that was mentioned above can matter: a template
 * argument, a callee, an overload or a specialisation; and only in a namespace that was too.
 * Returns the index of the last that may. */
static unsigned find_last_needed(const Outline *outline, unsigned kernel, const char *symbol)
{
    g_autofree char *name = name_qualified(symbol);
    g_autoptr(GHashTable) mentioned = spans_new();
    spans_add(mentioned, (Span){"", 0});
    spans_add(mentioned, outline_at(outline, kernel)->scope);
    add_names_in(mentioned, name, name + strlen(name));
    if (strstr(name, "(anonymous namespace)"))
        spans_add(mentioned, (Span){"{", 1});
    add_names_in(mentioned, outline_at(outline, kernel)->start, outline_at(outline, kernel)->end);
    unsigned last = kernel, scanned = 0;
    for (unsigned i = kernel + 1; i < outline->declarations->len; i++) {
        const Declaration *later = outline_at(outline, i);
        if (later->is_member || !can_matter_to_device(later))
            continue;
        for (; scanned <= last; scanned++) {
            const Declaration *kept = outline_at(outline, scanned);
            if (!kept->is_system)
                spans_add(mentioned, kept->scope);
            if (!kept->is_member && can_matter_to_device(kept))
                add_names_in(mentioned, kept->start, kept->end);
        }
        bool is_in_reach = g_hash_table_contains(mentioned, &later->scope);
        if (later->name.length && is_in_reach && g_hash_table_contains(mentioned, &later->name))
            last = i;
    }
    return last;
}

/* Only the line markers and the ends of lines stay. */
static void append_blanked(GString *out, const char *start, const char *end)
{
    for (const char *at = start; (at = memchr(at, '\n', end - at));) {
        Marker marker;
        g_string_append_c(out, *at++);
        if (marker_read(at, &marker))
            g_string_append_len(out, marker.start, marker.end - marker.start);
    }
}

/* The part of a declaration that could bring in other kernels; empty if there is none. */
static Span needless_part(const Declaration *declaration, const char *identifier,
                          GHashTable *kernels)
{
    Span whole = {declaration->start, declaration->end - declaration->start};
    bool is_other_kernel = declaration->kind == DECLARATION_KERNEL && !declaration->is_template &&
                           !span_is(declaration->name, identifier);
    if (declaration->is_system)
        return (Span){0};
    if (declaration->kind == DECLARATION_HOST_FUNCTION || is_other_kernel)
        return (Span){declaration->body + 1, MAX(declaration->end - declaration->body - 2, 0)};
    if (declaration->kind == DECLARATION_INSTANTIATION)
        return whole;
    if (declaration->kind == DECLARATION_VARIABLE && mentions_any(declaration, kernels))
        return whole;
    return (Span){0};
}

/* "ns::gemm<128, 8>". NULL where an argument is a lambda, or a type local to a function. */
static char *spell(const char *symbol)
{
    g_autofree char *qualified = name_qualified(symbol);
    char *spelling = replace_all(qualified, "(anonymous namespace)::", "");
    bool is_unspeakable =
        strpbrk(spelling, "{#") || strstr(spelling, ")::") || strstr(spelling, "_wrapper_t<");
    if (is_unspeakable)
        g_clear_pointer(&spelling, g_free);
    return spelling;
}

/* Taking its address instantiates it. Among overloads, its parameters say which is meant. */
static void append_instantiation(GString *out, const char *symbol, const char *spelling,
                                 bool is_overloaded)
{
    g_autofree char *full = name_full(symbol);
    g_autofree char *plain = replace_all(full, "(anonymous namespace)::", "");
    const char *name = strstr(plain, spelling);
    if (is_overloaded && name)
        g_string_append_printf(out, "void (*cupane_kernel)%s", name + strlen(spelling));
    else
        g_string_append(out, "auto *cupane_kernel");
    g_string_append_printf(out, " = &::%s;\n", spelling);
}

typedef struct {
    GString *out;
    const char *copied, *followed;
    Isolated result;
} Writer;

static void copy_up_to(Writer *writer, const char *end)
{
    if (writer->followed >= writer->copied)
        writer->result.followed = writer->out->len + (MIN(writer->followed, end) - writer->copied);
    g_string_append_len(writer->out, writer->copied, end - writer->copied);
    writer->copied = end;
}

/* A twin can go ahead of a line marker, which puts the lines after it right again. */
static void make_room_for_twin(Writer *writer, const Declaration *kernel, const char *arguments)
{
    Marker marker;
    if (!kernel->marker || !marker_read(kernel->marker, &marker))
        return;
    copy_up_to(writer, kernel->start);
    writer->result.kernel_marker = writer->out->len;
    writer->result.twin = twin_write(kernel, arguments);
    g_string_append_printf(writer->out, "\n# %u \"%.*s\"\n", kernel->first_line,
                           (int)marker.name_length, marker.name);
}

Isolated isolate_kernel(const Outline *outline, const char *symbol, size_t offset,
                        const char *before_instance)
{
    g_autofree char *spelling = spell(symbol);
    g_autofree char *identifier = name_identifier(symbol);
    g_autoptr(GPtrArray) definitions = outline_find_kernels(outline, identifier);
    if (!spelling || !definitions->len)
        return (Isolated){0};
    const Declaration *kernel = definitions->pdata[definitions->len - 1];
    unsigned last = find_last_needed(outline, kernel - outline_at(outline, 0), symbol);
    const Declaration *ending = outline_at(outline, last);
    const char *arguments = strchr(spelling, '<');
    bool wants_twin = arguments && is_heavy_template(symbol) && kernel == ending &&
                      definitions->len == 1 && kernel->result.length && !kernel->is_system;

    const char *text = bytes_text(outline->text);
    Writer writer = {
        .out = g_string_sized_new(ending->end - text), .copied = text, .followed = text + offset};
    copy_up_to(&writer, strchrnul(text, '\n'));
    g_string_append(writer.out, QUIET);
    g_autoptr(GHashTable) kernels = spans_new();
    for (unsigned i = 0; i <= last; i++) {
        const Declaration *declaration = outline_at(outline, i);
        if (declaration->kind == DECLARATION_KERNEL)
            spans_add(kernels, declaration->name);
        if (declaration == kernel && wants_twin)
            make_room_for_twin(&writer, kernel, arguments);
        Span part = needless_part(declaration, identifier, kernels);
        if (!part.length || part.start < writer.copied)
            continue;
        copy_up_to(&writer, part.start);
        writer.copied += part.length;
        append_blanked(writer.out, part.start, writer.copied);
    }
    copy_up_to(&writer, ending->end);
    for (unsigned i = 0; i < ending->namespace_depth; i++)
        g_string_append_c(writer.out, '}');
    g_string_append_printf(writer.out, "\n%s", before_instance);
    if (arguments)
        append_instantiation(writer.out, symbol, spelling, definitions->len > 1);
    writer.result.text = g_string_free_to_bytes(writer.out);
    return writer.result;
}
