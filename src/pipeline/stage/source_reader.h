/* Gives what was compiled the text of the files that it was compiled from. */
#pragma once

#include "pipeline/result.h"

typedef struct {
    const Inputs *inputs;
    Tree *tree;
    bool is_outdated; /* a file has changed since the preprocessor read it */
} SourceReader;

/* A SourceLoader for a SourceReader. */
void source_reader_load(SourceFile *file, void *data);
/* Modules are added between these two. With a NULL reader the files get no text. */
Listing *source_reader_begin(const Build *build);
void source_reader_finish(SourceReader *reader, const Build *build, Listing *listing);
