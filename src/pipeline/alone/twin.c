#include "pipeline/alone/twin.h"

/* Under another name an attribute is ignored; most are for kernels only. */
static const char *replacement(const Declaration *kernel, Span token, bool is_attribute)
{
    if (token.start == kernel->result.start)
        return "auto";
    if (token.start == kernel->name.start)
        return "cupane_twin";
    if (is_attribute)
        return span_is(token, "global") ? "device" : "cupane_ignored";
    return NULL;
}

char *twin_write(const Declaration *kernel, const char *arguments)
{
    GString *twin = g_string_new("\n");
    TokenReader reader = {.at = kernel->start};
    const char *copied = kernel->start;
    Span previous = {0};
    for (Span name; (name = next_name(&reader, kernel->body)).length; previous = name) {
        const char *other = replacement(kernel, name, span_is(previous, "__attribute__"));
        if (!other)
            continue;
        g_string_append_len(twin, copied, name.start - copied);
        g_string_append(twin, other);
        copied = name.start + name.length;
    }
    g_string_append_len(twin, copied, kernel->end - copied);
    /* The compiler finishes a declaration only when it has seen the next. */
    g_string_append_printf(twin, "\nusing cupane_warmed = decltype(&cupane_twin%s);\n", arguments);
    g_string_append(twin, "struct cupane_next;\nstruct cupane_next;");
    return g_string_free(twin, FALSE);
}
