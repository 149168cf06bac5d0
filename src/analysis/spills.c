#include "analysis/spills.h"

#include <string.h>

/* Takes the array, and returns how many bytes its instructions move. */
static int mark(const Kernel *kernel, GArray *sites, uint8_t *kinds)
{
    int bytes = 0;
    for (unsigned i = 0; i < sites->len; i++) {
        uint32_t index = g_array_index(sites, uint32_t, i);
        kinds[index] = SPILL;
        bytes += usage_access_bytes(kernel_instruction(kernel, index)->text);
    }
    g_array_unref(sites);
    return bytes;
}

static bool may_declare_local_memory(const Kernel *kernel)
{
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions)
        for (uint32_t number = function->first; number <= function->last; number++)
            if (strstr(ptx_line(kernel->module->ptx, number)->text, ".local"))
                return true;
    return !kernel->ptx_functions->len;
}

uint8_t *spills_find(const Kernel *kernel)
{
    int stores = kernel->own.resources[RESOURCE_SPILL_STORE_BYTES];
    int bytes = stores + kernel->own.resources[RESOURCE_SPILL_LOAD_BYTES];
    bool is_exact =
        stores != UNKNOWN_AMOUNT && kernel->own.bounds[RESOURCE_SPILL_STORE_BYTES] == EXACTLY;
    if (kernel->is_entry && kernel->own.resources[RESOURCE_STACK_BYTES] == 0 &&
        kernel->own.bounds[RESOURCE_STACK_BYTES] == EXACTLY && bytes <= 0)
        return NULL;
    uint8_t *kinds = g_new0(uint8_t, kernel->instructions->len + 1);
    if (is_exact && bytes == 0)
        return kinds;
    int saved = mark(kernel, usage_saved_registers(kernel), kinds);
    if (mark(kernel, usage_spill_sites(kernel), kinds) || (is_exact && saved >= bytes))
        return kinds;
    SpillKind kind = bytes > 0 && !may_declare_local_memory(kernel) ? SPILL : PERHAPS_SPILL;
    for (uint32_t i = 0; i < kernel->length; i++)
        if (!kinds[i] && is_local_access(kernel_instruction(kernel, i)->text))
            kinds[i] = kind;
    return kinds;
}
