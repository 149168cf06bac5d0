#include "pipeline/alone/neighbours.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/names/names.h"

#include <string.h>

static bool has_text(const char *start, const char *end, const char *text)
{
    return memmem(start, end - start, text, strlen(text)) != NULL;
}

/* Whether a kernel of that name comes before the symbol `limit`, or with NULL at all. */
static bool is_compiled(const Declaration *kernel, const GPtrArray *symbols, const char *limit)
{
    if (!symbols)
        return true;
    g_autofree char *name = g_strndup(kernel->name.start, kernel->name.length);
    FOR_EACH(const char, symbol, symbols) {
        if (g_strcmp0(symbol, limit) == 0)
            break;
        g_autofree char *identifier = strstr(symbol, name) ? name_identifier(symbol) : NULL;
        if (g_strcmp0(identifier, name) == 0)
            return true;
    }
    return false;
}

static bool mentions_any(const Declaration *declaration, const GArray *names)
{
    FOR_EACH_VALUE(const Span, name, names)
        if (memmem(declaration->start, declaration->end - declaration->start, name->start,
                   name->length))
            return true;
    return false;
}

/* What declares such an array counts only if a kernel of the unit leads to it. */
static bool has_dynamic_shared(const Outline *outline, const GPtrArray *symbols)
{
    g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(Span));
    FOR_EACH_VALUE(const Declaration, declaration, outline->declarations) {
        if (declaration->is_system || declaration->is_member || !declaration->name.length ||
            declaration->kind == DECLARATION_HOST_FUNCTION)
            continue;
        if (!has_text(declaration->start, declaration->end, "extern __attribute__((shared))") &&
            !mentions_any(declaration, leads))
            continue;
        if (declaration->kind != DECLARATION_KERNEL)
            g_array_append_val(leads, declaration->name);
        else if (is_compiled(declaration, symbols, NULL))
            return true;
    }
    return false;
}

Neighbours neighbours_of(const Outline *outline, const GPtrArray *symbols, const char *symbol)
{
    Neighbours neighbours = {.has_dynamic_shared = has_dynamic_shared(outline, symbols)};
    FOR_EACH_VALUE(const Declaration, declaration, outline->declarations)
        if (declaration->kind == DECLARATION_KERNEL &&
            has_text(declaration->start, declaration->body, "((launch_bounds"))
            neighbours.follows_launch_bounds |= is_compiled(declaration, symbols, symbol);
    return neighbours;
}

void neighbours_add_to_ptx(Neighbours neighbours, GBytes **ptx)
{
    if (neighbours.has_dynamic_shared)
        bytes_replace(ptx, "\n.address_size 64\n",
                      "\n.address_size 64\n.extern .shared .align 16 .b8 cupane_dynamic[];\n");
}
