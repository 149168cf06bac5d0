#include "base/cache.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>

/* Changes whenever an entry's meaning does. Other versions age out like any unused entry. */
#define CACHE_VERSION "v4"

typedef struct {
    char *path;
    gint64 used_at;
    size_t size;
} Entry;

static size_t limit = (size_t)CACHE_DEFAULT_LIMIT_MIB * MIB;

void cache_set_limit(unsigned mebibytes)
{
    limit = (size_t)mebibytes * MIB;
}

char *cache_directory(void)
{
    return g_build_filename(g_get_user_cache_dir(), "cupane", NULL);
}

static char *entry_path(const char *key)
{
    g_autofree char *directory = cache_directory();
    return g_build_filename(directory, CACHE_VERSION, key, NULL);
}

static void entry_clear(void *entry)
{
    g_free(((Entry *)entry)->path);
}

static int newest_first(const void *a, const void *b)
{
    gint64 x = ((const Entry *)a)->used_at, y = ((const Entry *)b)->used_at;
    return (x < y) - (x > y);
}

static void collect(const char *folder, GArray *entries)
{
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (g_str_equal(name, CACHE_JOBS) || lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode)) {
            collect(path, entries);
            continue;
        }
        Entry entry = {g_steal_pointer(&path),
                       status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000,
                       MAX((size_t)status.st_size, (size_t)status.st_blocks * 512)};
        g_array_append_val(entries, entry);
    }
}

static GArray *entries_below(const char *folder)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    collect(folder, entries);
    g_array_sort(entries, newest_first);
    return entries;
}

static void trim(void)
{
    g_autofree char *directory = cache_directory();
    g_autofree char *bulky = entry_path(CACHE_BULKY);
    g_autofree char *present = entry_path(NULL);
    g_autoptr(GArray) entries = entries_below(directory);
    size_t total = 0;
    /* Up to half of the room goes first to the small entries, as if they had just been used. */
    FOR_EACH_VALUE(Entry, entry, entries) {
        if (!path_below(entry->path, present) || path_below(entry->path, bulky))
            continue;
        total += entry->size;
        if (total <= limit / 2)
            entry->used_at = G_MAXINT64;
    }
    g_array_sort(entries, newest_first);
    total = 0;
    FOR_EACH_VALUE(const Entry, entry, entries) {
        total += entry->size;
        if (total <= limit - limit / 8)
            continue;
        g_autofree char *parent = g_path_get_dirname(entry->path);
        g_remove(entry->path);
        g_rmdir(parent);
    }
}

/* An entry is the hash of its value, then the value. */
GVariant *cache_get(const char *key, const char *type)
{
    g_autofree char *path = entry_path(key);
    g_autoptr(GBytes) entry = file_read(path, limit, NULL);
    uint64_t expected;
    if (!entry || g_bytes_get_size(entry) <= sizeof expected)
        return NULL;
    memcpy(&expected, bytes_text(entry), sizeof expected);
    g_autoptr(GBytes) value =
        g_bytes_new_from_bytes(entry, sizeof expected, g_bytes_get_size(entry) - sizeof expected);
    if (hash_bytes(value) != expected)
        return NULL;
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), value, TRUE));
}

void cache_put(const char *key, GVariant *floating)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    size_t size = g_variant_get_size(value);
    if (size > limit / 2)
        return;
    uint64_t *data = g_malloc(sizeof *data + size);
    g_variant_store(value, data + 1);
    *data = XXH3_64bits(data + 1, size);
    g_autoptr(GBytes) entry = g_bytes_new_take(data, sizeof *data + size);
    g_autofree char *path = entry_path(key);
    bool stored = file_replace(path, entry, NULL);

    /* Walking the cache is slow on NFS. Trimming by chance, once per 1/64 of the limit written,
     * needs no counter shared between programs and stays within the eighth that trim leaves. */
    if (!stored || g_random_double() * (double)limit / 64 < (double)MAX(size, 4096))
        trim();
}

void cache_touch(const char *key)
{
    g_autofree char *path = entry_path(key);
    utimensat(AT_FDCWD, path, NULL, 0);
}

char **cache_list(const char *folder)
{
    g_autofree char *path = entry_path(folder);
    g_autoptr(GArray) entries = entries_below(path);
    g_autoptr(GPtrArray) keys = words_new();
    FOR_EACH_VALUE(const Entry, entry, entries)
        words_add_printf(keys, "%s%s", folder, entry->path + strlen(path));
    return words_to_strv(keys);
}
