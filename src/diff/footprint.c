#include "diff/footprint.h"

#include "base/digest.h"
#include "base/words.h"
#include "diff/identity.h"
#include "diff/immediates.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_LOAD = 16 };

/* Parts are summed, so that the order in which they are found does not matter. */
typedef struct {
    const Listing *listing;
    const Kernel *kernel;
    const Cubin *cubin;
    Footprint footprint;
    GHashTable *seen; /* symbols and sections */
    GQueue pending;   /* symbols */
} Collector;

static void reach(Collector *collector, const CubinSymbol *symbol)
{
    if (symbol && g_hash_table_add(collector->seen, (void *)symbol))
        g_queue_push_tail(&collector->pending, (void *)symbol);
}

static uint64_t hash_range(Collector *collector, const CubinSection *section, uint64_t start,
                           uint64_t size)
{
    start = MIN(start, section->size);
    size = MIN(size, section->size - start);
    uint64_t hash = section->data ? XXH3_64bits(section->data + start, size) : size;
    for (unsigned i = 0; section->relocations && i < section->relocations->len; i++) {
        const CubinRelocation *pointer = &g_array_index(section->relocations, CubinRelocation, i);
        if (pointer->offset - start >= size)
            continue;
        uint64_t identity =
            symbol_identity(collector->listing, collector->kernel, pointer->symbol->name);
        hash += hash_combine(hash_combine(identity, pointer->offset - start),
                             (uint64_t)pointer->addend);
        reach(collector, pointer->symbol);
    }
    return hash;
}

static void add_section(Collector *collector, const CubinSection *section)
{
    if (!section || !g_hash_table_add(collector->seen, (void *)section))
        return;
    collector->footprint.data += hash_range(collector, section, 0, section->size);
    collector->footprint.constant_bytes += (int)section->size;
}

static void add_variable(Collector *collector, const CubinSymbol *symbol)
{
    const CubinSection *section =
        &g_array_index(collector->cubin->sections, CubinSection, symbol->section);
    if (is_anonymous_symbol(symbol->name) || strstr(section->name, ".nv.shared") ||
        after_prefix(section->name, ".nv.constant0"))
        return;
    uint64_t hash =
        hash_combine(symbol_identity(collector->listing, collector->kernel, symbol->name),
                     hash_range(collector, section, symbol->value, symbol->size));
    /* Instructions name a constant by its offset alone. */
    if (after_prefix(section->name, ".nv.constant")) {
        hash = hash_combine(hash, collector->cubin->is_relocatable ? 0 : symbol->value);
        collector->footprint.constant_bytes += (int)symbol->size;
    }
    collector->footprint.data += hash;
}

static const CubinSymbol *variable_at(const Cubin *cubin, const CubinSection *bank, uint64_t offset)
{
    for (unsigned i = 0; i < cubin->symbols->len; i++) {
        const CubinSymbol *symbol = &g_array_index(cubin->symbols, CubinSymbol, i);
        if (symbol->is_object && symbol->section == bank->index &&
            offset - symbol->value < symbol->size)
            return symbol;
    }
    return NULL;
}

static bool reach_variables(Collector *collector, const CubinSection *bank)
{
    bool has_any = false;
    for (unsigned i = 0; !bank->relocations && i < collector->cubin->symbols->len; i++) {
        const CubinSymbol *symbol = &g_array_index(collector->cubin->symbols, CubinSymbol, i);
        if (symbol->is_object && symbol->section == bank->index) {
            reach(collector, symbol);
            has_any = true;
        }
    }
    return has_any;
}

/* `operand` is what follows "c[0x". */
static void add_constant(Collector *collector, const Side *side, int32_t index, const char *operand)
{
    char *rest;
    unsigned long number = strtoul(operand, &rest, 16);
    const char *inside = after_prefix(rest, "][");
    if (number == 0 || !inside || side->immediates[index] == IMMEDIATE_SLOT_USE)
        return;
    g_autofree char *name = g_strdup_printf(".nv.constant%lu", number);
    const CubinSection *bank = cubin_section(collector->cubin, name, "");
    if (!bank)
        return;

    bool is_direct =
        after_prefix(inside, "0x") || after_prefix(inside, "RZ]") || after_prefix(inside, "URZ]");
    uint64_t offset = strtoull(inside, NULL, 16);
    const CubinRelocation *slot =
        number == ADDRESS_BANK ? address_slot(collector->cubin, offset) : NULL;
    const CubinSymbol *symbol = slot ? slot->symbol : variable_at(collector->cubin, bank, offset);
    bool ptx_names_variables = number != ADDRESS_BANK && side->kernel->ptx_functions->len;
    if (is_direct && symbol)
        reach(collector, symbol);
    else if (is_direct)
        collector->footprint.data += hash_range(collector, bank, offset, WIDEST_LOAD);
    else if (!ptx_names_variables && !reach_variables(collector, bank))
        add_section(collector, bank);
}

static void add_references(Collector *collector, const Side *side)
{
    const Kernel *kernel = side->kernel;
    const Cubin *cubin = collector->cubin;
    for (int32_t i = 0; i < (int32_t)side->lines->len; i++) {
        const char *text = side_line(side, i)->text;
        for (const char *at = text; (at = strstr(at, "c[0x")); at++)
            add_constant(collector, side, i, at + strlen("c[0x"));
        if (side->immediates[i] == IMMEDIATE_SLOT)
            reach(collector, address_slot(cubin, strtoull(last_immediate(text), NULL, 16))->symbol);
    }
    const GArray *relocations = kernel->code ? kernel->code->relocations : NULL;
    for (unsigned i = 0; relocations && i < relocations->len; i++)
        reach(collector, g_array_index(relocations, CubinRelocation, i).symbol);

    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < kernel->ptx_functions->len; i++)
        ptx_collect_names(kernel->module->ptx, kernel->ptx_functions->pdata[i], names);
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        reach(collector, cubin_symbol(cubin, name));

    /* Bank 0 holds the parameters; the kernel's other banks hold its literals and jump tables. */
    for (int bank = 1; bank <= ADDRESS_BANK; bank++) {
        g_autofree char *prefix = g_strdup_printf(".nv.constant%d.", bank);
        add_section(collector, cubin_section(cubin, prefix, kernel->symbol));
    }
}

static void add_callee(Collector *collector, const Kernel *callee)
{
    g_autoptr(Side) side = side_new(FORM_SASS, collector->listing, callee);
    uint64_t hash = hash_combine(hash_text(callee->name), side_hash(side, true));
    for (uint32_t i = 0; i < callee->length; i++)
        hash = hash_combine(hash, encoding_control(kernel_encoding(callee, i)));
    collector->footprint.callees += hash;
    add_references(collector, side);
}

static uint64_t hash_launch_attributes(const Kernel *kernel)
{
    /* Most threads, required threads, blocks per cluster, explicit cluster, most cluster blocks. */
    static const uint8_t codes[] = {0x05, 0x10, 0x3d, 0x3e, 0x3f};
    const CubinSection *info = cubin_section(kernel->module->cubin, ".nv.info.", kernel->symbol);
    uint64_t hash = kernel->is_entry;
    CubinAttribute attribute;
    for (size_t offset = 0; cubin_next_attribute(info, &offset, &attribute);)
        if (memchr(codes, attribute.code, sizeof codes))
            hash += hash_combine(XXH3_64bits(attribute.data, attribute.size), attribute.code);
    return hash;
}

Footprint footprint_of(const Side *side)
{
    const Kernel *kernel = side->kernel;
    if (!kernel || !kernel->module->cubin)
        return (Footprint){0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Collector collector = {side->listing, kernel, kernel->module->cubin, .seen = seen};
    collector.footprint.launch = hash_launch_attributes(kernel);
    add_references(&collector, side);
    for (const CubinSymbol *symbol; (symbol = g_queue_pop_head(&collector.pending));) {
        const Kernel *callee =
            symbol->is_function ? listing_find_symbol(side->listing, symbol->name) : NULL;
        if (callee && callee != kernel)
            add_callee(&collector, callee);
        else if (symbol->is_object && symbol->section)
            add_variable(&collector, symbol);
    }
    return collector.footprint;
}
