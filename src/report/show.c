#include "report/show.h"

#include "analysis/glossary/explain.h"
#include "analysis/metric_table.h"
#include "base/drawing.h"
#include "base/words.h"
#include "listing/control.h"
#include "listing/names/names.h"
#include "pipeline/caveats.h"
#include "report/analysis.h"
#include "report/estimates.h"
#include "report/jsonlisting.h"

enum { CODE_COLUMNS = 44 };

static void print_heading(FILE *stream, const Build *build, const Kernel *kernel, Launch launch)
{
    print(stream, INK_BOLD, "// %s\n", kernel->name);
    print(stream, INK_PLAIN, "// %s", build->listing->arch);
    Metrics metrics = metrics_at_launch(kernel, launch);
    Metric metric;
    for (unsigned i = 1; metric_at(IN_HEADING, i, &metric); i++) {
        g_autofree char *figure = metric_figure(&metrics, metric);
        if (metrics.values[metric] != UNKNOWN_AMOUNT)
            print(stream, INK_PLAIN, ", %s %s", figure, metric_info(metric)->phrase);
    }
    g_autofree char *caveats = caveats_describe(build);
    if (*caveats)
        print(stream, INK_YELLOW, " (%s)", caveats);
    fputs("\n\n", stream);
}

static void print_source(FILE *stream, const Sources *sources, FrameId id, FrameId *last)
{
    id = sources_resting_frame(sources, id);
    if (id == *last)
        return;
    *last = id;
    if (!id) {
        print(stream, INK_DIM, "// no source line\n");
        return;
    }
    const char *text = report_source_text(sources, id);
    g_autofree char *place = sources_describe(sources, id, " <- ");
    print(stream, INK_DIM, "// %s%s", place, *text ? "  " : "");
    print(stream, INK_BOLD, "%s", text);
    fputc('\n', stream);
}

/* `meaning` may be NULL or empty. */
static void print_code(FILE *stream, const char *code, const char *meaning, bool continues)
{
    static const Ink inks[] = {
        [TOKEN_OPCODE] = INK_BLUE, [TOKEN_DIRECTIVE] = INK_MAGENTA, [TOKEN_PREDICATE] = INK_RED,
        [TOKEN_NUMBER] = INK_CYAN, [TOKEN_LABEL] = INK_YELLOW,      [TOKEN_COMMENT] = INK_DIM};
    g_autoptr(GString) text = g_string_new("");
    append_readable(text, code, (Readability){.demangle = true, .decimal_floats = true});
    if (meaning && *meaning)
        g_string_append_printf(text, "%*s // %s", MAX(CODE_COLUMNS - (int)text->len, 0), "",
                               meaning);
    Scanner scanner = {.at = text->str, .in_operands = continues};
    const char *plain = text->str;
    for (Token token; print_takes_colour(stream) && scan_token(&scanner, &token);
         plain = scanner.at)
        print_span(stream, inks[token.kind], token.start, token.length);
    print(stream, INK_PLAIN, "%s\n", plain);
}

static void print_ptx_listing(FILE *stream, const Listing *listing, const Kernel *kernel,
                              bool explains)
{
    FrameId last = NO_FRAME;
    g_autoptr(GArray) numbers = kernel_ptx_lines(kernel);
    FOR_EACH_VALUE(const uint32_t, each, numbers) {
        uint32_t number = *each;
        const PtxLine *line = ptx_line(kernel->module->ptx, number);
        if (line->kind == PTX_INSTRUCTION)
            print_source(stream, listing->sources, line->frame, &last);
        print(stream, INK_DIM, "%8u  %s", number, line->kind == PTX_INSTRUCTION ? "  " : "");
        g_autoptr(GString) text = g_string_new("");
        append_squeezed(text, line->text);
        g_autofree char *meaning = explains ? explain_ptx_line(kernel->module->ptx, number) : NULL;
        print_code(stream, text->str, meaning, line->statement != number);
    }
}

/* Branches have their arrows. */
static char *explain_with_relations(Analysis *analysis, uint32_t index)
{
    enum { MOST_TO_NAME = 6 };
    g_autofree char *meaning = explain_sass(analysis->listing, analysis->kernel, index);
    GString *text = g_string_new(meaning);
    g_autofree char *cost = accesses_describe(analysis, index);
    if (*cost)
        g_string_append_printf(text, "; %s", cost);
    for (Relation relation = 0; relation < RELATION_TARGETS; relation++) {
        g_autoptr(GArray) others = analysis_related(analysis, index, relation);
        if (!others || !others->len)
            continue;
        g_string_append_printf(text, "%s%s", text->len ? "; " : "",
                               WORDS("inputs from", "read at", "waits for")[relation]);
        for (unsigned i = 0; i < MIN(others->len, MOST_TO_NAME); i++)
            g_string_append_printf(
                text, " %04x",
                kernel_instruction(analysis->kernel, g_array_index(others, uint32_t, i))->address);
        if (others->len > MOST_TO_NAME)
            g_string_append_printf(text, " and %u more", others->len - MOST_TO_NAME);
    }
    return g_string_free(text, FALSE);
}

static void print_columns(FILE *stream, Analysis *analysis, uint32_t index)
{
    const Kernel *kernel = analysis->kernel;
    g_autofree char *live =
        analysis->live ? g_strdup_printf("%u live", analysis->live[index]) : g_strdup("");
    g_autofree char *control = control_is_known(kernel)
                                   ? control_code(control_decode(kernel_encoding(kernel, index)))
                                   : NULL;
    unsigned depth = loop_depth(analysis_loops(analysis), index);
    print(stream, INK_DIM, "%8s  %s  ", live, control ? control : "");
    print(stream, INK_YELLOW, "%c%-2.0u ", depth ? 'L' : ' ', depth);
    print(stream, INK_RED, "%-6s", analysis_spill(analysis, index) == SPILL ? "spill" : "");
    g_autoptr(GString) arrows = g_string_new("");
    arrows_draw(analysis_arrows(analysis), index, false, arrows);
    g_autofree char *drawn = drawing_for_locale(arrows->str);
    print(stream, INK_YELLOW, "%s ", drawn);
}

/* With an `analysis`, each instruction has its live registers, control code, loop depth, arrows,
 * meaning and dependencies. */
static void print_sass_listing(FILE *stream, const Listing *listing, const Kernel *kernel,
                               Analysis *analysis)
{
    FrameId last = NO_FRAME;
    unsigned next_label = 0;
    for (uint32_t i = 0; i < kernel_listed_count(kernel); i++) {
        for (; next_label < kernel->labels->len; next_label++) {
            const Label *label = &g_array_index(kernel->labels, Label, next_label);
            if (label->instruction > i)
                break;
            g_autofree char *line = g_strconcat(label->name, ":", NULL);
            if (!g_str_equal(label->name, kernel->symbol))
                print_code(stream, line, NULL, false);
        }
        const Instruction *instruction = kernel_instruction(kernel, i);
        print_source(stream, listing->sources, instruction->frame, &last);
        print(stream, INK_DIM, "    %04x    ", instruction->address);
        if (analysis)
            print_columns(stream, analysis, i);
        g_autofree char *meaning = analysis ? explain_with_relations(analysis, i) : NULL;
        print_code(stream, instruction->text, meaning, false);
    }
}

void print_show(const KernelSet *set, const ReportOptions *options)
{
    unsigned forms = options->ptx ? WITH_PTX : WITH_SASS;
    if (options->ptx == options->sass)
        forms = WITH_PTX | WITH_SASS;
    if (options->json) {
        json_print_listing(set, 1, options->launch,
                           forms | (options->explain ? WITH_EXPLANATIONS : 0));
        return;
    }
    const Listing *listing = set->build->listing;
    for (unsigned i = 0; i < set->kernels->len; i++) {
        const Kernel *kernel = set->kernels->pdata[i];
        if (i > 0)
            putchar('\n');
        print_heading(stdout, set->build, kernel, options->launch);
        if (forms & WITH_PTX)
            print_ptx_listing(stdout, listing, kernel, options->explain);
        if (forms == (WITH_PTX | WITH_SASS) && kernel->ptx_functions->len && kernel->length)
            putchar('\n');
        Analysis *analysis = options->explain ? set->analyses->pdata[i] : NULL;
        if (forms & WITH_SASS)
            print_sass_listing(stdout, listing, kernel, analysis);
        if (analysis)
            analysis_trim(analysis);
    }
}

GBytes *show_sass_text(const KernelSet *set)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (unsigned i = 0; i < set->kernels->len; i++) {
        print_heading(stream, set->build, set->kernels->pdata[i], (Launch){0});
        print_sass_listing(stream, set->build->listing, set->kernels->pdata[i], NULL);
        fputc('\n', stream);
    }
    fclose(stream);
    return g_bytes_new_take(text, size);
}
