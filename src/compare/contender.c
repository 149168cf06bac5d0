#include "compare/contender.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/words.h"
#include "build/architectures.h"
#include "compare/standin.h"
#include "git/commits.h"
#include "toolchain/trust.h"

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
                             .builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_unref),
                             .notes = words_new()};
    return contender;
}

static void ask_trust(Contender *contender, const char *source, GPtrArray *risks)
{
    question_clear(&contender->question);
    contender->question =
        (Question){.kind = ASK_TRUST, .source = g_strdup(source), .items = g_ptr_array_ref(risks)};
}

static bool check_build(const Build *build, const char *title, GError **error)
{
    const Diagnostic *cause = build_explain_no_sass(build);
    g_autofree char *line = cause ? diagnostic_format(cause) : NULL;
    if (cause && cause->path)
        return fail(error, "%s does not compile: %s", title, line);
    if (cause && strstr(cause->message, title))
        return fail(error, "%s", cause->message);
    if (cause)
        return fail(error, "%s: %s", title, cause->message);
    if (build->listing->is_cut_short)
        return fail(error, "the server cut the SASS of %s short, so it cannot be compared", title);
    return true;
}

static void take_build(Contender *contender, Build *build)
{
    g_ptr_array_add(contender->builds, build_ref(build));
    contender->build = contender->builds->pdata[0];
    const Recipe *recipe = build->recipe;
    for (unsigned i = 0; recipe && i < recipe->notes->len; i++)
        words_add_once(contender->notes, recipe->notes->pdata[i]);
    if (contender->revision && build->question.kind == ASK_TRUST)
        ask_trust(contender, build->question.source, build->question.items);
    if (contender->error || check_build(build, contender->title, &contender->error))
        return;
    if (recipe && build != contender->build)
        g_prefix_error(&contender->error, "for sm_%s, ", recipe->target.sass);
}

static void build_from(Contender *contender, Tree *tree, GCancellable *cancel)
{
    Job job = {.request = contender->request, .tree = tree, .cancel = cancel};
    g_autoptr(GPtrArray) builds = contender->takes_every_arch ? architectures_build(&job) : NULL;
    g_autoptr(Build) build = contender->takes_every_arch ? NULL : build_run(&job);
    for (unsigned i = 0; builds && i < builds->len; i++)
        take_build(contender, builds->pdata[i]);
    if (build)
        take_build(contender, build);
    if (!contender->build)
        g_set_error_literal(&contender->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled");
}

Contender *contender_of_build(Build *build, const char *title)
{
    Contender *contender = contender_new(NULL, NULL, title);
    take_build(contender, build);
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
    g_ptr_array_unref(contender->builds);
    question_clear(&contender->question);
    g_free(contender->state);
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

static bool may_run_filters(const char *config, GPtrArray *commands, void *data)
{
    Contender *contender = data;
    if (trust_is_agreed(config, commands, contender->request->trusts))
        return true;
    ask_trust(contender, config, commands);
    return false;
}

Revision *contender_open(Contender *contender, Repository *repository, const char *id)
{
    Revision *revision = revision_new(repository, id, contender->title);
    revision->checkout.may_run = may_run_filters;
    revision->checkout.data = contender;
    return revision;
}

char *revision_state(Repository *repository, const char *revision)
{
    if (!g_str_equal(revision, INDEX_REVISION))
        return repository_resolve(repository, revision, NULL);
    g_autofree char *index = repository_own_file(repository, "index");
    return file_stamp(index, NULL);
}

static void build_revision(Contender *contender, Repository *repository, GCancellable *cancel)
{
    bool is_index = g_str_equal(contender->revision, INDEX_REVISION);
    g_autofree char *id =
        is_index ? g_strdup(INDEX_REVISION)
                 : repository_resolve(repository, contender->revision, &contender->error);
    if (!id)
        return;
    contender->state = is_index ? revision_state(repository, id) : g_strdup(id);
    g_autoptr(Revision) revision = contender_open(contender, repository, id);
    build_from(contender, &revision->tree, cancel);
    const char *unfiltered = revision->checkout.warning;
    if (unfiltered && contender->error)
        g_prefix_error(&contender->error, "%s; ", unfiltered);
    else if (unfiltered)
        words_add(contender->notes, unfiltered);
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
            build_from(contender, stand_in ? &stand_in->tree : NULL, cancel);
        return;
    }
    g_autoptr(Repository) opened =
        repository ? NULL : repository_open(contender->request->file, cancel, &contender->error);
    if (repository || opened)
        build_revision(contender, repository ? repository : opened, cancel);
}

typedef struct {
    Contender *const *sides;
    GCancellable *cancels[SIDE_COUNT];
} BothSides;

static void build_side(unsigned side, void *data)
{
    const BothSides *both = data;
    Contender *contender = both->sides[side];
    contender_build(contender, NULL, both->cancels[side]);
    /* A mistyped revision should not have to wait for the other side's build. */
    if (side == OLD && contender && contender->error)
        g_cancellable_cancel(both->cancels[NEW]);
}

static void pass_on(GCancellable *outer G_GNUC_UNUSED, void *inner)
{
    g_cancellable_cancel(inner);
}

static void drop_shared_notes(GPtrArray *notes, GPtrArray *others)
{
    for (unsigned i = notes->len; i-- > 0;)
        if (g_ptr_array_find_with_equal_func(others, notes->pdata[i], g_str_equal, NULL))
            g_ptr_array_remove_index(notes, i);
}

void contenders_build(Contender *const sides[SIDE_COUNT], GCancellable *cancel)
{
    g_autoptr(GCancellable) second = g_cancellable_new();
    gulong link = cancel ? g_cancellable_connect(cancel, G_CALLBACK(pass_on), second, NULL) : 0;
    BothSides both = {.sides = sides, .cancels = {[OLD] = cancel, [NEW] = second}};
    pool_run(SIDE_COUNT, build_side, &both, NULL);
    g_cancellable_disconnect(cancel, link);
    if (sides[OLD] && sides[NEW] && !sides[OLD]->error)
        drop_shared_notes(sides[OLD]->notes, sides[NEW]->notes);
}
