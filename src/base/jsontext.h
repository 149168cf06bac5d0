/* Text into and out of jansson's values. */
#pragma once

#include "base/idioms.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Any bytes as a string; NULL as null. */
json_t *json_text(const char *text);
json_t *json_words(const GPtrArray *words);
/* "" for a member that is missing or no string. */
const char *json_member_text(const json_t *object, const char *key);
