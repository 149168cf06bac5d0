#include "diff/align.h"

#include "base/digest.h"
#include "base/words.h"
#include "git/library.h"

typedef struct {
    int32_t *matches;
    unsigned skipped; /* the common beginning */
    unsigned next[SIDE_COUNT];
} Walk;

static void match_until(Walk *walk, unsigned old_end)
{
    while (walk->next[OLD] < old_end)
        walk->matches[walk->next[OLD]++] = (int32_t)walk->next[NEW]++;
}

static int on_hunk(const git_diff_delta *delta G_GNUC_UNUSED, const git_diff_hunk *hunk, void *data)
{
    /* An empty range is numbered by the line before it. */
    Walk *walk = data;
    match_until(walk, walk->skipped + (unsigned)hunk->old_start - (hunk->old_lines > 0));
    for (int i = 0; i < hunk->old_lines; i++)
        walk->matches[walk->next[OLD]++] = UNMATCHED;
    walk->next[NEW] += (unsigned)hunk->new_lines;
    return 0;
}

static GString *as_lines(const uint64_t *keys, unsigned count)
{
    enum { DIGITS = 11, BITS = 6 };
    GString *text = g_string_set_size(g_string_new(NULL), (size_t)count * (DIGITS + 1));
    char *out = text->str;
    for (unsigned i = 0; i < count; i++) {
        for (int digit = 0; digit < DIGITS; digit++)
            *out++ = (char)('0' + (keys[i] >> (digit * BITS) & ((1 << BITS) - 1)));
        *out++ = '\n';
    }
    return text;
}

int32_t *align_keys(const uint64_t *old_keys, unsigned old_count, const uint64_t *new_keys,
                    unsigned new_count)
{
    unsigned shorter = MIN(old_count, new_count), head = 0, tail = 0;
    while (head < shorter && old_keys[head] == new_keys[head])
        head++;
    while (head + tail < shorter &&
           old_keys[old_count - 1 - tail] == new_keys[new_count - 1 - tail])
        tail++;

    Walk walk = {.matches = g_new(int32_t, old_count + 1), .skipped = head};
    git_diff_hunk all = {.old_start = old_count > head + tail,
                         .old_lines = (int)(old_count - head - tail),
                         .new_lines = (int)(new_count - head - tail)};
    bool is_aligned = false;
    if (all.old_lines && all.new_lines) {
        g_autoptr(GString) old_text = as_lines(old_keys + head, (unsigned)all.old_lines);
        g_autoptr(GString) new_text = as_lines(new_keys + head, (unsigned)all.new_lines);
        git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                    .flags = GIT_DIFF_FORCE_TEXT};
        git_library_start();
        is_aligned =
            git_diff_buffers(old_text->str, old_text->len, NULL, new_text->str, new_text->len, NULL,
                             &options, NULL, NULL, on_hunk, NULL, &walk) == 0;
    }
    if (!is_aligned) {
        walk.next[OLD] = walk.next[NEW] = 0;
        on_hunk(NULL, &all, &walk);
    }
    match_until(&walk, old_count);
    return walk.matches;
}

static uint64_t *hash_lines(const Text *text)
{
    uint64_t *keys = g_new0(uint64_t, text_line_count(text) + 1);
    for (unsigned i = 0; i < text_line_count(text); i++)
        keys[i] = hash_text(text_line(text, i + 1));
    return keys;
}

unsigned align_line(const Text *old_text, const Text *new_text, unsigned line)
{
    unsigned old_count = text_line_count(old_text), new_count = text_line_count(new_text);
    if (line < 1 || line > old_count || !new_count)
        return line;
    g_autofree uint64_t *old_keys = hash_lines(old_text);
    g_autofree uint64_t *new_keys = hash_lines(new_text);
    g_autofree int32_t *matches = align_keys(old_keys, old_count, new_keys, new_count);
    int index = (int)line - 1, before = index, after = index;
    if (matches[index] != UNMATCHED)
        return (unsigned)matches[index] + 1;

    while (before >= 0 && matches[before] == UNMATCHED)
        before--;
    while (after < (int)old_count && matches[after] == UNMATCHED)
        after++;
    int first = before >= 0 ? matches[before] + 1 : 0;
    int end = after < (int)old_count ? matches[after] : (int)new_count;
    /* Among the lines that replaced this stretch, the one that begins most like it. */
    int best = MAX(MIN(first + index - before - 1, end - 1), first);
    size_t best_length = common_length(text_line(old_text, line), text_line(new_text, best + 1));
    for (int i = first; i < end; i++) {
        size_t length = common_length(text_line(old_text, line), text_line(new_text, i + 1));
        if (length > best_length) {
            best = i;
            best_length = length;
        }
    }
    return MIN((unsigned)best + 1, new_count);
}
