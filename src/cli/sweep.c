#include "sweep/sweep.h"

#include "base/text.h"
#include "base/words.h"
#include "cli/commands.h"
#include "report/json.h"
#include "report/jsonlisting.h"
#include "report/summary/stats.h"

#include <unistd.h>

typedef struct {
    const Sweep *sweep;
    gint64 began_at;
} Progress;

static void show_progress(void *data)
{
    const Progress *progress = data;
    unsigned done = progress->sweep->done, count = progress->sweep->variants->len;
    g_autofree char *left = time_left(progress->began_at, done, count);
    if (done < count && isatty(STDERR_FILENO))
        say("%u of %u variants%s", done, count, left);
}

static int compare_rows(const void *a, const void *b, void *order)
{
    const SweepRow *first = *(SweepRow *const *)a, *second = *(SweepRow *const *)b;
    return metric_order_compare(*(MetricOrder *)order,
                                WORDS(first->variant->title, second->variant->title),
                                (const Metrics *[]){&first->metrics, &second->metrics});
}

static GPtrArray *sorted_rows(const Sweep *sweep, MetricOrder order)
{
    GPtrArray *rows = g_ptr_array_new();
    FOR_EACH(const Variant, variant, sweep->variants)
        FOR_EACH(SweepRow, row, variant->rows)
            g_ptr_array_add(rows, row);
    g_ptr_array_sort_with_data(rows, compare_rows, &order);
    return rows;
}

static void add_row(Table *table, const SweepRow *row, bool names_kernel, Launch launch)
{
    table_add(table, INK_GREEN, "%s", row->is_best ? "*" : "");
    table_add(table, INK_PLAIN, "%s", row->variant->title);
    if (names_kernel)
        table_add(table, INK_PLAIN, "%s", row->kernel->label);
    BlockNeeds needs = {0};
    block_needs_of(row->kernel, launch, &needs);
    Metric metric;
    for (unsigned i = 1; metric_at(IN_TABLE, i, &metric); i++)
        stats_add_figure(table, &row->metrics, metric, needs.block_size);
    if (row->same_as)
        table_add(table, INK_DIM, "same code as %s", row->same_as->variant->title);
    else
        table_add(table, INK_PLAIN, "%s", "");
}

static void print_sweep(const Sweep *sweep, const GPtrArray *rows)
{
    bool names_kernel = false;
    FOR_EACH(const Variant, variant, sweep->variants)
        names_kernel |= variant->rows->len > 1;
    Table *table = table_new("ll", WORDS("", "variant"));
    if (names_kernel)
        table_add_column(table, 'l', "kernel");
    Metric metric;
    for (unsigned i = 1; metric_at(IN_TABLE, i, &metric); i++)
        table_add_column(table, 'r', metric_name(metric));
    table_add_column(table, 'l', "");
    FOR_EACH(const SweepRow, row, rows)
        add_row(table, row, names_kernel, sweep->launch);
    table_finish(table);
    FOR_EACH(const Variant, variant, sweep->variants)
        if (variant->error)
            print(stdout, INK_RED, "   %s  %s\n", variant->title, variant->error);
    if (rows->len > 1)
        print(stdout, INK_DIM, "* no other variant beats it in every column\n");
}

static json_t *json_values(const Variant *variant)
{
    g_autoptr(GPtrArray) values = words_new();
    words_add_all(values, variant->values);
    return json_words(values);
}

static json_t *json_variant(const Variant *variant, Launch launch)
{
    g_auto(KernelSet) set = {.build = build_ref(variant->build), .kernels = g_ptr_array_new()};
    FOR_EACH(const SweepRow, row, variant->rows)
        g_ptr_array_add(set.kernels, (void *)row->kernel);
    kernel_set_analyse(&set, launch, false);
    json_t *kernels = json_array();
    FOR_EACH(const SweepRow, row, variant->rows) {
        json_t *kernel = json_kernel_of_set(&set, row_index, launch);
        json_object_set_new(kernel, "best", json_boolean(row->is_best));
        json_object_set_new(kernel, "same_as",
                            row->same_as ? json_values(row->same_as->variant) : json_null());
        json_array_append_new(kernels, kernel);
    }
    return json_pack("{so so so}", "values", json_values(variant), "error",
                     json_text(variant->error), "kernels", kernels);
}

/* Under --sort, a variant comes where its first row does. */
static void print_json(const Sweep *sweep, const GPtrArray *rows, MetricOrder order)
{
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    FOR_EACH(const SweepRow, row, rows)
        if (metric_order_is_given(order) && !g_ptr_array_find(variants, row->variant, NULL))
            g_ptr_array_add(variants, (void *)row->variant);
    FOR_EACH(Variant, variant, sweep->variants)
        if (!g_ptr_array_find(variants, variant, NULL))
            g_ptr_array_add(variants, variant);
    fputs("{\"variants\": [", stdout);
    FOR_EACH(const Variant, variant, variants) {
        fputs(variant_index ? ",\n " : "\n ", stdout);
        json_dump(json_variant(variant, sweep->launch));
    }
    puts("]}");
}

static bool has_arch_first(char **words)
{
    while (*words && !after_prefix(*words, "--arch") && !after_prefix(*words, "--instantiate"))
        words++;
    return *words && after_prefix(*words, "--arch");
}

ExitStatus command_sweep(const Options *options)
{
    const Request *given = options->request;
    g_autoptr(Request) request = request_copy(given);
    g_clear_pointer(&request->flags, g_strfreev);
    SweepOrder order = {.request = request,
                        .instances = given->instances,
                        .flags = given->flags,
                        .arch = given->arch,
                        .has_arch_first = has_arch_first(options->words),
                        .launch = options->report.launch};
    g_autoptr(GError) error = NULL;
    g_autoptr(Sweep) sweep = sweep_new(&order, &error);
    if (!sweep)
        return report_trouble(error);
    sweep_build(sweep, NULL, show_progress, &(Progress){sweep, g_get_monotonic_time()});

    const Recipe *recipe = ((Variant *)sweep->variants->pdata[0])->build->recipe;
    if (recipe)
        say_each(recipe->notes);
    g_autoptr(GPtrArray) rows = sorted_rows(sweep, options->report.order);
    if (options->report.json)
        print_json(sweep, rows, options->report.order);
    else
        print_sweep(sweep, rows);
    if (rows->len)
        return EXIT_OK;
    say("no variant could be built");
    return EXIT_TROUBLE;
}
