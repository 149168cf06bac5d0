/* What other programs are asked only once while cupane runs. */
#pragma once

#include "base/error.h"

/* Returns NULL if it fails or is cancelled, and is then asked again the next time. */
typedef void *Query(const void *subject, GCancellable *cancel, GError **error);

/* The answer lives as long as the program. One thread asks while the others with that key wait,
 * holding no lock, until they are cancelled. */
const void *ask_once(const char *key, Query *query, const void *subject, GCancellable *cancel,
                     GError **error);

/* The same for answers that live only as long as their table. */
typedef struct Answers Answers;

Answers *answers_new(GDestroyNotify free_answer);
void answers_free(Answers *answers);
void *answers_get(Answers *answers, const char *key, Query *query, const void *subject,
                  GCancellable *cancel, GError **error);
