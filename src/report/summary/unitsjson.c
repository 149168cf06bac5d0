#include "report/summary/unitsjson.h"

#include "base/words.h"
#include "report/json.h"

static json_t *json_unit(const UnitSummary *unit)
{
    json_t *object = json_pack("{so ss so}", "file", json_text(unit->file), "state",
                               unit_state_name(unit->state), "notes", json_words(unit->notes));
    if (unit->state == UNIT_FAILED)
        json_object_set_new(object, "error", json_text(unit->error));
    if (*unit->node)
        json_object_set_new(object, "node", json_text(unit->node));
    for (int side = OLD; side <= NEW; side++)
        if (*unit->json_sides[side])
            json_object_set_new(object, WORDS("old", "new")[side],
                                json_loads(unit->json_sides[side], 0, NULL));
    return object;
}

void json_print_kernels(json_t *head, const GPtrArray *units, MetricOrder order)
{
    putchar('{');
    json_dumpf(head, stdout, JSON_STYLE | JSON_EMBED);
    json_decref(head);
    fputs(", \"kernels\": [", stdout);
    g_autoptr(GPtrArray) kernels = kernel_summaries_sort(units, order);
    FOR_EACH(const KernelSummary, kernel, kernels)
        printf("%s\n %s", kernel_index ? "," : "", kernel->json);
    puts("]}");
}

void json_print_units(json_t *head, const GPtrArray *units, MetricOrder order)
{
    json_t *list = json_array();
    FOR_EACH(const UnitSummary, unit, units)
        json_array_append_new(list, json_unit(unit));
    json_object_set_new(head, "units", list);
    json_print_kernels(head, units, order);
}
