#include "analysis/arrows.h"

#include "base/words.h"

#include <stdlib.h>

typedef enum { EMPTY, TOP, BOTTOM, THROUGH } Stroke;
typedef enum { NO_TIP, LEAVES, ARRIVES, GOES_UP, GOES_DOWN } Tip;

typedef struct {
    uint8_t lanes[LANE_COUNT]; /* Stroke; the shortest branches are in lane 0, next to the code */
    uint8_t tip;
} Cell;

struct Arrows {
    uint32_t count;
    Cell cells[];
};

static int span(const Edge *edge)
{
    return abs((int)edge->ends[0] - (int)edge->ends[1]);
}

static int shortest_first(const void *a, const void *b)
{
    return span(a) - span(b);
}

static bool take_lane(Arrows *arrows, int lane, uint32_t first, uint32_t last)
{
    for (uint32_t i = first; i <= last; i++)
        if (arrows->cells[i].lanes[lane])
            return false;
    for (uint32_t i = first + 1; i < last; i++)
        arrows->cells[i].lanes[lane] = THROUGH;
    arrows->cells[first].lanes[lane] = TOP;
    arrows->cells[last].lanes[lane] = BOTTOM;
    return true;
}

Arrows *arrows_new(const Flow *flow)
{
    Arrows *arrows = g_malloc0(sizeof(Arrows) + flow->count * sizeof(Cell));
    arrows->count = flow->count;
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Edge));
    FOR_EACH_VALUE(const Edge, edge, flow->edges)
        if (edge->ends[1] != edge->ends[0] + 1)
            g_array_append_vals(branches, edge, 1);
    g_array_sort(branches, shortest_first);
    FOR_EACH_VALUE(const Edge, branch, branches) {
        uint32_t from = branch->ends[0], to = branch->ends[1];
        bool has_lane = false;
        for (int lane = 0; lane < LANE_COUNT && !has_lane && from != to; lane++)
            has_lane = take_lane(arrows, lane, MIN(from, to), MAX(from, to));
        if (!has_lane)
            arrows->cells[from].tip = to <= from ? GOES_UP : GOES_DOWN;
        else if (!arrows->cells[from].tip)
            arrows->cells[from].tip = LEAVES;
        if (arrows->cells[to].tip <= LEAVES)
            arrows->cells[to].tip = ARRIVES;
    }
    return arrows;
}

void arrows_draw(const Arrows *arrows, uint32_t index, bool is_label, GString *out)
{
    Cell cell = index < arrows->count ? arrows->cells[index] : (Cell){0};
    bool runs_across = false;
    for (int lane = LANE_COUNT - 1; lane >= 0; lane--) {
        Stroke stroke = cell.lanes[lane];
        if (is_label)
            stroke = stroke >= BOTTOM ? THROUGH : EMPTY;
        g_string_append(out, WORDS(runs_across ? "─" : " ", "╭", "╰", "┆")[stroke]);
        runs_across |= stroke == TOP || stroke == BOTTOM;
    }
    g_string_append(out, WORDS(" ", "─", "→", "↑", "↓")[is_label ? NO_TIP : cell.tip]);
}
