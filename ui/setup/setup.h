/* The lists and prompts that settle how the file is compiled. */
#pragma once

#include "ui/viewer/viewer.h"

/* Puts a build's question to the user, and builds again with the answer. */
void setup_ask(Viewer *viewer, const Question *question);
void prompt_flags(Viewer *viewer);
void choose_preset(Viewer *viewer);
/* Among the database's entries, and the sources that include a header. */
void choose_unit(Viewer *viewer);
/* Asks for a template's arguments. `name` may be NULL. */
void prompt_instance(Viewer *viewer, const char *name);
/* Asks for the words of a sweep. */
void prompt_sweep(Viewer *viewer);
/* "a<1>; b<2>" as a vector. */
char **instances_split(const char *text);
