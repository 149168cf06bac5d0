/* Whole files in and out, their stamps, and bytes as text. */
#pragma once

#include "base/error.h"

enum { MIB = 1024 * 1024, SOURCE_SIZE_LIMIT = 64 * MIB, PRODUCT_SIZE_LIMIT = 1024 * MIB };

/* Reads a regular file of at most `limit` bytes. A NUL follows the bytes. */
GBytes *file_read(const char *path, size_t limit, GError **error);
/* For a large file that nothing will change. No NUL follows. */
GBytes *file_map(const char *path, GError **error);
/* Reads up to `size` bytes from the start, and returns how many. */
size_t file_peek(const char *path, void *buffer, size_t size);
/* Writes in place, without syncing: for scratch files. Makes the folders above. */
bool file_write(const char *path, GBytes *content, GError **error);
/* The same for a name in a folder. Each returns the file's path, or NULL. */
char *file_write_in(const char *folder, const char *name, GBytes *content, GError **error);
char *file_write_text_in(const char *folder, const char *name, const char *text, GError **error);
/* Writes beside the path and renames, so that a reader sees all or nothing. */
bool file_replace(const char *path, GBytes *content, GError **error);
/* With its mode. Makes the folders above. */
bool file_copy(const char *from, const char *to, GError **error);
void file_remove_tree(const char *path);
bool file_is_program(const char *path);

#define FOLDER_STAMP "folder"

/* A string that changes whenever the file does; NULL if there is no file.
 * `changed_at` (optional) receives the time of its last change in microseconds. */
char *file_stamp(const char *path, gint64 *changed_at);

/* These rely on the NUL that follows all bytes made in this program. */
const char *bytes_text(GBytes *bytes);
GBytes *bytes_from_data(const void *data, size_t size);
GBytes *bytes_from_text(const char *text);
/* Replaces every occurrence in a text. */
void bytes_replace(GBytes **text, const char *from, const char *to);
