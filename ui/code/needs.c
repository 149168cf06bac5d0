#include "ui/code/needs.h"

#include "listing/control.h"
#include "ui/code/columns.h"
#include "ui/model/rows.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 200, PERCENTILE = 97, GUTTER_COLUMNS = 7 };

static int narrowest_first(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static int extra_columns(const View *view, Form form)
{
    static const struct {
        Shown bit;
        int columns;
    } columns[] = {{SHOW_ENCODINGS, ENCODING_DIGITS},
                   {SHOW_PRESSURE, 5},
                   {SHOW_CONTROL, CONTROL_CODE_COLUMNS + 1},
                   {SHOW_BRANCHES, 6},
                   {SHOW_HEAT, 6}};
    int sum = 0;
    for (size_t i = 0; form == FORM_SASS && i < G_N_ELEMENTS(columns); i++)
        sum += view->shown & columns[i].bit ? columns[i].columns : 0;
    return sum;
}

int pane_need(const View *view, Form form)
{
    int rows = form == FORM_SOURCE ? 0 : view->panes[form].scroll.count;
    int count = MIN(rows, SAMPLES), widths[SAMPLES];
    if (!count)
        return 0;
    g_autoptr(GString) buffer = g_string_new("");
    for (int i = 0; i < count; i++)
        widths[i] = (int)strlen(row_text(view, form, (int)((gint64)i * rows / count), buffer));
    qsort(widths, (size_t)count, sizeof *widths, narrowest_first);
    return GUTTER_COLUMNS + extra_columns(view, form) + widths[count * PERCENTILE / 100];
}
