/* Runs the program under compute-sanitizer, and puts each fault on its instruction. */
#pragma once

#include "run/fault.h"
#include "run/trial.h"

/* An array of Fault, which point into the build's listing. It is empty only if every tool saw the
 * program through. */
GPtrArray *check_run(const Trial *trial, GError **error);
