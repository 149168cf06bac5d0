#include "base/digest.h"

#include "base/file.h"

#include <inttypes.h>
#include <string.h>

Digest *digest_new(void)
{
    Digest *digest = XXH3_createState();
    XXH3_128bits_reset(digest);
    return digest;
}

void digest_add(Digest *digest, const void *data, size_t size)
{
    XXH3_128bits_update(digest, &size, sizeof size);
    XXH3_128bits_update(digest, data, size);
}

void digest_add_bytes(Digest *digest, GBytes *bytes)
{
    digest_add(digest, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

void digest_add_text(Digest *digest, const char *text)
{
    digest_add(digest, text, text ? strlen(text) + 1 : 0);
}

void digest_add_words(Digest *digest, char *const *words)
{
    for (; words && *words; words++)
        digest_add_text(digest, *words);
    digest_add_text(digest, NULL);
}

void digest_add_file(Digest *digest, const char *path)
{
    g_autofree char *stamp = file_stamp(path, NULL);
    if (stamp)
        digest_add_words(digest, (char *[]){(char *)path, stamp, NULL});
}

char *digest_hex(const Digest *digest)
{
    XXH128_hash_t hash = XXH3_128bits_digest(digest);
    return g_strdup_printf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

uint64_t hash_bytes(GBytes *bytes)
{
    return XXH3_64bits(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

uint64_t hash_text(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}
