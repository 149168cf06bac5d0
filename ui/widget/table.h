/* The table of kernels that the kernel list, a project's diff and a sweep are shown in. */
#pragma once

#include "ui/model/table.h"
#include "ui/viewer/viewer.h"
#include "ui/widget/prompt.h"

/* The first member of such a screen's own struct. */
typedef struct {
    Layer layer;
    KernelTable table;
    void (*open)(Viewer *viewer, const TableRow *row);
    bool always_types; /* there is no other mode, and Esc closes it */
    bool is_typing;
    EditLine query;
    /* The widest of each column, and where the last paint put things. */
    int label_width, place_width, verdict_width, metric_widths[ALL_METRICS];
    Rect list;
} TableLayer;

/* Pushes a layer of `size` bytes. */
void *table_layer_push(Viewer *viewer, const LayerType *type, size_t size);
/* Takes the rows. */
void table_layer_set_rows(TableLayer *layer, GPtrArray *rows);
/* With the filter, if there is one. `if_empty` stands in the place of no rows. */
void table_layer_paint(TableLayer *layer, Rect rect, const char *if_empty);
/* The columns that it would like to have. */
int table_layer_width(const TableLayer *layer);

/* For its LayerType, which must take text. */
bool table_layer_handle(Layer *layer, const Event *event);
Scroll *table_layer_scroll(Layer *layer);
void table_layer_clear(Layer *layer);
extern const Handler table_handlers[];
