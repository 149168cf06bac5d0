#include "pipeline/frontend/triton/imports.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

enum { MOST_FILES = 500 };

typedef struct {
    const char *script;
    Tree *tree;
    Inputs *inputs;
    json_t *texts;
} Gatherer;

static void gather(const Gatherer *gatherer, const char *path);

/* "a.b" may be a/__init__.py, and a/b.py or a/b/__init__.py. */
static void gather_module(const Gatherer *gatherer, const char *folder, const char *module)
{
    g_autoptr(GString) stem = g_string_new(folder);
    g_auto(GStrv) parts = g_strsplit(module, ".", -1);
    for (char **part = parts; *part; part++) {
        if (!**part)
            continue;
        g_string_append_printf(stem, "/%s", *part);
        for (const char *const *ending = WORDS("/__init__.py", ".py"); *ending; ending++) {
            g_autofree char *path = g_strconcat(stem->str, *ending, NULL);
            if (tree_has_file(gatherer->tree, path))
                gather(gatherer, path);
        }
    }
}

static void gather_import(const Gatherer *gatherer, const char *importer, const char *module)
{
    size_t dots = strspn(module, ".");
    g_autofree char *folder = g_strdup(dots ? importer : gatherer->script);
    for (size_t i = 0; i < MAX(dots, 1); i++)
        take_string(&folder, g_path_get_dirname(folder));
    gather_module(gatherer, folder, module);
    /* The script may be part of a package. */
    while (!dots && !g_str_equal(folder, "/")) {
        g_autofree char *package = g_build_filename(folder, "__init__.py", NULL);
        if (!tree_has_file(gatherer->tree, package))
            break;
        gather(gatherer, package);
        take_string(&folder, g_path_get_dirname(folder));
        gather_module(gatherer, folder, module);
    }
}

static void gather(const Gatherer *gatherer, const char *path)
{
    if (json_object_get(gatherer->texts, path) || json_object_size(gatherer->texts) >= MOST_FILES)
        return;
    g_autoptr(GBytes) content = inputs_add(gatherer->inputs, gatherer->tree, path, INPUT_PROJECT);
    g_autoptr(Text) text = text_new(content);
    g_autoptr(GString) lines = g_string_new("");
    for (unsigned line = 1; line <= text_line_count(text); line++)
        g_string_append_printf(lines, "%s\n", text_line(text, line));
    if (!content || json_object_set_new(gatherer->texts, path, json_text(lines->str)) != 0)
        return;
    g_autoptr(GRegex) pattern = g_regex_new(
        "^\\s*(?:from +([\\w.]+) +)?import +(\\([^)]*|[^#;\n]*)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, lines->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_auto(GStrv) names = g_strsplit_set(parts[2], "(, \n", -1);
        const char *joint = *parts[1] && !g_str_has_suffix(parts[1], ".") ? "." : "";
        for (char **name = names; *name; name++) {
            g_autofree char *module = g_strconcat(parts[1], joint, *name, NULL);
            if (**name)
                gather_import(gatherer, path, module);
        }
    }
}

void imports_gather(const char *path, const char *script, Tree *tree, Inputs *inputs, json_t *texts)
{
    gather(&(Gatherer){script, tree, inputs, texts}, path);
}
