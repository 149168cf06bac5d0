#include "ui/diff/choose.h"

#include "base/words.h"
#include "compare/history.h"
#include "toolchain/locate.h"
#include "ui/diff/screen.h"
#include "ui/setup/choosers.h"
#include "ui/setup/kernels.h"
#include "ui/widget/picker.h"
#include "ui/widget/prompt.h"

/* The values of the choices that are no revision. No name in git has a space at its start. */
#define PREVIOUS_SAVE " previous"
#define PINNED_BUILD " pinned"
#define OTHER_FLAGS " flags"
#define OTHER_ARCH " arch"
#define OTHER_TOOLKIT " toolkit"

static void open_spec(Viewer *viewer, DiffSpec spec)
{
    diff_open(viewer, &(DiffSource){.spec = spec}, NULL, NULL);
}

static void make_from_build(const Viewer *viewer, void *is_pinned, DiffTarget *sides[SIDE_COUNT])
{
    const LiveState *state = live_state(viewer->live);
    Build *previous = state->preview && state->good ? state->good : state->previous;
    sides[OLD] = is_pinned ? diff_target_of_build(viewer->pinned, "the pinned build")
                           : diff_target_of_build(previous, "the previous build");
}

void compare_with_revision(Viewer *viewer, const char *range)
{
    bool is_previous = g_str_equal(range, PREVIOUS_SAVE),
         is_pinned = g_str_equal(range, PINNED_BUILD);
    if (is_previous && !live_state(viewer->live)->previous) {
        viewer_say(viewer, "there has been only one build so far");
        return;
    }
    if (is_pinned && !viewer->pinned) {
        viewer_say(viewer, "no build is pinned; %s pins one",
                   keymap_hint(viewer->keymap, ACTION_PIN));
        return;
    }
    set_string(&viewer->revision, range);
    DiffSource source = {.spec.range = viewer->revision, .data = GINT_TO_POINTER(is_pinned)};
    if (is_previous || is_pinned)
        source.make = make_from_build;
    diff_open(viewer, &source, NULL, NULL);
}

void compare_with_mark(Viewer *viewer, Build *variant, const Kernel *kernel)
{
    Build *marked = viewer->marked.build;
    bool follows_saves =
        !viewer->marked.is_variant && !variant && g_str_equal(marked->file, viewer->request->file);
    DiffSpec spec = {.old_kernel = viewer->marked.name,
                     .new_kernel = kernel->name,
                     .builds = {follows_saves ? NULL : marked, variant}};
    diff_open(viewer, &(DiffSource){.spec = spec}, NULL, kernel->name);
    mark_clear(viewer);
}

void pin_build(Viewer *viewer)
{
    Build *build = live_state(viewer->live)->good;
    if (!build) {
        viewer_say(viewer, "there is no build to pin yet");
        return;
    }
    build_unref(viewer->pinned);
    viewer->pinned = build_ref(build);
    set_string(&viewer->revision, PINNED_BUILD);
    viewer_say(viewer, "pinned; %s now compares with this build",
               keymap_hint(viewer->keymap, ACTION_DIFF));
}

static void on_flags(Layer *layer, const char *text)
{
    g_auto(GStrv) words = words_parse(text, NULL);
    if (words)
        open_spec(layer->viewer, (DiffSpec){.old_flags = (char *)text});
    else
        prompt_open(layer, "a quote is not closed; the old side's flags: ", text, on_flags);
}

static void on_arch(Viewer *viewer, const char *arch)
{
    open_spec(viewer, (DiffSpec){.old_arch = (char *)arch});
}

static void on_toolkit(Viewer *viewer, const char *compiler)
{
    open_spec(viewer, (DiffSpec){.old_cuda = (char *)compiler});
}

static void find_toolkits(GPtrArray *items, const Request *request G_GNUC_UNUSED,
                          GCancellable *cancel G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) compilers = find_cuda_programs("nvcc");
    for (unsigned i = 0; i < compilers->len; i++) {
        g_autofree char *version = cuda_program_version(compilers->pdata[i], NULL);
        items_add(items, compilers->pdata[i], NULL, version);
    }
}

static void on_choice(Viewer *viewer, const char *value)
{
    static const PickerType architectures = {
        .title = "The old side's architecture", .choose = on_arch, .find = find_architectures};
    static const PickerType toolkits = {.title = "The old side's toolkit",
                                        .if_empty = "type a folder",
                                        .choose = on_toolkit,
                                        .find = find_toolkits,
                                        .typed_label = "this folder"};
    g_autofree char *flags = words_quote(viewer->request->flags);
    if (g_str_equal(value, OTHER_FLAGS))
        prompt_open(viewer_top(viewer), "the old side's flags: ", flags, on_flags);
    else if (g_str_equal(value, OTHER_ARCH))
        picker_open(viewer, &architectures, NULL);
    else if (g_str_equal(value, OTHER_TOOLKIT))
        picker_open(viewer, &toolkits, NULL);
    else
        compare_with_revision(viewer, value);
}

static void find_revisions(GPtrArray *items, const Request *request, GCancellable *cancel)
{
    g_autoptr(Repository) repository = repository_open(request->file, cancel, NULL);
    if (!repository)
        return;
    g_autoptr(History) history = history_new(request, "HEAD", HISTORY_DEFAULT_LIMIT, cancel, NULL);
    for (unsigned i = 0; history && i < history->rows->len; i++) {
        const Commit *commit = history_commit(history, i);
        g_autofree char *label =
            g_strdup_printf("%.*s %s", SHORT_ID_LENGTH, commit->id, commit->subject);
        g_autofree char *date = commit_date(commit);
        items_add(items, commit->id, label, date);
    }
    g_autoptr(GPtrArray) references = repository_references(repository);
    for (unsigned i = 0; i < references->len; i++)
        items_add(items, references->pdata[i], NULL, "branch or tag");
}

void choose_comparison(Viewer *viewer)
{
    static const PickerType type = {.title = "Compare with",
                                    .choose = on_choice,
                                    .find = find_revisions,
                                    .typed_label = "this revision or range"};
    GPtrArray *items = items_new();
    items_add(items, "HEAD", NULL, "the last commit");
    items_add(items, INDEX_REVISION, "the index", "what is staged");
    items_add(items, PREVIOUS_SAVE, "the previous save", NULL);
    items_add(items, PINNED_BUILD, "the pinned build", NULL);
    items_add(items, OTHER_FLAGS, "other flags…", NULL);
    items_add(items, OTHER_ARCH, "another architecture…", NULL);
    items_add(items, OTHER_TOOLKIT, "another toolkit…", NULL);
    picker_open(viewer, &type, items);
}
