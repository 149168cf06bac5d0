#include "report/analysis.h"

#include "base/drawing.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

enum { BAR_COLUMNS = 32 };

static int compare_counts(const void *a, const void *b, void *mix)
{
    return (int)((Mix *)mix)->counts[*(const MixKind *)b] -
           (int)((Mix *)mix)->counts[*(const MixKind *)a];
}

void report_mix(GPtrArray *lines, const char *heading, const Mix *mix)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(MixKind));
    for (MixKind kind = 0; kind < MIX_KIND_COUNT; kind++)
        if (mix->counts[kind])
            g_array_append_val(order, kind);
    g_array_sort_with_data(order, compare_counts, (Mix *)mix);
    words_add_printf(lines, "%s: %u instruction%s", heading, mix->total, plural(mix->total));
    FOR_EACH_VALUE(const MixKind, kind, order) {
        unsigned count = mix->counts[*kind];
        g_autofree char *name = mix_kind_name(*kind);
        g_autofree char *length =
            drawing_bar((double)count / mix->counts[g_array_index(order, MixKind, 0)], BAR_COLUMNS);
        words_add_printf(lines, "  %-24s %6u %3.0f%% %s", name, count, 100.0 * count / mix->total,
                         length);
    }
}

static void add_plot_row(GPtrArray *lines, const char *label, const BlockNeeds *needs,
                         bool is_present)
{
    Occupancy occupancy = occupancy_of(needs);
    g_autofree char *length = drawing_bar(occupancy.percent / 100, BAR_COLUMNS);
    words_add_printf(lines, "  %c %-10s %3d%% %s", is_present ? '>' : ' ', label,
                     occupancy_percent(needs), length);
}

static void plot(GPtrArray *lines, const BlockNeeds *needs)
{
    enum { MOST_REGISTERS = 255 };
    words_add(lines, "By registers");
    BlockNeeds other = *needs;
    for (other.registers = MOST_REGISTERS; other.registers > 0;) {
        unsigned step = occupancy_next_step(&other);
        g_autofree char *label = g_strdup_printf("%u-%u", step + 1, other.registers);
        add_plot_row(lines, label, &other,
                     needs->registers > step && needs->registers <= other.registers);
        other.registers = step;
    }
    words_add(lines, "By block size");
    other = *needs;
    for (other.block_size = WARP_SIZE;
         other.block_size <= (needs->bound ? needs->bound : LARGEST_BLOCK); other.block_size *= 2) {
        g_autofree char *label = g_strdup_printf("%u", other.block_size);
        add_plot_row(lines, label, &other, other.block_size == needs->block_size);
    }
}

static void report_needs(GPtrArray *lines, const Kernel *kernel, Launch launch,
                         const BlockNeeds *needs)
{
    const char *origin = needs->bound ? " (launch bounds)" : " (assumed)";
    if (launch_complete(launch, kernel->launch).block_size)
        origin = "";
    Bound shared =
        launch_lacks_shared_size(kernel, launch) ? AT_LEAST : kernel->bounds[RESOURCE_SHARED_BYTES];
    words_add_printf(lines, "  %u threads a block%s, %s%u registers, %s%u B shared",
                     needs->block_size, origin, bound_sign(kernel->bounds[RESOURCE_REGISTERS]),
                     needs->registers, bound_sign(shared), needs->shared);
    if (launch_lacks_shared_size(kernel, launch))
        words_add_printf(
            lines,
            "  it has dynamic shared memory: give the size after the threads, as in --block %u,48K",
            needs->block_size);
    if (kernel->bounds[RESOURCE_SHARED_BYTES] != EXACTLY)
        words_add(lines,
                  "  code that is linked in later may need more: open the linked program to see");
}

void report_occupancy(GPtrArray *lines, const Kernel *kernel, Launch launch)
{
    BlockNeeds needs;
    if (!block_needs_of(kernel, launch, &needs)) {
        words_add(lines, "Occupancy: not known for this code");
        return;
    }
    Occupancy now = occupancy_of(&needs);
    if (needs.is_partial)
        words_add_printf(lines, "Occupancy: %s%d%%", bound_sign(now.bound),
                         occupancy_percent(&needs));
    else
        words_add_printf(lines, "Occupancy: %d%%, limited by %s", occupancy_percent(&needs),
                         now.limit);
    report_needs(lines, kernel, launch, &needs);
    /* What sets the limit is not known, so there is no advice. */
    if (needs.is_partial)
        return;
    words_add_printf(lines, "  a multiprocessor holds %u of these blocks: %u of its %u warps",
                     now.blocks, now.warps, needs.machine->warps);
    BlockNeeds leaner = needs;
    leaner.registers = occupancy_next_step(&needs);
    if (leaner.registers)
        words_add_printf(lines, "  %u fewer registers (%u) would reach %d%%",
                         needs.registers - leaner.registers, leaner.registers,
                         occupancy_percent(&leaner));
    plot(lines, &needs);
}

char *report_place(const Analysis *analysis, FrameId frame)
{
    const Sources *sources = analysis->listing->sources;
    const Frame *place = sources_frame(sources, sources_resting_frame(sources, frame));
    return frame ? g_strdup_printf("%s:%u", path_name(sources_file(sources, place->file)->path),
                                   place->line)
                 : g_strdup("no source line");
}

const char *report_source_text(const Sources *sources, FrameId frame)
{
    const Frame *place = sources_frame(sources, sources_resting_frame(sources, frame));
    const char *text =
        place->line ? text_line(sources_file(sources, place->file)->text, place->line) : "";
    return text + strspn(text, " \t");
}

void report_peak(GPtrArray *lines, const Analysis *analysis)
{
    int peak = analysis_peak(analysis);
    if (peak == NO_INSTRUCTION)
        return;
    const Instruction *instruction = kernel_instruction(analysis->kernel, (uint32_t)peak);
    g_autofree char *place = report_place(analysis, instruction->frame);
    words_add_printf(lines, "Live registers: at most %u, at %04x  %s", analysis->live[peak],
                     instruction->address, place);
}

void report_findings(GPtrArray *lines, Analysis *analysis, const GArray *findings)
{
    words_add(lines, findings->len ? "Findings" : "Findings: none");
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        g_autofree char *place = report_place(analysis, finding->frame),
                        *text = finding_describe(finding);
        words_add_printf(lines, "  %s: %s", place, text);
        g_autofree char *remedy = finding_remedy(analysis, finding);
        g_autofree char *next =
            i + 1 < findings->len ? finding_remedy(analysis, finding + 1) : NULL;
        if (g_strcmp0(remedy, next) != 0)
            words_add_printf(lines, "    remedy: %s", remedy);
    }
}
