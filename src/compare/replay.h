/* Old names. */
#pragma once

#include "compare/history_build.h"

#define history_replay history_build
