#include "analysis/report.h"

#include "base/path.h"
#include "base/words.h"

enum { BAR_COLUMNS = 32 };

static char *bar(double share, bool is_ascii)
{
    GString *text = g_string_new("");
    for (int column = 0; column < share * BAR_COLUMNS; column++)
        g_string_append(text, is_ascii ? "#" : "█");
    return g_string_free(text, FALSE);
}

static int compare_counts(const void *a, const void *b, void *mix)
{
    return (int)((Mix *)mix)->counts[*(const Kind *)b] -
           (int)((Mix *)mix)->counts[*(const Kind *)a];
}

void report_mix(GPtrArray *lines, const char *heading, const Mix *mix, bool is_ascii)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Kind));
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (mix->counts[kind])
            g_array_append_val(order, kind);
    g_array_sort_with_data(order, compare_counts, (Mix *)mix);
    words_add_printf(lines, "%s: %u instruction%s", heading, mix->total, plural(mix->total));
    for (unsigned i = 0; i < order->len; i++) {
        unsigned count = mix->counts[g_array_index(order, Kind, i)];
        g_autofree char *name = kind_name(g_array_index(order, Kind, i));
        g_autofree char *length =
            bar((double)count / mix->counts[g_array_index(order, Kind, 0)], is_ascii);
        words_add_printf(lines, "  %-18s %6u %3.0f%% %s", name, count, 100.0 * count / mix->total,
                         length);
    }
}

static void add_plot_row(GPtrArray *lines, const char *label, const Demand *demand, bool is_present,
                         bool is_ascii)
{
    double percent = occupancy_of(demand).percent;
    g_autofree char *length = bar(percent / 100, is_ascii);
    words_add_printf(lines, "  %c %-10s %3.0f%% %s", is_present ? '>' : ' ', label, percent,
                     length);
}

static void plot(GPtrArray *lines, const Demand *demand, bool is_ascii)
{
    enum { MOST_REGISTERS = 255 };
    words_add(lines, "By registers");
    Demand other = *demand;
    for (other.registers = MOST_REGISTERS; other.registers > 0;) {
        unsigned step = occupancy_next_step(&other);
        g_autofree char *label = g_strdup_printf("%u-%u", step + 1, other.registers);
        add_plot_row(lines, label, &other,
                     demand->registers > step && demand->registers <= other.registers, is_ascii);
        other.registers = step;
    }
    words_add(lines, "By block size");
    other = *demand;
    for (other.block_size = WARP_SIZE;
         other.block_size <= (demand->bound ? demand->bound : LARGEST_BLOCK);
         other.block_size *= 2) {
        g_autofree char *label = g_strdup_printf("%u", other.block_size);
        add_plot_row(lines, label, &other, other.block_size == demand->block_size, is_ascii);
    }
}

void report_occupancy(GPtrArray *lines, const Kernel *kernel, Launch launch, bool is_ascii)
{
    Demand demand;
    if (!demand_of(kernel, launch, &demand)) {
        words_add(lines, "Occupancy: not known for this code");
        return;
    }
    Occupancy now = occupancy_of(&demand);
    words_add_printf(lines, "Occupancy: %.0f%%, limited by %s", now.percent, now.limit);
    words_add_printf(lines, "  %u threads a block%s, %u registers, %u B shared", demand.block_size,
                     launch.block_size ? ""
                     : demand.bound    ? " (launch bounds)"
                                       : " (assumed)",
                     demand.registers, demand.shared);
    words_add_printf(lines, "  a multiprocessor holds %u of these blocks: %u of its %u warps",
                     now.blocks, now.warps, demand.machine->warps);
    Demand leaner = demand;
    if ((leaner.registers = occupancy_next_step(&demand)))
        words_add_printf(lines, "  %u fewer registers (%u) would reach %.0f%%",
                         demand.registers - leaner.registers, leaner.registers,
                         occupancy_of(&leaner).percent);
    plot(lines, &demand, is_ascii);
}

char *report_place(const Analysis *analysis, FrameId frame)
{
    const Sources *sources = analysis->listing->sources;
    const Frame *place = sources_frame(sources, sources_resting_frame(sources, frame));
    return frame ? g_strdup_printf("%s:%u", path_name(sources_file(sources, place->file)->path),
                                   place->line)
                 : g_strdup("no source line");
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

void report_loops(GPtrArray *lines, Analysis *analysis)
{
    const GPtrArray *loops = analysis_loops(analysis)->all;
    words_add(lines, loops->len ? "Loops" : "Loops: none");
    for (unsigned i = 0; i < loops->len; i++) {
        const CodeLoop *loop = loops->pdata[i];
        const Instruction *header = kernel_instruction(analysis->kernel, loop->header);
        g_autofree char *place = report_place(analysis, header->frame), *text = loop_describe(loop);
        words_add_printf(lines, "  %04x  %s  %s", header->address, place, text);
    }
}

void report_findings(GPtrArray *lines, const Analysis *analysis, const GArray *findings)
{
    words_add(lines, findings->len ? "Findings" : "Findings: none");
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        g_autofree char *place = report_place(analysis, finding->frame),
                        *text = finding_describe(finding);
        words_add_printf(lines, "  %s: %s", place, text);
        if (i + 1 == findings->len || finding[1].kind != finding->kind)
            words_add_printf(lines, "    remedy: %s", finding_remedy(finding->kind));
    }
}

static void count_findings(Analysis *analysis, int counts[FINDING_KIND_COUNT], int sign)
{
    g_autoptr(GArray) findings = findings_find(analysis, NULL);
    for (unsigned i = 0; i < findings->len; i++)
        counts[g_array_index(findings, Finding, i).kind] +=
            sign * (int)g_array_index(findings, Finding, i).count;
}

void report_changes(GPtrArray *parts, Analysis *before, Analysis *after)
{
    Demand was, now;
    if (demand_of(before->kernel, (Launch){0}, &was) &&
        demand_of(after->kernel, (Launch){0}, &now) &&
        occupancy_of(&was).percent != occupancy_of(&now).percent)
        words_add_printf(parts, "occupancy %.0f%% at %u threads (was %.0f%%)",
                         occupancy_of(&now).percent, now.block_size, occupancy_of(&was).percent);
    int loops = (int)analysis_loops(after)->all->len - (int)analysis_loops(before)->all->len;
    if (loops)
        words_add_printf(parts, "loops %+d", loops);
    int counts[FINDING_KIND_COUNT] = {0};
    count_findings(before, counts, -1);
    count_findings(after, counts, 1);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (counts[kind])
            words_add_printf(parts, "%s %+d", finding_name(kind), counts[kind]);
}
