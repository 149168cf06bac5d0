#include "report/heat.h"

#include "base/path.h"
#include "report/json.h"

#include <string.h>

enum { LINES_TO_PRINT = 15, HOTTEST_TO_PRINT = 5 };

char *heat_columns(const Heat *heat, const Counters *counters)
{
    g_autofree char *executed = count_abbreviate(heat_count(heat, counters, MEASURE_EXECUTED));
    g_autofree char *excess = count_abbreviate(heat_count(heat, counters, MEASURE_EXCESS));
    if (!counters->counts[MEASURE_EXCESS])
        *excess = '\0';
    const char *stall = counters_main_stall(counters, heat->profile);
    return g_strdup_printf("%6.1f%%  %8s  %6s  %-16s",
                           100 * heat_share(heat, counters, MEASURE_SAMPLES), executed, excess,
                           stall ? stall : "");
}

char *heat_describe(const Heat *heat, const Counters *counters)
{
    GString *text = g_string_new("");
    const char *stall = counters_main_stall(counters, heat->profile);
    g_string_printf(text, "%.1f%% of samples", 100 * heat_share(heat, counters, MEASURE_SAMPLES));
    if (stall)
        g_string_append_printf(text, ", mostly %s", stall);
    for (Measure measure = MEASURE_EXECUTED; measure < MEASURE_COUNT; measure++) {
        g_autofree char *count = count_abbreviate(heat_count(heat, counters, measure));
        if (counters->counts[measure] || measure == MEASURE_EXECUTED)
            g_string_append_printf(text, "; %s %s", measure_name(measure), count);
    }
    return g_string_free(text, FALSE);
}

char *heat_describe_line(const Heat *heat, const LineHeat *line)
{
    if (!line->line)
        return g_strdup("no source line");
    const SourceFile *file = sources_file(heat->listing->sources, line->file);
    const char *text = text_line(file->text, line->line);
    return g_strdup_printf("%s:%u  %s", path_name(file->path), line->line,
                           text + strspn(text, " \t"));
}

static void print_heat(const Heat *heat, bool with_all_sass)
{
    print(stdout, INK_BOLD, "%s", heat->kernel->label);
    if (heat->state == HEAT_STALE) {
        print(stdout, INK_RED, "  stale: " WHY_STALE "\n");
        return;
    }
    print(stdout, INK_PLAIN, "  %" G_GUINT64_FORMAT " samples a launch\n",
          heat_count(heat, &heat->total, MEASURE_SAMPLES));
    print(stdout, INK_DIM, "  " HEAT_HEADING "  line\n");
    g_autoptr(GArray) lines = heat_rank_lines(heat, MEASURE_SAMPLES);
    unsigned left_out = 0;
    for (unsigned i = 0; i < lines->len; i++) {
        const LineHeat *line = &g_array_index(lines, LineHeat, i);
        if (i >= LINES_TO_PRINT && !with_all_sass && !line->counters.counts[MEASURE_EXCESS]) {
            left_out++;
            continue;
        }
        g_autofree char *columns = heat_columns(heat, &line->counters),
                        *place = heat_describe_line(heat, line);
        print(stdout, INK_PLAIN, "  %s  %s\n", columns, place);
    }
    if (left_out)
        print(stdout, INK_DIM, "  and %u cooler line%s; --sass has all\n", left_out,
              plural(left_out));
    print(stdout, INK_DIM, "  " HEAT_HEADING "  %s\n",
          with_all_sass ? "instruction" : "hottest instructions");
    g_autoptr(GArray) hottest = heat_rank_instructions(heat, MEASURE_SAMPLES);
    uint32_t count = with_all_sass ? heat->kernel->length : MIN(hottest->len, HOTTEST_TO_PRINT);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = with_all_sass ? i : g_array_index(hottest, uint32_t, i);
        const Instruction *each = kernel_instruction(heat->kernel, index);
        g_autofree char *columns = heat_columns(heat, heat_of_instruction(heat, index));
        print(stdout, INK_PLAIN, "  %s  %04x  %s\n", columns, each->address, each->text);
    }
}

/* Takes the object, and returns it. */
static json_t *json_add_counters(json_t *object, const Heat *heat, const Counters *counters)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_object_set_new(object, measure_name(measure),
                            json_integer((json_int_t)heat_count(heat, counters, measure)));
    json_object_set_new(object, "stall", json_text(counters_main_stall(counters, heat->profile)));
    return object;
}

static json_t *json_heat(const Heat *heat)
{
    const Sources *sources = heat->listing->sources;
    json_t *lines = json_array(), *sass = json_array();
    g_autoptr(GArray) ranked = heat_rank_lines(heat, MEASURE_SAMPLES);
    FOR_EACH_VALUE(const LineHeat, line, ranked) {
        json_t *place =
            json_pack("{so so}", "file",
                      json_text(line->line ? sources_file(sources, line->file)->path : NULL),
                      "line", json_integer_if(line->line, line->line));
        json_array_append_new(lines, json_add_counters(place, heat, &line->counters));
    }
    for (uint32_t i = 0; heat->code && i < heat->kernel->length; i++) {
        const Instruction *each = kernel_instruction(heat->kernel, i);
        json_t *place =
            json_pack("{si so so}", "address", each->address, "text", json_text(each->text),
                      "source", json_chain(sources, each->frame));
        json_array_append_new(sass, json_add_counters(place, heat, heat_of_instruction(heat, i)));
    }
    Launch launch = heat->launch;
    json_t *kernel =
        json_pack("{so so so sb so so so so}", "name", json_text(heat->kernel->name), "symbol",
                  json_text(heat->kernel->symbol), "label", json_text(heat->kernel->label), "stale",
                  heat->state == HEAT_STALE, "lines", lines, "sass", sass, "block_size",
                  json_integer_if(launch.block_size, launch.block_size), "dynamic_shared_bytes",
                  json_integer_if(launch.knows_dynamic_shared, launch.dynamic_shared));
    return heat->code ? json_add_counters(kernel, heat, &heat->total) : kernel;
}

void print_profile(const GPtrArray *heats, const char *arch, const ReportOptions *options)
{
    if (options->json) {
        json_t *list = json_array();
        for (unsigned i = 0; i < heats->len; i++)
            json_array_append_new(list, json_heat(heats->pdata[i]));
        json_print(json_pack("{so so}", "arch", json_text(arch), "kernels", list));
        return;
    }
    for (unsigned i = 0; i < heats->len; i++) {
        if (i > 0)
            putchar('\n');
        print_heat(heats->pdata[i], options->sass);
    }
}
