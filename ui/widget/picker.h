/* A list to choose from, narrowed by fuzzy search as the user types. */
#pragma once

#include "ui/viewer/viewer.h"

typedef struct {
    char *value; /* what the choice yields */
    char *label;
    char *detail;
    bool is_current;
    int score; /* against the query */
} Item;

GPtrArray *items_new(void);
/* A NULL label shows the value. */
Item *items_add(GPtrArray *items, const char *value, const char *label, const char *detail);

typedef struct {
    const char *title;
    const char *if_empty; /* NULL for "there is none yet" */
    void (*choose)(Viewer *viewer, const char *value);
    /* Optional: finds more items, on another thread, given a copy of the viewer's request. */
    void (*find)(GPtrArray *items, const Request *request, GCancellable *cancel);
    /* Optional: the label of an item for the query itself, which is then always offered. */
    const char *typed_label;
    /* Optional: adds items from the listing; at once, and after a build if there were none. */
    void (*list)(GPtrArray *items, const Viewer *viewer);
    /* Optional: in place of fuzzy_score; and whether a query stands for itself alone. */
    int (*score)(const Item *item, const char *query);
    bool (*is_literal)(const char *query);
    bool is_question; /* of a build: it closes when the next ends, which may ask again */
} PickerType;

/* The move that a key makes in a list while text is being typed, or ACTION_NONE. */
Action picker_movement(Key key);
/* Takes the items, which may be NULL. */
void picker_open(Viewer *viewer, const PickerType *type, GPtrArray *items);
