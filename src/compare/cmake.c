#include "compare/cmake.h"

#include "base/cache.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/walk.h"
#include "base/words.h"
#include "toolchain/filetype.h"
#include "toolchain/project/database.h"

#include <string.h>
#include <unistd.h>

#define OUTPUTS_TYPE "a(ayay)"
/* One folder may lie in the other, so paths are replaced in two steps. */
#define BUILD_MARK "\1build\1"
#define SOURCE_MARK "\1source\1"

typedef struct {
    const char *source, *build;
} Folders;

static void move_paths(GBytes **text, Folders from, Folders to)
{
    if (!g_str_equal(from.build, from.source))
        bytes_replace(text, from.build, BUILD_MARK);
    bytes_replace(text, from.source, SOURCE_MARK);
    bytes_replace(text, BUILD_MARK, to.build);
    bytes_replace(text, SOURCE_MARK, to.source);
}

/* NULL if the cache has no such entry. */
static char *cache_value(GBytes *cache, const char *name)
{
    g_autofree char *start = g_strconcat("\n", name, ":INTERNAL=", NULL);
    const char *line = strstr(bytes_text(cache), start);
    const char *value = line ? line + strlen(start) : NULL;
    return value ? g_strndup(value, strcspn(value, "\r\n")) : NULL;
}

/* What CMake found out about the compilers, which takes most of a first run. */
static bool copy_findings(Folders own, Folders copy, GError **error)
{
    g_autoptr(GPtrArray) paths = path_glob(own.build, "CMakeFiles/[0-9]*/*.cmake");
    FOR_EACH(const char, path, paths) {
        g_autofree char *to = g_build_filename(copy.build, path_below(path, own.build), NULL);
        if (!file_copy(path, to, error))
            return false;
    }
    return true;
}

/* What FetchContent has downloaded is read where it is, and nothing more is fetched. */
static void link_downloads(Folders own, Folders copy)
{
    g_autoptr(GPtrArray) paths = path_glob(own.build, "_deps/*-src");
    FOR_EACH(const char, path, paths) {
        g_autofree char *link = g_build_filename(copy.build, path_below(path, own.build), NULL);
        g_autofree char *folder = g_path_get_dirname(link);
        if (g_mkdir_with_parents(folder, 0700) != 0 || symlink(path, link) != 0)
            return;
    }
}

static bool is_output_name(const char *name)
{
    return g_str_equal(name, DATABASE_NAME) || g_str_has_suffix(name, ".rsp") ||
           is_source_name(name);
}

static GVariant *read_outputs(Folders own, Folders copy, GCancellable *cancel)
{
    GVariantBuilder outputs;
    g_variant_builder_init(&outputs, G_VARIANT_TYPE(OUTPUTS_TYPE));
    g_autoptr(GPtrArray) names = walk_files(copy.build, is_output_name, cancel);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = g_build_filename(copy.build, name, NULL);
        g_autoptr(GBytes) content = file_read(path, PRODUCT_SIZE_LIMIT, NULL);
        /* Those are the programs with which CMake tests the compilers. */
        if (!content || (is_source_name(name) && strstr(name, "CMakeFiles/")))
            continue;
        move_paths(&content, copy, own);
        g_variant_builder_add(&outputs, "(^ay^ay)", name, bytes_text(content));
    }
    return g_variant_ref_sink(g_variant_builder_end(&outputs));
}

static GVariant *run_cmake(const CMakeProject *project, GBytes *settings, GCancellable *cancel,
                           GError **error)
{
    /* As the cache spells them, which may be through links. */
    g_autofree char *home = cache_value(settings, "CMAKE_HOME_DIRECTORY");
    g_autofree char *build = cache_value(settings, "CMAKE_CACHEFILE_DIR");
    g_autofree char *real_home = home ? path_resolve(home, NULL) : NULL;
    const char *below = real_home ? path_below(real_home, project->root) : NULL;
    if (!below || !build)
        return fail_null(error, "its " CMAKE_CACHE_NAME " is not of this repository");
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    g_autofree char *root_copy = g_build_filename(scratch, "source", NULL);
    g_autofree char *home_copy = g_build_filename(root_copy, below, NULL);
    g_autofree char *build_copy = g_build_filename(scratch, "build", NULL);
    Folders own = {.source = home, .build = build};
    Folders copy = {.source = home_copy,
                    .build = g_str_equal(home, build) ? home_copy : build_copy};

    g_autoptr(GBytes) moved = g_bytes_ref(settings);
    move_paths(&moved, own, copy);
    if (!files_copy(project->files, project->tree, project->root, root_copy, cancel, error))
        return NULL;
    g_autofree char *cache = file_write_in(copy.build, CMAKE_CACHE_NAME, moved, error);
    if (!cache || !copy_findings(own, copy, error))
        return NULL;
    link_downloads(own, copy);

    g_autofree char *program = cache_value(settings, "CMAKE_COMMAND");
    Command command = {
        .argv = WORDS(program && file_is_program(program) ? program : "cmake", "-Wno-dev",
                      "--no-warn-unused-cli", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                      "-DFETCHCONTENT_FULLY_DISCONNECTED=ON", "-S", copy.source, "-B", copy.build),
        .directory = scratch};
    g_autoptr(GBytes) output = process_capture(&command, cancel, error);
    return output ? read_outputs(own, copy, cancel) : NULL;
}

static char *cache_key(const CMakeProject *project, GBytes *settings)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add_bytes(digest, settings);
    FOR_EACH_VALUE(const TrackedFile, file, project->files) {
        g_autofree char *stamp = tree_stamp(project->tree, file->path, NULL);
        digest_add_text(digest, file->path);
        digest_add_text(digest, stamp);
    }
    g_autofree char *hex = digest_hex(digest);
    return g_strconcat("configured/", hex, NULL);
}

GHashTable *cmake_configure(const CMakeProject *project, bool no_cache, GCancellable *cancel,
                            GError **error)
{
    g_autofree char *path = g_build_filename(project->build_folder, CMAKE_CACHE_NAME, NULL);
    g_autoptr(GBytes) settings = file_read(path, SOURCE_SIZE_LIMIT, error);
    if (!settings)
        return NULL;
    g_autofree char *key = cache_key(project, settings);
    g_autoptr(GVariant) outputs = no_cache ? NULL : cache_get(key, OUTPUTS_TYPE);
    if (!outputs) {
        outputs = run_cmake(project, settings, cancel, error);
        if (!outputs || g_cancellable_set_error_if_cancelled(cancel, error))
            return NULL;
        if (!no_cache)
            cache_put(key, outputs);
    }
    GHashTable *files = string_table_new((GDestroyNotify)g_bytes_unref);
    GVariantIter each;
    g_variant_iter_init(&each, outputs);
    for (const char *name, *text; g_variant_iter_next(&each, "(^&ay^&ay)", &name, &text);)
        g_hash_table_insert(files, g_build_filename(project->build_folder, name, NULL),
                            bytes_from_text(text));
    return files;
}
