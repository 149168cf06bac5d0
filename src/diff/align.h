/* Lines up two sequences, with libgit2's line diff. */
#pragma once

#include "base/text.h"

#include <stdint.h>

enum { OLD, NEW, SIDE_COUNT };
enum { UNMATCHED = -1 };

/* For each old key, the index of the equal new key that it lines up with, or UNMATCHED. */
int32_t *align_keys(const uint64_t *old_keys, unsigned old_count, const uint64_t *new_keys,
                    unsigned new_count);

/* Where a line of one version of a file is in the next. A line that was edited or removed goes to
 * what took its place. */
unsigned align_line(const Text *old_text, const Text *new_text, unsigned line);
