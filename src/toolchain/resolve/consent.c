/* Asks for trust before a project's files may run programs. */
#include "base/path.h"
#include "base/words.h"
#include "toolchain/flags/risks.h"
#include "toolchain/project/trust.h"
#include "toolchain/resolve/resolver.h"

static bool ask_trust(const Resolver *resolver, const char *path, const Risks *risks,
                      GError **error)
{
    if (!risks->items->len || trust_is_agreed(path, risks->items, resolver->request->trusts))
        return true;
    /* An answer to the question records the items as they were shown. */
    g_autoptr(GPtrArray) shown = risks_describe(risks);
    if (trust_is_agreed(path, shown, false))
        return true;
    if (resolver->question)
        *resolver->question = (Question){
            .kind = ASK_TRUST, .source = g_strdup(path), .items = g_ptr_array_ref(shown)};
    g_autofree char *list = words_join(shown, "; ");
    return fail(error,
                "%s may not be your own, and can run programs or write files with: %s\n"
                "If you trust it, say so once with --trust.",
                path_for_display(path), list);
}

/* What the user typed is their own, but an option file that they name may not be. */
bool check_option_files(const Resolver *resolver, char **words, const char *folder, GError **error)
{
    g_auto(Risks) risks = risks_begin(resolver->request->file);
    g_autoptr(GPtrArray) paths = words_new();
    FlagFiles files = {.directory = folder, .tree = &resolver->snapshot->tree, .paths = paths};
    if (!risks_add_flags(&risks, words, true, &files, error))
        return false;
    return !paths->len || ask_trust(resolver, paths->pdata[0], &risks, error);
}

bool check_project(const Resolver *resolver, GError **error)
{
    const Project *project = resolver->project;
    if (!project->path)
        return true;
    g_auto(Risks) risks = risks_begin(resolver->request->file);
    risks_add_compiler(&risks, project->cuda);
    risks_add_compiler(&risks, project->compiler);
    if (project->build)
        words_add(risks.items, project->build);
    FlagFiles files = {.directory = project->folder, .tree = &resolver->snapshot->tree};
    if (!risks_add_flags(&risks, project->flags, false, &files, error))
        return fail_prefixed(error, "%s: ", path_for_display(project->path));
    return ask_trust(resolver, project->path, &risks, error);
}

bool check_own_code(const Resolver *resolver, const char *what, GError **error)
{
    g_auto(Risks) risks = risks_begin(resolver->request->file);
    words_add_printf(risks.items, "%s%s", what,
                     resolver->snapshot->source ? ", in any revision" : "");
    g_autofree char *root = project_root(resolver->request->file);
    return ask_trust(resolver, root, &risks, error);
}

bool check_entry(const Resolver *resolver, const Unit *unit, const Entry *entry, GError **error)
{
    g_auto(Risks) risks = risks_begin(resolver->request->file);
    g_autofree char *compiler = entry_compiler(entry);
    risks_add_compiler(&risks, compiler);
    g_autofree char *folder = path_resolve(entry->directory, NULL);
    FlagFiles files = {.directory = folder, .tree = &resolver->snapshot->tree};
    if (!risks_add_flags(&risks, entry->flags, false, &files, error)) {
        g_prefix_error(error, "%s: ", path_for_display(unit->database));
        if (!g_file_test(entry->directory, G_FILE_TEST_IS_DIR))
            error_add_remedy(error, "generate the database again here, or pass --no-database");
        return false;
    }
    g_autofree char *real = path_resolve(unit->database, NULL);
    return ask_trust(resolver, real, &risks, error);
}
