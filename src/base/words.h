/* Lists of strings, above all command lines. */
#pragma once

#include "base/idioms.h"

/* An array that owns its strings. */
GPtrArray *words_new(void);
void words_add(GPtrArray *words, const char *word);
void words_add_printf(GPtrArray *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* `more` ends with NULL, or is NULL. */
void words_add_all(GPtrArray *words, char *const *more);
void words_extend(GPtrArray *words, const GPtrArray *more);
bool words_contain(const GPtrArray *words, const char *word);
void words_add_once(GPtrArray *words, const char *word);
/* Copies into a NULL-terminated vector. */
char **words_to_strv(const GPtrArray *words);
char *words_join(const GPtrArray *words, const char *separator);
/* For g_ptr_array_sort. */
int words_compare(const void *a, const void *b);
int words_compare_versions(const void *a, const void *b);

/* Splits as a shell would, expanding nothing. Blank text has no words. */
char **words_parse(const char *text, GError **error);
/* The reverse of words_parse, safe to paste into a shell. */
char *words_quote(char *const *words);
char *words_to_shell(const GPtrArray *words);
char *word_quote(const char *word);

/* A hash table that owns its string keys. `free_value` is NULL for a set. */
GHashTable *string_table_new(GDestroyNotify free_value);

bool word_in(const char *word, const char *const *list);
/* What follows `prefix` in `text`, or NULL if it starts otherwise. */
const char *after_prefix(const char *text, const char *prefix);
/* All of `text` if it has none. */
const char *after_byte_order_mark(const char *text);
/* How many bytes two strings begin with alike. */
size_t common_length(const char *a, const char *b);
/* Replaces an owned string with a copy of `value`. */
void set_string(char **field, const char *value);
/* The same, taking the value. */
void take_string(char **field, char *value);
char *replace_all(const char *text, const char *from, const char *to);

/* A NULL-terminated list of string constants, written in place. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
