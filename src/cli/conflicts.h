/* Options that would have no effect beside another option, or on the kind of file that is named. */
#pragma once

#include "cli/options.h"

bool check_conflicts(const Options *options, GError **error);
/* Warns of what is harmless but has no effect. */
void say_what_is_ignored(const Options *options);
