/* Keeps a request built: a change to any input cancels the running build and starts another.
 * Everything here is called, and calls back, in the main context. */
#pragma once

#include "diff/diff.h"
#include "pipeline/build.h"

typedef struct {
    void (*progress)(void *data);
    /* Brings the request up to date before each build. Returns what else to watch. */
    Inputs *(*refresh)(Request *request, void *data);
    /* A pattern for the kernel in view, and failing that a line of the file. */
    const char *(*focus)(unsigned *line, void *data);
    void (*preview)(Listing *listing, Diff *changes, void *data);
    /* `changes` compares it with the last good build, if both exist. The callee takes it. */
    void (*built)(Build *build, Diff *changes, void *data);
    void *data;
} LiveListener;

typedef struct {
    bool is_building;
    Stage stage;
    gint64 began_at;
    Recipe *recipe;   /* of the running or latest build, once known */
    Listing *preview; /* the running build's latest, or NULL */
    Build *latest;
    Build *good;     /* the latest that has a listing */
    Build *previous; /* the good one before that */
} LiveState;

typedef struct Live Live;

/* There can be only one at a time. */
Live *live_new(LiveListener listener);
void live_free(Live *live);
const LiveState *live_state(const Live *live);

/* Builds a copy of the request from now on. */
void live_build(Live *live, const Request *request);
/* After anything that may have put another kernel in view. */
void live_follow_focus(Live *live);
/* Drops the builds so far, before turning to another file. */
void live_forget(Live *live);
