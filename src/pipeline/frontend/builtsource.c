#include "pipeline/frontend/builtsource.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "listing/names/names.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
    Build *build;
    gint64 built_at;
    GPtrArray *unread; /* why, for each of the project's files that cannot be read */
} Loader;

static gint64 modified_at(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0
               ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
               : 0;
}

static bool is_project_path(const char *path)
{
    return !g_regex_match_simple("^/usr/(include|lib)/|/targets/[^/]+/include/|/cuda[^/]*/include/|"
                                 "/site-packages/(triton|torch/include)/",
                                 path, G_REGEX_RAW, 0);
}

/* Where as much of the end of a missing path as can be is found in a folder; or NULL. */
static char *find_below(const char *folder, const char *missing)
{
    for (const char *tail = missing; tail; tail = strchr(tail + 1, '/')) {
        g_autofree char *path = g_build_filename(folder, tail, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool is_named_near(const Text *text, uint32_t line, const char *name)
{
    enum { HEADING_LINES = 4 };
    for (uint32_t near = line - MIN(line, HEADING_LINES); near <= line + HEADING_LINES; near++)
        if (strstr(text_line(text, near), name))
            return true;
    return false;
}

/* The code records nothing of its source but lines and names. So a file must have every line that
 * the code names, and each kernel must be where the code says that it begins. */
static bool can_be_source(const Listing *listing, uint32_t file, const char *path)
{
    g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, NULL);
    g_autoptr(Text) text = text_new(content);
    const Sources *sources = listing->sources;
    for (FrameId id = NO_FRAME + 1; id < sources->frames->len; id++) {
        const Frame *frame = sources_frame(sources, id);
        if (frame->file == file && frame->line > text_line_count(text))
            return false;
    }
    FOR_EACH(const Kernel, kernel, listing->kernels) {
        FrameId first = kernel->is_entry ? kernel_first_frame(kernel, sources) : NO_FRAME;
        if (!first || sources_frame(sources, first)->file != file)
            continue;
        g_autofree char *name = name_identifier(kernel->symbol);
        if (!is_named_near(text, sources_frame(sources, first)->line, name))
            return false;
    }
    return text != NULL;
}

static void find_moved_files(Listing *listing, const Recipe *recipe)
{
    g_autofree char *folder = g_path_get_dirname(recipe->artifact);
    g_autoptr(GPtrArray) paths = words_new(); /* by file: where it may be now, or NULL */
    for (uint32_t i = 0; i < listing->sources->files->len; i++) {
        const char *path = sources_file(listing->sources, i)->path;
        bool is_lost = is_project_path(path) && !g_file_test(path, G_FILE_TEST_EXISTS);
        g_ptr_array_add(paths, is_lost ? find_below(folder, path) : g_strdup(path));
    }
    for (uint32_t i = 0; i < paths->len; i++) {
        SourceFile *file = sources_file(listing->sources, i);
        const char *found = paths->pdata[i];
        /* One file cannot stand for two. */
        unsigned claims = 0;
        FOR_EACH(const char, path, paths)
            claims += g_strcmp0(path, found) == 0;
        if (!found || g_str_equal(found, file->path) || claims > 1 ||
            !can_be_source(listing, i, found))
            continue;
        words_add_printf(recipe->notes, "%s is gone; showing %s in its place", file->path,
                         path_for_display(found));
        set_string(&file->path, found);
    }
}

static void load_source(SourceFile *file, void *data)
{
    const Loader *loader = data;
    if (g_str_equal(file->path, loader->build->recipe->artifact))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = file_read(file->path, SOURCE_SIZE_LIMIT, &error);
    file->text = text_new(content);
    file->in_project = is_project_path(file->path);
    if (file->in_project && error)
        words_add(loader->unread, error->message);
    /* Nothing in the code records what its source was. */
    if (file->in_project && modified_at(file->path) > loader->built_at)
        build_say(loader->build, SEVERITY_WARNING,
                  "%s is newer than the code, so its lines may have moved",
                  path_for_display(file->path));
}

/* In a folder, the first module is the newest. */
static gint64 built_at(const Listing *listing, const char *artifact)
{
    const Module *first = listing->modules->len ? listing->modules->pdata[0] : NULL;
    g_autofree char *path = g_build_filename(artifact, first ? first->origin : NULL, NULL);
    return modified_at(path);
}

void built_source_load(Listing *listing, Build *build)
{
    const Recipe *recipe = build->recipe;
    find_moved_files(listing, recipe);
    g_autoptr(GPtrArray) unread = words_new();
    Loader loader = {
        .build = build, .built_at = built_at(listing, recipe->artifact), .unread = unread};
    listing_finish(listing, build->file, load_source, &loader);
    if (unread->len)
        words_add_printf(recipe->notes,
                         "the source of %u file%s is missing (%s); put it there, or beside %s",
                         unread->len, plural(unread->len), (char *)unread->pdata[0],
                         path_for_display(recipe->artifact));
}

typedef struct {
    Tree *tree;
    const char *copy;
} CopyLoader;

static void load_from_copy(SourceFile *file, void *data)
{
    const CopyLoader *loader = data;
    const char *relative = path_below(file->path, loader->tree->root);
    g_autofree char *path =
        relative ? g_build_filename(loader->copy, relative, NULL) : g_strdup(file->path);
    g_autoptr(GBytes) content = file_read(path, SOURCE_SIZE_LIMIT, NULL);
    file->text = text_new(content);
    file->in_project = is_project_path(file->path);
}

void built_source_load_copy(Listing *listing, const Build *build, Tree *tree, const char *copy)
{
    FOR_EACH(SourceFile, file, listing->sources->files) {
        const char *relative = path_below(file->path, copy);
        if (relative)
            take_string(&file->path, g_build_filename(tree->root, relative, NULL));
    }
    listing_finish(listing, build->file, load_from_copy, &(CopyLoader){tree, copy});
}
