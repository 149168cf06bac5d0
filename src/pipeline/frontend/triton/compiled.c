#include "pipeline/frontend/triton/compiled.h"

#include "base/cache.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "pipeline/cache/store.h"

static void compiled_kernel_free(CompiledKernel *kernel)
{
    products_clear(&kernel->products);
    triton_parts_clear(&kernel->parts);
    g_free(kernel);
}

Compiled compiled_new(void)
{
    return (Compiled){.kernels = string_table_new((GDestroyNotify)compiled_kernel_free),
                      .errors = json_object()};
}

void compiled_clear(Compiled *compiled)
{
    json_decref(compiled->reply);
    json_decref(compiled->errors);
    g_hash_table_unref(compiled->kernels);
}

static CompiledKernel *read_kernel(const char *cubin, const char *log)
{
    g_autofree char *stem = g_strndup(cubin, path_extension(cubin) - cubin);
    g_autofree char *ptx = g_strconcat(stem, ".ptx", NULL);
    CompiledKernel *kernel = g_new(CompiledKernel, 1);
    *kernel = (CompiledKernel){.products = {.cubin = file_read(cubin, PRODUCT_SIZE_LIMIT, NULL),
                                            .ptx = file_read(ptx, PRODUCT_SIZE_LIMIT, NULL),
                                            .log = file_read(log, PRODUCT_SIZE_LIMIT, NULL)},
                               .parts = triton_parts_read(NULL, cubin)};
    return kernel;
}

void compiled_take_reply(json_t *reply, const char *folder, void *data)
{
    Compiled *compiled = data;
    json_decref(compiled->reply);
    compiled->reply = json_incref(reply);
    json_t *kernels = json_object_get(reply, "kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        json_t *kernel = json_array_get(kernels, i);
        const char *title = json_member_text(kernel, "title");
        const char *cubin = json_member_text(kernel, "cubin");
        g_autofree char *log = g_strdup_printf("%s/%zu.log", folder, i);
        if (*cubin)
            g_hash_table_insert(compiled->kernels, g_strdup(title), read_kernel(cubin, log));
        else if (json_object_get(kernel, "error"))
            json_object_set(compiled->errors, title, json_object_get(kernel, "error"));
    }
}

static char *tools_stamp(const json_t *reply)
{
    g_autoptr(Digest) digest = digest_new();
    json_t *tools = json_object_get(reply, "tools");
    for (size_t i = 0; i < json_array_size(tools); i++)
        digest_add_file(digest, json_string_value(json_array_get(tools, i)));
    return digest_hex(digest);
}

static char *key_of_part(const char *key, const char *title, const char *part)
{
    g_autoptr(GBytes) name = bytes_from_text(title);
    g_autofree char *kind = g_strconcat(key, part, NULL);
    return store_products_key(kind, name);
}

/* Triton's own texts are stored in the place of another set of products. */
static Products parts_as_products(const TritonParts *parts)
{
    return (Products){.ptx = parts->texts[TRITON_TTIR],
                      .cubin = parts->texts[TRITON_TTGIR],
                      .sass = parts->texts[TRITON_LLVM],
                      .log = parts->texts[TRITON_METADATA]};
}

static bool recall_kernel(Compiled *compiled, const char *key, const char *title)
{
    CompiledKernel *kernel = g_new0(CompiledKernel, 1);
    g_hash_table_insert(compiled->kernels, g_strdup(title), kernel);
    g_autofree char *code_key = key_of_part(key, title, "code");
    g_autofree char *parts_key = key_of_part(key, title, "parts");
    Products parts = {0};
    if (!store_find_products(code_key, &kernel->products) ||
        !store_find_products(parts_key, &parts))
        return false;
    kernel->parts = (TritonParts){{[TRITON_METADATA] = parts.log,
                                   [TRITON_TTIR] = parts.ptx,
                                   [TRITON_TTGIR] = parts.cubin,
                                   [TRITON_LLVM] = parts.sass}};
    return true;
}

bool compiled_recall(Compiled *compiled, const char *key)
{
    g_autoptr(GVariant) entry = cache_get(key, "s");
    g_autoptr(json_t) reply = entry ? json_loads(g_variant_get_string(entry, NULL), 0, NULL) : NULL;
    g_autofree char *stamp = tools_stamp(reply);
    if (!reply || !g_str_equal(stamp, json_member_text(reply, "stamp")))
        return false;
    json_t *kernels = json_object_get(reply, "kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        if (!recall_kernel(compiled, key, json_member_text(json_array_get(kernels, i), "title"))) {
            g_hash_table_remove_all(compiled->kernels);
            return false;
        }
    }
    compiled->reply = g_steal_pointer(&reply);
    cache_touch(key);
    return true;
}

static void store_kernel(void *title, void *value, void *key)
{
    const CompiledKernel *kernel = value;
    g_autofree char *code_key = key_of_part(key, title, "code");
    g_autofree char *parts_key = key_of_part(key, title, "parts");
    Products parts = parts_as_products(&kernel->parts);
    store_put_products(code_key, &kernel->products);
    store_put_products(parts_key, &parts);
}

void compiled_store(const Compiled *compiled, const char *key)
{
    g_hash_table_foreach(compiled->kernels, store_kernel, (void *)key);
    g_autofree char *stamp = tools_stamp(compiled->reply);
    json_object_set_new(compiled->reply, "stamp", json_string(stamp));
    g_autofree char *text = json_dumps(compiled->reply, JSON_ENSURE_ASCII);
    cache_put(key, g_variant_new_string(text));
}
