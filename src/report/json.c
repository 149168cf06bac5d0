#include "report/json.h"

#include "analysis/findings.h"
#include "pipeline/caveats.h"

#include <math.h>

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

static json_t *json_occupancy(const Kernel *kernel, Launch launch)
{
    BlockNeeds needs;
    if (!block_needs_of(kernel, launch, &needs))
        return json_null();
    Occupancy occupancy = occupancy_of(&needs);
    int step = needs.is_partial ? 0 : (int)occupancy_next_step(&needs);
    return json_pack("{si si si sf ss so}", "block_size", needs.block_size, "blocks",
                     occupancy.blocks, "warps", occupancy.warps, "percent", occupancy.percent,
                     "limit", occupancy.limit, "next_step_registers",
                     json_integer_if(step > 0, step));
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
        if (key && !metric_info(metric)->needs_analysis)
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

json_t *json_caveat_keys(const GPtrArray *caveats)
{
    json_t *keys = json_array();
    for (unsigned i = 0; caveats && i < caveats->len; i++)
        json_array_append_new(keys, json_string(((const Caveat *)caveats->pdata[i])->key));
    return keys;
}

void json_dump(json_t *value)
{
    json_dumpf(value, stdout, JSON_STYLE);
    json_decref(value);
}

void json_print(json_t *value)
{
    json_dump(value);
    putchar('\n');
}

json_t *json_chain(const Sources *sources, FrameId id)
{
    json_t *chain = json_array();
    for (; id; id = sources_frame(sources, id)->caller)
        json_array_append_new(chain,
                              json_pack("{so si}", "file", json_text(frame_file(sources, id)->path),
                                        "line", sources_frame(sources, id)->line));
    return chain;
}

static json_t *json_mix(Analysis *analysis, const CodeLoop *loop)
{
    Mix mix = analysis_mix(analysis, loop);
    json_t *object = json_object();
    for (MixKind kind = 0; kind < MIX_KIND_COUNT; kind++) {
        g_autofree char *name = mix.counts[kind] ? mix_kind_name(kind) : NULL;
        if (name)
            json_object_set_new(object, name, json_integer(mix.counts[kind]));
    }
    return object;
}

static json_t *json_pipes(const LoopCost *cost)
{
    json_t *pipes = json_object();
    for (Pipe pipe = 0; pipe < SHOWN_PIPES; pipe++)
        json_object_set_new(pipes, pipe_name(pipe), json_integer(lround(cost->pipes[pipe])));
    return pipes;
}

static void json_add_loop_cost(json_t *loop, const Analysis *analysis, const LoopCost *cost)
{
    json_object_set_new(loop, "cycles", json_integer_if(!cost->unknown, cost->cycles));
    json_object_set_new(loop, "bound", json_text(cost->bound));
    json_object_set_new(loop, "cycles_alone", json_integer_if(!cost->unknown, cost->cycles_alone));
    json_object_set_new(loop, "cycles_unknown", json_text(cost->unknown));
    if (cost->unknown)
        return;
    json_t *chain = json_array();
    FOR_EACH_VALUE(const uint32_t, index, cost->chain)
        json_array_append_new(chain,
                              json_integer(kernel_instruction(analysis->kernel, *index)->address));
    g_autoptr(json_t) more =
        json_pack("{sb sb so si si si so}", "floor", cost->is_floor, "measured", cost->is_measured,
                  "pipes", json_pipes(cost), "flops", cost->flops, "shared_bytes",
                  cost->shared_bytes, "global_bytes", cost->global_bytes, "critical_chain", chain);
    json_object_update(loop, more);
}

static json_t *json_loops(Analysis *analysis)
{
    json_t *array = json_array();
    const Estimates *estimates = analysis_estimates(analysis);
    FOR_EACH(const CodeLoop, loop, analysis_loops(analysis)->all) {
        const LoopCost *cost = estimates_of_loop(estimates, loop);
        json_t *object =
            json_pack("{si si si sb sb so so}", "address",
                      kernel_instruction(analysis->kernel, loop->header)->address, "instructions",
                      loop->size, "depth", loop->depth, "innermost", loop->is_innermost, "main",
                      cost == estimates_main_loop(estimates), "mix", json_mix(analysis, loop),
                      "source", json_chain(analysis->listing->sources, loop_frame(analysis, loop)));
        json_add_loop_cost(object, analysis, cost);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *json_findings(Analysis *analysis, const GPtrArray *diagnostics)
{
    g_autoptr(GArray) findings = findings_find(analysis, diagnostics);
    json_t *array = json_array();
    FOR_EACH_VALUE(const Finding, finding, findings) {
        g_autofree char *message = finding_describe(finding);
        g_autofree char *remedy = finding_remedy(analysis, finding);
        json_array_append_new(
            array, json_pack("{ss so so si si si so}", "kind", finding_name(finding->kind),
                             "message", json_text(message), "remedy", json_text(remedy), "address",
                             kernel_instruction(analysis->kernel, finding->instruction)->address,
                             "count", finding->count, "loop_depth", finding->loop_depth, "source",
                             json_chain(analysis->listing->sources, finding->frame)));
    }
    return array;
}

void json_add_kernel_analysis(json_t *kernel, Analysis *analysis, const GPtrArray *diagnostics)
{
    json_object_set_new(kernel, "peak_live_registers", json_amount(analysis_peak_count(analysis)));
    bool has_code = analysis->kernel->length > 0;
    Metrics metrics = metrics_of_kernel(NULL);
    metrics_add_analysis(&metrics, analysis);
    for (Metric metric = 0; metric < ALL_METRICS; metric++) {
        const MetricInfo *info = metric_info(metric);
        if (info->json_key && info->needs_analysis)
            json_object_set_new(kernel, info->json_key, json_amount(metrics.values[metric]));
    }
    g_autoptr(json_t) inexact = json_inexact(&metrics);
    json_array_extend(json_object_get(kernel, "inexact"), inexact);
    g_autofree char *assumptions =
        block_shape_describe(&analysis_estimates(analysis)->accesses->shape);
    json_object_set_new(kernel, "assumptions", json_text(assumptions));
    json_object_set_new(kernel, "mix", has_code ? json_mix(analysis, NULL) : json_null());
    json_object_set_new(kernel, "loops", has_code ? json_loops(analysis) : json_null());
    json_object_set_new(kernel, "findings",
                        has_code ? json_findings(analysis, diagnostics) : json_null());
}
