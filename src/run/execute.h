/* The plain run. */
#pragma once

#include "run/trial.h"

/* `status` receives the program's. A failure of the program is noted, and is no error. */
bool execute(const Trial *trial, int *status, GError **error);
