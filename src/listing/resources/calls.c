#include "listing/resources/calls.h"

#include "base/digest.h"
#include "base/words.h"

#include <string.h>

/* .nv.callgraph is pairs of words, in parts that each begin with 0 and one of these. */
enum { DIRECT_CALLS = -1, ADDRESSES_TAKEN = -2, INDIRECT_CALLS = -3 };

typedef struct {
    int32_t symbol;
    int32_t other; /* the callee, or for a pointer its prototype */
} Record;

typedef struct {
    GSList *callees; /* the indices of symbols */
    bool calls_indirectly;

    const Kernel *visitor; /* the last to have come by */
    bool is_on_path;
    int depth; /* of the stack, from here on */
} Node;

typedef struct {
    const Cubin *cubin;
    GHashTable *functions;
    Node *nodes; /* by symbol */
    Kernel *kernel;
    bool recurses;
} Walk;

bool calls_is_system(const char *symbol)
{
    return word_in(symbol, WORDS("vprintf", "malloc", "free", "__assertfail", "__profile")) ||
           after_prefix(symbol, "__cuda_syscall");
}

static void read_graph(const Cubin *cubin, Node *nodes)
{
    const CubinSection *section = cubin_section(cubin, ".nv.callgraph", "");
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Record));
    int32_t part = 0;
    for (size_t at = 0; section && section->data && at + sizeof(Record) <= section->size;
         at += sizeof(Record)) {
        Record record;
        memcpy(&record, section->data + at, sizeof record);
        if (record.symbol == 0)
            part = record.other;
        if (record.symbol <= 0 || (unsigned)record.symbol >= cubin->symbols->len)
            continue;
        Node *node = &nodes[record.symbol];
        if (part == DIRECT_CALLS && (unsigned)record.other < cubin->symbols->len)
            node->callees = g_slist_append(node->callees, GINT_TO_POINTER(record.other));
        if (part == ADDRESSES_TAKEN)
            g_array_append_val(taken, record);
        if (part != INDIRECT_CALLS)
            continue;
        node->calls_indirectly = true;
        FOR_EACH_VALUE(const Record, target, taken)
            if (target->other == record.other)
                node->callees = g_slist_append(node->callees, GINT_TO_POINTER(target->symbol));
    }
}

static void doubt_spills(Kernel *kernel)
{
    kernel->bounds[RESOURCE_SPILL_STORE_BYTES] = AT_LEAST;
    kernel->bounds[RESOURCE_SPILL_LOAD_BYTES] = AT_LEAST;
}

/* `callee` is NULL if its code is not at hand. */
static void add_callee(Kernel *kernel, const Kernel *callee)
{
    if (!callee || callee->own.resources[RESOURCE_SPILL_STORE_BYTES] == UNKNOWN_AMOUNT) {
        doubt_spills(kernel);
    } else if (kernel_spill_bytes(kernel) != UNKNOWN_AMOUNT) {
        for (Resource each = RESOURCE_SPILL_STORE_BYTES; each <= RESOURCE_SPILL_LOAD_BYTES; each++)
            kernel_add_resource(kernel, each, callee->own.resources[each]);
    }
    if (!callee)
        return;
    if (callee->own.bounds[RESOURCE_SPILL_STORE_BYTES] != EXACTLY)
        doubt_spills(kernel);
    if (callee->own.bounds[RESOURCE_STACK_BYTES] != EXACTLY)
        kernel->bounds[RESOURCE_STACK_BYTES] = AT_LEAST;
    if (callee->module != kernel->module && callee->code && callee->code->data)
        kernel->foreign_code += XXH3_64bits(callee->code->data, callee->code->size);
    kernel->uses_dynamic_shared |= callee->uses_dynamic_shared;
    kernel->barriers = MAX(kernel->barriers, callee->barriers);
}

static void doubt_all_but_spills(Kernel *kernel)
{
    kernel->bounds[RESOURCE_REGISTERS] = AT_LEAST;
    kernel->bounds[RESOURCE_SHARED_BYTES] = AT_LEAST;
    kernel->bounds[RESOURCE_STACK_BYTES] = AT_LEAST;
}

static void account_for(Walk *walk, const CubinSymbol *symbol)
{
    Kernel *kernel = walk->kernel;
    if (!symbol->section && calls_is_system(symbol->name)) {
        kernel->bounds[RESOURCE_STACK_BYTES] = AT_LEAST;
        return;
    }
    add_callee(kernel, g_hash_table_lookup(walk->functions, symbol->name));
    /* With -ewp, code that is otherwise final still calls what is linked in later. */
    if (symbol->section && !walk->cubin->is_relocatable)
        return;
    doubt_all_but_spills(kernel);
    kernel->resources[RESOURCE_REGISTERS] =
        MAX(kernel->resources[RESOURCE_REGISTERS], symbol->registers);
}

/* Returns how deep the stack gets from the function on, with one level of any recursion. */
static int visit(Walk *walk, unsigned index)
{
    Node *node = &walk->nodes[index];
    Kernel *kernel = walk->kernel;
    walk->recurses |= node->is_on_path;
    if (node->visitor == kernel)
        return node->is_on_path ? 0 : node->depth;
    node->visitor = kernel;

    const CubinSymbol *symbol = &g_array_index(walk->cubin->symbols, CubinSymbol, index);
    if (!g_str_equal(symbol->name, kernel->symbol))
        account_for(walk, symbol);
    /* Any other unit of the program may add a function that the pointer can point to. */
    if (node->calls_indirectly && kernel->module->cubin->is_relocatable) {
        doubt_all_but_spills(kernel);
        doubt_spills(kernel);
    }

    int deepest = 0;
    node->is_on_path = true;
    for (const GSList *callee = node->callees; callee; callee = callee->next) {
        int depth = visit(walk, GPOINTER_TO_UINT(callee->data));
        deepest = MAX(deepest, depth);
    }
    node->is_on_path = false;
    node->depth = MIN(deepest + CLAMP(symbol->stack_bytes, 0, LARGEST_AMOUNT), LARGEST_AMOUNT);
    return node->depth;
}

static void add_up(Walk *walk, const CubinSymbol *symbol)
{
    Kernel *kernel = walk->kernel;
    memcpy(kernel->resources, kernel->own.resources, sizeof kernel->resources);
    memcpy(kernel->bounds, kernel->own.bounds, sizeof kernel->bounds);
    if (walk->cubin != kernel->module->cubin) {
        kernel_read_resources(kernel, walk->cubin);
        kernel->bounds[RESOURCE_SHARED_BYTES] = EXACTLY;
    }
    int depth = visit(walk, (unsigned)(symbol - (CubinSymbol *)walk->cubin->symbols->data));
    if (walk->recurses)
        kernel->bounds[RESOURCE_STACK_BYTES] = AT_LEAST;
    /* Otherwise the cubin has the sum already. */
    if (walk->recurses || walk->cubin->is_relocatable)
        kernel->resources[RESOURCE_STACK_BYTES] =
            MAX(kernel->resources[RESOURCE_STACK_BYTES], depth);
}

void calls_add_up(GHashTable *kernels, const Cubin *cubin, GHashTable *functions)
{
    g_autofree Node *nodes = g_new0(Node, cubin->symbols->len + 1);
    read_graph(cubin, nodes);
    GHashTableIter each;
    g_hash_table_iter_init(&each, kernels);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        Walk walk = {.cubin = cubin, .functions = functions, .nodes = nodes, .kernel = value};
        const CubinSymbol *symbol = cubin_symbol(cubin, walk.kernel->symbol);
        if (walk.kernel->is_entry && symbol && symbol->section)
            add_up(&walk, symbol);
    }
    for (unsigned i = 0; i < cubin->symbols->len; i++)
        g_slist_free(nodes[i].callees);
}

/* Functions are known by their first instructions. */
typedef struct {
    uint32_t caller, callee;
} InnerCall;

static bool makes_a_call(const GArray *calls, uint32_t function)
{
    for (unsigned i = 0; i < calls->len; i++)
        if (g_array_index(calls, InnerCall, i).caller == function)
            return true;
    return false;
}

/* Adds the calls that one of the copied functions makes. */
static void collect_inner_calls(const Kernel *kernel, uint32_t first, uint32_t end, GArray *calls)
{
    for (uint32_t i = first; i < end; i++) {
        const char *text = kernel_instruction(kernel, i)->text;
        Token opcode = scan_opcode(text);
        bool is_call = after_prefix(opcode.start, "CALL.REL") || token_is(opcode, "CAL");
        const char *operand = is_call ? strchr(opcode.start, ' ') : NULL;
        if (!operand)
            continue;
        /* A call through a pointer may lead back here. */
        int callee = after_prefix(operand, " `(") ? kernel_find_target(kernel, text) : (int)first;
        if (callee != NO_INSTRUCTION)
            g_array_append_vals(calls, &(InnerCall){first, (uint32_t)callee}, 1);
    }
}

bool calls_recurse_within(const Kernel *kernel)
{
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(InnerCall));
    uint32_t end = kernel->length;
    for (unsigned i = kernel->labels->len; i-- > 0;) {
        const Label *label = &g_array_index(kernel->labels, Label, i);
        if (label->is_function && label->instruction > 0) {
            collect_inner_calls(kernel, label->instruction, end, calls);
            end = MIN(end, label->instruction);
        }
    }
    /* Calls of functions that call nothing are struck off until only cycles are left. */
    for (unsigned before = UINT_MAX; calls->len < before;) {
        before = calls->len;
        for (unsigned i = calls->len; i-- > 0;)
            if (!makes_a_call(calls, g_array_index(calls, InnerCall, i).callee))
                g_array_remove_index_fast(calls, i);
    }
    return calls->len > 0;
}
