#include "compare/configuration.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/walk.h"
#include "base/words.h"
#include "compare/cmake.h"
#include "git/objects.h"
#include "toolchain/filetype.h"
#include "toolchain/project/trust.h"

#include <string.h>

struct Configurations {
    GMutex lock; /* held while CMake runs, so that the other units wait for it */
    GHashTable *by_key;
};

static void configuration_free(Configuration *configuration)
{
    g_free(configuration->build_folder);
    g_free(configuration->stale_reason);
    g_clear_pointer(&configuration->files, g_hash_table_unref);
    g_free(configuration->assumption);
    question_clear(&configuration->question);
    g_free(configuration);
}

Configurations *configurations_new(void)
{
    Configurations *configurations = g_atomic_rc_box_new0(Configurations);
    g_mutex_init(&configurations->lock);
    configurations->by_key = string_table_new((GDestroyNotify)configuration_free);
    return configurations;
}

static void configurations_clear(Configurations *configurations)
{
    g_mutex_clear(&configurations->lock);
    g_hash_table_unref(configurations->by_key);
}
DEFINE_SHARED(Configurations, configurations)

static bool is_build_file(const char *path, bool is_cmake)
{
    const char *name = path_name(path), *extension = path_extension(path);
    if (is_cmake)
        return g_str_equal(name, "CMakeLists.txt") || word_in(extension, WORDS(".cmake", ".in"));
    return word_in(name, WORDS("CMakeLists.txt", "Makefile", "GNUmakefile", "meson.build", "BUILD",
                               "setup.py")) ||
           word_in(extension, WORDS(".cmake", ".mk", ".am", ".bazel", ".bzl"));
}

/* What one side is being looked at with. */
typedef struct {
    Configuration *result;
    const Request *request;
    Repository *repository;
    Tree *tree;
    bool is_cmake;
    gint64 configured_at;
    char *different; /* the first build file that is */
    Digest *digest;  /* of the side's build files */
} Side;

static void examine_build_files(Side *side, const GArray *files)
{
    FOR_EACH_VALUE(const TrackedFile, file, files) {
        if (!is_build_file(file->path, side->is_cmake))
            continue;
        g_autoptr(GBytes) own = tree_read(side->tree, file->path, NULL);
        g_autoptr(GBytes) on_disk = tree_read(NULL, file->path, NULL);
        digest_add_text(side->digest, own ? bytes_text(own) : NULL);
        bool is_same = own && on_disk ? g_bytes_equal(own, on_disk) : own == on_disk;
        if (!is_same && !side->different)
            side->different = g_strdup(path_for_display(file->path));
        gint64 changed_at = 0;
        g_free(file_stamp(file->path, &changed_at));
        if (changed_at > side->configured_at && !side->result->stale_reason)
            side->result->stale_reason =
                g_strdup_printf("%s is newer than the database", path_for_display(file->path));
    }
}

static bool is_trusted(Side *side)
{
    g_autofree char *source = g_build_filename(side->repository->root, "CMakeLists.txt", NULL);
    g_autofree char *hex = digest_hex(side->digest);
    g_autoptr(GPtrArray) risks = words_new();
    words_add_printf(risks, "cmake, on version %.16s of the build files", hex);
    if (trust_is_agreed(source, risks, side->request->trusts))
        return true;
    side->result->question = (Question){
        .kind = ASK_TRUST, .source = g_steal_pointer(&source), .items = g_steal_pointer(&risks)};
    return false;
}

/* A new source or script need not have been added to git yet. */
static void add_untracked(GArray *files, const Side *side)
{
    const char *root = side->repository->root;
    g_autoptr(GPtrArray) names = walk_files(root, is_source_name, side->repository->cancel);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = g_build_filename(root, name, NULL);
        if (path_below(path, side->result->build_folder) ||
            repository_find(side->repository, INDEX_REVISION, name, NULL))
            continue;
        TrackedFile file = {.path = g_steal_pointer(&path), .mode = GIT_FILEMODE_BLOB};
        g_array_append_val(files, file);
    }
}

/* The preprocessor takes only the repository's files from a tree. */
static bool has_headers_out_of_reach(const Side *side)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, side->result->files);
    for (void *path, *content; g_hash_table_iter_next(&each, &path, &content);) {
        if (!is_source_name(path) || path_below(path, side->repository->root))
            continue;
        g_autoptr(GBytes) on_disk = file_read(path, SOURCE_SIZE_LIMIT, NULL);
        if (!on_disk || !g_bytes_equal(on_disk, content))
            return true;
    }
    return false;
}

/* Returns why it cannot, or NULL. */
static char *configure(Side *side, GArray *files)
{
    if (!side->is_cmake)
        return g_strdup("only a CMake build folder can be configured again");
    if (!is_trusted(side))
        return g_strdup("--trust lets cupane run CMake on a copy");
    if (!side->tree)
        add_untracked(files, side);
    CMakeProject project = {.root = side->repository->root,
                            .build_folder = side->result->build_folder,
                            .files = files,
                            .tree = side->tree};
    g_autoptr(GError) error = NULL;
    side->result->files =
        cmake_configure(&project, side->request->no_cache, side->repository->cancel, &error);
    if (error)
        return g_strdup_printf("a copy could not be configured: %.600s", error->message);
    if (has_headers_out_of_reach(side))
        return g_strdup("its generated headers differ, and lie outside the repository");
    return NULL;
}

static Configuration *configuration_new(const char *database, const Request *request,
                                        Repository *repository, Revision *revision)
{
    Configuration *result = g_new0(Configuration, 1);
    result->build_folder = g_path_get_dirname(database);
    g_autofree char *cache = g_build_filename(result->build_folder, CMAKE_CACHE_NAME, NULL);
    g_autoptr(Digest) digest = digest_new();
    Side side = {.result = result,
                 .request = request,
                 .repository = repository,
                 .tree = revision ? &revision->tree : NULL,
                 .is_cmake = tree_has_file(NULL, cache),
                 .digest = digest};
    g_free(file_stamp(database, &side.configured_at));

    g_autoptr(GArray) indexed = repository_files(repository, INDEX_REVISION, NULL);
    g_autoptr(GArray) own =
        repository_files(repository, revision ? revision->id : INDEX_REVISION, NULL);
    if (indexed)
        examine_build_files(&side, indexed);
    XXH3_128bits_reset(digest);
    if (own)
        examine_build_files(&side, own);
    g_autofree char *different = side.different;
    result->differs = different != NULL;
    g_autofree char *cause = different ? g_strdup_printf("%s differs", different) : NULL;
    if (!revision)
        cause = g_strdup(result->stale_reason);
    g_autofree char *obstacle = cause && own ? configure(&side, own) : NULL;
    if (obstacle)
        result->assumption = g_strdup_printf("%s; %s", cause, obstacle);
    return result;
}

const Configuration *configurations_get(Configurations *configurations, const Request *request,
                                        Repository *repository, Revision *revision)
{
    g_autofree char *database = recipe_find_database(request);
    if (!database)
        return NULL;
    const char *relative = path_below(database, repository->root);
    g_autofree char *key = g_strjoin("\n", database, revision ? revision->id : NULL, NULL);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&configurations->lock);
    Configuration *configuration = g_hash_table_lookup(configurations->by_key, key);
    if (configuration || (relative && repository_find(repository, INDEX_REVISION, relative, NULL)))
        return configuration;
    configuration = configuration_new(database, request, repository, revision);
    g_hash_table_insert(configurations->by_key, g_steal_pointer(&key), configuration);
    return configuration;
}
