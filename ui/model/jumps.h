/* The places that jumps started from. They are kept by name, so they outlive a rebuild. */
#pragma once

#include "ui/model/view.h"

void jumps_remember(View *view);
/* False if there is nowhere to go back to. */
bool jumps_go_back(View *view);
