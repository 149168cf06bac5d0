#include "report/estimates.h"

#include "analysis/parameters.h"
#include "base/drawing.h"
#include "base/words.h"
#include "report/analysis.h"

#include <string.h>

enum { BAR_COLUMNS = 32, PARAMETER_BITS = 64, LONGEST_PARAMETER = 40 };

static char *name_parameters(const Analysis *analysis, uint64_t ordinals)
{
    g_autoptr(GPtrArray) names = words_new();
    for (unsigned ordinal = 0; ordinal < PARAMETER_BITS; ordinal++) {
        if (!(ordinals >> ordinal & 1))
            continue;
        g_autofree char *text = parameter_describe(analysis->listing, analysis->kernel, ordinal);
        if (text && strlen(text) <= LONGEST_PARAMETER)
            words_add_printf(names, "parameter %u (%s)", ordinal + 1, text);
        else
            words_add_printf(names, "parameter %u", ordinal + 1);
    }
    return words_join(names, " and ");
}

char *access_doubt(const Analysis *analysis, const MemoryAccess *access)
{
    const Dependence *depends = &access->depends;
    const Instruction *culprit = kernel_instruction(analysis->kernel, depends->culprit);
    Token opcode = scan_opcode(culprit->text);
    g_autofree char *place = report_place(analysis, culprit->frame);
    g_autofree char *names = NULL;
    switch (access->state) {
    case COUNT_IS_KNOWN:
        return NULL;
    case COUNT_IS_FLOOR:
        return g_strdup("takes more where the source is scattered");
    case COUNT_VARIES:
        return g_strdup("varies among warps or turns");
    case COUNT_NEEDS_SHAPE:
        return g_strdup("depends on the block's shape; give it, as in --block 32x8");
    case COUNT_NEEDS_STRIDE:
        names = name_parameters(analysis, depends->strides);
        return g_strconcat("depends on an unknown stride: ", names, NULL);
    case COUNT_NEEDS_OFFSET:
        names = name_parameters(analysis, depends->parameters);
        if (*names)
            return g_strconcat("depends on the alignment that is left by ", names, NULL);
        return g_strdup_printf("depends on the alignment of data loaded at %04x (%s)",
                               culprit->address, place);
    case COUNT_NEEDS_DATA:
        return g_strdup_printf("depends on data loaded at %04x (%s)", culprit->address, place);
    case COUNT_NOT_FOLLOWED:
        return g_strdup_printf("cannot be followed through %.*s at %04x (%s)", (int)opcode.length,
                               opcode.start, culprit->address, place);
    default:
        return g_strdup("is not reached from the kernel's start, or only through a call");
    }
}

char *access_describe(const Analysis *analysis, const MemoryAccess *access)
{
    const char *unit = access_is_shared(access) ? "wavefront" : "sector";
    AccessCount least = access->least, most = access->most;
    g_autofree char *doubt = access_doubt(analysis, access);
    if (!doubt)
        return g_strdup_printf("%u %s%s (ideal %u)%s", most.transactions, unit,
                               plural(most.transactions), most.ideal,
                               access->is_partial ? " with some lanes idle" : "");
    if (access->state == COUNT_IS_FLOOR)
        return g_strdup_printf("at least %u %s%s (ideal %u): it %s", most.transactions, unit,
                               plural(most.transactions), most.ideal, doubt);
    bool has_range = access->state == COUNT_VARIES || access->state == COUNT_NEEDS_OFFSET;
    if (!has_range)
        return g_strdup_printf("%ss not known: the address %s", unit, doubt);
    return g_strdup_printf("%u to %u %ss (ideal %u): it %s",
                           MIN(least.transactions, most.transactions),
                           MAX(least.transactions, most.transactions), unit, most.ideal, doubt);
}

char *accesses_describe(Analysis *analysis, uint32_t index)
{
    g_autoptr(GPtrArray) parts = words_new();
    const MemoryAccess *access;
    while ((access = accesses_at(analysis_estimates(analysis)->accesses, index, parts->len)))
        g_ptr_array_add(parts, access_describe(analysis, access));
    return words_join(parts, "; ");
}

/* Accesses of one line that fare alike share a row. */
void report_accesses(GPtrArray *lines, Analysis *analysis)
{
    const Accesses *accesses = analysis_estimates(analysis)->accesses;
    if (!accesses->all->len)
        return;
    g_autofree char *assumptions = block_shape_describe(&accesses->shape);
    words_add_printf(lines, "Accesses of one warp, assuming %s", assumptions);
    g_autoptr(GPtrArray) rows = words_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_VALUE(const MemoryAccess, access, accesses->all) {
        const Instruction *instruction = kernel_instruction(analysis->kernel, access->instruction);
        Token opcode = scan_opcode(instruction->text);
        g_autofree char *place = report_place(analysis, instruction->frame);
        g_autofree char *cost = access_describe(analysis, access);
        g_autofree char *row = g_strdup_printf("%s: %.*s, %u bits: %s", place, (int)opcode.length,
                                               opcode.start, access->type.bytes * 8, cost);
        void *known = NULL, *count = NULL;
        if (!g_hash_table_lookup_extended(counts, row, &known, &count)) {
            known = g_steal_pointer(&row);
            g_ptr_array_add(rows, known);
        }
        g_hash_table_insert(counts, known, GUINT_TO_POINTER(GPOINTER_TO_UINT(count) + 1));
    }
    FOR_EACH(const char, row, rows)
        words_add_printf(lines, "  %3ux %s", GPOINTER_TO_UINT(g_hash_table_lookup(counts, row)),
                         row);
}

/* Each row is a wavefront: what the banks can give at one time. */
static void draw_phase(GPtrArray *lines, const MemoryAccess *access, uint32_t lanes)
{
    const uint32_t *addresses = access->example.addresses;
    unsigned words = MAX(access->type.bytes / BANK_BYTES, 1);
    for (unsigned row = 1; lanes; row++) {
        int owners[BANK_COUNT_OF_SHARED];
        memset(owners, -1, sizeof owners);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            int *owner = &owners[addresses[lane] / BANK_BYTES % BANK_COUNT_OF_SHARED];
            if (!(lanes >> lane & 1))
                continue;
            bool shares = *owner >= 0 && access->type.rule < SHARED_ATOMIC &&
                          addresses[*owner] / BANK_BYTES == addresses[lane] / BANK_BYTES;
            if (*owner < 0 || shares)
                lanes &= ~(1U << lane);
            if (*owner < 0)
                *owner = (int)lane;
        }
        GString *line = g_string_new(row == 1 ? "  " : " !");
        for (unsigned bank = 0; bank < BANK_COUNT_OF_SHARED; bank++) {
            int owner = owners[bank / words * words];
            if (owner < 0)
                g_string_append(line, " ·");
            else if (bank % words)
                g_string_append(line, "──");
            else
                g_string_append_printf(line, "%2d", owner);
            g_string_append(line, bank % 4 == 3 ? " " : "");
        }
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
}

static void draw_banks(GPtrArray *lines, const MemoryAccess *access)
{
    words_add(lines, "The first lane that wants each word, by bank; a row with ! is a conflict");
    GString *heading = g_string_new("  ");
    for (unsigned bank = 0; bank < BANK_COUNT_OF_SHARED; bank += 4)
        g_string_append_printf(heading, "%2u       ", bank);
    g_ptr_array_add(lines, g_string_free(heading, FALSE));
    uint32_t lanes = access->example.active & access->type.lanes;
    unsigned phase = lanes_in_phase(&access->type);
    for (unsigned first = 0; first < WARP_SIZE; first += phase)
        draw_phase(lines, access, lanes & (uint32_t)((((uint64_t)1 << phase) - 1) << first));
    if (phase < WARP_SIZE)
        words_add_printf(
            lines, "  %u lanes are served at a time; twice as many where neighbours read the same",
            phase);
}

static void draw_sectors(GPtrArray *lines, const MemoryAccess *access)
{
    words_add(lines, "The first lane that wants each word, by sector");
    const uint32_t *addresses = access->example.addresses;
    uint32_t lanes = access->example.active;
    uint32_t origin = addresses[__builtin_ctz(lanes)] / SECTOR_BYTES * SECTOR_BYTES;
    while (lanes) {
        uint32_t start = addresses[__builtin_ctz(lanes)] / SECTOR_BYTES * SECTOR_BYTES;
        GString *line = g_string_new("");
        g_string_printf(line, "  %+10d B ", (int32_t)(start - origin));
        for (uint32_t word = start; word != start + SECTOR_BYTES; word += BANK_BYTES) {
            const char *mark = "  ·";
            char number[8];
            for (unsigned lane = WARP_SIZE; lane-- > 0;) {
                uint32_t within = word - addresses[lane] / BANK_BYTES * BANK_BYTES;
                if (!(access->example.active >> lane & 1) || within >= access->type.bytes)
                    continue;
                lanes &= ~(1U << lane);
                g_snprintf(number, sizeof number, "%3u", lane);
                mark = within ? "───" : number;
            }
            g_string_append(line, mark);
        }
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
}

void report_lanes(GPtrArray *lines, Analysis *analysis, const MemoryAccess *access)
{
    g_autofree char *assumptions =
        block_shape_describe(&analysis_estimates(analysis)->accesses->shape);
    g_ptr_array_add(lines, access_describe(analysis, access));
    words_add_printf(lines, "  assuming %s", assumptions);
    bool has_picture = access->state <= COUNT_VARIES || access->state == COUNT_NEEDS_OFFSET;
    if (!has_picture)
        return;
    if (access->state >= COUNT_VARIES)
        words_add(lines, "  the picture is of the worst case");
    if (access_is_shared(access))
        draw_banks(lines, access);
    else
        draw_sectors(lines, access);
}

char *loop_cost_describe(const LoopCost *cost)
{
    if (cost->is_spin)
        return g_strdup("it only waits");
    if (cost->unknown)
        return g_strdup(cost->unknown);
    return g_strdup_printf("%s%u cycles a turn, bound by %s",
                           bound_sign(cost->is_floor ? AT_LEAST : EXACTLY), cost->cycles,
                           cost->bound);
}

void report_loop_cost(GPtrArray *lines, const LoopCost *cost)
{
    g_autofree char *summary = loop_cost_describe(cost);
    if (cost->unknown || cost->is_spin) {
        words_add_printf(lines, "    %s", summary);
        return;
    }
    words_add_printf(lines, "    %s, for each warp of a full scheduler; %u for a warp alone",
                     summary, cost->cycles_alone);
    for (Pipe pipe = 0; pipe < SHOWN_PIPES; pipe++) {
        g_autofree char *bar =
            drawing_bar(MIN(cost->pipes[pipe] / MAX(cost->cycles, 1), 1), BAR_COLUMNS);
        if (cost->pipes[pipe] > 0)
            words_add_printf(lines, "    %-17s %6.0f %s", pipe_name(pipe), cost->pipes[pipe], bar);
    }
    words_add_printf(lines,
                     "    a warp's turn has %u FLOPs, %u B of shared and %u B of global memory",
                     cost->flops, cost->shared_bytes, cost->global_bytes);
    if (cost->has_other_paths)
        words_add(lines, "    this is its longest way round, without slow paths");
    if (cost->has_inner_loops)
        words_add(lines, "    each loop inside it counts as one turn");
    if (cost->is_floor)
        words_add(lines,
                  "    a floor: global latency, cache misses and unknown conflicts add to it");
    if (!cost->is_measured)
        words_add(lines,
                  "    not measured: the rates of this architecture are from NVIDIA's documents");
}

void report_loops(GPtrArray *lines, Analysis *analysis)
{
    const GArray *costs = analysis_estimates(analysis)->loops;
    words_add(lines, costs->len ? "Loops" : "Loops: none");
    FOR_EACH_VALUE(const LoopCost, cost, costs) {
        const CodeLoop *loop = loop_at(analysis_loops(analysis), cost->header);
        const Instruction *header = kernel_instruction(analysis->kernel, loop->header);
        g_autofree char *place = report_place(analysis, loop_frame(analysis, loop));
        g_autofree char *text = loop_describe(loop);
        words_add_printf(lines, "  %04x  %s  %s", header->address, place, text);
        report_loop_cost(lines, cost);
    }
}
