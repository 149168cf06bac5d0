/* Everything on disk that a build depended on: the files it read, and the places where a new file
 * would have been found first. The cache and the watcher both work from this. Immutable. */
#pragma once

#include "listing/sources.h"
#include "pipeline/preprocess/preprocess.h"

typedef enum {
    INPUT_PROJECT,      /* the user's own */
    INPUT_LIBRARY,      /* reached through -isystem */
    INPUT_SYSTEM,       /* the toolkit's or the host compiler's; known by its stamp alone */
    INPUT_STAMPED,      /* the same, but the user's: settings, a database, a built file */
    INPUT_PROBE,        /* a place where a header may have been looked for */
    INPUT_SYSTEM_PROBE, /* the same in the toolchain; only whether it exists matters */
    INPUT_LINK,         /* a folder; its stamp is where its links lead */
    INPUT_PATTERN,      /* a shell pattern; only what it matches matters */
} InputKind;

typedef struct {
    char *path;
    InputKind kind;
    char *stamp; /* NULL: absent; "": too recent to trust */
    uint64_t hash;
} Input;

typedef struct {
    GArray *all;        /* Input, the user's files first */
    bool is_incomplete; /* the clock or something unknown counts too, so it cannot be recalled */
} Inputs;

Inputs *inputs_new(void);
DECLARE_SHARED(Inputs, inputs)

static inline const Input *inputs_at(const Inputs *inputs, unsigned index)
{
    return &g_array_index(inputs->all, Input, index);
}

/* Records a file as it is now. Returns its content, unless it is absent or of a kind not read. */
GBytes *inputs_add(Inputs *inputs, Tree *tree, const char *path, InputKind kind);
/* Records a file as another has found it. */
void inputs_add_copy(Inputs *inputs, const Input *input);
/* Whether a file is as recorded. If so, `stamp` (optional) receives its present stamp. */
bool input_is_current(const Input *input, Tree *tree, char **stamp);
bool input_is_watched(const Input *input);

/* Gives a file the text that was compiled. False if it has changed since. */
bool inputs_load_source(const Inputs *inputs, Tree *tree, SourceFile *file);
