/* stats and diff on several files, on folders, or on the whole project. */
#pragma once

#include "cli/commands.h"

ExitStatus command_project(const Options *options);
