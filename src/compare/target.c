#include "compare/target.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/words.h"
#include "git/commits.h"
#include "listing/names/names.h"
#include "listing/names/pattern.h"
#include "pipeline/architectures.h"
#include "toolchain/project/project.h"
#include "toolchain/project/trust.h"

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

DiffTarget *diff_target_new(const Request *request, const char *revision, const char *title)
{
    DiffTarget *target = g_new(DiffTarget, 1);
    *target = (DiffTarget){.revision = g_strdup(revision),
                           .title = title ? g_strdup(title) : title_of(revision),
                           .builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_unref),
                           .notes = words_new(),
                           .configurations = configurations_new()};
    target->request = request ? request_copy(request) : NULL;
    return target;
}

static void ask_trust(DiffTarget *target, const char *source, GPtrArray *risks)
{
    question_clear(&target->question);
    target->question =
        (Question){.kind = ASK_TRUST, .source = g_strdup(source), .items = g_ptr_array_ref(risks)};
}

static bool check_build(const Build *build, const char *title, GError **error)
{
    const Diagnostic *cause = build_explain_no_sass(build);
    g_autofree char *line = cause ? diagnostic_format(cause) : NULL;
    if (cause && cause->path)
        return fail(error, "%s does not compile: %s", title, line);
    /* That a revision lacks the file is said with the revision's name. */
    if (cause && !build->file)
        return fail(error, "%s", cause->message);
    if (cause)
        return fail(error, "%s: %s", title, cause->message);
    if (build->listing->is_cut_short)
        return fail(error, "the server cut the SASS of %s short, so it cannot be compared", title);
    return true;
}

static void take_build(DiffTarget *target, Build *build)
{
    g_ptr_array_add(target->builds, build_ref(build));
    target->build = target->builds->pdata[0];
    const Recipe *recipe = build->recipe;
    for (unsigned i = 0; recipe && i < recipe->notes->len; i++)
        words_add_once(target->notes, recipe->notes->pdata[i]);
    if (target->revision && build->question.kind == ASK_TRUST)
        ask_trust(target, build->question.source, build->question.items);
    if (target->error || target->wants_only_keys ||
        check_build(build, target->title, &target->error))
        return;
    if (recipe && build != target->build)
        g_prefix_error(&target->error, "for sm_%s, ", recipe->target.sass);
}

static void pass_on(GCancellable *outer G_GNUC_UNUSED, void *inner)
{
    g_cancellable_cancel(inner);
}

/* Returns a link for g_cancellable_disconnect. */
static gulong cancel_with(GCancellable *outer, GCancellable *inner)
{
    return outer ? g_cancellable_connect(outer, G_CALLBACK(pass_on), inner, NULL) : 0;
}

/* A kernel built alone enters no stage after preprocessing. */
static void refuse_whole_build(Stage stage, void *cancel)
{
    if (stage > STAGE_PREPROCESSING)
        g_cancellable_cancel(cancel);
}

static Build *build_alone(Job job, const char *symbol)
{
    GCancellable *outer = job.cancel;
    g_autoptr(GCancellable) inner = g_cancellable_new();
    gulong link = cancel_with(outer, inner);
    job.only_kernel = symbol;
    job.cancel = inner;
    job.observer = (Observer){.stage = refuse_whole_build, .data = inner};
    Build *build = build_run(&job);
    g_cancellable_disconnect(outer, link);
    return build;
}

static void build_from(DiffTarget *target, Tree *tree, GCancellable *cancel)
{
    Job job = {.request = target->request,
               .tree = tree,
               .cancel = cancel,
               .wants_only_keys = target->wants_only_keys,
               .preprocessed = target->preprocessed};
    if (target->takes_every_arch) {
        g_autoptr(GPtrArray) builds = architectures_build(&job);
        for (unsigned i = 0; builds && i < builds->len; i++)
            take_build(target, builds->pdata[i]);
    } else {
        g_autoptr(Build) build =
            target->only_kernel ? build_alone(job, target->only_kernel) : build_run(&job);
        if (build)
            take_build(target, build);
    }
    if (!target->build)
        g_set_error_literal(&target->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "cancelled");
}

DiffTarget *diff_target_of_build(Build *build, const char *title)
{
    DiffTarget *target = diff_target_new(NULL, NULL, title);
    take_build(target, build);
    return target;
}

void diff_target_free(DiffTarget *target)
{
    if (!target)
        return;
    request_free(target->request);
    g_free(target->revision);
    g_free(target->overlay_file);
    g_free(target->title);
    g_free(target->kernels[OLD]);
    g_free(target->kernels[NEW]);
    g_ptr_array_unref(target->builds);
    question_clear(&target->question);
    g_free(target->state);
    g_free(target->against);
    configurations_unref(target->configurations);
    g_clear_error(&target->error);
    g_ptr_array_unref(target->notes);
    g_free(target);
}

static void add_notes(DiffTarget *target, Revision *revision)
{
    const Listing *listing = target->build->listing;
    const char *path = sources_file(listing->sources, listing->main_file)->path;
    if (!g_str_equal(path, target->request->file))
        words_add_printf(target->notes, "in %s the file is %s", target->title,
                         path_for_display(path));

    g_autoptr(GString) borrowed = g_string_new("");
    unsigned count = 0;
    FOR_EACH_VALUE(const Input, input, target->build->inputs->all) {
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
        words_add_printf(target->notes, "%s takes untracked files from the working tree: %s",
                         target->title, borrowed->str);
}

static bool may_run_filters(const char *config, GPtrArray *commands, void *data)
{
    DiffTarget *target = data;
    if (trust_is_agreed(config, commands, target->request->trusts))
        return true;
    ask_trust(target, config, commands);
    return false;
}

Revision *diff_target_open(DiffTarget *target, Repository *repository, const char *id)
{
    Revision *revision = revision_new(repository, id, target->title);
    revision->checkout.may_run = may_run_filters;
    revision->checkout.data = target;
    return revision;
}

char *revision_state(Repository *repository, const char *revision)
{
    if (!g_str_equal(revision, INDEX_REVISION))
        return repository_resolve(repository, revision, NULL);
    g_autofree char *index = repository_own_file(repository, "index");
    return file_stamp(index, NULL);
}

void target_tree_clear(TargetTree *tree)
{
    overlay_free(tree->overlay);
    revision_free(tree->revision);
}

static void assume_flags(DiffTarget *target, const char *reason)
{
    target->assumes_flags = true;
    words_add_printf(target->notes, "%s is built with today's flags: %s", target->title, reason);
}

static void take_configuration(DiffTarget *target, const Configuration *configuration,
                               const char *root, TargetTree *tree)
{
    if (configuration->assumption)
        assume_flags(target, configuration->assumption);
    if (configuration->question.kind == ASK_TRUST)
        ask_trust(target, configuration->question.source, configuration->question.items);
    if (configuration->differs)
        target->stale_reason = configuration->stale_reason;
    if (!tree->tree && !configuration->files)
        return;
    tree->overlay = overlay_new(tree->tree, root, target->title);
    tree->tree = &tree->overlay->tree;
    if (!path_below(root, configuration->build_folder))
        tree->overlay->generated = g_strdup(configuration->build_folder);
    if (configuration->files) {
        g_hash_table_unref(tree->overlay->files);
        tree->overlay->files = g_hash_table_ref(configuration->files);
    }
}

static char *resolve_revision(Repository *repository, const char *revision, GError **error)
{
    if (g_str_equal(revision, INDEX_REVISION))
        return g_strdup(INDEX_REVISION);
    return repository_resolve(repository, revision, error);
}

/* A database that is out of date matters only against a revision with other build files. */
static const Configuration *configure_working_tree(DiffTarget *target, Repository *repository)
{
    g_autofree char *id = resolve_revision(repository, target->against, NULL);
    if (!id)
        return NULL;
    g_autoptr(Revision) other = diff_target_open(target, repository, id);
    const Configuration *theirs =
        configurations_get(target->configurations, target->request, repository, other);
    if (!theirs || !theirs->differs || !theirs->stale_reason)
        return NULL;
    return configurations_get(target->configurations, target->request, repository, NULL);
}

bool diff_target_open_tree(DiffTarget *target, Repository *repository, TargetTree *tree)
{
    const Configuration *configuration = NULL;
    if (target->revision) {
        g_autofree char *id = resolve_revision(repository, target->revision, &target->error);
        if (!id)
            return false;
        target->state = revision_state(repository, id);
        tree->revision = diff_target_open(target, repository, id);
        tree->tree = &tree->revision->tree;
        configuration =
            configurations_get(target->configurations, target->request, repository, tree->revision);
    } else if (target->against) {
        configuration = configure_working_tree(target, repository);
    }
    if (configuration)
        take_configuration(target, configuration, repository->root, tree);
    return true;
}

static void take_revision_notes(DiffTarget *target, Revision *revision)
{
    const char *unfiltered = revision->checkout.warning;
    if (unfiltered && target->error)
        g_prefix_error(&target->error, "%s; ", unfiltered);
    else if (unfiltered)
        words_add(target->notes, unfiltered);
    if (!target->error && !target->wants_only_keys)
        add_notes(target, revision);
    if (revision->error) {
        g_clear_error(&target->error);
        fail(&target->error, "cannot read %s: %s", target->title, revision->error->message);
    } else if (revision->warning) {
        words_add(target->notes, revision->warning);
    }
}

static void build_in_repository(DiffTarget *target, Repository *repository, GCancellable *cancel)
{
    const char *place = target->repository_root ? target->repository_root : target->request->file;
    g_autoptr(Repository) opened =
        repository ? NULL : repository_open(place, cancel, &target->error);
    if (opened)
        repository = opened;
    g_auto(TargetTree) tree = {0};
    if (!repository || !diff_target_open_tree(target, repository, &tree))
        return;
    build_from(target, tree.tree, cancel);
    if (tree.revision)
        take_revision_notes(target, tree.revision);
}

/* The working tree with other text in the place of one file, as git difftool hands it over. */
static void build_overlaid(DiffTarget *target, GCancellable *cancel)
{
    g_autoptr(GBytes) content =
        g_str_equal(target->overlay_file, "/dev/null")
            ? bytes_from_text("")
            : file_read(target->overlay_file, SOURCE_SIZE_LIMIT, &target->error);
    if (!content)
        return;
    g_autofree char *root = project_root(target->request->file);
    g_autoptr(Overlay) overlay = overlay_new(NULL, root, target->title);
    overlay_add(overlay, target->request->file, content);
    build_from(target, &overlay->tree, cancel);
}

void diff_target_build(DiffTarget *target, Repository *repository, GCancellable *cancel)
{
    if (!target || target->build || target->error || target->is_other_side)
        return;
    target->request->is_lazy = false;
    if (target->revision || target->against)
        build_in_repository(target, repository, cancel);
    else if (target->overlay_file)
        build_overlaid(target, cancel);
    else
        build_from(target, NULL, cancel);
}

typedef struct {
    DiffTarget *const *sides;
    GCancellable *cancels[SIDE_COUNT];
} BothSides;

static void build_side(unsigned side, void *data)
{
    const BothSides *both = data;
    DiffTarget *target = both->sides[side];
    diff_target_build(target, NULL, both->cancels[side]);
    /* A mistyped revision should not have to wait for the other side's build. */
    if (side == OLD && target && target->error)
        g_cancellable_cancel(both->cancels[NEW]);
}

void diff_targets_pair(DiffTarget *const sides[SIDE_COUNT], Configurations *configurations)
{
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side] || sides[side]->configurations == configurations)
            continue;
        configurations_unref(sides[side]->configurations);
        sides[side]->configurations = configurations_ref(configurations);
    }
    if (sides[OLD] && sides[NEW] && !sides[NEW]->revision)
        set_string(&sides[NEW]->against, sides[OLD]->revision);
}

static const Kernel *chosen_kernel(const Listing *listing, const char *pattern, GError **error)
{
    enum { NAMES_TO_LIST = 6 };
    g_autoptr(GPtrArray) kernels = pattern_select(pattern, listing, error);
    if (!kernels)
        return NULL;
    if (kernels->len == 1)
        return kernels->pdata[0];
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    FOR_EACH(const Kernel, kernel, kernels)
        g_ptr_array_add(labels, kernel->label);
    g_autofree char *list = names_join(labels, NAMES_TO_LIST);
    return fail_null(error, "%u kernels match, and one is needed: %s", kernels->len, list);
}

static void check_chosen_kernels(DiffTarget *const sides[SIDE_COUNT])
{
    if (sides[OLD]->is_other_side && !sides[NEW]->error)
        FOR_EACH(Build, build, sides[NEW]->builds)
            take_build(sides[OLD], build);
    for (int side = OLD; side <= NEW; side++) {
        DiffTarget *target = sides[side];
        for (unsigned i = 0; !target->error && i < target->builds->len; i++) {
            const Build *build = target->builds->pdata[i];
            if (!chosen_kernel(build->listing, sides[OLD]->kernels[side], &target->error))
                g_prefix_error(&target->error, "%s: ", side == OLD ? "--old-kernel" : "--kernel");
        }
    }
}

void diff_targets_build(DiffTarget *const sides[SIDE_COUNT], GCancellable *cancel)
{
    bool is_live = sides[NEW] && sides[NEW]->build;
    if (sides[OLD])
        diff_targets_pair(sides, sides[OLD]->configurations);
    g_autoptr(GCancellable) second = g_cancellable_new();
    gulong link = cancel_with(cancel, second);
    BothSides both = {.sides = sides, .cancels = {[OLD] = cancel, [NEW] = second}};
    pool_run(SIDE_COUNT, build_side, &both, NULL);
    g_cancellable_disconnect(cancel, link);
    if (!sides[OLD] || !sides[NEW] || sides[OLD]->error)
        return;
    if (sides[OLD]->kernels[OLD])
        check_chosen_kernels(sides);
    if (is_live && sides[OLD]->stale_reason)
        assume_flags(sides[NEW], sides[OLD]->stale_reason);
    for (unsigned i = sides[OLD]->notes->len; i-- > 0;)
        if (words_contain(sides[NEW]->notes, sides[OLD]->notes->pdata[i]))
            g_ptr_array_remove_index(sides[OLD]->notes, i);
}

bool diff_targets_are_built(DiffTarget *const sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++)
        if (sides[side] && (sides[side]->error || !sides[side]->build))
            return false;
    return true;
}

Diff *diff_targets_compare(DiffTarget *const sides[SIDE_COUNT])
{
    g_autoptr(Listing) nothing = listing_new("", "/");
    Listing *listings[SIDE_COUNT];
    for (int side = OLD; side <= NEW; side++)
        listings[side] = sides[side] && !sides[side]->error ? sides[side]->build->listing : nothing;
    if (!sides[OLD] || !sides[OLD]->kernels[OLD])
        return diff_new(listings[OLD], listings[NEW]);
    const Kernel *kernels[SIDE_COUNT];
    for (int side = OLD; side <= NEW; side++)
        kernels[side] = chosen_kernel(listings[side], sides[OLD]->kernels[side], NULL);
    return diff_of_two(listings, kernels);
}

GPtrArray *diff_targets_unseen(DiffTarget *const sides[SIDE_COUNT])
{
    GPtrArray *unseen = words_new();
    for (int side = OLD; side <= NEW; side++) {
        if (!sides[side] || sides[side]->error)
            continue;
        g_autoptr(GPtrArray) others = architectures_others(sides[side]->build->recipe);
        FOR_EACH(const char, arch, others)
            words_add_once(unseen, arch);
    }
    return unseen;
}
