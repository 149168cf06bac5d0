/* What actions do. Each screen has tables of handlers, from which its hints are made too. */
#pragma once

#include "ui/model/view.h"

enum { REPEAT_LIMIT = 100 };

typedef struct Viewer Viewer;
typedef struct Layer Layer;

/* A handler runs while its layer is on top. A row that has nothing to run only gives a hint. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): ordered for reading */
    Action action;
    void (*run)(Viewer *viewer);
    /* In place of `run`, for a function that serves several actions. */
    void (*run_with)(Viewer *viewer, int argument);
    int argument;
    /* Or a move, made as often as the typed count says or until it returns why it cannot be. */
    const char *(*move)(View *view, int argument);
    bool (*is_enabled)(const Layer *layer); /* NULL for always */
    const char *hint;                       /* a word or two for the foot; NULL for none */
} Handler;

/* The first enabled handler of an action, in the first enabled table that has one, takes it. */
typedef struct {
    const Handler *handlers;                /* ends at an empty one */
    bool (*is_enabled)(const Layer *layer); /* NULL for always */
} HandlerTable;

/* Does what the action means in the top layer's tables, else in those that all share. */
void viewer_act(Viewer *viewer, Action action);
