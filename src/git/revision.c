#include "git/revision.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "git/files.h"
#include "git/rename.h"

#include <string.h>

enum { LINK_LIMIT = 40 };

typedef enum { FOUND_NOTHING, FOUND_FOLDER, FOUND_BLOB, FOUND_ON_DISK, FOUND_LINK } Found;

/* Where a walk down a path has got to. */
typedef struct {
    GString *path; /* so far, with no link in it */
    Blob at;    /* no repository outside the tree, and no id where the revision lacks the place */
    char *link; /* the target of a link */
} Walk;

static void walk_clear(Walk *walk)
{
    g_string_free(walk->path, TRUE);
    g_free(walk->link);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

/* Only the first error is kept. */
static GError **error_slot(Revision *revision)
{
    return revision->error ? NULL : &revision->error;
}

static void list_paths(GPtrArray *paths, Repository *repository, const char *id, const char *folder,
                       const char *name)
{
    GHashTable *listing = repository_list(repository, id, NULL);
    GHashTableIter each;
    if (!listing)
        return;
    g_hash_table_iter_init(&each, listing);
    for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
        const TreeEntry *entry = value;
        if (entry->mode != GIT_FILEMODE_TREE && !g_str_equal(key, name))
            continue;
        g_autofree char *path = g_build_filename(folder, key, NULL);
        if (entry->mode == GIT_FILEMODE_TREE)
            list_paths(paths, repository, entry->id, path, name);
        else
            words_add(paths, path);
    }
}

/* Whether the commit has a file of that name which is gone from the disk. */
static bool has_lost_file(Revision *revision, const Walk *walk, const char *name)
{
    g_autofree char *key = g_build_filename(walk->at.repository->root, name, NULL);
    GPtrArray *paths = g_hash_table_lookup(revision->namesakes, key);
    if (!paths) {
        paths = words_new();
        list_paths(paths, walk->at.repository, walk->at.commit, walk->at.repository->root, name);
        g_hash_table_insert(revision->namesakes, g_steal_pointer(&key), paths);
    }
    FOR_EACH(const char, path, paths)
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    return false;
}

/* A header that was moved and not yet added looks untracked. Lent to the revision, it could hide
 * the revision's own. */
static bool may_borrow(Revision *revision, Walk *walk)
{
    const char *relative = path_below(walk->path->str, walk->at.repository->root);
    return !repository_find(walk->at.repository, INDEX_REVISION, relative, error_slot(revision)) &&
           !has_lost_file(revision, walk, path_name(relative));
}

static Found step_on_disk(Revision *revision, Walk *walk)
{
    const char *path = walk->path->str;
    bool is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    if (!is_link && g_file_test(path, G_FILE_TEST_IS_DIR))
        return FOUND_FOLDER;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) ||
        (walk->at.repository && !may_borrow(revision, walk)))
        return FOUND_NOTHING;
    walk->link = is_link ? g_file_read_link(path, NULL) : NULL;
    return walk->link ? FOUND_LINK : FOUND_ON_DISK;
}

static Found enter_submodule(Revision *revision, Walk *walk)
{
    Repository *submodule = repository_submodule(walk->at.repository, walk->path->str);
    const char *shown = path_for_display(walk->path->str);
    if (!submodule) {
        g_free(revision->warning);
        revision->warning = g_strdup_printf(
            "the submodule %s is not checked out; try git submodule update --init", shown);
        return FOUND_NOTHING;
    }
    if (!repository_list(submodule, walk->at.id, NULL)) {
        fail(error_slot(revision),
             "the submodule %s lacks commit %s, which %s uses; fetch it there", shown, walk->at.id,
             revision->tree.name);
        return FOUND_NOTHING;
    }
    walk->at.repository = submodule;
    walk->at.commit = walk->at.id;
    return FOUND_FOLDER;
}

static Found step(Revision *revision, Walk *walk, const char *name)
{
    g_string_append(g_string_append_c(walk->path, '/'), name);
    walk->at.path = walk->path->str;
    if (g_str_equal(walk->path->str, revision->tree.root)) {
        walk->at.repository = revision->repository;
        walk->at.commit = walk->at.id = revision->id;
        return FOUND_FOLDER;
    }
    /* The root has no links in it, so the way there needs no looking at. */
    if (path_below(revision->tree.root, walk->path->str))
        return FOUND_FOLDER;
    GHashTable *listing =
        walk->at.id ? repository_list(walk->at.repository, walk->at.id, error_slot(revision))
                    : NULL;
    const TreeEntry *entry = listing ? g_hash_table_lookup(listing, name) : NULL;
    walk->at.id = entry ? entry->id : NULL;
    if (!entry)
        return step_on_disk(revision, walk);
    if (entry->mode == GIT_FILEMODE_COMMIT)
        return enter_submodule(revision, walk);
    if (entry->mode != GIT_FILEMODE_LINK)
        return entry->mode == GIT_FILEMODE_TREE ? FOUND_FOLDER : FOUND_BLOB;
    g_autoptr(GBytes) target =
        repository_read_blob(walk->at.repository, entry->id, error_slot(revision));
    walk->link = g_strdup(bytes_text(target));
    return target ? FOUND_LINK : FOUND_NOTHING;
}

/* At a link or a "..", the walk starts again with the path that results. */
static Found walk_path(Revision *revision, const char *path, Walk *walk, int links)
{
    Found found = FOUND_FOLDER;
    *walk = (Walk){.path = g_string_new("")};
    for (const char *rest = path; *(rest += strspn(rest, "/"));) {
        g_autofree char *name = g_strndup(rest, strcspn(rest, "/"));
        rest += strlen(name);
        if (found != FOUND_FOLDER || links > LINK_LIMIT)
            return FOUND_NOTHING;
        bool goes_up = g_str_equal(name, "..");
        if (!goes_up && !g_str_equal(name, "."))
            found = step(revision, walk, name);
        if (!goes_up && found != FOUND_LINK)
            continue;
        const char *target = goes_up ? "" : walk->link;
        g_autofree char *parent = g_strndup(
            walk->path->str, *target == '/' ? 0 : path_name(walk->path->str) - walk->path->str);
        g_autofree char *next = g_strconcat(parent, "/", target, rest, NULL);
        walk_clear(walk);
        return walk_path(revision, next, walk, links + !goes_up);
    }
    return found;
}

static char *stamp(Tree *tree, const char *path)
{
    Revision *revision = (Revision *)tree;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&revision->lock);
    g_auto(Walk) walk;
    Found found = walk_path(revision, path, &walk, 0);
    if (found == FOUND_BLOB)
        return checkout_stamp(&revision->checkout, walk.at);
    if (found == FOUND_ON_DISK)
        return file_stamp(walk.path->str, NULL);
    return found == FOUND_FOLDER ? g_strdup(FOLDER_STAMP) : NULL;
}

static GBytes *read_file(Tree *tree, const char *path, GError **error)
{
    Revision *revision = (Revision *)tree;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&revision->lock);
    g_auto(Walk) walk;
    Found found = walk_path(revision, path, &walk, 0);
    if (found == FOUND_ON_DISK)
        return file_read(walk.path->str, SOURCE_SIZE_LIMIT, error);
    GBytes *content = found == FOUND_BLOB
                          ? checkout_read(&revision->checkout, walk.at, error_slot(revision))
                          : NULL;
    if (!content)
        fail(error, "cannot read %s in %s", path_for_display(path), tree->name);
    return content;
}

bool revision_borrows(Revision *revision, const char *path)
{
    g_auto(Walk) walk;
    return walk_path(revision, path, &walk, 0) == FOUND_ON_DISK && walk.at.repository;
}

const char *revision_file_id(Revision *revision, const char *path)
{
    g_auto(Walk) walk;
    return walk_path(revision, path, &walk, 0) == FOUND_BLOB ? walk.at.id : NULL;
}

static char *locate(Tree *tree, const char *path)
{
    Revision *revision = (Revision *)tree;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&revision->lock);
    if (revision_file_id(revision, path))
        return g_strdup(path);
    const char *relative = path_below(path, tree->root);
    if (!relative || (!tree_has_file(NULL, path) &&
                      !repository_find(revision->repository, INDEX_REVISION, relative, NULL)))
        return NULL;
    g_autofree char *moved = rename_follow(revision->repository, revision->id, relative);
    return moved ? g_build_filename(tree->root, moved, NULL) : NULL;
}

static char *resolve(Tree *tree, const char *path)
{
    Revision *revision = (Revision *)tree;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&revision->lock);
    g_auto(Walk) walk;
    return walk_path(revision, path, &walk, 0) == FOUND_NOTHING ? NULL : g_strdup(walk.path->str);
}

static void list(Tree *tree, const char *folder, GPtrArray *names)
{
    Revision *revision = (Revision *)tree;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&revision->lock);
    g_auto(Walk) walk;
    if (walk_path(revision, folder, &walk, 0) != FOUND_FOLDER || !walk.at.id)
        return;
    GHashTable *listing = repository_list(walk.at.repository, walk.at.id, NULL);
    g_autofree void **keys = listing ? g_hash_table_get_keys_as_array(listing, NULL) : NULL;
    words_add_all(names, (char *const *)keys);
}

static bool copy(Tree *tree, const char *folder, GCancellable *cancel, GError **error)
{
    Revision *revision = (Revision *)tree;
    g_mutex_lock(&revision->lock);
    g_autoptr(GArray) files = repository_files(revision->repository, revision->id, error);
    g_mutex_unlock(&revision->lock);
    return files && files_copy(files, tree, tree->root, folder, cancel, error);
}

Revision *revision_new(Repository *repository, const char *id, const char *name)
{
    Revision *revision = g_new(Revision, 1);
    *revision = (Revision){.tree = {.root = repository->root,
                                    .name = g_strdup(name),
                                    .stamp = stamp,
                                    .read = read_file,
                                    .locate = locate,
                                    .resolve = resolve,
                                    .list = list,
                                    .copy = copy},
                           .repository = repository,
                           .id = g_strdup(id),
                           .namesakes = string_table_new((GDestroyNotify)g_ptr_array_unref)};
    g_mutex_init(&revision->lock);
    checkout_init(&revision->checkout);
    return revision;
}

void revision_free(Revision *revision)
{
    if (!revision)
        return;
    g_free(revision->tree.name);
    g_free(revision->id);
    g_hash_table_unref(revision->namesakes);
    g_mutex_clear(&revision->lock);
    checkout_clear(&revision->checkout);
    g_clear_error(&revision->error);
    g_free(revision->warning);
    g_free(revision);
}
