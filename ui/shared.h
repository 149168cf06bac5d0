/* What actions do on every screen that does not say otherwise. */
#pragma once

#include "ui/viewer/handler.h"

extern const HandlerTable shared_tables[];
