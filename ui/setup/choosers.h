/* The viewer's lists: each opens a picker and acts on the choice. */
#pragma once

#include "ui/viewer/viewer.h"

void choose_file(Viewer *viewer);
void choose_form(Viewer *viewer);
void choose_source(Viewer *viewer);
void choose_arch(Viewer *viewer);
void choose_server_compiler(Viewer *viewer);
void choose_theme(Viewer *viewer);

/* For a picker: the toolkit's, those that the flags name first. */
void find_architectures(GPtrArray *items, const Request *request, GCancellable *cancel);
