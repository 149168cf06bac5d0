#include "listing/listing.h"

#include "base/file.h"
#include "base/words.h"
#include "listing/names/labels.h"
#include "listing/resources/usage.h"
#include "listing/sass.h"

#include <string.h>

Products products_share(const Products *products)
{
    GBytes *const all[] = {products->ptx, products->cubin, products->sass,
                           products->log, products->patch, products->source_words};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_bytes_ref(all[i]);
    Products shared = *products;
    shared.path = g_strdup(products->path);
    shared.no_sass_reason = g_strdup(products->no_sass_reason);
    return shared;
}

void products_clear(Products *products)
{
    g_clear_pointer(&products->ptx, g_bytes_unref);
    g_clear_pointer(&products->cubin, g_bytes_unref);
    g_clear_pointer(&products->sass, g_bytes_unref);
    g_clear_pointer(&products->log, g_bytes_unref);
    g_clear_pointer(&products->patch, g_bytes_unref);
    g_clear_pointer(&products->source_words, g_bytes_unref);
    g_clear_pointer(&products->path, g_free);
    g_clear_pointer(&products->no_sass_reason, g_free);
}

static void module_free(Module *module)
{
    cubin_free(module->cubin);
    g_free(module);
}

Listing *listing_new(const char *arch, const char *directory)
{
    Listing *listing = g_atomic_rc_box_new0(Listing);
    *listing = (Listing){.arch = g_strdup(arch),
                         .sources = sources_new(directory),
                         .modules = g_ptr_array_new_with_free_func((GDestroyNotify)module_free),
                         .kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free),
                         .ptx_texts = g_ptr_array_new_with_free_func((GDestroyNotify)ptx_free),
                         .strings = g_string_chunk_new(65536),
                         .source_words = g_string_new(""),
                         .form_count = FORM_COUNT};
    memcpy(listing->forms, basic_forms, sizeof basic_forms);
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

/* `patch` (optional) has newer code for some of them. */
static void add_kernels(Listing *listing, const Module *module, const Module *patch,
                        GHashTable *added)
{
    const Cubin *cubin = module->cubin;
    bool has_entry = ptx_has_entry(module->ptx->original);
    FOR_EACH(const PtxFunction, function, module->ptx->functions)
        if (patch && cubin_section(patch->cubin, ".text.", function->symbol))
            add_kernel(listing, patch, function->symbol, added);
        else if (cubin ? cubin_section(cubin, ".text.", function->symbol) != NULL
                       : function->is_entry || !has_entry)
            add_kernel(listing, module, function->symbol, added);
    for (unsigned i = 0; cubin && i < cubin->sections->len; i++) {
        const char *symbol =
            after_prefix(g_array_index(cubin->sections, CubinSection, i).name, ".text.");
        if (symbol)
            add_kernel(listing, module, symbol, added);
    }
}

static Ptx *parse_ptx(Listing *listing, GBytes *text)
{
    Ptx *ptx = ptx_new(text, listing->sources);
    g_ptr_array_add(listing->ptx_texts, ptx);
    return ptx;
}

static Module *new_module(Listing *listing, Ptx *ptx)
{
    Module *module = g_new(Module, 1);
    *module = (Module){.ptx = ptx, .arch = listing->arch};
    g_ptr_array_add(listing->modules, module);
    return module;
}

static void finish_usage(const Listing *listing, unsigned first, const Module *module)
{
    g_autoptr(GHashTable) kernels = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = first; i < listing->kernels->len; i++) {
        Kernel *kernel = listing->kernels->pdata[i];
        if (kernel->module == module)
            g_hash_table_insert(kernels, kernel->symbol, kernel);
    }
    usage_finish(kernels, module);
}

static bool read_module(Listing *listing, Ptx *ptx, const Products *products, GError **error)
{
    Module *module = new_module(listing, ptx);
    if (products->cubin && !(module->cubin = cubin_new(products->cubin, error)))
        return false;
    g_string_append(listing->source_words, bytes_text(products->source_words));
    listing->is_patched |= products->patch != NULL;
    Module *patch =
        products->patch && g_bytes_get_size(products->patch) ? new_module(listing, ptx) : NULL;
    if (patch && !(patch->cubin = cubin_new(products->patch, error)))
        return false;

    unsigned first = listing->kernels->len;
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    add_kernels(listing, module, patch, added);
    sass_read(bytes_text(products->sass), added, listing->sources, listing->strings);
    usage_read(bytes_text(products->log), added);
    for (unsigned i = first; i < listing->kernels->len; i++)
        kernel_finish(listing->kernels->pdata[i], listing->sources);
    finish_usage(listing, first, module);
    if (patch)
        finish_usage(listing, first, patch);
    return true;
}

bool listing_add_module(Listing *listing, const Products *products, GError **error)
{
    listing->unit_start = listing->kernels->len;
    return read_module(listing, parse_ptx(listing, products->ptx), products, error);
}

/* Drops all but the first kernel of each symbol from the last unit. Returns those, by symbol. */
static GHashTable *drop_repeats(Listing *listing)
{
    GHashTable *kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = listing->unit_start; i < listing->kernels->len;) {
        Kernel *kernel = listing->kernels->pdata[i];
        if (g_hash_table_contains(kept, kernel->symbol)) {
            g_ptr_array_remove_index(listing->kernels, i);
        } else {
            g_hash_table_insert(kept, kernel->symbol, kernel);
            i++;
        }
    }
    return kept;
}

/* Moves a kernel up to `*place` and advances that, unless it is NULL or stands before it. */
static void place_next(Listing *listing, Kernel *kernel, unsigned *place)
{
    void **kernels = listing->kernels->pdata;
    for (unsigned i = *place; kernel && i < listing->kernels->len; i++) {
        if (kernels[i] == kernel) {
            memmove(kernels + *place + 1, kernels + *place, (i - *place) * sizeof *kernels);
            kernels[(*place)++] = kernel;
            return;
        }
    }
}

bool listing_add_part(Listing *listing, const Products *products, GError **error)
{
    const GPtrArray *texts = listing->ptx_texts;
    Ptx *ptx = texts->len ? texts->pdata[texts->len - 1] : NULL;
    if (!ptx || !products->ptx || !ptx->original || !g_bytes_equal(ptx->original, products->ptx))
        ptx = parse_ptx(listing, products->ptx);
    /* Repeats are read too: ptxas's report of one would else count for the kernel before it. */
    if (!read_module(listing, ptx, products, error))
        return false;
    g_autoptr(GHashTable) kernels = drop_repeats(listing);
    unsigned place = listing->unit_start;
    FOR_EACH(const PtxFunction, function, ptx->functions)
        place_next(listing, g_hash_table_lookup(kernels, function->symbol), &place);
    return true;
}

void listing_add_outlines(Listing *listing, const KernelOutline *outlines, unsigned count)
{
    g_autoptr(GHashTable) kernels = drop_repeats(listing);
    const Module *empty = NULL;
    unsigned place = listing->unit_start;
    for (const KernelOutline *outline = outlines; outline < outlines + count; outline++) {
        Kernel *kernel = g_hash_table_lookup(kernels, outline->symbol);
        if (!kernel) {
            empty = empty ? empty : new_module(listing, parse_ptx(listing, NULL));
            add_kernel(listing, empty, outline->symbol, kernels);
            kernel = g_hash_table_lookup(kernels, outline->symbol);
            kernel->is_entry = true;
            memcpy(kernel->own.resources, kernel->resources, sizeof kernel->resources);
        }
        if (outline->path && outline->first) {
            uint32_t file = sources_add_file(listing->sources, outline->path);
            Frame frame = {.file = file, .line = outline->first};
            kernel->definition.frame = sources_add_frame(listing->sources, frame);
            kernel->definition.file = file;
            kernel->definition.first = outline->first;
            kernel->definition.last = MAX(outline->first, outline->last);
        }
        place_next(listing, kernel, &place);
    }
}

void listing_name_instance(Listing *listing, const char *instance)
{
    for (unsigned i = listing->unit_start; i < listing->kernels->len; i++) {
        Kernel *kernel = listing->kernels->pdata[i];
        if (!kernel->is_entry)
            continue;
        set_string(&kernel->key, instance);
        set_string(&kernel->name, instance);
        kernel->is_instance = true;
    }
}

void listing_name_origin(Listing *listing, const char *origin)
{
    Module *module = listing->modules->pdata[listing->modules->len - 1];
    module->origin = g_string_chunk_insert(listing->strings, origin);
    listing->is_of_folder = true;
    for (unsigned i = listing->unit_start; i < listing->kernels->len; i++) {
        Kernel *kernel = listing->kernels->pdata[i];
        take_string(&kernel->key, g_strjoin(" in ", kernel->symbol, origin, NULL));
    }
}

Form listing_add_form(Listing *listing, const char *name)
{
    g_assert(listing->form_count < FORM_LIMIT);
    listing->forms[listing->form_count] = text_form;
    listing->forms[listing->form_count].name = g_string_chunk_insert(listing->strings, name);
    return listing->form_count++;
}

void listing_add_line(Listing *listing, unsigned kernel, Form form, const char *text, FrameId frame)
{
    GArray **lines = &((Kernel *)listing->kernels->pdata[kernel])->texts[form];
    if (!*lines)
        *lines = g_array_new(FALSE, FALSE, sizeof(FormLine));
    FormLine line = {.text = g_string_chunk_insert(listing->strings, text),
                     .number = (*lines)->len + 1,
                     .frame = frame};
    g_array_append_val(*lines, line);
}

static int entries_first(const void *a, const void *b)
{
    return (*(Kernel *const *)b)->is_entry - (*(Kernel *const *)a)->is_entry;
}

void listing_set_unit(Listing *listing, const char *path)
{
    FOR_EACH(Module, module, listing->modules) {
        g_autofree char *unit = g_build_filename(path, module->origin, NULL);
        module->unit = g_string_chunk_insert_const(listing->strings, unit);
    }
}

void listing_finish(Listing *listing, const char *main_file, SourceLoader load, void *data)
{
    listing->main_file = sources_add_opened_file(listing->sources, main_file);
    listing_set_unit(listing, main_file);
    g_ptr_array_sort(listing->kernels, entries_first);
    labels_assign(listing->kernels, listing->source_words->str);
    for (unsigned i = 0; load && i < listing->sources->files->len; i++)
        load(sources_file(listing->sources, i), data);
}

static void listing_clear(Listing *listing)
{
    g_ptr_array_unref(listing->kernels);
    g_ptr_array_unref(listing->modules);
    g_ptr_array_unref(listing->ptx_texts);
    sources_free(listing->sources);
    g_string_chunk_free(listing->strings);
    g_string_free(listing->source_words, TRUE);
    g_free(listing->arch);
}
DEFINE_SHARED(Listing, listing)

Form listing_find_form(const Listing *listing, const char *name)
{
    for (Form form = 0; form < listing->form_count; form++)
        if (g_strcmp0(listing->forms[form].name, name) == 0)
            return form;
    return FORM_LIMIT;
}

const Kernel *listing_find_symbol(const Listing *listing, const char *symbol)
{
    for (unsigned i = 0; i < listing->kernels->len; i++)
        if (word_in(symbol,
                    WORDS(listing_kernel(listing, i)->key, listing_kernel(listing, i)->symbol)))
            return listing_kernel(listing, i);
    return NULL;
}

bool listing_has_entry(const Listing *listing)
{
    return listing->kernels->len && listing_kernel(listing, 0)->is_entry;
}
