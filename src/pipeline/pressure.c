#include "pipeline/pressure.h"

#include "base/cache.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/words.h"
#include "pipeline/disassemble.h"

#include <stdlib.h>
#include <string.h>

/* Beyond so many, naming the functions saves little. */
enum { NAMED_LIMIT = 64 };

static char *key_of(const Recipe *recipe, const Kernel *kernel, uint64_t cubin_hash)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add(digest, &cubin_hash, sizeof cubin_hash);
    digest_add_text(digest, kernel->symbol);
    digest_add_words(digest, recipe->toolkit->disassemblers);
    g_autofree char *name = digest_hex(digest);
    return g_strconcat("pressure/", name, NULL);
}

/* Each instruction ends in a comment with a table; the general registers are its first column. */
static void read_counts(const char *text, const GPtrArray *kernels, GHashTable *counts)
{
    g_autoptr(GHashTable) by_section = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < kernels->len; i++)
        g_hash_table_insert(by_section, (char *)((const Kernel *)kernels->pdata[i])->code->name,
                            kernels->pdata[i]);
    const Kernel *kernel = NULL;
    for (const char *line = text, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        const char *start = line + strspn(line, " \t"),
                   *column = memmem(start, end - start, "// |", strlen("// |"));
        if (after_prefix(start, ".section\t")) {
            g_autofree char *name = g_strndup(start + strlen(".section\t"),
                                              strcspn(start + strlen(".section\t"), ",\n"));
            kernel = g_hash_table_lookup(by_section, name);
        }
        int index = kernel && column && after_prefix(start, "/*")
                        ? kernel_find_address(kernel, strtoul(start + 2, NULL, 16))
                        : NO_INSTRUCTION;
        if (index == NO_INSTRUCTION)
            continue;
        if (!g_hash_table_contains(counts, kernel))
            g_hash_table_insert(counts, (Kernel *)kernel, g_malloc0(kernel->instructions->len));
        unsigned long count = strtoul(column + strlen("// |"), NULL, 10);
        ((uint8_t *)g_hash_table_lookup(counts, kernel))[index] = (uint8_t)MIN(count, UINT8_MAX);
    }
}

static bool recall(const char *key, const Kernel *kernel, GHashTable *counts)
{
    g_autoptr(GVariant) stored = cache_get(key, "ay");
    if (!stored || g_variant_get_size(stored) != kernel->instructions->len)
        return false;
    g_hash_table_insert(counts, (Kernel *)kernel,
                        memcpy(g_malloc(kernel->instructions->len), g_variant_get_data(stored),
                               kernel->instructions->len));
    return true;
}

static void measure_module(const Recipe *recipe, const Module *module, const GPtrArray *kernels,
                           GHashTable *counts, GCancellable *cancel)
{
    uint64_t hash = hash_bytes(module->cubin->bytes);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GPtrArray) keys = words_new();
    for (unsigned i = 0; i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        g_autofree char *key = kernel->module == module && kernel->code && kernel->length
                                   ? key_of(recipe, kernel, hash)
                                   : NULL;
        if (key && (recipe->no_cache || !recall(key, kernel, counts))) {
            g_ptr_array_add(wanted, (Kernel *)kernel);
            words_add(keys, key);
        }
    }
    if (!wanted->len)
        return;
    g_autofree char *functions =
        wanted->len <= NAMED_LIMIT ? disassembler_functions(wanted, module) : NULL;
    g_autoptr(GBytes) text = disassembler_run(recipe->toolkit->disassemblers, module->cubin->bytes,
                                              WORDS("-lrm", "count"), functions, cancel, NULL);
    read_counts(bytes_text(text), wanted, counts);
    for (unsigned i = 0; i < wanted->len && !recipe->no_cache; i++) {
        const Kernel *kernel = wanted->pdata[i];
        const uint8_t *live = g_hash_table_lookup(counts, kernel);
        if (live)
            cache_put(keys->pdata[i], g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, live,
                                                                kernel->instructions->len, 1));
    }
}

GHashTable *pressure_measure(const Recipe *recipe, const GPtrArray *kernels, GCancellable *cancel)
{
    GHashTable *counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        if (kernel->code && kernel->length && g_hash_table_add(modules, (Module *)kernel->module))
            measure_module(recipe, kernel->module, kernels, counts, cancel);
    }
    return counts;
}

uint8_t *pressure_take(GHashTable *counts, const Kernel *kernel)
{
    uint8_t *live = g_hash_table_lookup(counts, kernel);
    g_hash_table_steal(counts, kernel);
    return live;
}
