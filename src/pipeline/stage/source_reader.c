#include "pipeline/stage/source_reader.h"

void source_reader_load(SourceFile *file, void *data)
{
    SourceReader *reader = data;
    reader->is_outdated |= !inputs_load_source(reader->inputs, reader->tree, file);
}

Listing *source_reader_begin(const Build *build)
{
    g_autofree char *arch = target_name(&build->recipe->target);
    return listing_new(arch, build->recipe->directory);
}

void source_reader_finish(SourceReader *reader, const Build *build, Listing *listing)
{
    sources_add_file(listing->sources, build->recipe->unit);
    listing_finish(listing, build->file, reader ? source_reader_load : NULL, reader);
}
