#include "diff/identity.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"
#include "listing/names/names.h"

#include <string.h>

enum { SLOT_SIZE = 8 };

bool is_anonymous_symbol(const char *name)
{
    size_t length = strlen(name);
    while (length && (g_ascii_isdigit(name[length - 1]) || strchr("$_", name[length - 1])))
        length--;
    g_autofree char *stem = g_strndup(name, length);
    return g_str_has_suffix(stem, "$str") || g_str_has_suffix(stem, "__unnamed");
}

/* Strings that only say where an assert stands: __FILE__, and the kernel's __PRETTY_FUNCTION__. */
static uint64_t string_identity(const Listing *listing, const Kernel *kernel,
                                const CubinSymbol *symbol, const uint8_t *content)
{
    g_autofree char *text = g_strndup((const char *)content, symbol->size);
    g_autofree char *path =
        strlen(text) + 1 == symbol->size ? path_normalise(text, listing->sources->directory) : NULL;
    if (path && sources_find_file(listing->sources, path) != NO_FILE)
        return hash_text("__FILE__");
    g_autofree char *name = name_identifier(kernel->symbol);
    g_autofree char *call = g_strconcat(name, "(", NULL);
    if (path && strstr(symbol->name, "__unnamed_") && after_prefix(text, "void ") &&
        strstr(text, call))
        return hash_text("__PRETTY_FUNCTION__");
    return XXH3_64bits(content, symbol->size);
}

uint64_t symbol_identity(const Listing *listing, const Kernel *kernel, const char *name)
{
    const Cubin *cubin = kernel->module->cubin;
    const CubinSymbol *symbol =
        cubin && is_anonymous_symbol(name) ? cubin_symbol(cubin, name) : NULL;
    if (symbol && symbol->section) {
        const CubinSection *home = &g_array_index(cubin->sections, CubinSection, symbol->section);
        if (home->data && symbol->value <= home->size && symbol->size <= home->size - symbol->value)
            return string_identity(listing, kernel, symbol, home->data + symbol->value);
    }

    /* PTX names parameters after the mangled kernel; its static variables demangle after it. */
    const char *rest = after_prefix(name, kernel->symbol);
    if (rest && (!*rest || after_prefix(rest, "_param_")))
        return hash_text(rest);
    /* Before linking, a function's shared variable is $__NAME__N, numbered across the module. */
    const char *local = after_prefix(name, "$___ZZ") ? name + strlen("$__") : NULL;
    const char *number = local ? g_strrstr(local, "__") : NULL;
    g_autofree char *unnumbered = number ? g_strndup(local, number - local) : NULL;
    if (unnumbered)
        name = unnumbered;
    g_autofree char *full = name_full(name);
    const char *scope_end = after_prefix(name, "_ZZ") ? g_strrstr(full, "::") : NULL;
    g_autofree char *scope = scope_end ? g_strndup(full, scope_end - full) : NULL;
    return hash_text(scope && g_str_has_suffix(kernel->name, scope) ? scope_end : full);
}

const CubinRelocation *address_slot(const Cubin *cubin, uint64_t offset)
{
    const CubinSection *bank = cubin ? cubin_section(cubin, ".nv.constant4", "") : NULL;
    for (unsigned i = 0; bank && bank->relocations && i < bank->relocations->len; i++) {
        const CubinRelocation *slot = &g_array_index(bank->relocations, CubinRelocation, i);
        if (offset >= slot->offset && offset - slot->offset < SLOT_SIZE)
            return slot;
    }
    return NULL;
}

uint64_t slot_identity(const Listing *listing, const Kernel *kernel, uint64_t offset)
{
    const Cubin *cubin = kernel->module->cubin;
    const CubinRelocation *slot = address_slot(cubin, offset);
    if (!slot)
        return 0;
    /* Without an addend of its own, a relocation adds to what the slot holds. */
    const CubinSection *bank = cubin_section(cubin, ".nv.constant4", "");
    uint64_t held = 0;
    if (bank->data && bank->size >= SLOT_SIZE && slot->offset <= bank->size - SLOT_SIZE)
        memcpy(&held, bank->data + slot->offset, SLOT_SIZE);
    uint64_t identity = symbol_identity(listing, kernel, slot->symbol->name);
    return hash_combine(hash_combine(identity, (uint64_t)slot->addend + held),
                        offset - slot->offset);
}
