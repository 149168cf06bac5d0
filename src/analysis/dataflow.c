#include "analysis/dataflow.h"

#include "base/words.h"
#include "listing/control.h"

#include <string.h>

/* Where the ABI passes arguments and results. */
enum { FIRST_ARGUMENT = 4, LAST_ARGUMENT = 15 };
enum { READS = 1, WRITES = 2, OVERWRITES = 4 };

typedef struct {
    RegisterUse single; /* one register wide */
    Direction direction;
    GHashTable *effects;  /* function's root -> what it does to the register */
    const uint8_t *known; /* optional: the effect of each instruction */
} Question;

static unsigned effect_of(const Flow *flow, uint32_t index, const Question *question);

static unsigned effect_of_function(const Flow *flow, uint32_t root, const Question *question)
{
    void *key = GUINT_TO_POINTER(root), *known;
    if (g_hash_table_lookup_extended(question->effects, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    /* First, for a function that calls itself. */
    g_hash_table_insert(question->effects, key, NULL);
    unsigned effect = 0;
    for (uint32_t i = root, end = flow_function_end(flow, root); i < end; i++)
        effect |= effect_of(flow, i, question) & (READS | WRITES);
    g_hash_table_insert(question->effects, key, GUINT_TO_POINTER(effect));
    return effect;
}

static unsigned effect_of(const Flow *flow, uint32_t index, const Question *question)
{
    const char *text = kernel_instruction(flow->kernel, index)->text;
    const RegisterUse *single = &question->single;
    Operands operands;
    operands_read(text, &operands);
    unsigned effect = 0;
    for (unsigned i = 0; i < operands.count; i++) {
        if (!registers_overlap(&operands.uses[i], single))
            continue;
        if (!operands.is_understood && operands.uses[i].token.start > scan_opcode(text).start)
            effect |= READS | WRITES;
        else if (!operands.uses[i].is_written)
            effect |= READS;
        else
            effect |= is_guarded(text) ? WRITES : WRITES | OVERWRITES;
    }
    if (!strstr(text, "CALL"))
        return effect;
    int callee = flow_callee(flow, index);
    if (callee != NO_INSTRUCTION)
        return effect | effect_of_function(flow, (uint32_t)callee, question);
    bool is_argument = single->bank == BANK_R && single->number >= FIRST_ARGUMENT &&
                       single->number <= LAST_ARGUMENT;
    return effect | (is_argument && has_modifier(text, ".ABS") ? READS | WRITES : 0);
}

static unsigned outcome_of(bool matches, bool stops)
{
    return matches * FLOW_MATCHES | stops * FLOW_STOPS;
}

static unsigned test_register(const Flow *flow, uint32_t index, const void *data)
{
    const Question *question = data;
    unsigned effect = question->known ? question->known[index] : effect_of(flow, index, question);
    unsigned wanted = question->direction == FORWARD ? READS : WRITES;
    return outcome_of(effect & wanted, effect & OVERWRITES);
}

/* Takes `more`. */
static void merge(GArray *all, GArray *more)
{
    for (unsigned i = 0, at = 0; i < more->len; i++) {
        uint32_t index = g_array_index(more, uint32_t, i);
        while (at < all->len && g_array_index(all, uint32_t, at) < index)
            at++;
        if (at == all->len || g_array_index(all, uint32_t, at) != index)
            g_array_insert_val(all, at, index);
    }
    g_array_unref(more);
}

GArray *dataflow_follow(const Flow *flow, uint32_t index, const RegisterUse *use,
                        Direction direction)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (unsigned part = 0; part < use->width; part++) {
        g_autoptr(GHashTable) effects = g_hash_table_new(NULL, NULL);
        Question question = {
            {.bank = use->bank, .number = use->number + part, .width = 1}, direction, effects};
        /* A value that its reader overwrites goes no further. */
        if (direction == BACKWARD || use->is_written ||
            !(effect_of(flow, index, &question) & OVERWRITES))
            merge(found, flow_search(flow, index, direction, test_register, &question));
    }
    return found;
}

enum { REGISTER_COUNT = BANK_COUNT * BANK_SIZE, ANY_REGISTER = REGISTER_COUNT };

static GPtrArray *index_lists_new(unsigned count)
{
    GPtrArray *lists = g_ptr_array_new_full(count, (GDestroyNotify)g_array_unref);
    while (lists->len < count)
        g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    return lists;
}

/* By register, the instructions that name it. Calls go under ANY_REGISTER. */
static GPtrArray *find_mentions(const Flow *flow)
{
    GPtrArray *mentions = index_lists_new(ANY_REGISTER + 1);
    for (uint32_t index = 0; index < flow->count; index++) {
        const char *text = kernel_instruction(flow->kernel, index)->text;
        Operands operands;
        operands_read(text, &operands);
        for (const RegisterUse *use = operands.uses; use < operands.uses + operands.count; use++)
            for (unsigned part = 0; part < use->width; part++)
                g_array_append_val(mentions->pdata[use->bank * BANK_SIZE + use->number + part],
                                   index);
        if (strstr(text, "CALL"))
            g_array_append_val(mentions->pdata[ANY_REGISTER], index);
    }
    return mentions;
}

static void chain_register(Chains *chains, const Flow *flow, unsigned id, const GArray *mentions)
{
    g_autoptr(GHashTable) effects = g_hash_table_new(NULL, NULL);
    g_autofree uint8_t *known = g_new0(uint8_t, flow->count);
    Question question = {
        {.bank = id / BANK_SIZE, .number = id % BANK_SIZE, .width = 1}, FORWARD, effects, known};
    FOR_EACH_VALUE(const uint32_t, index, mentions)
        known[*index] = (uint8_t)effect_of(flow, *index, &question);
    for (uint32_t index = 0; index < flow->count; index++)
        if (known[index] & WRITES)
            merge(chains->of[FORWARD]->pdata[index],
                  flow_search(flow, index, FORWARD, test_register, &question));
}

Chains *chains_new(const Flow *flow)
{
    Chains *chains = g_new(Chains, 1);
    *chains = (Chains){{index_lists_new(flow->count), index_lists_new(flow->count)}};
    g_autoptr(GPtrArray) mentions = find_mentions(flow);
    const GArray *calls = mentions->pdata[ANY_REGISTER];
    for (unsigned id = 0; id < REGISTER_COUNT; id++)
        if (((GArray *)mentions->pdata[id])->len)
            chain_register(chains, flow, id,
                           g_array_append_vals(mentions->pdata[id], calls->data, calls->len));
    for (uint32_t index = 0; index < flow->count; index++)
        FOR_EACH_VALUE(const uint32_t, use, (GArray *)chains->of[FORWARD]->pdata[index])
            g_array_append_val(chains->of[BACKWARD]->pdata[*use], index);
    return chains;
}

void chains_free(Chains *chains)
{
    g_ptr_array_unref(chains->of[FORWARD]);
    g_ptr_array_unref(chains->of[BACKWARD]);
    g_free(chains);
}

static unsigned barriers_awaited(const Kernel *kernel, uint32_t index, bool must_drain)
{
    const char *text = kernel_instruction(kernel, index)->text,
               *named = strstr(text, "DEPBAR.LE SB");
    unsigned mask = control_decode(kernel_encoding(kernel, index)).wait_mask;
    if (named && (!must_drain || g_str_has_suffix(text, ", 0x0")))
        mask |= 1U << ((named[strlen("DEPBAR.LE SB")] - '0') & NO_BARRIER);
    return mask;
}

/* A barrier is a counter, so all that have set it since the last wait count. */
static unsigned test_barrier(const Flow *flow, uint32_t index, const void *data)
{
    unsigned barrier = *(const unsigned *)data;
    Control control = control_decode(kernel_encoding(flow->kernel, index));
    bool sets_it = control.write_barrier == barrier || control.read_barrier == barrier;
    return outcome_of(sets_it, barriers_awaited(flow->kernel, index, true) >> barrier & 1);
}

GArray *dataflow_awaited(const Flow *flow, uint32_t index)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (unsigned barrier = 0; barrier < BARRIER_COUNT; barrier++)
        if (barriers_awaited(flow->kernel, index, false) >> barrier & 1)
            merge(found, flow_search(flow, index, BACKWARD, test_barrier, &barrier));
    return found;
}

bool ptx_is_result(const char *text, const char *position)
{
    Scanner scanner = {.at = text};
    Token opcode = {0};
    int braces = 0;
    bool is_first_operand = false;
    /* A result is the first operand, unless that is an address. */
    for (Token token; scan_token(&scanner, &token) && token.start < position;) {
        if (token.kind == TOKEN_OPCODE) {
            opcode = token;
            braces = 0;
        }
        braces += token_is(token, "{") - token_is(token, "}");
        is_first_operand =
            token.kind == TOKEN_OPCODE ||
            (is_first_operand && !token_in(token, "[ ;") && (braces || !token_is(token, ",")));
    }
    for (const char *const *name = WORDS("bar.", "barrier.", "brx.", "nanosleep", "call",
                                         "stackrestore", "tcgen05.dealloc");
         is_first_operand && *name; name++)
        if (after_prefix(opcode.start, *name))
            return strstr(opcode.start, ".red") != NULL;
    return is_first_operand;
}

GArray *dataflow_follow_ptx(const Ptx *ptx, uint32_t line, const char *name, Direction direction)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const PtxFunction *function = ptx_function_at(ptx, line);
    for (uint32_t number = function ? function->first : 1; function && number <= function->last;
         number++) {
        const PtxLine *each = ptx_line(ptx, number);
        Scanner scanner = ptx_scanner(ptx, number);
        bool matches = false;
        for (Token token; !matches && scan_token(&scanner, &token);)
            matches = token_is(token, name) &&
                      (each->statement == number && ptx_is_result(each->text, token.start)) ==
                          (direction == BACKWARD);
        if (matches)
            g_array_append_val(found, number);
    }
    return found;
}
