/* Runs the program under compute-sanitizer, and puts each fault on its instruction. */
#pragma once

#include "run/sanitizer.h"
#include "run/trial.h"

/* An array of Fault, which point into the build's listing. It is empty only if every tool saw the
 * program through. */
GPtrArray *check_run(const Trial *trial, GError **error);
/* Finds a fault's kernel and instruction, taking the listing to be the code that ran. */
void check_place(Fault *fault, const Listing *listing);
/* "k.cu:7 <- k.cu:13": by its instruction if it has one, else as the tool gave it. */
char *fault_describe_place(const Fault *fault, const Listing *listing, const char *arrow);
/* "Invalid write of size 4 bytes (2 times)" */
char *fault_describe(const Fault *fault);
