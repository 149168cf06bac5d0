/* The keys that follow a register or a barrier through the code. */
#pragma once

#include "ui/viewer/viewer.h"

/* For while a kernel is in view. */
extern const Handler tracing_handlers[];
