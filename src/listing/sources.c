#include "listing/sources.h"

#include "base/digest.h"
#include "base/path.h"
#include "base/words.h"

#include <string.h>

static unsigned frame_hash(const void *frame)
{
    return (unsigned)XXH3_64bits(frame, sizeof(Frame));
}

static gboolean frame_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Frame)) == 0;
}

static void source_file_free(SourceFile *file)
{
    g_free(file->path);
    text_unref(file->text);
    g_free(file);
}

Sources *sources_new(const char *directory)
{
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){.files = g_ptr_array_new_with_free_func((GDestroyNotify)source_file_free),
                         .frames = g_array_new(FALSE, TRUE, sizeof(Frame)),
                         .frame_ids = g_hash_table_new_full(frame_hash, frame_equal, g_free, NULL),
                         .directory = g_strdup(directory)};
    g_array_set_size(sources->frames, NO_FRAME + 1);
    return sources;
}

void sources_free(Sources *sources)
{
    g_ptr_array_unref(sources->files);
    g_array_unref(sources->frames);
    g_hash_table_unref(sources->frame_ids);
    g_free(sources->directory);
    g_free(sources->alias);
    g_free(sources);
}

int sources_find_file(const Sources *sources, const char *path)
{
    for (unsigned i = 0; i < sources->files->len; i++)
        if (g_str_equal(sources_file(sources, i)->path, path))
            return (int)i;
    return g_strcmp0(sources->alias, path) == 0 ? (int)sources->aliased_file : NO_FILE;
}

uint32_t sources_add_file(Sources *sources, const char *path)
{
    g_autofree char *normal = path_normalise(path, sources->directory);
    int known = sources_find_file(sources, normal);
    if (known != NO_FILE)
        return (uint32_t)known;
    SourceFile *file = g_new0(SourceFile, 1);
    file->path = g_steal_pointer(&normal);
    g_ptr_array_add(sources->files, file);
    return sources->files->len - 1;
}

uint32_t sources_add_opened_file(Sources *sources, const char *path)
{
    if (sources_find_file(sources, path) != NO_FILE)
        return sources_add_file(sources, path);
    g_autofree char *real = path_resolve(path, sources->directory);
    for (uint32_t i = 0; i < sources->files->len; i++) {
        g_autofree char *other = path_resolve(sources_file(sources, i)->path, NULL);
        if (g_str_equal(real, other)) {
            set_string(&sources->alias, path);
            sources->aliased_file = i;
            return i;
        }
    }
    return sources_add_file(sources, path);
}

FrameId sources_add_frame(Sources *sources, Frame frame)
{
    /* Line 0 is the compiler's word for "no line"; the call around it is still true. */
    if (frame.line == 0)
        return frame.caller;
    FrameId id = GPOINTER_TO_UINT(g_hash_table_lookup(sources->frame_ids, &frame));
    if (id)
        return id;
    Frame *key = memcpy(g_new(Frame, 1), &frame, sizeof frame);
    g_hash_table_insert(sources->frame_ids, key, GUINT_TO_POINTER(sources->frames->len));
    return g_array_append_val(sources->frames, frame)->len - 1;
}

FrameId sources_resting_frame(const Sources *sources, FrameId id)
{
    while (sources_frame(sources, id)->caller && !frame_file(sources, id)->in_project)
        id = sources_frame(sources, id)->caller;
    return id;
}

FrameId sources_outermost_frame(const Sources *sources, FrameId id)
{
    while (sources_frame(sources, id)->caller)
        id = sources_frame(sources, id)->caller;
    return id;
}

char *sources_describe(const Sources *sources, FrameId id, const char *arrow)
{
    GString *text = g_string_new("");
    for (; id; id = sources_frame(sources, id)->caller)
        g_string_append_printf(text, "%s%s:%u", text->len ? arrow : "",
                               path_name(frame_file(sources, id)->path),
                               sources_frame(sources, id)->line);
    return g_string_free(text, FALSE);
}
