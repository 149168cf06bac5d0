#include "pipeline/inputs.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/path.h"

/* Some file systems keep times to the second, so a second write may leave the stamp as it was. */
static const gint64 settling_time = 2 * G_TIME_SPAN_SECOND;

static void input_clear(void *pointer)
{
    Input *input = pointer;
    g_free(input->path);
    g_free(input->stamp);
}

Inputs *inputs_new(void)
{
    Inputs *inputs = g_atomic_rc_box_new0(Inputs);
    *inputs = (Inputs){.all = g_array_new(FALSE, FALSE, sizeof(Input))};
    g_array_set_clear_func(inputs->all, input_clear);
    return inputs;
}

static void inputs_clear(Inputs *inputs)
{
    g_array_unref(inputs->all);
}
DEFINE_SHARED(Inputs, inputs)

static bool is_hashed(InputKind kind)
{
    return kind == INPUT_PROJECT || kind == INPUT_LIBRARY || kind == INPUT_PROBE;
}

static char *take_stamp(Tree *tree, const char *path, InputKind kind)
{
    if (kind == INPUT_PATTERN)
        return path_pattern_stamp(path);
    if (kind == INPUT_LINK)
        return tree_resolve(tree, path);
    gint64 changed_at = 0;
    bool is_system = kind == INPUT_SYSTEM || kind == INPUT_STAMPED || kind == INPUT_SYSTEM_PROBE;
    g_autofree char *stamp = tree_stamp(is_system ? NULL : tree, path, &changed_at);
    if (!stamp || g_str_equal(stamp, FOLDER_STAMP))
        return g_steal_pointer(&stamp);
    if (kind == INPUT_SYSTEM_PROBE)
        return g_strdup("file");
    bool is_settled = changed_at < g_get_real_time() - settling_time;
    return is_settled || !is_hashed(kind) ? g_steal_pointer(&stamp) : g_strdup("");
}

/* gcc names a system header by where its links lead, so only the probe knows the way there. */
static uint64_t hash_input(const Input *input, Tree *tree, GBytes *content)
{
    if (!content)
        return 0;
    g_autofree char *real = input->kind == INPUT_PROBE ? tree_resolve(tree, input->path) : NULL;
    return real ? hash_combine(hash_bytes(content), hash_text(real)) : hash_bytes(content);
}

GBytes *inputs_add(Inputs *inputs, Tree *tree, const char *path, InputKind kind)
{
    Input input = {.path = g_strdup(path), .kind = kind, .stamp = take_stamp(tree, path, kind)};
    GBytes *content = input.stamp && is_hashed(kind) ? tree_read(tree, path, NULL) : NULL;
    input.hash = hash_input(&input, tree, content);
    g_array_append_val(inputs->all, input);
    return content;
}

void inputs_add_copy(Inputs *inputs, const Input *input)
{
    Input copy = *input;
    copy.path = g_strdup(input->path);
    copy.stamp = g_strdup(input->stamp);
    g_array_append_val(inputs->all, copy);
}

bool input_is_current(const Input *input, Tree *tree, char **stamp)
{
    g_autofree char *now = take_stamp(tree, input->path, input->kind);
    bool is_current = g_strcmp0(now, input->stamp) == 0 && (!now || *now);
    if (!is_current && now && input->stamp && is_hashed(input->kind)) {
        g_autoptr(GBytes) content = tree_read(tree, input->path, NULL);
        is_current = hash_input(input, tree, content) == input->hash;
    }
    if (is_current && stamp)
        *stamp = g_steal_pointer(&now);
    return is_current;
}

bool input_is_watched(const Input *input)
{
    return input->kind != INPUT_SYSTEM && input->kind != INPUT_SYSTEM_PROBE;
}

static const Input *find_read(const Inputs *inputs, const char *normal_path)
{
    FOR_EACH_VALUE(const Input, input, inputs->all) {
        if (input->kind > INPUT_SYSTEM ||
            !g_str_equal(path_name(input->path), path_name(normal_path)))
            continue;
        g_autofree char *normal = path_normalise(input->path, NULL);
        if (g_str_equal(normal, normal_path))
            return input;
    }
    return NULL;
}

bool inputs_load_source(const Inputs *inputs, Tree *tree, SourceFile *file)
{
    /* A file that is no input was named by #line. */
    const Input *input = find_read(inputs, file->path);
    file->in_project = !input || input->kind == INPUT_PROJECT;
    if (input && input->kind == INPUT_SYSTEM)
        tree = NULL;
    g_autoptr(GBytes) content = tree_read(tree, input ? input->path : file->path, NULL);
    if (input && is_hashed(input->kind) && hash_input(input, tree, content) != input->hash)
        return false;
    file->text = text_new(content);
    return true;
}
