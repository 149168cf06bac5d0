#include "report/json.h"

#include "pipeline/architectures.h"
#include "pipeline/caveats.h"
#include "report/jsonanalysis.h"

#include <string.h>

json_t *json_integer_if(bool is_known, json_int_t value)
{
    return is_known ? json_integer(value) : json_null();
}

json_t *json_amount(int amount)
{
    return json_integer_if(amount != UNKNOWN_AMOUNT, amount);
}

json_t *json_inexact(const Metrics *metrics)
{
    json_t *names = json_array();
    for (Metric metric = 0; metric < ALL_METRICS; metric++)
        if (metric_info(metric)->json_key && metrics->bounds[metric] != EXACTLY)
            json_array_append_new(names, json_string(metric_info(metric)->json_key));
    return names;
}

json_t *json_kernel_at_launch(const Kernel *kernel, Launch launch)
{
    const Module *module = kernel->module;
    json_t *object = json_pack("{so so so sb so so}", "name", json_text(kernel->name), "symbol",
                               json_text(kernel->symbol), "label", json_text(kernel->label),
                               "entry", kernel->is_entry, "arch", json_text(module->arch), "file",
                               json_text(module->unit));
    Metrics metrics = metrics_at_launch(kernel, launch);
    /* The dynamic part has a member of its own. */
    metrics.values[METRIC_SHARED] = kernel->resources[RESOURCE_SHARED_BYTES];
    for (Metric metric = 0; metric < ALL_METRICS; metric++) {
        const char *key = metric_info(metric)->json_key;
        if (key)
            json_object_set_new(object, key,
                                metric == METRIC_OCCUPANCY ? json_occupancy(kernel, launch)
                                                           : json_amount(metrics.values[metric]));
    }
    launch = launch_complete(launch, kernel->launch);
    json_object_set_new(object, "dynamic_shared_bytes",
                        json_integer_if(launch.knows_dynamic_shared, launch.dynamic_shared));
    json_object_set_new(object, "inexact", json_inexact(&metrics));
    return object;
}

json_t *json_caveats(const Build *build)
{
    g_autoptr(GPtrArray) caveats = caveats_of(build);
    json_t *keys = json_array();
    for (unsigned i = 0; i < caveats->len; i++)
        json_array_append_new(keys, json_string(((const Caveat *)caveats->pdata[i])->key));
    return keys;
}

/* ASCII only, so that no character in a user's text can reach a terminal as a command. */
static void dump(json_t *value)
{
    json_dumpf(value, stdout, JSON_ENSURE_ASCII | JSON_PRESERVE_ORDER | JSON_ENCODE_ANY);
    json_decref(value);
}

void json_print(json_t *value)
{
    dump(value);
    putchar('\n');
}

json_t *json_chain(const Sources *sources, FrameId id)
{
    json_t *chain = json_array();
    for (; id; id = sources_frame(sources, id)->caller) {
        const Frame *frame = sources_frame(sources, id);
        json_array_append_new(chain, json_pack("{so si}", "file",
                                               json_text(sources_file(sources, frame->file)->path),
                                               "line", frame->line));
    }
    return chain;
}

static void print_ptx(const Listing *listing, const Kernel *kernel, bool explains)
{
    g_autoptr(GArray) numbers = kernel_ptx_lines(kernel);
    for (unsigned i = 0; i < numbers->len; i++) {
        uint32_t number = g_array_index(numbers, uint32_t, i);
        const PtxLine *line = ptx_line(kernel->module->ptx, number);
        g_autoptr(GString) text = g_string_new("");
        append_squeezed(text, line->text);
        printf("%s\n  ", i ? "," : "");
        json_t *object = json_pack("{si so so}", "line", number, "text", json_text(text->str),
                                   "source", json_chain(listing->sources, line->frame));
        if (explains)
            json_explain_ptx(object, kernel->module->ptx, number);
        dump(object);
    }
}

static void print_sass(Analysis *analysis, bool explains)
{
    const Kernel *kernel = analysis->kernel;
    for (uint32_t i = 0; i < kernel_listed_count(kernel); i++) {
        const Instruction *each = kernel_instruction(kernel, i);
        printf("%s\n  ", i ? "," : "");
        json_t *object =
            json_pack("{si so so so}", "address", each->address, "text", json_text(each->text),
                      "ptx_line", json_integer_if(each->ptx_line, each->ptx_line), "source",
                      json_chain(analysis->listing->sources, each->frame));
        json_add_instruction_analysis(object, analysis, i);
        if (explains)
            json_explain_instruction(object, analysis, i);
        dump(object);
    }
}

static void print_kernel(const KernelSet *set, unsigned index, Launch launch, unsigned forms)
{
    const Kernel *kernel = set->kernels->pdata[index];
    g_autoptr(json_t) summary = json_kernel_at_launch(kernel, launch);
    Analysis *analysis = set->analyses->pdata[index];
    json_add_kernel_analysis(summary, analysis, set->build->diagnostics);
    fputs("\n {", stdout);
    json_dumpf(summary, stdout, JSON_ENSURE_ASCII | JSON_PRESERVE_ORDER | JSON_EMBED);
    if (forms & WITH_PTX) {
        fputs(",\n  \"ptx\": [", stdout);
        print_ptx(analysis->listing, kernel, forms & WITH_EXPLANATIONS);
        putchar(']');
    }
    if (forms & WITH_SASS) {
        fputs(",\n  \"sass\": [", stdout);
        print_sass(analysis, forms & WITH_EXPLANATIONS);
        putchar(']');
    }
    putchar('}');
    analysis_trim(analysis);
}

/* Written piece by piece: as one value, a large listing would take gigabytes. */
void json_print_listing(const KernelSet *sets, unsigned count, Launch launch, unsigned forms)
{
    const Build *first = sets[0].build;
    g_autoptr(GPtrArray) others = architectures_others(first->recipe);
    fputs("{\"arch\": ", stdout);
    dump(json_text(first->listing->arch));
    fputs(", \"other_architectures\": ", stdout);
    dump(json_words(others));
    fputs(", \"caveats\": ", stdout);
    dump(json_caveats(first));
    if (first->listing->is_cut_short)
        fputs(", \"truncated\": true", stdout);
    fputs(", \"kernels\": [", stdout);
    const char *separator = "";
    for (const KernelSet *set = sets; set < sets + count; set++) {
        for (unsigned i = 0; i < set->kernels->len; i++) {
            fputs(separator, stdout);
            print_kernel(set, i, launch, forms);
            separator = ",";
        }
    }
    puts("]}");
}
