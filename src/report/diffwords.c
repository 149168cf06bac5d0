#include "report/diffwords.h"

#include "base/words.h"
#include "listing/names/names.h"
#include "pipeline/caveats.h"
#include "toolchain/command.h"

#include <string.h>

enum { OPCODES_TO_NAME = 8, LONGEST_NAME_TO_SPELL = 100 };

#define TAKES_FLAGS "^(-X[^=]*|[^=]*-options)$"

/* Each with its value, quoted: "-Xptxas -O1" is one flag. */
static GPtrArray *flags_of(const DiffTarget *side)
{
    GPtrArray *flags = words_new();
    const GPtrArray *words = side->build->recipe->flags.words;
    for (unsigned i = 0; i < words->len; i++) {
        char *flag[] = {words->pdata[i], NULL, NULL};
        const char *next = i + 1 < words->len ? words->pdata[i + 1] : NULL;
        if (next && (*next != '-' || g_regex_match_simple(TAKES_FLAGS, *flag, G_REGEX_RAW, 0)))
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
    FOR_EACH(const Build, build, side->builds)
        g_ptr_array_add(architectures, build_title(build));
    g_autoptr(GPtrArray) parts = words_new();
    g_ptr_array_add(parts, words_join(architectures, side->build->variant ? ", " : " "));
    if (side->build->recipe->front_end->compiles_source)
        g_ptr_array_add(parts, recipe_toolkit_name(side->build->recipe));
    g_autofree char *flags = differing_flags(side, other);
    if (*flags)
        words_add(parts, flags);
    if (side->assumes_flags)
        words_add(parts, ASSUMED_FLAGS);
    g_autofree char *caveats = caveats_describe(side->build);
    if (*caveats)
        words_add(parts, caveats);
    return words_join(parts, ", ");
}

char *heading_scope(const char *arch, const GPtrArray *unseen)
{
    if (!unseen || !unseen->len)
        return NULL;
    g_autofree char *list = words_join(unseen, ", ");
    return g_strdup_printf("for %s only, not %s; cupane diff compares every architecture", arch,
                           list);
}

char *kernel_diff_remarks(KernelDiff *diff)
{
    g_autoptr(GPtrArray) parts = words_new();
    const Kernel *before = diff->kernels[OLD], *after = diff->kernels[NEW];
    if (!before || !after)
        return g_strdup("");
    if (!g_str_equal(before->name, after->name)) {
        bool has_new_label = !g_str_equal(before->label, after->label);
        if (has_new_label || strlen(before->name) <= LONGEST_NAME_TO_SPELL)
            words_add_printf(parts, "was %s", has_new_label ? before->label : before->name);
        else
            words_add(parts, "new signature");
    }
    g_autofree char *reasons = words_join(diff->reasons, ", ");
    if (*reasons)
        words_add_printf(parts, "differs in %s", reasons);
    FOR_EACH(const char, effect, effects_summary(diff))
        words_add(parts, effect);
    if (diff->moved)
        words_add_printf(parts, "%u moved", diff->moved);

    g_autoptr(GPtrArray) mix = words_new();
    FOR_EACH_VALUE(const OpcodeChange, each, diff->opcodes)
        words_add_printf(mix, "%+d %s", each->change, each->opcode);
    if (mix->len)
        g_ptr_array_add(parts, names_join(mix, OPCODES_TO_NAME));
    return words_join(parts, "; ");
}

static void add_row(GPtrArray *lines, const char *name, int was, int now)
{
    if (MAX(was, now) <= 0)
        return;
    GString *line = g_string_new("");
    g_string_printf(line, "  %-24s", name);
    g_string_append_printf(line, was == UNKNOWN_AMOUNT ? "       -" : "%8d", was);
    g_string_append_printf(line, now == UNKNOWN_AMOUNT ? "       -" : "%8d", now);
    if (was != now && MIN(was, now) != UNKNOWN_AMOUNT)
        g_string_append_printf(line, "%+8d", now - was);
    g_ptr_array_add(lines, g_string_free(line, FALSE));
}

GPtrArray *effects_report(Effects *effects, const KernelDiff *pair)
{
    Costs was = costs_of(g_hash_table_lookup(effects->analyses[OLD], pair), effects->launch);
    Costs now = costs_of(g_hash_table_lookup(effects->analyses[NEW], pair), effects->launch);
    GPtrArray *lines = words_new();
    words_add_printf(lines, "%-26s%8s%8s", "Costs", "old", "new");
    add_row(lines, "most live registers", was.peak, now.peak);
    Metric occupancy = METRIC_OCCUPANCY;
    g_autofree char *before = metric_figure(&was.metrics, occupancy);
    g_autofree char *after = metric_figure(&now.metrics, occupancy);
    if (was.metrics.bounds[occupancy] == EXACTLY && now.metrics.bounds[occupancy] == EXACTLY)
        add_row(lines, "occupancy, %", was.metrics.values[occupancy],
                now.metrics.values[occupancy]);
    else
        words_add_printf(lines, "  %-24s%*s%s%*s%s", "occupancy",
                         8 - (int)g_utf8_strlen(before, -1), "", before,
                         8 - (int)g_utf8_strlen(after, -1), "", after);
    add_row(lines, "  at a block size of", was.block_size, now.block_size);
    add_row(lines, "loops", was.loops, now.loops);
    add_row(lines, "cycles of the main loop", was.metrics.values[METRIC_CYCLES],
            now.metrics.values[METRIC_CYCLES]);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        add_row(lines, finding_name(kind), was.findings[kind], now.findings[kind]);
    words_add(lines, "Mix");
    for (MixKind kind = 0; kind < MIX_KIND_COUNT; kind++) {
        g_autofree char *name = mix_kind_name(kind);
        add_row(lines, name, (int)was.mix.counts[kind], (int)now.mix.counts[kind]);
    }
    return lines;
}
