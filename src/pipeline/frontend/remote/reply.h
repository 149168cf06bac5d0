/* Turns a Compiler Explorer server's reply into what the local tools would have made. */
#pragma once

#include "listing/listing.h"
#include "pipeline/frontend/remote/bundle.h"

/* An array of the API's lines as text, with the server's paths made relative to the base of
 * `bundle` unless that is NULL. */
char *reply_text(const Bundle *bundle, const json_t *lines);
/* The PTX and the SASS stay NULL where the reply has none. Returns whether the SASS is whole. */
bool reply_read(const Bundle *bundle, const json_t *reply, Products *products);
