#include "ui/setup/setup.h"

#include "base/path.h"
#include "base/words.h"
#include "listing/names/labels.h"
#include "listing/names/names.h"
#include "listing/names/pattern.h"
#include "pipeline/advice.h"
#include "sweep/braces.h"
#include "toolchain/filetype.h"
#include "toolchain/project/trust.h"
#include "toolchain/project/unit.h"
#include "ui/widget/picker.h"
#include "ui/widget/prompt.h"

#include <string.h>

static void on_unit(Viewer *viewer, const char *value)
{
    /* A source is a path; an entry is its number. */
    if (g_path_is_absolute(value))
        set_string(&viewer->request->unit, value);
    set_string(&viewer->request->entry, g_path_is_absolute(value) ? NULL : value);
    viewer_rebuild(viewer);
}

static void add_units(GPtrArray *items, const GPtrArray *units, const char *header)
{
    for (unsigned i = 0; i < units->len; i++)
        items_add(items, units->pdata[i], path_for_display(units->pdata[i]), NULL);
    items_add(items, header, "the header alone", NULL);
}

static void find_units(GPtrArray *items, const Request *request, GCancellable *cancel G_GNUC_UNUSED)
{
    g_autoptr(Request) unchosen = request_copy(request);
    g_clear_pointer(&unchosen->unit, g_free);
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    g_autoptr(Project) project =
        is_header_name(request->file) ? project_load(request->file, snapshot, NULL) : NULL;
    g_auto(Unit) unit = {0};
    if (project && unit_find(unchosen, project, snapshot, &unit, NULL))
        add_units(items, unit.choices, request->file);
}

void choose_unit(Viewer *viewer)
{
    static const PickerType type = {.title = "Compile as",
                                    .if_empty = "there is only one way",
                                    .choose = on_unit,
                                    .find = find_units};
    const Recipe *recipe = live_state(viewer->live)->recipe;
    GPtrArray *items = items_new();
    for (unsigned i = 0; recipe && recipe->entries->len > 1 && i < recipe->entries->len; i++) {
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        items_add(items, number, recipe->entries->pdata[i], "database entry")->is_current =
            i == recipe->entry;
    }
    picker_open(viewer, &type, items);
}

typedef struct {
    Layer layer;
    char *source;
    GPtrArray *items;
    bool is_of_live_build;
} TrustQuestion;

static void paint_trust(Layer *layer, Rect screen)
{
    Pen header = pen_begin(rect_take_rows(&screen, 1), 0, STYLE_BAR);
    pen_text(&header, STYLE_ALERT, " Do you trust this file? ");
    Pen status = pen_begin(rect_take_rows(&screen, -1), 0, STYLE_BAR);
    pen_text(&status, STYLE_STRONG, " y: yes, and do not ask again for these   n: no");
    const TrustQuestion *trust = (TrustQuestion *)layer;
    g_autofree char *list = words_join(trust->items, "  ·  ");
    g_autofree char *text = g_strdup_printf(
        "%s may have come from someone else, and can run programs or write files with:  %s",
        trust->source, list);
    draw_paragraph(screen, STYLE_TEXT, text);
}

/* Only the letter agrees: Enter may have been typed ahead. */
static bool handle_trust(Layer *layer, const Event *event)
{
    Viewer *viewer = layer->viewer;
    if (event->key != 'y' && event->key != 'n')
        return event->action == ACTION_NONE || event->action == ACTION_HELP;
    viewer_close(layer);
    if (event->key == 'y') {
        const TrustQuestion *trust = (TrustQuestion *)layer;
        trust_is_agreed(trust->source, trust->items, true);
        Layer *asker = viewer_top(viewer);
        if (asker->type->trusted)
            asker->type->trusted(asker);
        else
            viewer_rebuild(viewer);
    }
    return true;
}

/* The next build may ask again; a revision's question is put only once. */
static void withdraw_trust(Layer *layer)
{
    if (((TrustQuestion *)layer)->is_of_live_build)
        viewer_close(layer);
}

static void clear_trust(Layer *layer)
{
    TrustQuestion *trust = (TrustQuestion *)layer;
    g_free(trust->source);
    g_ptr_array_unref(trust->items);
}

void setup_ask(Viewer *viewer, const Question *question)
{
    static const PickerType units = {.title =
                                         "Several sources include this header; compile it through",
                                     .choose = on_unit,
                                     .is_question = true};
    static const LayerType trust = {.paint = paint_trust,
                                    .handle = handle_trust,
                                    .built = withdraw_trust,
                                    .clear = clear_trust,
                                    .is_opaque = true,
                                    .takes_text = true};
    if (question->kind == ASK_UNIT) {
        GPtrArray *items = items_new();
        add_units(items, question->items, viewer->request->file);
        picker_open(viewer, &units, items);
    } else if (question->kind == ASK_TRUST && !viewer_find(viewer, &trust)) {
        TrustQuestion *layer = viewer_push(viewer, &trust, sizeof *layer);
        const Build *latest = live_state(viewer->live)->latest;
        layer->is_of_live_build = latest && question == &latest->question;
        layer->source = g_strdup(question->source);
        layer->items = g_ptr_array_ref(question->items);
    }
}

static void on_flags(Layer *layer, const char *text)
{
    Viewer *viewer = layer->viewer;
    g_auto(GStrv) flags = words_parse(text, NULL);
    if (!flags) {
        prompt_open(layer, "a quote is not closed; flags: ", text, on_flags);
        return;
    }
    request_set_flags(viewer->request, flags);
    viewer_rebuild(viewer);
}

void prompt_flags(Viewer *viewer)
{
    g_autofree char *flags = words_quote(viewer->request->flags);
    prompt_open(viewer_top(viewer), "flags: ", flags, on_flags);
}

static void on_preset(Viewer *viewer, const char *flag)
{
    g_autoptr(GPtrArray) flags = words_new();
    words_add_all(flags, viewer->request->flags);
    unsigned index;
    if (g_ptr_array_find_with_equal_func(flags, flag, g_str_equal, &index))
        g_ptr_array_remove_index(flags, index);
    else
        words_add(flags, flag);
    g_auto(GStrv) words = words_to_strv(flags);
    request_set_flags(viewer->request, words);
    viewer_rebuild(viewer);
}

void choose_preset(Viewer *viewer)
{
    static const PickerType type = {.title = "Turn a flag on or off", .choose = on_preset};
    static const char *const presets[][2] = {
        {"--use_fast_math", "approximate division and functions"},
        {"-G", "debug code, not optimised"},
        {"-rdc=true", "relocatable code, calls across files"},
        {"--fmad=false", "no fused multiply-add"},
        {"-DNDEBUG", "no asserts"}};
    GPtrArray *items = items_new();
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++) {
        bool is_on = viewer->request->flags &&
                     word_in(presets[i][0], (const char *const *)viewer->request->flags);
        g_autofree char *label = g_strdup_printf("[%c] %s", is_on ? 'x' : ' ', presets[i][0]);
        items_add(items, presets[i][0], label, presets[i][1]);
    }
    picker_open(viewer, &type, items);
}

char **instances_split(const char *text)
{
    g_autoptr(GPtrArray) instances = words_new();
    g_auto(GStrv) parts = g_strsplit(text, ";", -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            words_add(instances, *part);
    return words_to_strv(instances);
}

static void on_instances(Layer *layer, const char *text)
{
    Viewer *viewer = layer->viewer;
    if (has_braces(text)) {
        viewer->open_sweep(viewer, text);
        return;
    }
    g_strfreev(viewer->request->instances);
    char **instances = viewer->request->instances = instances_split(text);
    set_string(&viewer->wanted_kernel, *instances ? instances[g_strv_length(instances) - 1] : NULL);
    viewer_rebuild(viewer);
}

/* As it can be typed, like "ns::gemm<128,8>"; NULL unless a template's instantiation is in view. */
static char *instance_in_view(const Viewer *viewer)
{
    const Kernel *kernel = viewer->view->kernel;
    if (!kernel || !kernel->is_entry || !strchr(kernel->label, '<'))
        return NULL;
    if (kernel->is_instance)
        return g_strdup(kernel->name);
    g_autofree char *qualified = name_qualified(kernel->symbol);
    g_autofree char *plain = replace_all(qualified, "(anonymous namespace)::", "");
    return replace_all(plain, ", ", ",");
}

static char *instance_label(const Viewer *viewer, const char *verb, const char *example)
{
    const View *view = viewer->view;
    g_autofree char *identifier = view->kernel ? name_identifier(view->kernel->symbol) : NULL;
    g_autofree char *names =
        identifier ? labels_parameters(view->listing->source_words->str, identifier) : NULL;
    if (names)
        return g_strdup_printf("%s <%.60s>: ", verb, names);
    return g_strdup_printf("%s (%s): ", verb, example);
}

static bool is_among_instances(const Viewer *viewer)
{
    for (char **instance = viewer->request->instances; instance && *instance; instance++)
        if (match_kernel(*instance, viewer->view->kernel) == MATCH_WHOLE)
            return true;
    return false;
}

static const Template *find_idle_template(const Viewer *viewer, const char *name)
{
    const Build *build = live_state(viewer->live)->good;
    if (!build)
        return NULL;
    FOR_EACH(const Template, template, build->templates)
        if (!name || g_str_equal(template->name, name))
            return template;
    return NULL;
}

void prompt_instance(Viewer *viewer, const char *name)
{
    g_autofree char *in_view = name ? NULL : instance_in_view(viewer);
    const Template *template = in_view ? NULL : find_idle_template(viewer, name);
    /* What was typed before stays, to be mended or added to. */
    g_autofree char *before =
        viewer->request->instances ? g_strjoinv("; ", viewer->request->instances) : g_strdup("");
    g_autoptr(GString) text = g_string_new(before);
    if (template && !strstr(before, template->name))
        g_string_append_printf(text, "%s%s<", *before ? "; " : "", template->name);
    if (template && template->is_proposal) {
        if (!strstr(before, template->name))
            g_string_append_printf(text, "%s>", template->parameters);
        prompt_open(viewer_top(viewer), "a guess, to correct: ", text->str, on_instances);
        return;
    }
    if (in_view && viewer->view->kernel->is_instance && !strchr(before, ';'))
        g_string_assign(text, in_view);
    else if (in_view && !is_among_instances(viewer))
        g_string_append_printf(text, "%s%s", *before ? "; " : "", in_view);
    g_autofree char *label = template
                                 ? g_strdup_printf("instantiate <%.60s>: ", template->parameters)
                                 : instance_label(viewer, "instantiate", "a<1>; b<2>");
    prompt_open(viewer_top(viewer), label, text->str, on_instances);
}

static void on_sweep(Layer *layer, const char *text)
{
    layer->viewer->open_sweep(layer->viewer, text);
}

void prompt_sweep(Viewer *viewer)
{
    g_autofree char *text = viewer->sweep ? g_strdup(viewer->sweep) : instance_in_view(viewer);
    g_autofree char *label = instance_label(viewer, "sweep", "k<{8,16}> -DN={1,2}");
    prompt_open(viewer_top(viewer), label, text ? text : "", on_sweep);
}
