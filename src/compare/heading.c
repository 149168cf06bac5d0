#include "compare/heading.h"

#include "base/words.h"
#include "pipeline/architectures.h"
#include "pipeline/caveats.h"
#include "toolchain/command.h"

static bool is_value_of(const char *flag, const char *next)
{
    if (*next != '-')
        return true;
    return g_regex_match_simple("^(-X[^=]*|[^=]*-options)$", flag, G_REGEX_RAW, 0);
}

/* Each with its value, quoted: "-Xptxas -O1" is one flag. */
static GPtrArray *flags_of(const DiffTarget *side)
{
    GPtrArray *flags = words_new();
    const GPtrArray *words = side->build->recipe->flags.words;
    for (unsigned i = 0; i < words->len; i++) {
        char *flag[] = {words->pdata[i], NULL, NULL};
        const char *next = i + 1 < words->len ? words->pdata[i + 1] : NULL;
        if (next && is_value_of(*flag, next))
            flag[1] = words->pdata[++i];
        g_ptr_array_add(flags, words_quote(flag));
    }
    return flags;
}

static char *differing_flags(const DiffTarget *side, const DiffTarget *other)
{
    g_autoptr(GPtrArray) ours = flags_of(side);
    g_autoptr(GPtrArray) theirs = other ? flags_of(other) : words_new();
    g_autofree char *all_ours = words_join(ours, " ");
    g_autofree char *all_theirs = words_join(theirs, " ");
    g_autoptr(GPtrArray) own = words_new();
    for (unsigned i = 0; i < ours->len; i++) {
        unsigned index;
        if (g_ptr_array_find_with_equal_func(theirs, ours->pdata[i], g_str_equal, &index))
            g_ptr_array_remove_index(theirs, index);
        else
            words_add(own, ours->pdata[i]);
    }
    bool is_reordered = !own->len && !theirs->len && !g_str_equal(all_ours, all_theirs);
    return is_reordered ? g_steal_pointer(&all_ours) : words_join(own, " ");
}

char *heading_describe(const DiffTarget *side, const DiffTarget *other)
{
    g_autoptr(GPtrArray) architectures = words_new();
    for (unsigned i = 0; i < side->builds->len; i++)
        words_add(architectures, ((Build *)side->builds->pdata[i])->listing->arch);
    g_autoptr(GPtrArray) parts = words_new();
    g_ptr_array_add(parts, words_join(architectures, " "));
    if (!side->build->recipe->artifact)
        g_ptr_array_add(parts, recipe_toolkit_name(side->build->recipe));
    g_autofree char *flags = differing_flags(side, other);
    if (*flags)
        words_add(parts, flags);
    g_autofree char *caveats = caveats_describe(side->build);
    if (*caveats)
        words_add(parts, caveats);
    return words_join(parts, ", ");
}

GPtrArray *heading_unseen(DiffTarget *const sides[SIDE_COUNT])
{
    GPtrArray *unseen = words_new();
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side] || sides[side]->error)
            continue;
        g_autoptr(GPtrArray) others = architectures_others(sides[side]->build->recipe);
        for (unsigned i = 0; i < others->len; i++)
            words_add_once(unseen, others->pdata[i]);
    }
    return unseen;
}

char *heading_scope(const char *arch, const GPtrArray *unseen)
{
    if (!unseen || !unseen->len)
        return NULL;
    g_autofree char *list = words_join(unseen, ", ");
    return g_strdup_printf("for %s only, not %s; cupane diff compares every architecture", arch,
                           list);
}
