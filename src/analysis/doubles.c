#include "analysis/doubles.h"

#include "analysis/mix.h"
#include "analysis/parameters.h"
#include "base/words.h"

#include <string.h>

/* The factor with which the reduction of a float's angle ends: pi / 2, times 2 to the -64. */
#define REDUCTION_FACTOR "0d3BF921FB54442D19"
/* The function that does the same for a double. */
#define DOUBLE_REDUCTION "__internal_trig_reduction_slowpathd"

enum { MOVES_64_BITS = 1, IS_LIBRARY_TABLE = 2, IS_REDUCTION = 4, HAS_FP64 = 8 };

/* Registers that are computed from each other, as a union-find set. A conversion ends a group. */
typedef struct ValueGroup {
    struct ValueGroup *parent;
    unsigned marks;
} ValueGroup;

typedef struct {
    uint32_t line;
    ValueGroup *values, *address; /* either may be NULL */
    bool moves_64_bits;
} Statement;

typedef struct {
    const Listing *listing;
    const Module *module;
    GHashTable *groups; /* by the name of a register */
    GArray *statements;
    ValueGroup *call; /* the doubles passed to and from the call being read */
    GPtrArray *calls;
} Reader;

bool is_library_function(const Listing *listing, const Module *module, const char *symbol)
{
    const PtxFunction *function = ptx_function(module->ptx, symbol);
    FrameId frame = function ? ptx_first_frame(module->ptx, function) : NO_FRAME;
    if (!frame)
        return (function && module->ptx->has_places) || after_prefix(symbol, "__");
    return !frame_file(listing->sources, frame)->in_project;
}

static ValueGroup *root_of(ValueGroup *group)
{
    while (group && group->parent) {
        if (group->parent->parent)
            group->parent = group->parent->parent;
        group = group->parent;
    }
    return group;
}

static ValueGroup *join(ValueGroup *a, ValueGroup *b)
{
    a = root_of(a);
    b = root_of(b);
    if (a && b && a != b) {
        b->parent = a;
        a->marks |= b->marks;
    }
    return a ? a : b;
}

static ValueGroup *group_of(Reader *reader, Token token)
{
    g_autofree char *name = g_strndup(token.start, token.length);
    ValueGroup *group = g_hash_table_lookup(reader->groups, name);
    if (!group) {
        group = g_new0(ValueGroup, 1);
        g_hash_table_insert(reader->groups, g_steal_pointer(&name), group);
    }
    return group;
}

/* Whether operand 0 or 1 of a conversion is a double. Its last two modifiers are their types. */
static bool converts_double(Token opcode, unsigned operand)
{
    g_autofree char *mnemonic = g_strndup(opcode.start, strcspn(opcode.start, " \t"));
    return operand ? g_str_has_suffix(mnemonic, ".f64") : strstr(mnemonic, ".f64.") != NULL;
}

static Statement read_operands(Reader *reader, const char *text)
{
    Statement statement = {0};
    Token opcode = scan_opcode(text);
    Scanner scanner = scan_after(opcode);
    unsigned operand = 0, marks = has_modifier(text, ".f64") ? HAS_FP64 : 0;
    bool in_address = false;
    for (Token token; scan_token(&scanner, &token) && scanner.in_operands;) {
        operand += token_is(token, ",");
        in_address = token_is(token, "[") || (in_address && !token_is(token, "]"));
        if (token_is(token, REDUCTION_FACTOR))
            marks |= IS_REDUCTION;
        bool is_table = token.kind == TOKEN_NAME && after_prefix(token.start, "__cudart_");
        bool is_value = token.kind == TOKEN_REGISTER &&
                        (!token_is(opcode, "cvt") || converts_double(opcode, operand));
        if (!is_table && !is_value)
            continue;
        ValueGroup **group = in_address ? &statement.address : &statement.values;
        *group = join(*group, group_of(reader, token));
        (*group)->marks |= is_table ? IS_LIBRARY_TABLE : 0;
    }
    if (statement.values)
        statement.values->marks |= marks;
    statement.moves_64_bits = strchr(text, '[') && has_modifier(text, ".f64 .b64 .u64 .s64");
    return statement;
}

static bool calls_library(const Reader *reader, uint32_t first)
{
    const Ptx *ptx = reader->module->ptx;
    for (uint32_t line = first; ptx_line(ptx, line)->statement == first; line++) {
        Scanner scanner = ptx_scanner(ptx, line);
        for (Token token; scan_token(&scanner, &token);) {
            g_autofree char *name = g_strndup(token.start, token.length);
            if (token.kind == TOKEN_NAME &&
                is_library_function(reader->listing, reader->module, name))
                return true;
        }
    }
    return false;
}

/* A library function such as pow is one more operation. Any other that takes a double asks for it.
 */
static void follow_call(Reader *reader, Statement *statement, const char *text)
{
    bool is_call = opcode_in(text, "call");
    bool is_argument = strstr(text, "[param") != NULL, is_result = strstr(text, "[retval") != NULL;
    if (!is_call && !(has_modifier(text, ".param") && (is_argument || is_result)))
        return;
    if (!is_result && !reader->call) {
        reader->call = g_new0(ValueGroup, 1);
        g_ptr_array_add(reader->calls, reader->call);
    }
    if (statement->moves_64_bits && reader->calls->len)
        join(reader->calls->pdata[reader->calls->len - 1], statement->values);
    statement->moves_64_bits = false;
    if (is_call) {
        statement->values = g_steal_pointer(&reader->call);
        statement->moves_64_bits = !calls_library(reader, statement->line);
    }
}

static void read_function(Reader *reader, const PtxFunction *function)
{
    for (uint32_t number = function->first; number <= function->last; number++) {
        const PtxLine *line = ptx_line(reader->module->ptx, number);
        if (line->kind != PTX_INSTRUCTION || line->statement != number)
            continue;
        Statement statement = read_operands(reader, line->text);
        statement.line = number;
        follow_call(reader, &statement, line->text);
        if (statement.values)
            g_array_append_val(reader->statements, statement);
    }
    FOR_EACH_VALUE(const Statement, statement, reader->statements) {
        const ValueGroup *address = root_of(statement->address);
        if (statement->moves_64_bits && !(address && address->marks & IS_LIBRARY_TABLE))
            root_of(statement->values)->marks |= MOVES_64_BITS;
    }
}

/* The reduction keeps its digits in a local array, and reads them back just before it ends. */
static void mark_digits(const Ptx *ptx, uint32_t end, GHashTable *uses)
{
    for (uint32_t number = end; number && ptx_line(ptx, number)->kind != PTX_HEADING; number--) {
        const char *text = ptx_line(ptx, number)->text;
        if (!has_modifier(text, ".local"))
            continue;
        if (!opcode_in(text, "ld"))
            return;
        g_hash_table_insert(uses, GUINT_TO_POINTER(number), GUINT_TO_POINTER(DOUBLE_TRIG));
    }
}

/* Fills `uses`, by line. Returns the use for those of its FP64 instructions that have no line. */
static DoubleUse classify_function(const Listing *listing, const Module *module,
                                   const PtxFunction *function, GHashTable *uses)
{
    g_autoptr(GHashTable) groups = string_table_new(g_free);
    g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof(Statement));
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {.listing = listing,
                     .module = module,
                     .groups = groups,
                     .statements = statements,
                     .calls = calls};
    read_function(&reader, function);

    unsigned seen = 0;
    FOR_EACH_VALUE(const Statement, statement, statements) {
        const ValueGroup *group = root_of(statement->values);
        if (!(group->marks & HAS_FP64))
            continue;
        DoubleUse use = group->marks & IS_REDUCTION ? DOUBLE_TRIG : DOUBLE_STRAY;
        if (group->marks & MOVES_64_BITS)
            use = DOUBLE_DATA;
        seen |= 1U << use;
        g_hash_table_insert(uses, GUINT_TO_POINTER(statement->line), GUINT_TO_POINTER(use));
        if (use == DOUBLE_TRIG &&
            has_modifier(ptx_line(module->ptx, statement->line)->text, ".s64"))
            mark_digits(module->ptx, statement->line, uses);
    }
    if (seen & 1U << DOUBLE_DATA)
        return DOUBLE_NONE;
    return seen == 1U << DOUBLE_TRIG ? DOUBLE_TRIG : DOUBLE_STRAY;
}

static void classify_by_ptx(const Listing *listing, const Kernel *kernel, uint8_t *result)
{
    const Ptx *ptx = kernel->module->ptx;
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) defaults = g_hash_table_new(NULL, NULL);
    FOR_EACH(PtxFunction, function, kernel->ptx_functions) {
        DoubleUse use = classify_function(listing, kernel->module, function, uses);
        g_hash_table_insert(defaults, function, GUINT_TO_POINTER(use));
    }
    const PtxFunction *function = NULL;
    const Label *labels = (const Label *)kernel->labels->data;
    for (uint32_t i = 0, next = 0; i < kernel->length; i++) {
        for (; next < kernel->labels->len && labels[next].instruction <= i; next++)
            if (labels[next].is_function)
                function = NULL;
        const Instruction *instruction = kernel_instruction(kernel, i);
        uint32_t statement = ptx_line(ptx, instruction->ptx_line)->statement;
        if (!function && statement)
            function = ptx_function_at(ptx, statement);
        result[i] = GPOINTER_TO_UINT(g_hash_table_lookup(uses, GUINT_TO_POINTER(statement)));
        if (function && g_str_equal(function->symbol, DOUBLE_REDUCTION))
            result[i] = DOUBLE_TRIG;
        else if (!result[i] && class_of(instruction->text) == CLASS_FP64)
            result[i] = GPOINTER_TO_UINT(g_hash_table_lookup(defaults, function));
    }
}

/* Without PTX: if no double can come in or go out, the lines that widen a value are stray. */
static void classify_by_sass(const Listing *listing, const Kernel *kernel, uint8_t *result)
{
    if (!kernel->is_entry || has_parameter_of_type(kernel, "double"))
        return;
    g_autofree bool *widens = g_new0(bool, listing->sources->frames->len);
    for (uint32_t i = 0; i < kernel->length; i++) {
        const Instruction *instruction = kernel_instruction(kernel, i);
        const char *opcode = scan_opcode(instruction->text).start;
        OpcodeClass class = class_of(instruction->text);
        bool is_data = class == CLASS_GLOBAL || class == CLASS_SHARED || class == CLASS_GENERIC;
        if (is_data && access_bytes(instruction->text) >= sizeof(double))
            return;
        if (after_prefix(opcode, "F2F.F64.F32") ||
            (after_prefix(opcode, "I2F.F64") && !has_modifier(instruction->text, ".S64")))
            widens[instruction->frame] = true;
    }
    for (uint32_t i = 0; i < kernel->length; i++)
        if (widens[kernel_instruction(kernel, i)->frame])
            result[i] = DOUBLE_STRAY;
}

uint8_t *doubles_classify(const Listing *listing, const Kernel *kernel)
{
    uint8_t *result = g_new0(uint8_t, kernel->length + 1);
    bool may_use_doubles = g_str_equal(kernel->symbol, DOUBLE_REDUCTION), has_ptx_lines = false;
    for (uint32_t i = 0; i < kernel->length; i++) {
        const Instruction *each = kernel_instruction(kernel, i);
        may_use_doubles |= *scan_opcode(each->text).start == 'D' || strstr(each->text, ".F64");
        has_ptx_lines |= each->ptx_line != 0;
    }
    if (may_use_doubles && has_ptx_lines)
        classify_by_ptx(listing, kernel, result);
    else if (may_use_doubles)
        classify_by_sass(listing, kernel, result);
    return result;
}
