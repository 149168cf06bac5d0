#include "compare/contender.h"

#include "base/path.h"
#include "base/words.h"
#include "compare/standin.h"
#include "git/commits.h"
#include "git/revision.h"
#include "toolchain/command.h"

#include <string.h>

enum { FILES_TO_NAME = 5 };

static char *title_of(const char *revision)
{
    if (!revision)
        return g_strdup(WORKING_TREE_TITLE);
    if (g_str_equal(revision, INDEX_REVISION))
        return g_strdup("the index");
    if (strstr(revision, "..."))
        return g_strconcat("the merge base of ", revision, NULL);
    bool is_id =
        strlen(revision) >= GIT_OID_HEXSZ && !revision[strspn(revision, "0123456789abcdef")];
    return g_strndup(revision, is_id ? SHORT_ID_LENGTH : strlen(revision));
}

Contender *contender_new(const Request *request, const char *revision, const char *title)
{
    Contender *contender = g_new(Contender, 1);
    *contender = (Contender){.request = request ? request_copy(request) : NULL,
                             .revision = g_strdup(revision),
                             .title = title ? g_strdup(title) : title_of(revision),
                             .notes = words_new()};
    return contender;
}

static void take_build(Contender *contender, Build *build)
{
    contender->build = build;
    if (!build) {
        g_set_error_literal(&contender->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled");
        return;
    }
    for (unsigned i = 0; build->recipe && (!contender->revision || build->recipe->server) &&
                         i < build->recipe->notes->len;
         i++)
        words_add(contender->notes, build->recipe->notes->pdata[i]);
    const Diagnostic *cause = build_explain_no_sass(build);
    g_autofree char *line = cause ? diagnostic_format(cause) : NULL;
    if (cause && cause->path)
        fail(&contender->error, "%s does not compile: %s", contender->title, line);
    else if (cause)
        fail(&contender->error, "%s%s%s",
             strstr(cause->message, contender->title) ? "" : contender->title,
             strstr(cause->message, contender->title) ? "" : ": ", cause->message);
    else if (build->listing->is_cut_short)
        fail(&contender->error, "the server cut the SASS of %s short, so it cannot be compared",
             contender->title);
}

Contender *contender_of_build(Build *build, const char *title)
{
    Contender *contender = contender_new(NULL, NULL, title);
    take_build(contender, build_ref(build));
    return contender;
}

void contender_free(Contender *contender)
{
    if (!contender)
        return;
    request_free(contender->request);
    g_free(contender->revision);
    g_free(contender->stand_in);
    g_free(contender->title);
    build_unref(contender->build);
    g_clear_error(&contender->error);
    g_ptr_array_unref(contender->notes);
    g_free(contender);
}

static void add_notes(Contender *contender, Revision *revision)
{
    const Listing *listing = contender->build->listing;
    const char *path = sources_file(listing->sources, listing->main_file)->path;
    if (!g_str_equal(path, contender->request->file))
        words_add_printf(contender->notes, "in %s the file is %s", contender->title,
                         path_for_display(path));

    const Inputs *inputs = contender->build->inputs;
    g_autoptr(GString) borrowed = g_string_new("");
    unsigned count = 0;
    for (unsigned i = 0; i < inputs->all->len; i++) {
        const Input *input = inputs_at(inputs, i);
        if (input->kind < INPUT_SYSTEM && revision_borrows(revision, input->path) &&
            count++ < FILES_TO_NAME) {
            g_autofree char *normal = path_normalise(input->path, NULL);
            g_string_append_printf(borrowed, "%s%s", count > 1 ? ", " : "",
                                   path_for_display(normal));
        }
    }
    if (count > FILES_TO_NAME)
        g_string_append_printf(borrowed, " and %u more", count - FILES_TO_NAME);
    if (count)
        words_add_printf(contender->notes, "%s takes untracked files from the working tree: %s",
                         contender->title, borrowed->str);
}

static void build_revision(Contender *contender, Repository *repository, GCancellable *cancel)
{
    g_autofree char *id =
        g_str_equal(contender->revision, INDEX_REVISION)
            ? g_strdup(INDEX_REVISION)
            : repository_resolve(repository, contender->revision, &contender->error);
    if (!id)
        return;
    g_autoptr(Revision) revision = revision_new(repository, id, contender->title);
    take_build(contender,
               build_run(&(Job){
                   .request = contender->request, .tree = &revision->tree, .cancel = cancel}));
    if (!contender->error)
        add_notes(contender, revision);
    if (revision->error) {
        g_clear_error(&contender->error);
        fail(&contender->error, "cannot read %s: %s", contender->title, revision->error->message);
    } else if (revision->warning) {
        words_add(contender->notes, revision->warning);
    }
}

void contender_build(Contender *contender, Repository *repository, GCancellable *cancel)
{
    if (!contender || contender->build || contender->error)
        return;
    contender->request->is_lazy = false;
    if (!contender->revision) {
        g_autoptr(StandIn) stand_in =
            contender->stand_in ? stand_in_new(contender->request->file, contender->stand_in,
                                               contender->title, &contender->error)
                                : NULL;
        if (!contender->error)
            take_build(contender, build_run(&(Job){.request = contender->request,
                                                   .tree = stand_in ? &stand_in->tree : NULL,
                                                   .cancel = cancel}));
        return;
    }
    g_autoptr(Repository) opened =
        repository ? NULL : repository_open(contender->request->file, cancel, &contender->error);
    if (repository || opened)
        build_revision(contender, repository ? repository : opened, cancel);
}

typedef struct {
    Contender *contender;
    GCancellable *cancel;
} Errand;

static void *run_errand(void *data)
{
    const Errand *errand = data;
    contender_build(errand->contender, NULL, errand->cancel);
    return NULL;
}

static void pass_on(GCancellable *outer G_GNUC_UNUSED, void *inner)
{
    g_cancellable_cancel(inner);
}

void contenders_build(Contender *const sides[SIDE_COUNT], GCancellable *cancel)
{
    /* A mistyped revision should not have to wait for the other side's build. */
    g_autoptr(GCancellable) second = g_cancellable_new();
    gulong link = cancel ? g_cancellable_connect(cancel, G_CALLBACK(pass_on), second, NULL) : 0;
    Errand errand = {sides[NEW], second};
    GThread *thread = g_thread_new("contender", run_errand, &errand);
    contender_build(sides[OLD], NULL, cancel);
    if (sides[OLD] && sides[OLD]->error)
        g_cancellable_cancel(second);
    g_thread_join(thread);
    g_cancellable_disconnect(cancel, link);
}

void split_range(const char *range, char *revisions[SIDE_COUNT])
{
    /* ":/text" searches the messages, and the text may have dots. */
    const char *dots = *range == ':' ? NULL : strstr(range, "..");
    bool from_merge_base = dots && dots[2] == '.';
    const char *end = dots ? dots + 2 + from_merge_base : NULL;
    revisions[OLD] = !dots || from_merge_base ? g_strdup(range)
                     : dots > range           ? g_strndup(range, dots - range)
                                              : g_strdup("HEAD");
    revisions[NEW] = end ? g_strdup(*end ? end : "HEAD") : NULL;
}

char *contender_describe_flags(const Contender *contender)
{
    const Recipe *recipe = contender->build->recipe;
    g_auto(GStrv) words = words_to_strv(recipe->flags.words);
    g_autofree char *flags = words_quote(words);
    g_autofree char *toolkit = recipe_toolkit_name(recipe);
    if (recipe->artifact)
        return g_strdup(contender->build->listing->arch);
    return g_strdup_printf("%s, %s, %s", contender->build->listing->arch, toolkit,
                           *flags ? flags : "no flags");
}
