#include "analysis/live_registers.h"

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
    return g_strconcat("live-registers/", name, NULL);
}

/* Each instruction ends in a comment with a table; the general registers are its first column. */
static void read_counts(const char *text, const GPtrArray *analyses)
{
    g_autoptr(GHashTable) by_section = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(Analysis, each, analyses)
        g_hash_table_insert(by_section, (char *)each->kernel->code->name, each);
    Analysis *analysis = NULL;
    for (const char *line = text, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        const char *start = line + strspn(line, " \t"),
                   *column = memmem(start, end - start, "// |", strlen("// |"));
        if (after_prefix(start, ".section\t")) {
            g_autofree char *name = g_strndup(start + strlen(".section\t"),
                                              strcspn(start + strlen(".section\t"), ",\n"));
            analysis = g_hash_table_lookup(by_section, name);
        }
        if (!analysis || !column || !after_prefix(start, "/*"))
            continue;
        int index = kernel_find_address(analysis->kernel, strtoul(start + 2, NULL, 16));
        if (index == NO_INSTRUCTION)
            continue;
        if (!analysis->live)
            analysis->live = g_malloc0(analysis->kernel->instructions->len);
        unsigned long count = strtoul(column + strlen("// |"), NULL, 10);
        analysis->live[index] = (uint8_t)MIN(count, UINT8_MAX);
    }
}

static bool recall(const char *key, Analysis *analysis)
{
    size_t size = analysis->kernel->instructions->len;
    g_autoptr(GVariant) stored = cache_get(key, "ay");
    if (!stored || g_variant_get_size(stored) != size)
        return false;
    analysis->live = memcpy(g_malloc(size), g_variant_get_data(stored), size);
    return true;
}

static void count_module(const Module *module, const GPtrArray *analyses, const Recipe *recipe,
                         GCancellable *cancel)
{
    uint64_t hash = hash_bytes(module->cubin->bytes);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    FOR_EACH(Analysis, analysis, analyses) {
        const Kernel *kernel = analysis->kernel;
        if (kernel->module != module || !kernel->code || !kernel->length)
            continue;
        g_autofree char *key = key_of(recipe, kernel, hash);
        if (recipe->no_cache || !recall(key, analysis)) {
            g_ptr_array_add(wanted, analysis);
            g_ptr_array_add(kernels, (Kernel *)kernel);
        }
    }
    if (!wanted->len)
        return;
    g_autofree char *functions =
        kernels->len <= NAMED_LIMIT ? disassembler_functions(kernels, module) : NULL;
    g_autoptr(GBytes) text = disassembler_run(recipe->toolkit->disassemblers, module->cubin->bytes,
                                              WORDS("-lrm", "count"), functions, cancel, NULL);
    read_counts(bytes_text(text), wanted);
    for (unsigned i = 0; i < wanted->len && !recipe->no_cache; i++) {
        const Analysis *analysis = wanted->pdata[i];
        g_autofree char *key = key_of(recipe, analysis->kernel, hash);
        if (analysis->live)
            cache_put(key, g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, analysis->live,
                                                     analysis->kernel->instructions->len, 1));
    }
}

void live_registers_count(const GPtrArray *analyses, const Recipe *recipe, GCancellable *cancel)
{
    g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
    FOR_EACH(const Analysis, analysis, analyses) {
        const Kernel *kernel = analysis->kernel;
        if (kernel->code && kernel->length && g_hash_table_add(modules, (Module *)kernel->module))
            count_module(kernel->module, analyses, recipe, cancel);
    }
}
