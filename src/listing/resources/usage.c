#include "listing/resources/usage.h"

#include "base/words.h"
#include "listing/resources/calls.h"
#include "listing/resources/dynamic.h"
#include "listing/token.h"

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

bool is_local_access(const char *text)
{
    return (strstr(text, "LDL") || strstr(text, "STL")) &&
           (token_is(scan_opcode(text), "LDL") || token_is(scan_opcode(text), "STL"));
}

GArray *usage_spill_sites(const Kernel *kernel)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const Cubin *cubin = kernel->module->cubin;
    const CubinSection *info = cubin ? cubin_section(cubin, ".nv.info.", kernel->symbol) : NULL;
    CubinAttribute record;
    for (size_t offset = 0; cubin_next_attribute(info, &offset, &record);) {
        for (size_t i = 0;
             record.code == ATTRIBUTE_ANNOTATIONS && attribute_word(&record, i) == ANNOTATION_SPILL;
             i += 2) {
            int index = kernel_find_address(kernel, attribute_word(&record, i + 1));
            if (index != NO_INSTRUCTION &&
                is_local_access(kernel_instruction(kernel, (uint32_t)index)->text))
                g_array_append_val(sites, index);
        }
    }
    return sites;
}

int usage_access_bytes(const char *text)
{
    static const struct {
        const char *modifier;
        int bytes;
    } widths[] = {{".128", 16}, {".64", 8}, {".U16", 2}, {".S16", 2}, {".U8", 1}, {".S8", 1}};
    const char *opcode = scan_opcode(text).start;
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        if (g_strstr_len(opcode, (gssize)strcspn(opcode, " "), widths[i].modifier))
            return widths[i].bytes;
    return 4;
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

static void add_matched(const Kernel *kernel, const char *opcode, const char *opposite,
                        GArray *sites)
{
    g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    uint32_t first = first_in_function(kernel);
    for (uint32_t i = first; i < kernel->length; i++) {
        char *slot = saved_slot(kernel_instruction(kernel, i)->text, opposite);
        if (slot)
            g_hash_table_add(slots, slot);
    }
    for (uint32_t i = first; i < kernel->length; i++) {
        g_autofree char *slot = saved_slot(kernel_instruction(kernel, i)->text, opcode);
        if (slot && g_hash_table_contains(slots, slot))
            g_array_append_val(sites, i);
    }
}

GArray *usage_saved_registers(const Kernel *kernel)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    add_matched(kernel, "STL", "LDL", sites);
    add_matched(kernel, "LDL", "STL", sites);
    return sites;
}

static void mark(const GArray *sites, bool *marks)
{
    for (unsigned i = 0; i < sites->len; i++)
        marks[g_array_index(sites, uint32_t, i)] = true;
}

/* For code that comes without ptxas's report. */
static void derive_spills(Kernel *kernel)
{
    if (kernel_instruction_count(kernel) == UNKNOWN_AMOUNT || !kernel->module->cubin)
        return;
    g_autoptr(GArray) recorded = usage_spill_sites(kernel);
    g_autoptr(GArray) saves = usage_saved_registers(kernel);
    g_autofree bool *is_spill = g_new0(bool, kernel->instructions->len);
    mark(recorded, is_spill);
    mark(saves, is_spill);

    /* From here on, a local access that is not marked may still be a spill. */
    bool has_record =
        recorded->len || kernel->module->cubin->release >= FIRST_RELEASE_WITH_SPILL_SITES;
    uint32_t first_doubt = has_record ? first_in_function(kernel) : 0;
    int stores = 0, loads = 0;
    Bound bound = EXACTLY;
    for (uint32_t i = 0; i < kernel->length; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        if (is_spill[i] && token_is(scan_opcode(text), "STL"))
            stores += usage_access_bytes(text);
        else if (is_spill[i])
            loads += usage_access_bytes(text);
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

/* Without PTX, alloca shows as a register that is taken from the stack pointer, R1. */
static bool allocates_on_stack(const Kernel *kernel)
{
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions) {
        for (uint32_t number = function->first; number <= function->last; number++) {
            const PtxLine *line = ptx_line(kernel->module->ptx, number);
            if (line->kind == PTX_INSTRUCTION && strstr(line->text, "alloca.u"))
                return true;
        }
    }
    for (uint32_t i = 0; !kernel->ptx_functions->len && i < kernel->length; i++) {
        const char *operands = strstr(kernel_instruction(kernel, i)->text, " R1, ");
        if (operands && (strstr(operands, "-R") || strstr(operands, "-UR")))
            return true;
    }
    return false;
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
