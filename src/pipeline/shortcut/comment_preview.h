/* While a build runs, the viewer shows the code of the last one. If a save changed only comments
 * or blank lines, it may as well show that code beside the new text. This is a preview and no
 * more: __LINE__ can turn such an edit into other code, which only the compiler can tell. */
#pragma once

#include "listing/listing.h"
#include "toolchain/recipe.h"

/* `built` was made from `products`. NULL unless comments, and only they, have changed since. */
Listing *comment_preview(const Listing *built, const Products *products, const Recipe *recipe);
