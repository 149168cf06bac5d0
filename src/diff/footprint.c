#include "diff/footprint.h"

#include "analysis/mix.h"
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
    bool calls_through_pointer;
} Collector;

static void visit(Collector *collector, const CubinSymbol *symbol)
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
        visit(collector, pointer->symbol);
    }
    return hash;
}

static void add_section(Collector *collector, const CubinSection *section)
{
    if (!section || !g_hash_table_add(collector->seen, (void *)section))
        return;
    collector->footprint.hashes[FOOTPRINT_DATA] += hash_range(collector, section, 0, section->size);
    collector->footprint.constant_bytes += (int)section->size;
}

static void add_variable(Collector *collector, const CubinSymbol *symbol)
{
    const CubinSection *section =
        &g_array_index(collector->cubin->sections, CubinSection, symbol->section);
    bool is_shared = symbol->is_shared || after_prefix(section->name, ".nv.shared");
    /* Until it is linked, a shared variable has its alignment for a value. */
    if (is_shared && collector->cubin->is_relocatable)
        collector->footprint.hashes[FOOTPRINT_SHARED] +=
            hash_combine(symbol->size, symbol->value << 32);
    if (is_shared || is_anonymous_symbol(symbol->name) ||
        after_prefix(section->name, ".nv.constant0"))
        return;
    uint64_t hash =
        hash_combine(symbol_identity(collector->listing, collector->kernel, symbol->name),
                     hash_range(collector, section, symbol->value, symbol->size));
    hash = hash_combine(hash, symbol->is_managed);
    /* Instructions name a constant by its offset alone. */
    if (after_prefix(section->name, ".nv.constant")) {
        hash = hash_combine(hash, collector->cubin->is_relocatable ? 0 : symbol->value);
        collector->footprint.constant_bytes += (int)symbol->size;
    }
    collector->footprint.hashes[FOOTPRINT_DATA] += hash;
}

static const CubinSymbol *variable_at(const Cubin *cubin, const CubinSection *bank, uint64_t offset)
{
    FOR_EACH_VALUE(const CubinSymbol, symbol, cubin->symbols)
        if (symbol->is_object && symbol->section == bank->index &&
            offset - symbol->value < symbol->size)
            return symbol;
    return NULL;
}

static bool visit_variables(Collector *collector, const CubinSection *bank)
{
    bool has_any = false;
    FOR_EACH_VALUE(const CubinSymbol, symbol, collector->cubin->symbols) {
        if (!bank->relocations && symbol->is_object && symbol->section == bank->index) {
            visit(collector, symbol);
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
        visit(collector, symbol);
    else if (is_direct)
        collector->footprint.hashes[FOOTPRINT_DATA] +=
            hash_range(collector, bank, offset, WIDEST_LOAD);
    else if (!ptx_names_variables && !visit_variables(collector, bank))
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
        collector->calls_through_pointer |= is_indirect_call(kernel, (uint32_t)i);
        if (side->immediates[i] == IMMEDIATE_SLOT)
            visit(collector, address_slot(cubin, strtoull(last_immediate(text), NULL, 16))->symbol);
    }
    const GArray *relocations = kernel->code ? kernel->code->relocations : NULL;
    for (unsigned i = 0; relocations && i < relocations->len; i++)
        visit(collector, g_array_index(relocations, CubinRelocation, i).symbol);

    g_autoptr(GHashTable) names = string_table_new(NULL);
    for (unsigned i = 0; i < kernel->ptx_functions->len; i++)
        ptx_collect_names(kernel->module->ptx, kernel->ptx_functions->pdata[i], names);
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        visit(collector, cubin_symbol(cubin, name));

    /* Bank 0 holds the parameters; the kernel's other banks hold its literals and jump tables. */
    for (int bank = 1; bank <= ADDRESS_BANK; bank++) {
        g_autofree char *prefix = g_strdup_printf(".nv.constant%d.", bank);
        add_section(collector, cubin_section(cubin, prefix, kernel->symbol));
    }
}

static bool accesses_shared(const Kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->length; i++) {
        OpcodeClass class = class_of(kernel_instruction(kernel, i)->text);
        if (class == CLASS_SHARED || class == CLASS_GENERIC || class == CLASS_BULK)
            return true;
    }
    return false;
}

static void add_attributes(Footprint *footprint, const Kernel *kernel)
{
    enum {
        PARAMETER_BYTES = 0x19,
        CLUSTER_SHAPE = 0x3d,
        EXPLICIT_CLUSTER,
        MOST_CLUSTER_BLOCKS,
        BLOCKS_ARE_CLUSTERS = 0x5b
    };
    /* By code; FOOTPRINT_DATA for those that do not matter. */
    static const FootprintPart parts[UINT8_MAX + 1] = {
        [ATTRIBUTE_PARAMETER] = FOOTPRINT_PARAMETERS,
        [ATTRIBUTE_LARGE_PARAMETER] = FOOTPRINT_PARAMETERS,
        [PARAMETER_BYTES] = FOOTPRINT_PARAMETERS,
        [ATTRIBUTE_MAX_THREADS] = FOOTPRINT_LAUNCH_BOUNDS,
        [ATTRIBUTE_REQUIRED_THREADS] = FOOTPRINT_LAUNCH_BOUNDS,
        [CLUSTER_SHAPE] = FOOTPRINT_CLUSTER,
        [EXPLICIT_CLUSTER] = FOOTPRINT_CLUSTER,
        [MOST_CLUSTER_BLOCKS] = FOOTPRINT_CLUSTER,
        [BLOCKS_ARE_CLUSTERS] = FOOTPRINT_CLUSTER};
    for (CubinAttribute attribute = {0};
         kernel_next_attribute(kernel, ANY_ATTRIBUTE, &attribute);) {
        /* A parameter's number and offset; flags that vary with the toolkit follow them. */
        uint64_t hash = attribute.code == ATTRIBUTE_PARAMETER
                            ? hash_combine(attribute_word(&attribute, 1),
                                           (uint64_t)(attribute_word(&attribute, 2) >> 18) << 32)
                            : XXH3_64bits(attribute.data, attribute.size);
        if (parts[attribute.code] != FOOTPRINT_DATA)
            footprint->hashes[parts[attribute.code]] += hash_combine(hash, attribute.code);
    }
    footprint->hashes[FOOTPRINT_LAUNCH_BOUNDS] += kernel->is_entry;
    const CubinSection *shared =
        cubin_section(kernel->module->cubin, ".nv.shared.", kernel->symbol);
    /* Dynamic shared memory anywhere in the module gives every kernel such a section. */
    if (shared && (kernel->resources[RESOURCE_SHARED_BYTES] > 0 || accesses_shared(kernel)))
        footprint->hashes[FOOTPRINT_SHARED] += shared->alignment;
}

static uint64_t hash_register_limit(const Kernel *kernel)
{
    const PtxFunction *function = ptx_function(kernel->module->ptx, kernel->symbol);
    uint64_t hash = 0;
    for (uint32_t number = function->first; number <= function->last; number++) {
        const PtxLine *line = ptx_line(kernel->module->ptx, number);
        const char *text = line->text + strspn(line->text, " \t");
        if (line->kind == PTX_INSTRUCTION)
            break;
        if (after_prefix(text, ".maxnreg") || after_prefix(text, ".minnctapersm"))
            hash += hash_text(text);
    }
    return hash;
}

/* Until it is linked, only the PTX has the alignment of dynamic shared memory. */
static void add_undefined(Collector *collector, const CubinSymbol *symbol)
{
    const Ptx *ptx = collector->kernel->module->ptx;
    g_autofree char *declarator = g_strdup_printf(" %s[", symbol->name);
    for (uint32_t number = 1; number < ptx->lines->len; number++) {
        const char *rest = after_prefix(ptx_line(ptx, number)->text, ".extern .shared .align ");
        if (rest && strstr(rest, declarator)) {
            collector->footprint.hashes[FOOTPRINT_SHARED] += strtoul(rest, NULL, 10);
            return;
        }
    }
}

static void add_callee(Collector *collector, const Kernel *callee)
{
    g_autoptr(Side) side = side_new(FORM_SASS, collector->listing, callee);
    uint64_t hash = hash_combine(hash_text(callee->name), side_hash(side, true));
    for (uint32_t i = 0; i < callee->length; i++)
        hash = hash_combine(hash, encoding_control(kernel_encoding(callee, i)));
    /* It may be a kernel that is launched from the device. */
    Footprint own = {0};
    add_attributes(&own, callee);
    collector->footprint.hashes[FOOTPRINT_CALLEES] +=
        hash_combine(hash, XXH3_64bits(own.hashes, sizeof own.hashes));
    add_references(collector, side);
}

static void visit_functions_taken_in(Collector *collector, const CubinSection *section)
{
    const char *owner = after_prefix(section->name, ".text.");
    if (!section->relocations || !(owner || after_prefix(section->name, ".nv.global") ||
                                   after_prefix(section->name, ".nv.constant")))
        return;
    const Kernel *code = owner ? listing_find_symbol(collector->listing, owner) : NULL;
    FOR_EACH_VALUE(const CubinRelocation, use, section->relocations) {
        const CubinSymbol *symbol = use->symbol;
        bool is_return_address = symbol->section == section->index;
        int at = code ? kernel_find_address(code, use->offset) : NO_INSTRUCTION;
        bool is_call = at >= 0 && opcode_in(kernel_instruction(code, at)->text, "CALL JCAL");
        if (symbol->is_function && !symbol->is_entry && !is_return_address && !is_call)
            visit(collector, symbol);
    }
}

/* A pointer may lead to any function whose address is taken, by way of any vtable. */
static void visit_pointer_targets(Collector *collector)
{
    FOR_EACH_VALUE(const CubinSection, section, collector->cubin->sections)
        visit_functions_taken_in(collector, section);
    FOR_EACH_VALUE(const CubinSymbol, symbol, collector->cubin->symbols)
        if (after_prefix(symbol->name, "_ZTV"))
            visit(collector, symbol);
}

/* Static functions of several modules may share a name. */
static const Kernel *find_callee(const Collector *collector, const CubinSymbol *symbol)
{
    FOR_EACH(const Kernel, each, collector->listing->kernels)
        if (symbol->is_function && each->module->cubin &&
            (!symbol->section || each->module == collector->kernel->module) &&
            g_str_equal(each->symbol, symbol->name))
            return each;
    return NULL;
}

static void add_pending(Collector *collector)
{
    for (const CubinSymbol *symbol; (symbol = g_queue_pop_head(&collector->pending));) {
        const Kernel *callee = find_callee(collector, symbol);
        if (callee && callee != collector->kernel)
            add_callee(collector, callee);
        else if (symbol->is_object && symbol->section)
            add_variable(collector, symbol);
        else if (symbol->is_shared)
            add_undefined(collector, symbol);
    }
}

Footprint footprint_of(const Side *side)
{
    const Kernel *kernel = side->kernel;
    if (!kernel || !kernel->module->cubin)
        return (Footprint){0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Collector collector = {
        .listing = side->listing, .kernel = kernel, .cubin = kernel->module->cubin, .seen = seen};
    add_attributes(&collector.footprint, kernel);
    collector.footprint.has_ptx = ptx_function(kernel->module->ptx, kernel->symbol) != NULL;
    if (collector.footprint.has_ptx)
        collector.footprint.hashes[FOOTPRINT_REGISTER_LIMIT] = hash_register_limit(kernel);
    add_references(&collector, side);
    collector.footprint.hashes[FOOTPRINT_CALLEES] += side->kernel->foreign_code;
    add_pending(&collector);
    if (collector.calls_through_pointer) {
        visit_pointer_targets(&collector);
        add_pending(&collector);
    }
    return collector.footprint;
}

bool footprints_differ(const Footprint *a, const Footprint *b, FootprintPart part)
{
    if (part == FOOTPRINT_REGISTER_LIMIT && !(a->has_ptx && b->has_ptx))
        return false;
    return a->hashes[part] != b->hashes[part];
}

const char *footprint_part_name(FootprintPart part)
{
    return WORDS("constant data", "a function that it calls", "parameter layout", "launch bounds",
                 "cluster shape", "shared memory layout", "register limit")[part];
}
