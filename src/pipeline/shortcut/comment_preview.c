#include "pipeline/shortcut/comment_preview.h"

#include "base/file.h"
#include "base/words.h"
#include "pipeline/shortcut/moves.h"

#include <string.h>

typedef struct {
    const Text *text;
    unsigned line;
    bool in_comment;
    GString *code;
} Cursor;

static void read_code(Cursor *cursor)
{
    g_string_truncate(cursor->code, 0);
    char quote = 0;
    for (const char *at = text_line(cursor->text, cursor->line); *at; at++) {
        if (!quote && after_prefix(at, cursor->in_comment ? "*/" : "/*")) {
            cursor->in_comment = !cursor->in_comment;
            at++;
        } else if (!cursor->in_comment) {
            /* A backslash would draw the next line into the comment. */
            if (!quote && after_prefix(at, "//") && !g_str_has_suffix(at, "\\"))
                break;
            g_string_append_c(cursor->code, *at);
            if (quote && *at == '\\' && at[1])
                g_string_append_c(cursor->code, *++at);
            else if (*at == quote)
                quote = 0;
            else if (!quote && (*at == '"' || *at == '\''))
                quote = *at;
        }
    }
    g_strstrip(cursor->code->str);
}

/* To the next line with code. */
static bool advance(Cursor *cursor)
{
    while (cursor->line++ < text_line_count(cursor->text)) {
        read_code(cursor);
        if (*cursor->code->str)
            return true;
    }
    return false;
}

static bool has_same_code(const Text *old_text, const Text *new_text, GArray *lines)
{
    g_autoptr(GString) old_code = g_string_new("");
    g_autoptr(GString) new_code = g_string_new("");
    Cursor before = {.text = old_text, .code = old_code},
           after = {.text = new_text, .code = new_code};
    while (advance(&before)) {
        /* In a raw string, comments and blank lines are data. */
        if (strstr(old_code->str, "R\"") &&
            g_regex_match_simple("\\b(u8|[uUL])?R\"", old_code->str, 0, 0))
            return false;
        /* What follows a #line is numbered from there. */
        if (!advance(&after) || !g_str_equal(old_code->str, new_code->str) ||
            (*old_code->str == '#' &&
             g_regex_match_simple("^#\\s*(line\\b|[0-9])", old_code->str, 0, 0)))
            return false;
        moves_record(lines, before.line, after.line);
    }
    return !advance(&after);
}

static void load_source(SourceFile *file, void *data)
{
    const Sources *saved = data;
    int index = sources_find_file(saved, file->path);
    if (index != NO_FILE) {
        file->text = text_ref(sources_file(saved, (uint32_t)index)->text);
        file->in_project = sources_file(saved, (uint32_t)index)->in_project;
    }
}

/* Fills `saved` with the files as they are now. False unless comments, and only they, changed. */
static bool find_moves(const Sources *built, Sources *saved, Moves *moves)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < built->files->len; i++) {
        const SourceFile *before = sources_file(built, i);
        SourceFile *after = sources_file(saved, sources_add_file(saved, before->path));
        g_autoptr(GBytes) content =
            before->in_project ? file_read(before->path, SOURCE_SIZE_LIMIT, NULL) : NULL;
        after->text = content ? text_new(content) : text_ref(before->text);
        after->in_project = before->in_project;
        GArray *lines = moves_of_file(moves, before->path);
        if (!content || text_equal(before->text, after->text))
            continue;
        if (!has_same_code(before->text, after->text, lines))
            return false;
        has_changed = true;
    }
    return has_changed;
}

Listing *comment_preview(const Listing *built, const Products *products, const Recipe *recipe)
{
    g_autoptr(Sources) saved = sources_new(NULL);
    g_autoptr(GHashTable) moves = moves_new();
    if (!find_moves(built->sources, saved, moves))
        return NULL;
    g_autoptr(GBytes) ptx = move_ptx(bytes_text(products->ptx), moves);
    Products moved = *products;
    moved.ptx = ptx;
    g_autoptr(Listing) listing = listing_new(built->arch, recipe->directory);
    if (!ptx || !listing_add_module(listing, &moved, NULL))
        return NULL;
    sources_add_file(listing->sources, recipe->unit);
    listing_finish(listing, sources_file(built->sources, built->main_file)->path, load_source,
                   saved);
    return g_steal_pointer(&listing);
}
