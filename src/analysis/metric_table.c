#include "analysis/metric_table.h"

#include "base/error.h"
#include "base/words.h"

#include <string.h>

/* clang-format off */
static const MetricInfo infos[ALL_METRICS] = {
    [METRIC_INSTRUCTIONS] = {.name = "instructions", .unit = "", .brief = "instr", .phrase = "instructions",
        .json_key = "instructions", .log_key = "instructions",
        .positions = {[IN_STATS] = 1, [IN_HEADING] = 1, [IN_TABLE] = 1}},
    [METRIC_REGISTERS] = {.name = "registers", .unit = "", .brief = "regs", .phrase = "registers",
        .json_key = "registers", .log_key = "registers",
        .resource = RESOURCE_REGISTERS, .reason = "register count",
        .positions = {[IN_STATS] = 2, [IN_HEADING] = 2, [IN_TABLE] = 2}},
    [METRIC_SPILLS] = {.name = "spills", .unit = "", .brief = "spills", .phrase = "B spilled",
        .log_key = "spill_bytes",
        .positions = {[IN_HEADING] = 5, [IN_TABLE] = 3}, .is_bytes = true, .is_waste = true},
    [METRIC_SHARED] = {.name = "shared", .unit = "", .brief = "smem", .phrase = "B shared",
        .json_key = "shared_bytes", .log_key = "shared_bytes",
        .resource = RESOURCE_SHARED_BYTES, .reason = "shared memory size",
        .positions = {[IN_STATS] = 3, [IN_HEADING] = 3, [IN_TABLE] = 4}, .is_bytes = true, .needs_launch = true},
    [METRIC_STACK] = {.name = "stack", .unit = "", .brief = "stack", .phrase = "B stack",
        .json_key = "stack_bytes", .log_key = "stack_bytes",
        .resource = RESOURCE_STACK_BYTES, .reason = "stack size",
        .positions = {[IN_STATS] = 4, [IN_HEADING] = 4}, .is_bytes = true},
    [METRIC_CONSTANT] = {.name = "constant", .unit = "", .is_bytes = true},
    [METRIC_OCCUPANCY] = {.name = "occupancy", .brief = "occ", .json_key = "occupancy",
        .positions = {[IN_STATS] = 7, [IN_TABLE] = 5}, .unit = "%", .needs_launch = true, .more_is_better = true},
    [METRIC_SPILL_STORES] = {.name = "spill-stores", .unit = "", .json_key = "spill_store_bytes",
        .resource = RESOURCE_SPILL_STORE_BYTES, .reason = "spills",
        .positions = {[IN_STATS] = 5}, .is_bytes = true, .is_waste = true},
    [METRIC_SPILL_LOADS] = {.name = "spill-loads", .unit = "", .json_key = "spill_load_bytes",
        .resource = RESOURCE_SPILL_LOAD_BYTES, .reason = "spills",
        .positions = {[IN_STATS] = 6}, .is_bytes = true, .is_waste = true},
    [METRIC_CYCLES] = {.name = "cycles", .unit = "", .brief = "cycles", .json_key = "cycles",
        .positions = {[IN_TABLE] = 6}, .needs_analysis = true},
    [METRIC_CONFLICTS] = {.name = "conflicts", .unit = "", .brief = "conflicts", .json_key = "conflicts",
        .positions = {[IN_TABLE] = 7}, .is_waste = true, .needs_analysis = true},
    [METRIC_FINDINGS] = {.name = "findings", .unit = "", .brief = "findings",
        .positions = {[IN_TABLE] = 8}, .is_waste = true, .needs_analysis = true},
};
/* clang-format on */

const MetricInfo *metric_info(Metric metric)
{
    return &infos[metric];
}

const char *metric_name(Metric metric)
{
    return infos[metric].name;
}

bool metric_at(MetricList list, unsigned position, Metric *metric)
{
    for (*metric = 0; *metric < ALL_METRICS; ++*metric)
        if (infos[*metric].positions[list] == position)
            return true;
    return false;
}

Metrics metrics_at_launch(const Kernel *kernel, Launch launch)
{
    Metrics metrics = {0};
    for (Metric metric = 0; metric < ALL_METRICS; metric++)
        metrics.values[metric] = UNKNOWN_AMOUNT;
    if (!kernel)
        return metrics;

    for (Metric metric = 0; metric < ALL_METRICS; metric++) {
        Resource resource = infos[metric].resource;
        if (!infos[metric].reason || kernel->resources[resource] == UNKNOWN_AMOUNT)
            continue;
        metrics.values[metric] = kernel->resources[resource];
        metrics.bounds[metric] = kernel->bounds[resource];
    }
    metrics.values[METRIC_INSTRUCTIONS] = kernel_instruction_count(kernel);
    metrics.values[METRIC_SPILLS] = kernel_spill_bytes(kernel);
    metrics.bounds[METRIC_SPILLS] = metrics.bounds[METRIC_SPILL_STORES];
    if (kernel->is_entry && metrics.values[METRIC_SHARED] != UNKNOWN_AMOUNT) {
        metrics.values[METRIC_SHARED] +=
            (int)launch_complete(launch, kernel->launch).dynamic_shared;
        if (launch_lacks_shared_size(kernel, launch))
            metrics.bounds[METRIC_SHARED] = AT_LEAST;
    }
    BlockNeeds needs;
    if (block_needs_of(kernel, launch, &needs)) {
        metrics.values[METRIC_OCCUPANCY] = occupancy_percent(&needs);
        metrics.bounds[METRIC_OCCUPANCY] = occupancy_of(&needs).bound;
    }
    return metrics;
}

Metrics metrics_of_kernel(const Kernel *kernel)
{
    return metrics_at_launch(kernel, (Launch){0});
}

int metrics_compare(const Metrics *a, const Metrics *b, Metric metric, bool is_reversed)
{
    int first = a->values[metric], second = b->values[metric];
    if (first == UNKNOWN_AMOUNT || second == UNKNOWN_AMOUNT)
        return (first == UNKNOWN_AMOUNT) - (second == UNKNOWN_AMOUNT);
    return infos[metric].more_is_better == is_reversed ? second - first : first - second;
}

bool metric_order_parse(const char *text, MetricOrder *order, GError **error)
{
    *order = (MetricOrder){.is_reversed = *text == '-'};
    const char *name = text + order->is_reversed;
    order->by_name = word_in(name, WORDS("name", "kernel"));
    g_autoptr(GString) known = g_string_new("name");
    for (Metric metric = 0; metric < ALL_METRICS; metric++) {
        const MetricInfo *info = &infos[metric];
        if (!info->positions[IN_STATS] && !info->positions[IN_TABLE])
            continue;
        g_string_append_printf(known, ", %s", info->name);
        if (g_str_equal(info->name, name) || g_strcmp0(info->brief, name) == 0) {
            order->by_metric = true;
            order->metric = metric;
        }
    }
    if (!order->by_name && !order->by_metric)
        return fail(error, "--sort takes one of %s; not '%s'", known->str, text);
    return true;
}

int metric_order_compare(MetricOrder order, const char *const labels[2],
                         const Metrics *const metrics[2])
{
    if (order.by_metric)
        return metrics_compare(metrics[0], metrics[1], order.metric, order.is_reversed);
    int by_name = order.by_name ? strverscmp(labels[0], labels[1]) : 0;
    return order.is_reversed ? -by_name : by_name;
}

char *metric_figure(const Metrics *metrics, Metric metric)
{
    if (metrics->values[metric] == UNKNOWN_AMOUNT)
        return g_strdup("-");
    return g_strdup_printf("%s%d%s", bound_sign(metrics->bounds[metric]), metrics->values[metric],
                           infos[metric].unit);
}
