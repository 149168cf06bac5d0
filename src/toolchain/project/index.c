#include "toolchain/project/index.h"

#include "base/file.h"
#include "base/words.h"

#include <string.h>

#define SPACE " \t\r\n"
#define FILE_KEY "\"file\""

enum { KEPT_COUNT = 4, KEPT_BYTES = 256 * MIB, SETTLING_TIME_US = 2 * G_USEC_PER_SEC };

typedef struct {
    char *key; /* its path and stamp; NULL if only the content can identify it */
    DatabaseIndex *index;
} Kept;

static GMutex lock;
static Kept kept[KEPT_COUNT]; /* the most recently used first */

/* The end of the object that starts at `at`, or NULL. */
static const char *object_end(const char *at)
{
    for (int depth = 0; *(at += strcspn(at, "{}\""));) {
        if (*at++ != '"') {
            depth += at[-1] == '{' ? 1 : -1;
            if (depth == 0)
                return at;
            continue;
        }
        while (*(at += strcspn(at, "\"\\\n")) == '\\' && at[1])
            at += 2;
        if (*at++ != '"')
            return NULL;
    }
    return NULL;
}

static const char *file_name_in(const IndexSpan *span, GStringChunk *names)
{
    const char *at = memmem(span->start, span->end - span->start, FILE_KEY, strlen(FILE_KEY));
    if (!at)
        return NULL;
    at += strlen(FILE_KEY);
    size_t gap = strspn(at, SPACE ":");
    if (!memchr(at, ':', gap) || at[gap] != '"')
        return NULL;
    const char *path = at + gap + 1;
    size_t length = strcspn(path, "\"\\");
    if (path[length] != '"')
        return NULL;
    const char *slash = memrchr(path, '/', length);
    const char *name = slash ? slash + 1 : path;
    return g_string_chunk_insert_len(names, name, path + length - name);
}

static DatabaseIndex *cut(GBytes *content)
{
    DatabaseIndex *index = g_atomic_rc_box_new0(DatabaseIndex);
    *index = (DatabaseIndex){.content = g_bytes_ref(content),
                             .spans = g_array_new(FALSE, FALSE, sizeof(IndexSpan)),
                             .names = g_string_chunk_new(4096)};
    const char *at = after_byte_order_mark(bytes_text(content));
    at += strspn(at, SPACE);
    bool is_array = *at == '[';
    for (char separator = '['; is_array && *at == separator; separator = ',') {
        at += 1 + strspn(at + 1, SPACE);
        IndexSpan span = {.start = at, .end = *at == '{' ? object_end(at) : NULL};
        if (!span.end) {
            is_array = separator == '[';
            break;
        }
        span.name = file_name_in(&span, index->names);
        g_array_append_val(index->spans, span);
        at = span.end + strspn(span.end, SPACE);
    }
    index->is_whole = is_array && *at == ']' && !at[1 + strspn(at + 1, SPACE)];
    return index;
}

static void database_index_clear(DatabaseIndex *index)
{
    g_bytes_unref(index->content);
    g_array_unref(index->spans);
    g_string_chunk_free(index->names);
}
DEFINE_SHARED(DatabaseIndex, database_index)

/* A file that has only just changed may change again within one tick of its clock. */
static char *key_of(const char *path, Snapshot *snapshot)
{
    gint64 changed_at = 0;
    g_autofree char *judged = tree_stamp(&snapshot->tree, path, NULL);
    g_autofree char *present = tree_stamp(snapshot->source, path, &changed_at);
    bool has_settled = g_get_real_time() - changed_at > SETTLING_TIME_US;
    if (!present || !has_settled || g_strcmp0(judged, present) != 0)
        return NULL;
    return g_strjoin("\n", path, present, NULL);
}

static void forget(Kept *slot)
{
    g_clear_pointer(&slot->key, g_free);
    g_clear_pointer(&slot->index, database_index_unref);
}

/* Takes a reference, and drops what was in that slot. The newest stays, however large it is. */
static DatabaseIndex *keep(unsigned slot, const char *key, DatabaseIndex *index)
{
    forget(&kept[slot]);
    memmove(kept + 1, kept, slot * sizeof *kept);
    kept[0] = (Kept){.key = g_strdup(key), .index = index};
    size_t total = 0;
    for (unsigned i = 0; i < KEPT_COUNT && kept[i].index; i++) {
        total += g_bytes_get_size(kept[i].index->content);
        if (i > 0 && total > KEPT_BYTES)
            forget(&kept[i]);
    }
    return database_index_ref(index);
}

DatabaseIndex *database_index_get(const char *path, Snapshot *snapshot, GError **error)
{
    g_autofree char *key = key_of(path, snapshot);
    /* Held while reading, so that builds which start together wait for the first. */
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    for (unsigned i = 0; key && i < KEPT_COUNT; i++)
        if (g_strcmp0(kept[i].key, key) == 0)
            return keep(i, key, database_index_ref(kept[i].index));
    g_autoptr(GBytes) content = tree_read(&snapshot->tree, path, error);
    if (!content)
        return NULL;
    for (unsigned i = 0; i < KEPT_COUNT; i++)
        if (kept[i].index && g_bytes_equal(kept[i].index->content, content))
            return keep(i, key, database_index_ref(kept[i].index));
    return keep(KEPT_COUNT - 1, key, cut(content));
}
