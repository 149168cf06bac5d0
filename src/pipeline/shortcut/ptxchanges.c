#include "pipeline/shortcut/ptxchanges.h"

#include "base/pool.h"
#include "base/words.h"
#include "listing/ptx.h"

#include <string.h>

typedef struct {
    GBytes *text;
    Ptx *ptx;
} Version;

typedef struct {
    const Ptx *before, *after;
    PtxChanges *changes;
    GHashTable *declared; /* the names that occur outside functions */
    GHashTable *shared;   /* those of them that are static shared memory */
} Comparison;

void ptx_changes_clear(PtxChanges *changes)
{
    g_clear_pointer(&changes->entries, g_ptr_array_unref);
    g_clear_pointer(&changes->moved_lines, g_array_unref);
}

static void parse(unsigned index, void *data)
{
    Version *version = (Version *)data + index;
    g_autoptr(Sources) sources = sources_new(NULL);
    version->ptx = ptx_new(version->text, sources);
}

static bool has_same_lines(const Comparison *comparison, const PtxFunction *before,
                           const PtxFunction *after)
{
    if (before->last - before->first != after->last - after->first)
        return false;
    for (uint32_t i = 0; i <= before->last - before->first; i++) {
        const PtxLine *old = ptx_line(comparison->before, before->first + i);
        const PtxLine *new = ptx_line(comparison->after, after->first + i);
        if (old->kind != new->kind || (old->kind != PTX_LOC && !g_str_equal(old->text, new->text)))
            return false;
    }
    for (uint32_t i = 0; i <= before->last - before->first; i++)
        g_array_index(comparison->changes->moved_lines, uint32_t, before->first + i) =
            after->first + i;
    return true;
}

/* The lines outside functions, without blanks and debug information. */
static GPtrArray *module_lines(const Ptx *ptx)
{
    GPtrArray *lines = g_ptr_array_new();
    for (uint32_t number = 1; number < ptx->lines->len; number++) {
        const PtxFunction *function = ptx_function_at(ptx, number);
        if (function) {
            g_ptr_array_add(lines, "");
            number = function->last;
        } else if (ptx_line(ptx, number)->kind == PTX_DIRECTIVE) {
            g_ptr_array_add(lines, (char *)ptx_line(ptx, number)->text);
        }
    }
    return lines;
}

static void note_declaration(const Comparison *comparison, const char *line)
{
    g_autofree char *heading = g_strndup(line, strcspn(line, "=/"));
    bool is_shared = strstr(heading, ".shared") != NULL;
    comparison->changes->has_common_shared |= is_shared;
    g_auto(GStrv) words = g_strsplit_set(heading, " \t[](),;", -1);
    for (char **word = words; *word; word++) {
        if (!**word || **word == '.')
            continue;
        g_hash_table_add(comparison->declared, g_strdup(*word));
        if (is_shared && !strstr(heading, ".extern"))
            g_hash_table_add(comparison->shared, g_strdup(*word));
    }
}

/* In a unit of templates alone, the names of internal variables hold the compiler's process id. A
 * function that uses such a name counts as changed. */
static bool is_same_declaration(const char *before, const char *after)
{
    static const char pattern[] = "^(\\.global [^=]* )_ZN[0-9]+_INTERNAL_\\w+(\\[[0-9]+\\];)\n"
                                  "\\1_ZN[0-9]+_INTERNAL_\\w+\\2$";
    if (g_str_equal(before, after))
        return true;
    g_autofree char *both = g_strconcat(before, "\n", after, NULL);
    return g_regex_match_simple(pattern, both, G_REGEX_RAW, 0);
}

static bool has_same_declarations(const Comparison *comparison)
{
    g_autoptr(GPtrArray) before = module_lines(comparison->before);
    g_autoptr(GPtrArray) after = module_lines(comparison->after);
    if (before->len != after->len)
        return false;
    for (unsigned i = 0; i < before->len; i++) {
        if (!is_same_declaration(before->pdata[i], after->pdata[i]))
            return false;
        note_declaration(comparison, before->pdata[i]);
        note_declaration(comparison, after->pdata[i]);
    }
    return true;
}

static bool mentions(const Ptx *ptx, const PtxFunction *function, const char *words)
{
    for (uint32_t number = function->first; number <= function->last; number++)
        if (strstr(ptx_line(ptx, number)->text, words))
            return true;
    return false;
}

/* Who uses what decides where ptxas puts it, and so the code of other kernels. */
static bool stands_apart(const Comparison *comparison, const PtxFunction *before,
                         const PtxFunction *after)
{
    g_autoptr(GHashTable) old_names = string_table_new(NULL);
    g_autoptr(GHashTable) new_names = string_table_new(NULL);
    ptx_collect_names(comparison->before, before, old_names);
    ptx_collect_names(comparison->after, after, new_names);
    GHashTable *const versions[] = {old_names, new_names};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, versions[i]);
        for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
            if (ptx_function(comparison->after, name) ||
                g_hash_table_contains(comparison->shared, name))
                return false;
            if (g_hash_table_contains(comparison->declared, name) &&
                !g_hash_table_contains(versions[1 - i], name))
                return false;
        }
    }
    /* Calls through a pointer. */
    return !mentions(comparison->before, before, ".call") &&
           !mentions(comparison->after, after, ".call");
}

static bool compare(const Comparison *comparison)
{
    const GPtrArray *functions = comparison->after->functions;
    if (comparison->before->functions->len != functions->len || !has_same_declarations(comparison))
        return false;
    uint32_t changed_lines = 0;
    bool has_call = false;
    for (unsigned i = 0; i < functions->len; i++) {
        const PtxFunction *before = comparison->before->functions->pdata[i];
        const PtxFunction *after = functions->pdata[i];
        /* ptxas begins with the last kernel, which decides whether the slots in c[0x4] of printf
         * and the like come before those of variables. */
        bool is_needed = has_call && i + 1 == functions->len && after->is_entry &&
                         stands_apart(comparison, before, after);
        if (!is_needed && has_same_lines(comparison, before, after))
            continue;
        has_call |= mentions(comparison->after, after, "call.uni");
        changed_lines += after->last - after->first;
        if (!before->is_entry || !after->is_entry || !g_str_equal(before->symbol, after->symbol) ||
            changed_lines > comparison->after->lines->len / 2 ||
            !stands_apart(comparison, before, after))
            return false;
        words_add(comparison->changes->entries, after->symbol);
    }
    return true;
}

bool ptx_changes_find(GBytes *before, GBytes *after, PtxChanges *changes)
{
    Version versions[] = {{.text = before}, {.text = after}};
    pool_run(G_N_ELEMENTS(versions), parse, versions, NULL);
    g_autoptr(Ptx) old = versions[0].ptx;
    g_autoptr(Ptx) new = versions[1].ptx;
    *changes = (PtxChanges){.entries = words_new(),
                            .moved_lines = g_array_new(FALSE, TRUE, sizeof(uint32_t))};
    g_array_set_size(changes->moved_lines, old->lines->len);
    g_autoptr(GHashTable) declared = string_table_new(NULL);
    g_autoptr(GHashTable) shared = string_table_new(NULL);
    return compare(&(Comparison){
        .before = old, .after = new, .changes = changes, .declared = declared, .shared = shared});
}
