#include "run/heat.h"

#include "base/words.h"
#include "run/match.h"

#include <stdlib.h>
#include <string.h>

/* Leaves out what ncu and nvdisasm spell differently, such as where a descriptor stands, and stops
 * at the first symbol: ncu has a number there. Returns where it stopped. */
static const char *normalise(GString *out, const char *text)
{
    g_string_truncate(out, 0);
    while (*text && *text != '`' && !after_prefix(text, "32@") && !after_prefix(text, "(*")) {
        if (after_prefix(text, ".reuse"))
            text += strlen(".reuse");
        else if (after_prefix(text, " desc[UR") && strchr(text, ']'))
            text = strchr(text, ']') + 1;
        else if (strchr(" ,+;", *text++) == NULL)
            g_string_append_c(out, text[-1]);
    }
    return text;
}

static bool has_same_instruction(const ProfiledCode *code, const Kernel *kernel, uint32_t index,
                                 GString *ours, GString *theirs)
{
    const char *symbol = normalise(ours, kernel_instruction(kernel, index)->text);
    normalise(theirs, g_array_index(code->rows, ProfileRow, index).text);
    const char *rest = after_prefix(theirs->str, ours->str);
    if (!rest || !*symbol)
        return rest && !*rest;
    const char *label = after_prefix(symbol, "`(.L");
    int target =
        label ? kernel_find_label(kernel, symbol + 2, strcspn(symbol + 2, ")")) : NO_INSTRUCTION;
    return target == NO_INSTRUCTION || (unsigned)target >= kernel->instructions->len ||
           strtoull(rest, NULL, 16) - code->address ==
               kernel_instruction(kernel, (uint32_t)target)->address;
}

static bool has_same_code(const ProfiledCode *code, const Kernel *kernel)
{
    uint32_t count = kernel_listed_count(kernel);
    g_autoptr(GString) ours = g_string_new("");
    g_autoptr(GString) theirs = g_string_new("");
    bool is_same = code->rows->len >= count;
    for (uint32_t i = 0; is_same && i < code->rows->len; i++)
        is_same = i < count ? has_same_instruction(code, kernel, i, ours, theirs)
                            : strstr(g_array_index(code->rows, ProfileRow, i).text, "NOP") != NULL;
    return is_same;
}

static void add_at(GHashTable *by_place, void *key, const Counters *counters)
{
    Counters *sum = g_hash_table_lookup(by_place, key);
    if (!sum)
        g_hash_table_insert(by_place, key, sum = g_new0(Counters, 1));
    counters_add(sum, counters);
}

/* Recursive inlining passes through a line more than once. */
static bool comes_again(const Sources *sources, const Frame *frame)
{
    for (FrameId id = frame->caller; id; id = sources_frame(sources, id)->caller)
        if (sources_frame(sources, id)->file == frame->file &&
            sources_frame(sources, id)->line == frame->line)
            return true;
    return false;
}

static void spread(Heat *heat)
{
    const Sources *sources = heat->listing->sources;
    heat->ptx = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    heat->source = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (uint32_t i = 0; i < heat->kernel->length; i++) {
        const Instruction *instruction = kernel_instruction(heat->kernel, i);
        const Counters *counters = heat_of_instruction(heat, i);
        counters_add(&heat->total, counters);
        if (instruction->ptx_line)
            add_at(heat->ptx, place_key(0, instruction->ptx_line), counters);
        for (FrameId id = instruction->frame; id; id = sources_frame(sources, id)->caller) {
            const Frame *frame = sources_frame(sources, id);
            if (!comes_again(sources, frame))
                add_at(heat->source, place_key(frame->file, frame->line), counters);
        }
    }
}

/* A demangled name may stand for several instantiations with the same code. */
static bool has_rival(const Heat *heat, const ProfiledCode *code)
{
    FOR_EACH(const Kernel, other, heat->listing->kernels)
        if (other != heat->kernel && other->length && kernel_answers_to(other, code->name) &&
            has_same_code(code, other))
            return true;
    return false;
}

Heat *heat_new(const Profile *profile, const Listing *listing, const Kernel *kernel)
{
    Heat *heat = g_new(Heat, 1);
    *heat = (Heat){.state = HEAT_ABSENT, .profile = profile, .listing = listing, .kernel = kernel};
    for (unsigned i = 0; kernel->length && i < profile->codes->len && !heat->code; i++) {
        const ProfiledCode *code = profile->codes->pdata[i];
        if (!kernel_answers_to(kernel, code->name))
            continue;
        bool fits = has_same_code(code, kernel);
        if (strchr(code->name, '(') && has_rival(heat, code))
            continue;
        heat->code = fits ? code : NULL;
        heat->state = fits ? HEAT_FITS : HEAT_STALE;
    }
    if (heat->code) {
        heat->launch = heat->code->launch;
        spread(heat);
    }
    return heat;
}

void heat_free(Heat *heat)
{
    g_clear_pointer(&heat->ptx, g_hash_table_unref);
    g_clear_pointer(&heat->source, g_hash_table_unref);
    g_free(heat);
}

const Counters *heat_of_instruction(const Heat *heat, uint32_t index)
{
    return heat->code && index < heat->code->rows->len
               ? &g_array_index(heat->code->rows, ProfileRow, index).counters
               : NULL;
}

const Counters *heat_of_ptx_line(const Heat *heat, uint32_t number)
{
    return heat->code ? g_hash_table_lookup(heat->ptx, place_key(0, number)) : NULL;
}

const Counters *heat_of_source_line(const Heat *heat, uint32_t file, uint32_t line)
{
    return heat->code ? g_hash_table_lookup(heat->source, place_key(file, line)) : NULL;
}

uint64_t heat_count(const Heat *heat, const Counters *counters, Measure measure)
{
    return (counters->counts[measure] + heat->code->tables / 2) / heat->code->tables;
}

double heat_share(const Heat *heat, const Counters *counters, Measure measure)
{
    return (double)counters->counts[measure] / (double)MAX(heat->total.counts[measure], 1);
}

static int most_first(const Counters *a, const Counters *b, Measure measure)
{
    return (a->counts[measure] < b->counts[measure]) - (a->counts[measure] > b->counts[measure]);
}

typedef struct {
    const Heat *heat;
    Measure measure;
} Ranking;

static int compare_instructions(const void *a, const void *b, void *data)
{
    const Ranking *ranking = data;
    return most_first(heat_of_instruction(ranking->heat, *(const uint32_t *)a),
                      heat_of_instruction(ranking->heat, *(const uint32_t *)b), ranking->measure);
}

GArray *heat_rank_instructions(const Heat *heat, Measure measure)
{
    GArray *ranked = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; heat->code && i < heat->kernel->length; i++)
        if (heat_of_instruction(heat, i)->counts[measure])
            g_array_append_val(ranked, i);
    g_array_sort_with_data(ranked, compare_instructions, &(Ranking){heat, measure});
    return ranked;
}

static int compare_lines(const void *a, const void *b, void *measure)
{
    return most_first(&((const LineHeat *)a)->counters, &((const LineHeat *)b)->counters,
                      *(Measure *)measure);
}

GArray *heat_rank_lines(const Heat *heat, Measure measure)
{
    const Sources *sources = heat->listing->sources;
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(LineHeat));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; heat->code && i < heat->kernel->length; i++) {
        const Frame *frame = sources_frame(
            sources, sources_resting_frame(sources, kernel_instruction(heat->kernel, i)->frame));
        void *key = place_key(frame->file, frame->line);
        if (!g_hash_table_contains(positions, key)) {
            g_hash_table_insert(positions, key, GUINT_TO_POINTER(lines->len));
            g_array_append_vals(
                lines, &(LineHeat){.file = frame->file, .line = frame->line, .hottest = i}, 1);
        }
        unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, key));
        LineHeat *line = &g_array_index(lines, LineHeat, position);
        const Counters *counters = heat_of_instruction(heat, i);
        counters_add(&line->counters, counters);
        if (counters->counts[measure] > heat_of_instruction(heat, line->hottest)->counts[measure])
            line->hottest = i;
    }
    g_array_sort_with_data(lines, compare_lines, &measure);
    return lines;
}
