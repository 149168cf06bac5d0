#include "pipeline/shortcut/splice.h"

#include "base/file.h"
#include "base/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a number can follow. Helpers are the slow paths of division and the like. */
typedef enum { LABEL, HELPER, PTX_LINE, MARK_COUNT } Mark;
static const char *const marks[MARK_COUNT] = {".L_x_", "$__internal_", "_ptx_txt\", line "};

typedef struct {
    unsigned first, count;
} Range;

typedef struct {
    const SassText *whole;
    const char *start, *end;
    Range targets, helpers;
} Section;

/* nvdisasm numbers the targets of all branches first, and then other labels, such as the targets in
 * jump tables. */
struct SassText {
    GHashTable *sections; /* by name */
    size_t size;
    unsigned target_count, helper_count;
    bool has_helpers_in_order;
};

/* Just after the next mark, or NULL. */
static const char *find_after(const char *at, const char *end, const char *mark)
{
    const char *found = memmem(at, end - at, mark, strlen(mark));
    return found ? found + strlen(mark) : NULL;
}

/* The numbers after a mark. If there are none, the range is empty and begins at `first`. */
static Range find_range(const Section *section, const char *mark, unsigned first)
{
    unsigned least = UINT_MAX, most = 0;
    for (const char *at = section->start; (at = find_after(at, section->end, mark));) {
        unsigned number = (unsigned)strtoul(at, NULL, 10);
        least = MIN(least, number);
        most = MAX(most, number);
    }
    return least <= most ? (Range){least, most - least + 1} : (Range){first, 0};
}

/* The start of the next line that opens a code section; `end` if there is none. */
static const char *find_section(const char *at, const char *end, const char **name)
{
    for (; (at = find_after(at, end, ".section"));) {
        *name = at + 1;
        if (g_ascii_isspace(*at) && after_prefix(*name, ".text."))
            return at - strlen(" .section");
    }
    return end;
}

SassText *sass_text_new(GBytes *text)
{
    g_autoptr(SassText) sass = g_new(SassText, 1);
    *sass = (SassText){.sections = string_table_new(g_free),
                       .size = text ? g_bytes_get_size(text) : 0,
                       .has_helpers_in_order = true};
    const char *end = bytes_text(text) + sass->size, *name = NULL;
    for (const char *at = find_section(end - sass->size, end, &name); at < end;) {
        Section *section = g_new(Section, 1);
        g_hash_table_insert(sass->sections, g_strndup(name, strcspn(name, ",\n")), section);
        *section = (Section){.whole = sass, .start = at, .end = find_section(name, end, &name)};
        section->targets = find_range(section, "`(.L_x_", sass->target_count);
        section->helpers = find_range(section, marks[HELPER], sass->helper_count);
        if (section->targets.first != sass->target_count)
            return NULL;
        sass->has_helpers_in_order &= section->helpers.first == sass->helper_count;
        sass->target_count += section->targets.count;
        sass->helper_count += section->helpers.count;
        at = section->end;
    }
    return g_steal_pointer(&sass);
}

void sass_text_free(SassText *sass)
{
    g_hash_table_unref(sass->sections);
    g_free(sass);
}

bool sass_text_mentions(const SassText *sass, const char *name, const char *words)
{
    const Section *section = g_hash_table_lookup(sass->sections, name);
    return section && find_after(section->start, section->end, words);
}

typedef struct {
    GString *out;
    const SassText *base;
    const GArray *moved_lines;
    unsigned target_count;     /* of the result */
    unsigned targets, helpers; /* written so far */
} Splicer;

/* False for a line that has no place. */
static bool renumber(const Splicer *splicer, const Section *section, Mark mark, unsigned *number)
{
    const GArray *lines = splicer->moved_lines;
    if (mark == LABEL && *number < section->whole->target_count) {
        *number += splicer->targets - section->targets.first;
    } else if (mark == LABEL) {
        *number += splicer->target_count - section->whole->target_count;
    } else if (mark == HELPER && lines) {
        *number += splicer->helpers - section->helpers.first;
    } else if (mark == PTX_LINE && lines && section->whole == splicer->base && *number) {
        *number = *number < lines->len ? g_array_index(lines, uint32_t, *number) : 0;
        return *number != 0;
    }
    return true;
}

static bool copy_section(Splicer *splicer, const Section *section)
{
    const char *at = section->start, *next[MARK_COUNT];
    for (Mark mark = 0; mark < MARK_COUNT; mark++)
        next[mark] = find_after(at, section->end, marks[mark]);
    for (;;) {
        Mark first = 0;
        for (Mark mark = 1; mark < MARK_COUNT; mark++)
            if (next[mark] && (!next[first] || next[mark] < next[first]))
                first = mark;
        if (!next[first])
            break;
        g_string_append_len(splicer->out, at, next[first] - at);
        unsigned number = (unsigned)strtoul(next[first], (char **)&at, 10);
        if (!renumber(splicer, section, first, &number))
            return false;
        char digits[16];
        g_string_append_len(splicer->out, digits, snprintf(digits, sizeof digits, "%u", number));
        next[first] = find_after(at, section->end, marks[first]);
    }
    g_string_append_len(splicer->out, at, section->end - at);
    splicer->targets += section->targets.count;
    splicer->helpers += section->helpers.count;
    return true;
}

GBytes *sass_splice(const Cubin *cubin, const SassText *base, const SassText *patch,
                    const GArray *moved_lines)
{
    if (moved_lines && !(base->has_helpers_in_order && patch->has_helpers_in_order))
        return NULL;
    g_autoptr(GString) out = g_string_sized_new(base->size + patch->size);
    Splicer splicer = {.out = out, .base = base, .moved_lines = moved_lines};
    g_autoptr(GPtrArray) sections = g_ptr_array_new();
    FOR_EACH_VALUE(const CubinSection, code, cubin->sections) {
        if (!after_prefix(code->name, ".text."))
            continue;
        Section *section = g_hash_table_lookup(patch->sections, code->name);
        if (!section && !(section = g_hash_table_lookup(base->sections, code->name)))
            return NULL;
        g_ptr_array_add(sections, section);
        splicer.target_count += section->targets.count;
    }
    FOR_EACH(const Section, section, sections)
        if (!copy_section(&splicer, section))
            return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
