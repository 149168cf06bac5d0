#include "pipeline/alone/neighbours.h"

#include "base/words.h"
#include "listing/names.h"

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

Neighbours neighbours_of(const Outline *outline, const GPtrArray *symbols, const char *symbol)
{
    Neighbours neighbours = {0};
    FOR_EACH_VALUE(const Declaration, declaration, outline->declarations) {
        bool is_kernel = declaration->kind == DECLARATION_KERNEL;
        if (is_kernel && has_text(declaration->start, declaration->body, "((launch_bounds"))
            neighbours.follows_launch_bounds |= is_compiled(declaration, symbols, symbol);
        if (!declaration->is_system &&
            has_text(declaration->start, declaration->end, "extern __attribute__((shared))"))
            neighbours.has_dynamic_shared |= !is_kernel || is_compiled(declaration, symbols, NULL);
    }
    return neighbours;
}
