#include "ui/viewer/handler.h"

#include "ui/viewer/viewer.h"

static const Handler *find_in(const HandlerTable *tables, const Layer *layer, Action action)
{
    for (const HandlerTable *table = tables; table && table->handlers; table++) {
        if (table->is_enabled && !table->is_enabled(layer))
            continue;
        for (const Handler *handler = table->handlers; handler->action; handler++)
            if (handler->action == action && (handler->run || handler->run_with) &&
                (!handler->is_enabled || handler->is_enabled(layer)))
                return handler;
    }
    return NULL;
}

const Handler *handler_find(const Layer *layer, Action action)
{
    const Handler *own = find_in(layer->type->tables, layer, action);
    return own ? own : find_in(layer->viewer->shared_tables, layer, action);
}

void viewer_act(Viewer *viewer, Action action)
{
    const Handler *handler = handler_find(viewer_top(viewer), action);
    if (handler && handler->run)
        handler->run(viewer);
    else if (handler)
        handler->run_with(viewer, handler->argument);
}
