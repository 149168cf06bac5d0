#include "pipeline/alone/isolate.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "pipeline/alone/needed.h"
#include "pipeline/alone/twin.h"

#include <string.h>

/* What empty bodies would be warned of, which -Werror would make fatal: names unused or only set,
 * missing results, and attributes that are not known. */
#define QUIET "\n#pragma nv_diag_suppress 177,550,940,1097"

/* So long a symbol has types for arguments that take seconds to instantiate. */
static bool is_heavy_template(const char *symbol)
{
    enum { LEAST_LENGTH = 300 };
    return strlen(symbol) >= LEAST_LENGTH;
}

void isolated_clear(Isolated *isolated)
{
    g_bytes_unref(isolated->text);
    g_free(isolated->twin);
}

static bool mentions_any(const Declaration *declaration, GHashTable *names)
{
    TokenReader reader = {.at = declaration->start};
    for (Span name; (name = next_name(&reader, declaration->end)).length;)
        if (g_hash_table_contains(names, &name))
            return true;
    return false;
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

static Span declaration_text(const Declaration *declaration)
{
    return (Span){declaration->start, declaration->end - declaration->start};
}

/* The part of a declaration that could bring in other kernels; empty if there is none. */
static Span needless_part(const Declaration *declaration, const char *identifier,
                          GHashTable *kernels)
{

    bool is_other_kernel = declaration->kind == DECLARATION_KERNEL && !declaration->is_template &&
                           !span_is(declaration->name, identifier);

    if (declaration->kind == DECLARATION_HOST_FUNCTION || is_other_kernel)
        return (Span){declaration->body + 1, MAX(declaration->end - declaration->body - 2, 0)};

    if (declaration->kind == DECLARATION_VARIABLE && mentions_any(declaration, kernels))
        return declaration_text(declaration);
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

static void blank(Writer *writer, Span part)
{
    if (!part.length || part.start < writer->copied)
        return;
    copy_up_to(writer, part.start);
    writer->copied += part.length;
    append_blanked(writer->out, part.start, writer->copied);
}

static void leave_out(Writer *writer, const Declaration *declaration, Need need)
{
    const char *gap = MIN(writer->copied, declaration->start);
    bool follows_pragma = memmem(gap, declaration->start - gap, "#pragma", strlen("#pragma"));
    blank(writer, declaration_text(declaration));
    if (need == NEED_NAME)
        g_string_append_printf(writer->out, " template <class T, typename T::cupane> void %.*s();",
                               (int)declaration->name.length, declaration->name.start);
    /* Some pragmas must have a declaration after them. */
    else if (follows_pragma)
        g_string_append_printf(writer->out, " void cupane_unneeded_%zu();", writer->out->len);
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
    g_auto(Needed) needed = needed_find(outline, kernel - outline_at(outline, 0), symbol);
    const Declaration *ending = outline_at(outline, needed.last);
    const char *arguments = strchr(spelling, '<');
    bool wants_twin = arguments && is_heavy_template(symbol) && kernel == ending &&
                      definitions->len == 1 && kernel->result.length && !kernel->is_system;

    const char *text = bytes_text(outline->text);
    Writer writer = {
        .out = g_string_sized_new(ending->end - text), .copied = text, .followed = text + offset};
    copy_up_to(&writer, strchrnul(text, '\n'));
    g_string_append(writer.out, QUIET);
    g_autoptr(GHashTable) kernels = spans_new();
    for (unsigned i = 0, first_member = 0; i <= needed.last; i++) {
        const Declaration *declaration = outline_at(outline, i);
        if (declaration->is_member)
            continue;
        if (declaration->kind == DECLARATION_KERNEL)
            spans_add(kernels, declaration->name);
        if (declaration == kernel && wants_twin)
            make_room_for_twin(&writer, kernel, arguments);
        if (needed.needs[i] != NEED_ALL)
            leave_out(&writer, declaration, needed.needs[i]);
        for (unsigned k = first_member; needed.needs[i] == NEED_ALL && k <= i; k++)
            blank(&writer, needless_part(outline_at(outline, k), identifier, kernels));
        first_member = i + 1;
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

GBytes *isolate_unit(const Outline *outline)
{
    if (!outline->declarations->len)
        return g_bytes_ref(outline->text);
    g_auto(Needed) needed = needed_by_user(outline);
    const char *text = bytes_text(outline->text);
    Writer writer = {.out = g_string_new(""), .copied = text, .followed = text};
    FOR_EACH_VALUE(const Declaration, declaration, outline->declarations)
        if (!declaration->is_member && needed.needs[declaration_index] != NEED_ALL)
            leave_out(&writer, declaration, needed.needs[declaration_index]);
    copy_up_to(&writer, text + g_bytes_get_size(outline->text));
    return g_string_free_to_bytes(writer.out);
}
