/* What the keys of the main screen do to the view and the build. */
#pragma once

#include "ui/viewer/viewer.h"

/* False for an action that means nothing here. */
bool run_command(Layer *layer, const Event *event);
/* The part of that which any screen can offer: changing the build, and comparing. */
bool run_build_command(Layer *layer, Action action);
