#include "listing/resources/usage.h"

#include "base/words.h"
#include "listing/resources/calls.h"
#include "listing/resources/dynamic.h"

#include <string.h>

enum { ANNOTATION_SPILL = 1, FIRST_RELEASE_WITH_SPILL_SITES = 13 };

/* The number just before `words`, or UNKNOWN_AMOUNT. */
static int amount_before(const char *line, const char *words)
{
    const char *end = strstr(line, words), *start = end;
    while (start && start > line && g_ascii_isdigit(start[-1]))
        start--;
    return start == end ? UNKNOWN_AMOUNT : (int)MIN(g_ascii_strtoull(start, NULL, 10), 1 << 24);
}

void usage_read(const char *log, GHashTable *kernels)
{
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    Kernel *entry = NULL, *subject = NULL;
    bool is_copied = false; /* the subject is a function that was copied into the entry */
    int entry_frame = 0;
    for (char **each = lines; *each; each++) {
        const char *line = *each, *marker = "Function properties for ";
        const char *symbol = after_prefix(line, "ptxas info") ? strstr(line, marker) : NULL;
        if (symbol) {
            subject = g_hash_table_lookup(kernels, symbol + strlen(marker));
            is_copied = !subject;
            entry = subject ? subject : entry;
            subject = entry;
        } else if (subject && strstr(line, " bytes spill stores")) {
            kernel_add_resource(subject, RESOURCE_SPILL_STORE_BYTES,
                                amount_before(line, " bytes spill stores"));
            kernel_add_resource(subject, RESOURCE_SPILL_LOAD_BYTES,
                                amount_before(line, " bytes spill loads"));
            /* The cubin leaves out the frame of a function that recurses. */
            int frame = MAX(amount_before(line, " bytes stack frame"), 0);
            if (!is_copied)
                entry_frame = frame;
            else
                subject->resources[RESOURCE_STACK_BYTES] =
                    MAX(subject->resources[RESOURCE_STACK_BYTES], entry_frame + frame);
            subject = NULL;
        } else if (entry && after_prefix(line, "ptxas info") && strstr(line, ": Used ")) {
            entry->resources[RESOURCE_REGISTERS] = amount_before(line, " registers");
            entry->resources[RESOURCE_SHARED_BYTES] = MAX(amount_before(line, " bytes smem"), 0);
        }
    }
}

static bool is_local_access(const char *text)
{
    return (strstr(text, "LDL") || strstr(text, "STL")) && opcode_in(text, "LDL STL");
}

/* Those that the cubin records, if any. */
static bool mark_recorded(const Kernel *kernel, uint8_t *marks)
{
    bool has_any = false;
    for (CubinAttribute record = {0};
         kernel_next_attribute(kernel, ATTRIBUTE_ANNOTATIONS, &record);) {
        for (size_t i = 0; attribute_word(&record, i) == ANNOTATION_SPILL; i += 2) {
            int index = kernel_find_address(kernel, attribute_word(&record, i + 1));
            if (index == NO_INSTRUCTION ||
                !is_local_access(kernel_instruction(kernel, (uint32_t)index)->text))
                continue;
            marks[index] = SPILL;
            has_any = true;
        }
    }
    return has_any;
}

/* Where the code of device functions begins; its length if there is none. */
static uint32_t first_in_function(const Kernel *kernel)
{
    uint32_t first = kernel->is_entry ? kernel->length : 0;
    FOR_EACH_VALUE(const Label, label, kernel->labels)
        if (label->is_function && label->instruction > 0)
            first = MIN(first, label->instruction);
    return first;
}

/* "R16 [R1+0x44]" for a move between a fixed place in the frame and a register that holds no
 * argument; else NULL. */
static char *saved_slot(const char *text, const char *opcode)
{
    enum { FIRST_ARGUMENT = 4, LAST_ARGUMENT = 15 };
    const char *place = after_prefix(text, opcode) ? strstr(text, "[R1") : NULL;
    const char *name = place && strchr("+]", place[3]) ? strstr(text, " R") : NULL;
    if (!name || !g_ascii_isdigit(name[2]))
        return NULL;
    unsigned number = (unsigned)g_ascii_strtoull(name + 2, NULL, 10);
    if (number >= FIRST_ARGUMENT && number <= LAST_ARGUMENT)
        return NULL;
    return g_strdup_printf("R%u %.*s", number, (int)strcspn(place, ","), place);
}

static int mark_matched(const Kernel *kernel, const char *opcode, const char *opposite,
                        uint8_t *marks)
{
    g_autoptr(GHashTable) slots = string_table_new(NULL);
    uint32_t first = first_in_function(kernel);
    for (uint32_t i = first; i < kernel->length; i++) {
        char *slot = saved_slot(kernel_instruction(kernel, i)->text, opposite);
        if (slot)
            g_hash_table_add(slots, slot);
    }
    int bytes = 0;
    for (uint32_t i = first; i < kernel->length; i++) {
        g_autofree char *slot = saved_slot(kernel_instruction(kernel, i)->text, opcode);
        if (slot && g_hash_table_contains(slots, slot)) {
            marks[i] = SPILL;
            bytes += (int)access_bytes(kernel_instruction(kernel, i)->text);
        }
    }
    return bytes;
}

/* Device functions save and restore their callers' registers. ptxas counts those as spills, but
 * does not record them. Returns their bytes. */
static int mark_saves(const Kernel *kernel, uint8_t *marks)
{
    return mark_matched(kernel, "STL", "LDL", marks) + mark_matched(kernel, "LDL", "STL", marks);
}

/* For code that comes without ptxas's report. */
static void derive_spills(Kernel *kernel)
{
    if (kernel_instruction_count(kernel) == UNKNOWN_AMOUNT || !kernel->module->cubin)
        return;
    g_autofree uint8_t *is_spill = g_new0(uint8_t, kernel->instructions->len);
    mark_saves(kernel, is_spill);

    /* From here on, a local access that is not marked may still be a spill. */
    bool has_record = mark_recorded(kernel, is_spill) ||
                      kernel->module->cubin->release >= FIRST_RELEASE_WITH_SPILL_SITES;
    uint32_t first_doubt = has_record ? first_in_function(kernel) : 0;
    int stores = 0, loads = 0;
    Bound bound = EXACTLY;
    for (uint32_t i = 0; i < kernel->length; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        if (is_spill[i] && opcode_in(text, "STL"))
            stores += (int)access_bytes(text);
        else if (is_spill[i])
            loads += (int)access_bytes(text);
        else if (i >= first_doubt && is_local_access(text))
            bound = AT_LEAST;
    }
    if (!has_record && !stores && bound != EXACTLY)
        return;
    kernel->resources[RESOURCE_SPILL_STORE_BYTES] = stores;
    kernel->resources[RESOURCE_SPILL_LOAD_BYTES] = loads;
    kernel->bounds[RESOURCE_SPILL_STORE_BYTES] = bound;
    kernel->bounds[RESOURCE_SPILL_LOAD_BYTES] = bound;
}

static bool ptx_contains(const Kernel *kernel, PtxKind least, const char *words)
{
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions) {
        for (uint32_t number = function->first; number <= function->last; number++) {
            const PtxLine *line = ptx_line(kernel->module->ptx, number);
            if (line->kind >= least && strstr(line->text, words))
                return true;
        }
    }
    return false;
}

/* Without PTX, alloca shows as a register that is taken from the stack pointer, R1. */
static bool allocates_on_stack(const Kernel *kernel)
{
    for (uint32_t i = 0; !kernel->ptx_functions->len && i < kernel->length; i++) {
        const char *operands = strstr(kernel_instruction(kernel, i)->text, " R1, ");
        if (operands && (strstr(operands, "-R") || strstr(operands, "-UR")))
            return true;
    }
    return ptx_contains(kernel, PTX_INSTRUCTION, "alloca.u");
}

void usage_finish(GHashTable *kernels, const Module *module)
{
    dynamic_shared_mark(kernels, module);
    GHashTableIter each;
    g_hash_table_iter_init(&each, kernels);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        Kernel *kernel = value;
        if (kernel_spill_bytes(kernel) == UNKNOWN_AMOUNT)
            derive_spills(kernel);
        if (allocates_on_stack(kernel) || calls_recurse_within(kernel))
            kernel->bounds[RESOURCE_STACK_BYTES] = AT_LEAST;
        memcpy(kernel->own.resources, kernel->resources, sizeof kernel->resources);
        memcpy(kernel->own.bounds, kernel->bounds, sizeof kernel->bounds);
    }
    if (module->cubin)
        calls_add_up(kernels, module->cubin, kernels);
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
    int saved = mark_saves(kernel, kinds);
    if (mark_recorded(kernel, kinds) || (is_exact && saved >= bytes))
        return kinds;
    bool has_no_array = kernel->ptx_functions->len && !ptx_contains(kernel, PTX_BLANK, ".local");
    SpillKind kind = bytes > 0 && has_no_array ? SPILL : PERHAPS_SPILL;
    for (uint32_t i = 0; i < kernel->length; i++)
        if (!kinds[i] && is_local_access(kernel_instruction(kernel, i)->text))
            kinds[i] = kind;
    return kinds;
}
