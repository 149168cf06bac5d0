/* What actions do. Each screen has tables of handlers, from which its hints are made too. */
#pragma once

#include "ui/model/actions.h"

#include <stdbool.h>

typedef struct Viewer Viewer;
typedef struct Layer Layer;

/* A handler runs while its layer is on top. A row that has nothing to run only gives a hint. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): ordered for reading */
    Action action;
    void (*run)(Viewer *viewer);
    /* In place of `run`, for a function that serves several actions. */
    void (*run_with)(Viewer *viewer, int argument);
    int argument;
    bool (*is_enabled)(const Layer *layer); /* NULL for always */
    const char *hint;                       /* a word or two for the foot; NULL for none */
} Handler;

/* The first enabled handler of an action, in the first enabled table that has one, takes it. */
typedef struct {
    const Handler *handlers;                /* ends at an empty one */
    bool (*is_enabled)(const Layer *layer); /* NULL for always */
} HandlerTable;

/* Looks in the layer's tables, then in those that all share. NULL if it does nothing here, now. */
const Handler *handler_find(const Layer *layer, Action action);
/* Does what the action means in the top layer, if anything. */
void viewer_act(Viewer *viewer, Action action);
