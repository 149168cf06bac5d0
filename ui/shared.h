/* What actions do on every screen that does not say otherwise. */
#pragma once

#include "ui/viewer/viewer.h"

extern const HandlerTable shared_tables[];
