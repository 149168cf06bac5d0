#include "ui/model/search.h"

#include <string.h>

const char *search_text(const char *text, const char *needle)
{
    if (!needle || !*needle)
        return NULL;
    for (const char *at = needle; *at; at++)
        if (g_ascii_isupper(*at))
            return strstr(text, needle);
    return strcasestr(text, needle);
}

int search_rows(const Scroll *scroll, const char *needle, int direction, RowText text, void *data)
{
    g_autoptr(GString) buffer = g_string_new("");
    for (int step = 1; step <= scroll->count; step++) {
        int row = (scroll->cursor + direction * step + scroll->count) % scroll->count;
        if (search_text(text(data, row, buffer), needle))
            return row;
    }
    return -1;
}

static int score_from(const char *text, const char *at, const char *query)
{
    enum { ADJACENT = 8, WORD_START = 6, GAP = 1, GAP_LIMIT = 5 };
    int score = 0;
    for (const char *previous = NULL; *query; query++) {
        if (*query == ' ')
            continue;
        while (*at && g_ascii_tolower(*at) != g_ascii_tolower(*query))
            at++;
        if (!*at)
            return FUZZY_NO_MATCH;
        if (previous)
            score += at == previous + 1 ? ADJACENT : -GAP * (int)MIN(at - previous, GAP_LIMIT);
        if (at == text || !g_ascii_isalnum(at[-1]) ||
            (g_ascii_isupper(*at) && g_ascii_islower(at[-1])))
            score += WORD_START;
        previous = at++;
    }
    return score;
}

int fuzzy_score(const char *text, const char *query)
{
    query += strspn(query, " ");
    if (!*query)
        return 0;
    int best = FUZZY_NO_MATCH;
    for (const char *at = text; *at; at++) {
        if (g_ascii_tolower(*at) != g_ascii_tolower(*query))
            continue;
        int score = score_from(text, at, query);
        if (score == FUZZY_NO_MATCH)
            break;
        best = MAX(best, score);
    }
    /* Among equals, the shorter. */
    return best == FUZZY_NO_MATCH ? best : best * 256 - (int)MIN(strlen(text), 255);
}

bool *search_marks(const char *text, const char *needle)
{
    bool *marks = NULL;
    for (const char *at = text; (at = search_text(at, needle)); at += strlen(needle)) {
        marks = marks ? marks : g_new0(bool, strlen(text) + 1);
        memset(marks + (at - text), true, strlen(needle));
    }
    return marks;
}
