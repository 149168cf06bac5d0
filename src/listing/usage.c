#include "listing/usage.h"

#include "base/words.h"

#include <string.h>

/* The number just before `words`, or UNKNOWN_AMOUNT. */
static int amount_before(const char *line, const char *words)
{
    const char *end = strstr(line, words), *start = end;
    while (start && start > line && g_ascii_isdigit(start[-1]))
        start--;
    return start == end ? UNKNOWN_AMOUNT : (int)MIN(g_ascii_strtoull(start, NULL, 10), 1 << 24);
}

static void add(Kernel *kernel, Resource resource, int amount)
{
    int sum = MAX(kernel->resources[resource], 0) + MAX(amount, 0);
    kernel->resources[resource] = MIN(sum, 1 << 29);
}

void usage_read(const char *log, GHashTable *kernels)
{
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    Kernel *entry = NULL, *subject = NULL;
    for (char **each = lines; *each; each++) {
        const char *line = *each, *marker = "Function properties for ";
        const char *symbol = after_prefix(line, "ptxas info") ? strstr(line, marker) : NULL;
        if (symbol) {
            subject = g_hash_table_lookup(kernels, symbol + strlen(marker));
            entry = subject ? subject : entry;
            subject = entry;
        } else if (subject && strstr(line, " bytes spill stores")) {
            add(subject, RESOURCE_SPILL_STORE_BYTES, amount_before(line, " bytes spill stores"));
            add(subject, RESOURCE_SPILL_LOAD_BYTES, amount_before(line, " bytes spill loads"));
            subject = NULL;
        } else if (entry && after_prefix(line, "ptxas info") && strstr(line, ": Used ")) {
            entry->resources[RESOURCE_REGISTERS] = amount_before(line, " registers");
            entry->resources[RESOURCE_SHARED_BYTES] = MAX(amount_before(line, " bytes smem"), 0);
        }
    }
}
