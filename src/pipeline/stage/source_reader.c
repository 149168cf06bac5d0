#include "pipeline/stage/source_reader.h"

void source_reader_load(SourceFile *file, void *data)
{
    SourceReader *reader = data;
    reader->is_outdated |= !inputs_load_source(reader->inputs, reader->tree, file);
}

Listing *source_reader_listing(SourceReader *reader, const Build *build, const Products *products,
                               GError **error)
{
    g_autofree char *arch = target_name(&build->recipe->target);
    g_autoptr(Listing) listing = listing_new(arch, build->recipe->directory);
    if (!listing_add_module(listing, products, error))
        return NULL;
    sources_add_file(listing->sources, build->recipe->unit);
    listing_finish(listing, build->file, source_reader_load, reader);
    return g_steal_pointer(&listing);
}
