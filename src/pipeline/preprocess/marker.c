#include "pipeline/preprocess/marker.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

bool marker_read(const char *line, Marker *marker)
{
    if (line[0] != '#' || line[1] != ' ' || !g_ascii_isdigit(line[2]))
        return false;
    char *rest;
    unsigned number = (unsigned)strtoul(line + 2, &rest, 10);
    if (rest[0] != ' ' || rest[1] != '"')
        return false;
    const char *name = rest + 2, *end = strchrnul(name, '\n');
    const char *close = memrchr(name, '"', end - name);
    if (!close)
        return false;
    size_t flags = end - close;
    *marker = (Marker){.start = line,
                       .end = end,
                       .line = number,
                       .name = name,
                       .name_length = close - name,
                       .enters = memchr(close, '1', flags),
                       .leaves = memchr(close, '2', flags),
                       .is_system = memchr(close, '3', flags)};
    return true;
}

bool marker_find(const char *from, Marker *marker)
{
    for (const char *at = from; (at = strchr(at, '#')); at++)
        if (at > from && at[-1] == '\n' && marker_read(at, marker))
            return true;
    return false;
}

char *marker_file(const Marker *marker)
{
    g_autofree char *escaped = g_strndup(marker->name, marker->name_length);
    return g_strcompress(escaped);
}
