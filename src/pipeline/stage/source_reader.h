/* Gives what was compiled the text of the files that it was compiled from. */
#pragma once

#include "pipeline/result.h"

typedef struct {
    const Inputs *inputs;
    Tree *tree;
    bool is_outdated; /* a file has changed since the preprocessor read it */
} SourceReader;

/* A SourceLoader for a SourceReader. */
void source_reader_load(SourceFile *file, void *reader);
Listing *source_reader_listing(SourceReader *reader, const Build *build, const Products *products,
                               GError **error);
