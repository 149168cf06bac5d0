#include "listing/listing.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/names.h"
#include "listing/resources/usage.h"
#include "listing/sass.h"

Products products_share(const Products *products)
{
    GBytes *const all[] = {products->ptx, products->cubin, products->sass, products->log};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_bytes_ref(all[i]);
    return *products;
}

void products_clear(Products *products)
{
    g_clear_pointer(&products->ptx, g_bytes_unref);
    g_clear_pointer(&products->cubin, g_bytes_unref);
    g_clear_pointer(&products->sass, g_bytes_unref);
    g_clear_pointer(&products->log, g_bytes_unref);
}

static void module_free(void *pointer)
{
    Module *module = pointer;
    ptx_free(module->ptx);
    cubin_free(module->cubin);
    g_free(module);
}

Listing *listing_new(const char *arch, const char *directory)
{
    Listing *listing = g_atomic_rc_box_new0(Listing);
    *listing = (Listing){.arch = g_strdup(arch),
                         .sources = sources_new(directory),
                         .modules = g_ptr_array_new_with_free_func(module_free),
                         .kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free),
                         .strings = g_string_chunk_new(65536)};
    return listing;
}

static void add_kernel(Listing *listing, const Module *module, const char *symbol,
                       GHashTable *added)
{
    if (g_hash_table_contains(added, symbol))
        return;
    Kernel *kernel = kernel_new(symbol, module);
    g_ptr_array_add(listing->kernels, kernel);
    g_hash_table_insert(added, kernel->symbol, kernel);
}

static void add_kernels(Listing *listing, const Module *module, GHashTable *added)
{
    const Cubin *cubin = module->cubin;
    bool has_entry = ptx_has_entry(module->ptx->original);
    for (unsigned i = 0; i < module->ptx->functions->len; i++) {
        const PtxFunction *function = module->ptx->functions->pdata[i];
        if (cubin ? cubin_section(cubin, ".text.", function->symbol) != NULL
                  : function->is_entry || !has_entry)
            add_kernel(listing, module, function->symbol, added);
    }
    for (unsigned i = 0; cubin && i < cubin->sections->len; i++) {
        const char *symbol =
            after_prefix(g_array_index(cubin->sections, CubinSection, i).name, ".text.");
        if (symbol)
            add_kernel(listing, module, symbol, added);
    }
}

bool listing_add_module(Listing *listing, const Products *products, GError **error)
{
    Module *module = g_new0(Module, 1);
    module->arch = listing->arch;
    module->ptx = ptx_new(products->ptx, listing->sources);
    g_ptr_array_add(listing->modules, module);
    if (products->cubin && !(module->cubin = cubin_new(products->cubin, error)))
        return false;

    unsigned first = listing->kernels->len;
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    add_kernels(listing, module, added);
    sass_read(bytes_text(products->sass), added, listing->sources, listing->strings);
    usage_read(bytes_text(products->log), added);
    for (unsigned i = first; i < listing->kernels->len; i++)
        kernel_finish(listing->kernels->pdata[i], listing->sources);
    usage_finish(added, module);
    return true;
}

static int entries_first(const void *a, const void *b)
{
    return (*(Kernel *const *)b)->is_entry - (*(Kernel *const *)a)->is_entry;
}

void listing_set_unit(Listing *listing, const char *path)
{
    for (unsigned i = 0; i < listing->modules->len; i++)
        ((Module *)listing->modules->pdata[i])->unit =
            g_string_chunk_insert_const(listing->strings, path);
}

void listing_finish(Listing *listing, const char *main_file, SourceLoader load, void *data)
{
    listing->main_file = sources_add_opened_file(listing->sources, main_file);
    listing_set_unit(listing, main_file);
    g_ptr_array_sort(listing->kernels, entries_first);
    unsigned count = listing->kernels->len;
    g_autofree const char **symbols = g_new(const char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        symbols[i] = listing_kernel(listing, i)->symbol;
    g_autofree char **labels = names_tell_apart(symbols, count);
    for (unsigned i = 0; i < count; i++)
        ((Kernel *)listing->kernels->pdata[i])->label = labels[i];

    for (unsigned i = 0; load && i < listing->sources->files->len; i++)
        load(sources_file(listing->sources, i), data);
}

Listing *listing_ref(Listing *listing)
{
    return listing ? g_atomic_rc_box_acquire(listing) : NULL;
}

static void listing_clear(void *pointer)
{
    Listing *listing = pointer;
    g_ptr_array_unref(listing->kernels);
    g_ptr_array_unref(listing->modules);
    sources_free(listing->sources);
    g_string_chunk_free(listing->strings);
    g_free(listing->arch);
}

void listing_unref(Listing *listing)
{
    if (listing)
        g_atomic_rc_box_release_full(listing, listing_clear);
}

const Kernel *listing_find_symbol(const Listing *listing, const char *symbol)
{
    for (unsigned i = 0; i < listing->kernels->len; i++)
        if (g_str_equal(listing_kernel(listing, i)->symbol, symbol))
            return listing_kernel(listing, i);
    return NULL;
}

bool listing_has_entry(const Listing *listing)
{
    return listing->kernels->len && listing_kernel(listing, 0)->is_entry;
}
