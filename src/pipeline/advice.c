#include "pipeline/advice.h"

#include "base/path.h"
#include "base/words.h"
#include "listing/names/names.h"
#include "toolchain/project/project.h"

#include <string.h>

enum { FOLDERS_TO_SUGGEST = 3 };

static void template_free(void *pointer)
{
    Template *template = pointer;
    g_free(template->name);
    g_free(template->parameters);
    g_free(template);
}

static char *without_comments(const Text *text)
{
    g_autoptr(GString) joined = g_string_new("");
    for (unsigned line = 1; line <= text_line_count(text); line++)
        g_string_append_printf(joined, "%s\n", text_line(text, line));
    g_autoptr(GRegex) comment =
        g_regex_new("//[^\n]*|/\\*.*?\\*/", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    char *code = g_regex_replace_literal(comment, joined->str, -1, 0, " ", 0, NULL);
    return code ? code : g_strdup("");
}

GPtrArray *advice_idle_templates(const Listing *listing)
{
    GPtrArray *templates = g_ptr_array_new_with_free_func(template_free);
    g_autofree char *code =
        without_comments(sources_file(listing->sources, listing->main_file)->text);
    if (!strstr(code, "template"))
        return templates;
    g_autoptr(GHashTable) known = string_table_new(NULL);
    for (unsigned i = 0; i < listing->kernels->len; i++) {
        g_autofree char *name = name_short(listing_kernel(listing, i)->symbol);
        g_hash_table_add(known, g_strndup(name, strcspn(name, "<")));
    }
    /* The name is the first word before a parenthesis that is not an attribute. */
    g_autoptr(GRegex) pattern = g_regex_new(
        "\\btemplate\\s*<([^;{}]{1,2000}?)>[\\s\\w]{0,80}?\\b__global__\\b(?:\\s|void\\b|__\\w+__"
        "\\s*(\\((?:[^()]|(?2))*+\\))?|\\w+\\b(?!\\s*\\())*+(\\w+)\\s*\\(",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (!g_hash_table_add(known, g_strdup(parts[3])))
            continue;
        GString *parameters = g_string_new("");
        append_squeezed(parameters, g_strdelimit(parts[1], "\n", ' '));
        Template *template = g_new(Template, 1);
        *template = (Template){g_strdup(parts[3]), g_string_free(parameters, FALSE)};
        g_ptr_array_add(templates, template);
    }
    return templates;
}

GPtrArray *advice_proposals(const GPtrArray *instances)
{
    GPtrArray *templates = g_ptr_array_new_with_free_func(template_free);
    FOR_EACH(const char, instance, instances) {
        size_t length = strcspn(instance, "<");
        Template *template = g_new(Template, 1);
        *template = (Template){.name = g_strndup(instance, length),
                               .parameters =
                                   g_strndup(instance + length + 1, strlen(instance) - length - 2),
                               .is_proposal = true};
        g_ptr_array_add(templates, template);
    }
    return templates;
}

void advice_suggest_folders(Build *build)
{
    const Diagnostic *first = build_first_error(build);
    g_autofree char *line = first ? g_strconcat("fatal error: ", first->message, NULL) : NULL;
    g_autofree char *name = line && first->path ? missing_header(line) : NULL;
    if (!name)
        return;
    g_autoptr(GPtrArray) found = project_find_header(build->file, name);
    for (unsigned i = 0; i < MIN(found->len, FOLDERS_TO_SUGGEST); i++) {
        g_autofree char *folder =
            g_strndup(found->pdata[i], strlen(found->pdata[i]) - strlen(name) - 1);
        g_autofree char *here = path_resolve(".", NULL);
        g_autofree char *flag =
            g_strconcat("-I", g_str_equal(folder, here) ? "." : path_for_display(folder), NULL);
        g_autofree char *quoted = word_quote(flag);
        build_say(build, SEVERITY_NOTE, "the flag %s would find %s", quoted, name);
    }
}

char *advice_no_kernel(const Build *build)
{
    const char *file = path_for_display(build->file);
    if (listing_has_entry(build->listing))
        return NULL;
    if (build->listing->kernels->len)
        return g_strdup_printf("%s has no kernel; showing its device functions", file);
    if (build->recipe->python && !build->templates->len)
        return g_strdup_printf(
            "%s defines no kernel with @triton.jit at its top level; for another "
            "compiler, give --build and --artifact",
            file);
    if (build->recipe->python)
        return g_strdup_printf("%s has no kernel that is specialised; run it once on a GPU with "
                               "cupane run, or give --instantiate",
                               file);
    if (build->templates->len)
        return g_strdup_printf("%s has no kernel until a template is instantiated", file);
    return g_strdup_printf(
        "%s has no kernel; if it is a template, give its arguments with --instantiate 'name<...>'",
        file);
}
