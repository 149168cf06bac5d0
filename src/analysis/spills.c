#include "analysis/spills.h"

#include "analysis/attributes.h"
#include "listing/token.h"

#include <string.h>

enum { ANNOTATION_SPILL = 1 };

bool is_local_access(const char *text)
{
    return (strstr(text, "LDL") || strstr(text, "STL")) &&
           (token_is(scan_opcode(text), "LDL") || token_is(scan_opcode(text), "STL"));
}

static bool mark_recorded(const Kernel *kernel, uint8_t *kinds)
{
    bool has_any = false;
    CubinAttribute sites;
    for (size_t offset = 0;
         kernel_next_attribute(kernel, ATTRIBUTE_ANNOTATIONS, &offset, &sites);) {
        for (size_t i = 0; attribute_word(&sites, i) == ANNOTATION_SPILL; i += 2) {
            int index = kernel_find_address(kernel, attribute_word(&sites, i + 1));
            if (index != NO_INSTRUCTION &&
                is_local_access(kernel_instruction(kernel, (uint32_t)index)->text)) {
                kinds[index] = SPILL;
                has_any = true;
            }
        }
    }
    return has_any;
}

/* Registers that a function saves for its caller count among the spills, as they do for ptxas. */
static bool may_declare_local_memory(const Kernel *kernel)
{
    for (unsigned i = 0; i < kernel->ptx_functions->len; i++) {
        const PtxFunction *function = kernel->ptx_functions->pdata[i];
        for (uint32_t number = function->first; number <= function->last; number++)
            if (strstr(ptx_line(kernel->module->ptx, number)->text, ".local"))
                return true;
    }
    return !kernel->ptx_functions->len;
}

uint8_t *spills_find(const Kernel *kernel)
{
    if (kernel->is_entry && kernel->resources[RESOURCE_STACK_BYTES] == 0 &&
        kernel_spill_bytes(kernel) <= 0)
        return NULL;
    uint8_t *kinds = g_new0(uint8_t, kernel->instructions->len + 1);
    if (mark_recorded(kernel, kinds) || kernel_spill_bytes(kernel) == 0)
        return kinds;
    SpillKind kind =
        kernel_spill_bytes(kernel) > 0 && !may_declare_local_memory(kernel) ? SPILL : PERHAPS_SPILL;
    for (uint32_t i = 0; i < kernel->length; i++)
        kinds[i] = is_local_access(kernel_instruction(kernel, i)->text) ? kind : NO_SPILL;
    return kinds;
}
