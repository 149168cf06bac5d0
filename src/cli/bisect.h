/* log --bisect */
#pragma once

#include "cli/commands.h"

ExitStatus command_bisect(const Options *options);
