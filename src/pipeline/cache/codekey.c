#include "pipeline/cache/codekey.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/words.h"
#include "pipeline/preprocess/marker.h"

#include <string.h>

/* The compiler itself works these out, and in a raw string an empty line is data. */
static bool can_depend_on_lines(const char *text)
{
    for (const char *const *sign = WORDS("__builtin_LINE", "__builtin_COLUMN", "__builtin_FILE",
                                         "__builtin_source_location");
         *sign; sign++)
        if (strstr(text, *sign))
            return true;
    for (const char *at = text; (at = strstr(at, "R\"")); at++)
        if (at[2 + strcspn(at + 2, "(\" \n")] == '(')
            return true;
    return false;
}

char *code_key(const Compilation *compilation)
{
    const char *text = bytes_text(compilation->text);
    g_autoptr(Digest) digest = digest_new();
    digest_add_text(digest, compilation->toolchain);
    if (compilation->recipe->flags.debug || can_depend_on_lines(text)) {
        digest_add_text(digest, text);
        return digest_hex(digest);
    }
    for (const char *line = text, *end; *(line += strspn(line, " \t\n")); line = end) {
        Marker marker;
        end = strchrnul(line, '\n');
        if (!marker_read(line, &marker))
            digest_add(digest, line, end - line);
    }
    return digest_hex(digest);
}
