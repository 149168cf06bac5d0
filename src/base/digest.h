/* Content hashes, for cache keys and for telling whether two things are the same. */
#pragma once

#include "base/idioms.h"

#include <stdint.h>
#include <xxhash.h>

typedef XXH3_state_t Digest;

Digest *digest_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Digest, XXH3_freeState)

/* Each piece is hashed with its length, so that pieces cannot run into each other. */
void digest_add(Digest *digest, const void *data, size_t size);
void digest_add_bytes(Digest *digest, GBytes *bytes);
/* NULL differs from "". */
void digest_add_text(Digest *digest, const char *text);
void digest_add_words(Digest *digest, char *const *words);
/* Its name and its stamp, if it exists. */
void digest_add_file(Digest *digest, const char *path);
/* 128 bits, as 32 digits. */
char *digest_hex(const Digest *digest);

uint64_t hash_bytes(GBytes *bytes);
uint64_t hash_text(const char *text);

/* Order matters. */
static inline uint64_t hash_combine(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) + 1;
}
