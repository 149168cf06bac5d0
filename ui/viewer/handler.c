#include "ui/viewer/handler.h"

#include "ui/viewer/viewer.h"

static const Handler *find_in(const HandlerTable *tables, const Layer *layer, Action action)
{
    for (const HandlerTable *table = tables; table && table->handlers; table++) {
        if (table->is_enabled && !table->is_enabled(layer))
            continue;
        for (const Handler *handler = table->handlers; handler->action; handler++)
            if (handler->action == action && (handler->run || handler->run_with || handler->move) &&
                (!handler->is_enabled || handler->is_enabled(layer)))
                return handler;
    }
    return NULL;
}

void viewer_act(Viewer *viewer, Action action)
{
    const Layer *top = viewer_top(viewer);
    const Handler *own = find_in(top->type->tables, top, action);
    const Handler *handler = own ? own : find_in(viewer->shared_tables, top, action);
    if (!handler) {
        viewer_scroll(viewer, (int)action);
    } else if (handler->run) {
        handler->run(viewer);
    } else if (handler->run_with) {
        handler->run_with(viewer, handler->argument);
    } else {
        const char *refusal = NULL;
        for (int i = 0; !refusal && i < CLAMP(viewer->count, 1, REPEAT_LIMIT); i++)
            refusal = handler->move(viewer->view, handler->argument);
        viewer_explain(viewer, refusal);
    }
}
