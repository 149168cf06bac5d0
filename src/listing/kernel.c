#include "listing/kernel.h"

#include "base/words.h"
#include "listing/names/names.h"
#include "listing/origins.h"

#include <stdlib.h>
#include <string.h>

/* From sm_90 on, a linked kernel's shared section begins with room for the system. */
enum { RESERVED_SHARED_BYTES = 1024, FIRST_SM_WITH_RESERVED_SHARED = 90 };

enum { ALL_BARRIERS = 16 };

const char *bound_sign(Bound bound)
{
    return g_get_charset(NULL) ? WORDS("", "≥", "≤")[bound] : WORDS("", ">=", "<=")[bound];
}

void kernel_add_resource(Kernel *kernel, Resource resource, int amount)
{
    int sum = MAX(kernel->resources[resource], 0) + CLAMP(amount, 0, LARGEST_AMOUNT);
    kernel->resources[resource] = MIN(sum, LARGEST_AMOUNT);
}

void kernel_read_resources(Kernel *kernel, const Cubin *cubin)
{
    const CubinSymbol *symbol = cubin_symbol(cubin, kernel->symbol);
    if (symbol) {
        kernel->is_entry = symbol->is_entry;
        kernel->resources[RESOURCE_REGISTERS] = symbol->registers;
        kernel->resources[RESOURCE_STACK_BYTES] = symbol->stack_bytes;
    }
    const CubinSection *shared = cubin_section(cubin, ".nv.shared.", kernel->symbol);
    int size = shared ? (int)MIN(shared->size, LARGEST_AMOUNT) : 0;
    if (cubin->sm >= FIRST_SM_WITH_RESERVED_SHARED && !cubin->is_relocatable)
        size = MAX(size - RESERVED_SHARED_BYTES, 0);
    kernel->resources[RESOURCE_SHARED_BYTES] = size;
}

static void add_ptx_function(Kernel *kernel, const PtxFunction *function)
{
    if (function && !g_ptr_array_find(kernel->ptx_functions, function, NULL))
        g_ptr_array_add(kernel->ptx_functions, (void *)function);
}

Kernel *kernel_new(const char *symbol, const Module *module)
{
    Kernel *kernel = g_new(Kernel, 1);
    *kernel = (Kernel){
        .symbol = g_strdup(symbol),
        .key = g_strdup(symbol),
        .name = name_full(symbol),
        .module = module,
        .ptx_functions = g_ptr_array_new(),
        .instructions = g_array_new(FALSE, FALSE, sizeof(Instruction)),
        .labels = g_array_new(FALSE, FALSE, sizeof(Label)),
        .label_targets = g_hash_table_new(g_str_hash, g_str_equal),
        .costs = g_array_new(FALSE, FALSE, sizeof(LineCost)),
    };
    for (int i = 0; i < RESOURCE_COUNT; i++)
        kernel->resources[i] = UNKNOWN_AMOUNT;
    const PtxFunction *function = ptx_function(module->ptx, symbol);
    add_ptx_function(kernel, function);
    kernel->is_entry = function && function->is_entry;
    if (module->cubin) {
        kernel->code = cubin_section(module->cubin, ".text.", symbol);
        kernel_read_resources(kernel, module->cubin);
    }
    return kernel;
}

void kernel_free(Kernel *kernel)
{
    g_free(kernel->symbol);
    g_free(kernel->name);
    g_free(kernel->key);
    g_free(kernel->label);
    g_free(kernel->spellings);
    g_ptr_array_unref(kernel->ptx_functions);
    g_array_unref(kernel->instructions);
    g_array_unref(kernel->labels);
    g_hash_table_unref(kernel->label_targets);
    g_array_unref(kernel->costs);
    for (Form form = 0; form < FORM_LIMIT; form++)
        g_clear_pointer(&kernel->texts[form], g_array_unref);
    g_free(kernel);
}

static bool branches_to_itself(const Kernel *kernel, uint32_t index)
{
    const char *text = kernel_instruction(kernel, index)->text;
    return after_prefix(text, "BRA `(") && kernel_find_target(kernel, text) == (int)index;
}

/* A section ends in a branch to itself that is never reached, then NOPs. nvdisasm gives them the
 * last real instruction's line. */
static void find_padding(Kernel *kernel)
{
    uint32_t length = kernel->instructions->len;
    while (length && g_str_equal(kernel_instruction(kernel, length - 1)->text, "NOP"))
        length--;
    if (length > 1 && branches_to_itself(kernel, length - 1)) {
        const char *previous = kernel_instruction(kernel, length - 2)->text;
        length -= *previous != '@' && opcode_in(previous, "EXIT RET BRA BRX BPT");
    }
    kernel->length = length;
    for (uint32_t i = length; i < kernel->instructions->len; i++) {
        Instruction *padding = &g_array_index(kernel->instructions, Instruction, i);
        padding->frame = NO_FRAME;
        padding->ptx_line = 0;
    }
}

static void add_callees(Kernel *kernel, const PtxFunction *caller)
{
    const Module *module = kernel->module;
    g_autoptr(GHashTable) names = string_table_new(NULL);
    FOR_EACH(const PtxFunction, callee, module->ptx->functions) {
        if (callee->is_entry ||
            (module->cubin && cubin_section(module->cubin, ".text.", callee->symbol)))
            continue;
        if (g_hash_table_size(names) == 0)
            ptx_collect_names(module->ptx, caller, names);
        if (g_hash_table_contains(names, callee->symbol))
            add_ptx_function(kernel, callee);
    }
}

static void find_ptx_functions(Kernel *kernel)
{
    const PtxFunction *last = NULL;
    for (uint32_t i = 0; i < kernel->length; i++) {
        uint32_t line = kernel_instruction(kernel, i)->ptx_line;
        if (line && !(last && line >= last->first && line <= last->last))
            add_ptx_function(kernel, last = ptx_function_at(kernel->module->ptx, line));
    }
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions)
        add_callees(kernel, function);
}

static int compare_lines(const void *left, const void *right)
{
    const LineCost *a = left, *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void add_chain(Kernel *kernel, const Sources *sources, FrameId id, uint32_t count)
{
    unsigned first = kernel->costs->len;
    for (; id; id = sources_frame(sources, id)->caller) {
        const Frame *frame = sources_frame(sources, id);
        LineCost cost = {.file = frame->file,
                         .line = frame->line,
                         .instructions = count,
                         .is_outermost = !frame->caller};
        /* Recursion passes through a line twice, but the instruction is there once. */
        for (unsigned i = first; i < kernel->costs->len; i++)
            if (compare_lines(&cost, &g_array_index(kernel->costs, LineCost, i)) == 0)
                cost.instructions = 0;
        g_array_append_val(kernel->costs, cost);
    }
}

static void tally(GHashTable *counts, FrameId frame, unsigned amount)
{
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(frame)));
    g_hash_table_insert(counts, GUINT_TO_POINTER(frame), GUINT_TO_POINTER(count + amount));
}

static void count_costs(Kernel *kernel, const Sources *sources)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < kernel->length; i++)
        tally(counts, kernel_instruction(kernel, i)->frame, 1);
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions)
        for (uint32_t line = function->first; line <= function->last; line++)
            tally(counts, ptx_line(kernel->module->ptx, line)->frame, 0);
    GHashTableIter each;
    g_hash_table_iter_init(&each, counts);
    for (void *frame, *count; g_hash_table_iter_next(&each, &frame, &count);)
        add_chain(kernel, sources, GPOINTER_TO_UINT(frame), GPOINTER_TO_UINT(count));

    g_array_sort(kernel->costs, compare_lines);
    LineCost *costs = (LineCost *)kernel->costs->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < kernel->costs->len; i++) {
        if (kept && compare_lines(&costs[kept - 1], &costs[i]) == 0) {
            costs[kept - 1].instructions += costs[i].instructions;
            costs[kept - 1].is_outermost |= costs[i].is_outermost;
        } else {
            costs[kept++] = costs[i];
        }
    }
    g_array_set_size(kernel->costs, kept);
}

/* Not every toolkit records the number. A barrier named by a register could be any. */
static unsigned count_barriers(const Kernel *kernel)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < kernel->length; i++) {
        const char *text = kernel_instruction(kernel, i)->text, *name = strstr(text, "BAR.");
        const char *operand = name && opcode_in(text, "BAR") ? strchr(name, ' ') : NULL;
        if (operand && !g_ascii_isdigit(operand[1]))
            return ALL_BARRIERS;
        if (operand)
            count = MAX(count, (unsigned)strtoul(operand, NULL, 16) + 1);
    }
    return count;
}

void kernel_finish(Kernel *kernel, const Sources *sources)
{
    FOR_EACH_VALUE(Label, label, kernel->labels)
        g_hash_table_insert(kernel->label_targets, (char *)label->name, label);
    find_padding(kernel);
    kernel->barriers = count_barriers(kernel);
    find_ptx_functions(kernel);
    origins_correct(kernel, sources);
    count_costs(kernel, sources);
}

int kernel_find_label(const Kernel *kernel, const char *name, size_t length)
{
    g_autofree char *key = g_strndup(name, length);
    const Label *label = g_hash_table_lookup(kernel->label_targets, key);
    return label ? (int)label->instruction : NO_INSTRUCTION;
}

int kernel_find_target(const Kernel *kernel, const char *text)
{
    const char *name = strstr(text, "`(");
    return name ? kernel_find_label(kernel, name + 2, strcspn(name + 2, ")")) : NO_INSTRUCTION;
}

bool kernel_next_attribute(const Kernel *kernel, uint8_t code, CubinAttribute *attribute)
{
    const Cubin *cubin = kernel->module->cubin;
    return cubin &&
           cubin_find_attribute(cubin_section(cubin, ".nv.info.", kernel->symbol), code, attribute);
}

static int compare_address(const void *key, const void *instruction)
{
    uint64_t a = *(const uint64_t *)key, b = ((const Instruction *)instruction)->address;
    return (a > b) - (a < b);
}

int kernel_find_address(const Kernel *kernel, uint64_t address)
{
    const Instruction *first = (const Instruction *)kernel->instructions->data;
    const Instruction *found =
        first ? bsearch(&address, first, kernel->instructions->len, sizeof *first, compare_address)
              : NULL;
    return found ? (int)(found - first) : NO_INSTRUCTION;
}

Encoding kernel_encoding(const Kernel *kernel, uint32_t index)
{
    Encoding encoding = {0};
    size_t address = kernel_instruction(kernel, index)->address;
    if (kernel->code && kernel->code->data && address < kernel->code->size)
        memcpy(&encoding, kernel->code->data + address,
               MIN(sizeof encoding, kernel->code->size - address));
    return encoding;
}

const LineCost *kernel_line_cost(const Kernel *kernel, uint32_t file, uint32_t line)
{
    LineCost key = {.file = file, .line = line};
    if (!kernel->costs->len)
        return NULL;
    return bsearch(&key, kernel->costs->data, kernel->costs->len, sizeof key, compare_lines);
}

uint32_t kernel_first_line_in(const Kernel *kernel, uint32_t file)
{
    FOR_EACH_VALUE(const LineCost, cost, kernel->costs)
        if (cost->file == file)
            return cost->line;
    return kernel->definition.file == file ? kernel->definition.first : 0;
}

GArray *kernel_ptx_lines(const Kernel *kernel)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    FOR_EACH(const PtxFunction, function, kernel->ptx_functions)
        for (uint32_t number = function->first; number <= function->last; number++)
            if (ptx_line(kernel->module->ptx, number)->kind >= PTX_HEADING)
                g_array_append_val(numbers, number);
    return numbers;
}

FrameId kernel_first_frame(const Kernel *kernel, const Sources *sources)
{
    FrameId frame = kernel->ptx_functions->len
                        ? ptx_first_frame(kernel->module->ptx, kernel->ptx_functions->pdata[0])
                        : NO_FRAME;
    for (uint32_t i = 0; !frame && kernel->costs->len && i < kernel->length; i++)
        frame = kernel_instruction(kernel, i)->frame;
    return frame ? sources_outermost_frame(sources, frame) : kernel->definition.frame;
}

uint32_t kernel_listed_count(const Kernel *kernel)
{
    bool has_last_branch =
        kernel->length < kernel->instructions->len && branches_to_itself(kernel, kernel->length);
    return kernel->length ? kernel->length + has_last_branch : 0;
}

int kernel_instruction_count(const Kernel *kernel)
{
    return kernel->length && !kernel->is_cut_short ? (int)kernel_listed_count(kernel)
                                                   : UNKNOWN_AMOUNT;
}

int kernel_spill_bytes(const Kernel *kernel)
{
    int stores = kernel->resources[RESOURCE_SPILL_STORE_BYTES];
    return stores == UNKNOWN_AMOUNT ? stores
                                    : stores + kernel->resources[RESOURCE_SPILL_LOAD_BYTES];
}
