/* Builds in the cache, at two levels. Products are found by the preprocessed text they were made
 * from. A manifest spares the preprocessor too: it leads from a recipe and its inputs to products.
 */
#pragma once

#include "listing/listing.h"
#include "pipeline/inputs.h"

typedef struct {
    Inputs *inputs;
    char *log;          /* the preprocessor's */
    char *products_key; /* "" if the source did not preprocess */
    char *code_key;     /* see codekey.h; NULL or "" likewise */
} Manifest;

void manifest_clear(Manifest *manifest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Manifest, manifest_clear)

/* Finds a manifest of this recipe whose inputs are what `tree` has now. */
bool store_find_manifest(const Recipe *recipe, Tree *tree, Manifest *manifest);
void store_put_manifest(const Recipe *recipe, const Manifest *manifest);

/* Adds the environment, the folder and the disassemblers. */
void store_digest_surroundings(const Recipe *recipe, Digest *digest);

/* A hash of all but the source that goes into the products. */
char *store_toolchain_key(const Recipe *recipe, const Plan *plan);
char *store_products_key(const char *toolchain_key, GBytes *preprocessed);
bool store_find_products(const char *key, Products *products);
void store_put_products(const char *key, const Products *products);

/* The products of a unit that later builds take unchanged kernels from; see reuse.h. */
bool store_find_base(const Recipe *recipe, const char *toolchain_key, Products *products);
void store_put_base(const Recipe *recipe, const char *toolchain_key, const char *products_key);
