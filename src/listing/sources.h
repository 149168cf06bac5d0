/* The source files of a listing, and the places in them that code came from. */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct {
    char *path;      /* absolute and normalised */
    Text *text;      /* as it was when the code was built; NULL if it cannot be read */
    bool in_project; /* the user's own, not the toolkit's or the system's */
} SourceFile;

/* A line, and the call through which its code was inlined. A caller's id is always lower than
 * that of the frames inlined into it. */
typedef uint32_t FrameId;
enum { NO_FRAME = 0 };

typedef struct {
    uint32_t file;
    uint32_t line;
    FrameId caller;
} Frame;

typedef struct {
    GPtrArray *files; /* SourceFile */
    GArray *frames;   /* Frame, by id */
    GHashTable *frame_ids;
    char *directory; /* where relative paths start */
    char *alias;     /* what the user calls a file that the compiler reached through a link */
    uint32_t aliased_file;
} Sources;

Sources *sources_new(const char *directory);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/* Both return the existing entry if there is one. */
uint32_t sources_add_file(Sources *sources, const char *path);
FrameId sources_add_frame(Sources *sources, Frame frame);

/* For a path of the user's: also finds the entry of the same file by way of other links. */
uint32_t sources_add_opened_file(Sources *sources, const char *path);

enum { NO_FILE = -1 };
int sources_find_file(const Sources *sources, const char *path);

static inline const Frame *sources_frame(const Sources *sources, FrameId id)
{
    return &g_array_index(sources->frames, Frame, id);
}

static inline SourceFile *sources_file(const Sources *sources, uint32_t file)
{
    return sources->files->pdata[file];
}

/* The file that a frame lies in. */
static inline SourceFile *frame_file(const Sources *sources, FrameId id)
{
    return sources_file(sources, sources_frame(sources, id)->file);
}

/* The innermost frame of a chain that lies in the user's project; else its outermost. */
FrameId sources_resting_frame(const Sources *sources, FrameId id);
FrameId sources_outermost_frame(const Sources *sources, FrameId id);
/* "gemm.cuh:17 <- main.cu:40", joined by `arrow`. */
char *sources_describe(const Sources *sources, FrameId id, const char *arrow);

/* A line of a file, as the key of a hash table. */
static inline void *place_key(uint32_t file, uint32_t line)
{
    return GSIZE_TO_POINTER((size_t)file << 32 | line);
}
