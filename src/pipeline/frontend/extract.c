#include "pipeline/frontend/extract.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "listing/ptxcopy.h"
#include "pipeline/frontend/fatbin.h"
#include "pipeline/frontend/folder.h"
#include "toolchain/filetype.h"

#include <string.h>

static void products_free(void *products)
{
    products_clear(products);
    g_free(products);
}

/* PTX saved from NVRTC or from a program's memory ends as a C string does, which ptxas refuses. */
static GBytes *without_terminator(GBytes *ptx)
{
    const char *text = bytes_text(ptx);
    size_t length = strlen(text), end = g_bytes_get_size(ptx);
    while (end > length && (!text[end - 1] || g_ascii_isspace(text[end - 1])))
        end--;
    return end > length ? g_bytes_ref(ptx) : bytes_from_text(text);
}

static void add_module(GPtrArray *modules, GBytes *cubin, GBytes *ptx)
{
    Products *products = g_new(Products, 1);
    *products = (Products){.cubin = cubin, .ptx = ptx};
    g_ptr_array_add(modules, products);
}

static bool is_ptx(const char *path)
{
    return g_str_equal(path_extension(path), ".ptx");
}

static bool add_target(GArray *targets, const char *name)
{
    Target target;
    bool is_known = name && target_parse(name, &target, NULL);
    if (is_known && !target_find(targets, &target))
        g_array_append_val(targets, target);
    return is_known;
}

static char *target_of_ptx(GBytes *text)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^[^/\n]*\\.target\\s+(\\w+)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, bytes_text(text), 0, &match) ? g_match_info_fetch(match, 1)
                                                               : NULL;
}

/* Only the command line that a cubin records tells sm_100f from sm_100. */
static char *target_of_cubin(const Cubin *cubin)
{
    g_autofree char *family = g_strdup_printf("-arch sm_%uf", cubin->sm);
    const CubinSection *tools = cubin_section(cubin, ".note.nv.tkinfo", "");
    if (tools && tools->data && memmem(tools->data, tools->size, family, strlen(family)))
        return g_strdup_printf("%uf", cubin->sm);
    return g_strdup_printf("%u%s", cubin->sm, cubin->is_specific ? "a" : "");
}

static GBytes *read_code(const char *path, GError **error)
{
    g_autoptr(GBytes) content = file_read(path, PRODUCT_SIZE_LIMIT, error);
    size_t offset = content ? cubin_file_offset(path) : 0;
    return offset
               ? bytes_from_data(bytes_text(content) + offset, g_bytes_get_size(content) - offset)
               : g_steal_pointer(&content);
}

/* A file that cannot be read may be one that is being written. */
static bool add_folder_targets(const Toolkit *toolkit, const char *folder, GArray *targets,
                               GCancellable *cancel, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list_code(folder, cancel);
    FOR_EACH(const char, path, paths)
        extract_targets(toolkit, path, targets, cancel, NULL);
    if (targets->len)
        return true;
    return fail(error,
                "%s is a folder with no built GPU code; name a .cu file, or run cupane inside it "
                "to pick one",
                path_for_display(folder));
}

bool extract_targets(const Toolkit *toolkit, const char *path, GArray *targets,
                     GCancellable *cancel, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder_targets(toolkit, path, targets, cancel, error);
    if (!is_ptx(path) && !file_is_cubin(path)) {
        g_autoptr(GPtrArray) members = fatbin_list(toolkit, path, cancel, error);
        if (!members)
            return false;
        /* Those with a cubin come first, as the first is the one shown. */
        for (int pass = 0; pass < 2; pass++)
            FOR_EACH(const Member, member, members)
                if (member->is_ptx == pass)
                    add_target(targets, member->arch);
        if (targets->len)
            return true;
        return fail(error, "%s has no GPU code, or only for link-time optimisation",
                    path_for_display(path));
    }
    g_autoptr(GBytes) content = read_code(path, error);
    g_autoptr(Cubin) cubin = content && !is_ptx(path) ? cubin_new(content, error) : NULL;
    if (!content || (!cubin && !is_ptx(path)))
        return false;
    g_autofree char *name = cubin ? target_of_cubin(cubin) : target_of_ptx(content);
    if (add_target(targets, name))
        return true;
    return fail(error, "%s names no .target, so it is not PTX", path_for_display(path));
}

/* Triton's cache and nvcc --keep leave the PTX beside the cubin. */
static void add_lone_cubin(GPtrArray *modules, const char *path, GBytes *cubin)
{
    g_autofree char *stem = g_strndup(path, path_extension(path) - path);
    g_autofree char *beside = g_strconcat(stem, ".ptx", NULL);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    GBytes *ptx = file_read(beside, PRODUCT_SIZE_LIMIT, NULL);
    if (ptx)
        g_ptr_array_add(candidates, ptx);
    add_module(modules, g_bytes_ref(cubin), ptx_of_cubin(cubin, candidates));
}

/* Without line information nothing can prove that a PTX is a cubin's; their names must do. */
static GBytes *ptx_by_name(const GPtrArray *texts, const Member *cubin)
{
    GBytes *found = NULL;
    FOR_EACH(const Member, text, texts) {
        if (common_length(text->name, cubin->name) >=
                (size_t)(path_extension(cubin->name) - cubin->name) &&
            g_str_equal(text->arch, cubin->arch)) {
            if (found)
                return NULL;
            found = text->content;
        }
    }
    return found ? g_bytes_ref(found) : NULL;
}

/* In a library, one source may have a cubin for an architecture and another only PTX. */
static void add_lone_texts(GPtrArray *modules, const GPtrArray *texts, const char *arch)
{
    g_autoptr(GPtrArray) cubins = g_ptr_array_new_with_free_func((GDestroyNotify)cubin_free);
    for (unsigned i = 0; texts->len && i < modules->len; i++) {
        Cubin *cubin = cubin_new(((Products *)modules->pdata[i])->cubin, NULL);
        if (cubin)
            g_ptr_array_add(cubins, cubin);
    }
    FOR_EACH(const Member, text, texts) {
        if (!g_str_equal(text->arch, arch))
            continue;
        /* It is assembled if a cubin has its first kernel, or if it has none. */
        g_autoptr(GPtrArray) symbols = ptx_entry_symbols(text->content);
        bool is_assembled = false;
        FOR_EACH(const Cubin, cubin, cubins)
            is_assembled |= !symbols->len || cubin_symbol(cubin, symbols->pdata[0]);
        if (!is_assembled)
            add_module(modules, NULL, g_bytes_ref(text->content));
    }
}

static bool add_members(GPtrArray *modules, const Toolkit *toolkit, const char *path,
                        const char *arch, GCancellable *cancel, GError **error)
{
    g_autoptr(GPtrArray) cubins = fatbin_extract(toolkit, path, arch, false, cancel, error);
    if (!cubins)
        return false;
    bool has_lines = false;
    FOR_EACH(const Member, cubin, cubins)
        has_lines |= cubin_has_ptx_lines(cubin->content);
    g_autoptr(GPtrArray) texts =
        fatbin_extract(toolkit, path, has_lines ? NULL : arch, true, cancel, error);
    if (!texts)
        return false;
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    FOR_EACH(const Member, text, texts)
        g_ptr_array_add(candidates, text->content);
    FOR_EACH(const Member, cubin, cubins)
        add_module(modules, g_bytes_ref(cubin->content),
                   cubin_has_ptx_lines(cubin->content) ? ptx_of_cubin(cubin->content, candidates)
                                                       : ptx_by_name(texts, cubin));
    add_lone_texts(modules, texts, arch);
    return true;
}

static void add_folder_modules(GPtrArray *modules, const Toolkit *toolkit, const char *folder,
                               const Target *target, GCancellable *cancel)
{
    g_autoptr(GPtrArray) paths = folder_list_code(folder, cancel);
    FOR_EACH(const char, path, paths) {
        g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
        if (!extract_targets(toolkit, path, targets, cancel, NULL) || !target_find(targets, target))
            continue;
        g_autoptr(GPtrArray) own = extract_modules(toolkit, path, target, cancel, NULL);
        while (own && own->len) {
            Products *products = g_ptr_array_steal_index(own, 0);
            set_string(&products->path, path);
            g_ptr_array_add(modules, products);
        }
    }
}

GPtrArray *extract_modules(const Toolkit *toolkit, const char *path, const Target *target,
                           GCancellable *cancel, GError **error)
{
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(products_free);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        add_folder_modules(modules, toolkit, path, target, cancel);
        return g_steal_pointer(&modules);
    }
    if (!is_ptx(path) && !file_is_cubin(path)) {
        g_autofree char *arch = target_name(target);
        return add_members(modules, toolkit, path, arch, cancel, error) ? g_steal_pointer(&modules)
                                                                        : NULL;
    }
    g_autoptr(GBytes) content = read_code(path, error);
    if (!content)
        return NULL;
    if (is_ptx(path))
        add_module(modules, NULL, without_terminator(content));
    else
        add_lone_cubin(modules, path, content);
    return g_steal_pointer(&modules);
}

Listing *extract_kernels(const GPtrArray *modules, const char *folder, GError **error)
{
    g_autoptr(Listing) listing = listing_new("", "/");
    FOR_EACH(const Products, products, modules) {
        if (!listing_add_module(listing, &(Products){.cubin = products->cubin}, error))
            return NULL;
        if (products->path)
            listing_name_origin(listing, path_below(products->path, folder));
    }
    listing_finish(listing, "/", NULL, NULL);
    return g_steal_pointer(&listing);
}
