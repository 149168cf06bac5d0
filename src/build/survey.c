#include "build/survey.h"

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/includes.h"

#include <string.h>
#include <time.h>

struct Survey {
    Tree *tree;
    gint64 began_at;
    GHashTable *stamps_before;

    const Preprocessed *run;
    Inputs *inputs;
    GPtrArray *system_folders;
    GHashTable *recorded; /* path -> 1 + its index in inputs */
};

static void note_stamp(Survey *survey, const char *path)
{
    g_hash_table_insert(survey->stamps_before, g_strdup(path),
                        tree_stamp(survey->tree, path, NULL));
}

Survey *survey_begin(Tree *tree, const char *unit, const Inputs *earlier)
{
    /* The clock that file times come from. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .tree = tree,
        .began_at = now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000,
        .stamps_before = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .system_folders = words_new(),
        .recorded = g_hash_table_new(g_str_hash, g_str_equal),
    };
    note_stamp(survey, unit);
    for (unsigned i = 0; earlier && i < earlier->all->len; i++)
        if (input_is_watched(inputs_at(earlier, i)) && inputs_at(earlier, i)->stamp)
            note_stamp(survey, inputs_at(earlier, i)->path);
    return survey;
}

void survey_free(Survey *survey)
{
    g_hash_table_unref(survey->stamps_before);
    g_hash_table_unref(survey->recorded);
    g_ptr_array_unref(survey->system_folders);
    g_free(survey);
}

static bool is_named_by_command(const Plan *plan, const char *folder)
{
    bool is_folder;
    for (char **word = plan->preprocess; *word; word++)
        if (g_strcmp0(plan_include_value(word, &is_folder), folder) == 0)
            return true;
    return false;
}

static bool is_below_any(const char *path, const GPtrArray *folders)
{
    for (unsigned i = 0; i < folders->len; i++)
        if (path_below(path, folders->pdata[i]))
            return true;
    return false;
}

static bool is_named_by_environment(const char *folder)
{
    for (const char *const *name = WORDS("CPATH", "CPLUS_INCLUDE_PATH"); *name; name++)
        if (g_getenv(*name) && strstr(g_getenv(*name), folder))
            return true;
    return false;
}

static void find_system_folders(Survey *survey, const Plan *plan, const GPtrArray *folders)
{
    for (unsigned i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autofree char *real = path_resolve(folder, NULL);
        bool is_users = is_named_by_command(plan, folder) || is_named_by_environment(folder) ||
                        (survey->tree && path_below(folder, survey->tree->root));
        if (!is_users || is_below_any(real, plan->toolkit_includes))
            words_add(survey->system_folders, folder);
    }
}

static const Input *record(Survey *survey, const char *path, InputKind kind, GBytes **content)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(survey->recorded, path));
    if (!number) {
        g_autoptr(GBytes) read = inputs_add(survey->inputs, survey->tree, path, kind);
        number = survey->inputs->all->len;
        g_hash_table_insert(survey->recorded, inputs_at(survey->inputs, number - 1)->path,
                            GUINT_TO_POINTER(number));
        if (content)
            *content = g_steal_pointer(&read);
    }
    return inputs_at(survey->inputs, number - 1);
}

/* Whether the header is there. Where a folder on the way is missing, that alone is recorded. */
static bool probe(Survey *survey, const char *folder, const char *name)
{
    InputKind kind =
        is_below_any(folder, survey->system_folders) ? INPUT_SYSTEM_PROBE : INPUT_PROBE;
    for (const char *end = strchrnul(name, '/');; end = strchrnul(end + 1, '/')) {
        g_autofree char *part = g_strndup(name, end - name);
        g_autofree char *path = g_build_filename(folder, part, NULL);
        const char *stamp = record(survey, path, kind, NULL)->stamp;
        if (!stamp || !*end)
            return stamp && !g_str_equal(stamp, FOLDER_STAMP);
    }
}

static void probe_search(Survey *survey, const char *includer_folder, const Include *include)
{
    if (g_path_is_absolute(include->name)) {
        probe(survey, "/", include->name + 1);
        return;
    }
    if (include->is_quoted && probe(survey, includer_folder, include->name) && !include->is_next)
        return;
    const GPtrArray *folders = survey->run->folders;
    for (unsigned i = include->is_quoted ? 0 : survey->run->quote_folders; i < folders->len; i++)
        if (probe(survey, folders->pdata[i], include->name) && !include->is_next)
            return;
}

/* For headers whose #include was not seen: in a system header, or named by a macro. */
static void probe_earlier_places(Survey *survey, const Entered *entered)
{
    const GPtrArray *folders = survey->run->folders;
    for (unsigned i = 0; i < folders->len; i++) {
        const char *name = path_below(entered->path, folders->pdata[i]);
        if (!name || !*name)
            continue;
        if (!is_below_any(entered->includer_folder, survey->system_folders))
            probe(survey, entered->includer_folder, name);
        for (unsigned earlier = 0; earlier < i; earlier++)
            probe(survey, folders->pdata[earlier], name);
        return;
    }
}

static bool is_unchanged(const Survey *survey, const char *path)
{
    gint64 changed_at = 0;
    g_autofree char *stamp = tree_stamp(survey->tree, path, &changed_at);
    void *before;
    if (g_hash_table_lookup_extended(survey->stamps_before, path, NULL, &before))
        return g_strcmp0(before, stamp) == 0;
    return stamp && changed_at < survey->began_at;
}

static bool reads_the_clock(GBytes *content)
{
    const char *text = bytes_text(content);
    return strstr(text, "__TIME") || strstr(text, "__DATE__");
}

static bool record_own_files(Survey *survey, GPtrArray *includes)
{
    bool is_steady = true;
    for (unsigned i = 0; i < survey->run->entered->len; i++) {
        const Entered *entered = &g_array_index(survey->run->entered, Entered, i);
        g_autoptr(GBytes) content = NULL;
        if (i == 0 || !is_below_any(entered->path, survey->system_folders)) {
            record(survey, entered->path, entered->is_system ? INPUT_LIBRARY : INPUT_PROJECT,
                   &content);
            is_steady = is_steady && is_unchanged(survey, entered->path);
            survey->inputs->depends_on_time |= reads_the_clock(content);
        }
        g_ptr_array_add(includes, includes_scan(content));
    }
    return is_steady;
}

Inputs *survey_finish(Survey *survey, const Recipe *recipe, const Plan *plan,
                      const Preprocessed *run, bool *is_steady)
{
    survey->run = run;
    survey->inputs = inputs_new();
    find_system_folders(survey, plan, run->folders);
    find_system_folders(survey, plan, run->absent_folders);
    g_autoptr(GPtrArray) includes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    *is_steady = record_own_files(survey, includes);

    for (unsigned i = 0; i < run->entered->len; i++)
        record(survey, g_array_index(run->entered, Entered, i).path, INPUT_SYSTEM, NULL);
    for (unsigned i = 0; i < plan->programs->len; i++)
        record(survey, plan->programs->pdata[i], INPUT_SYSTEM, NULL);
    for (unsigned i = 0; i < recipe->settings->len; i++)
        record(survey, recipe->settings->pdata[i], INPUT_STAMPED, NULL);
    for (unsigned i = 0; i < run->absent_folders->len; i++)
        probe(survey, run->absent_folders->pdata[i], "");

    for (unsigned i = 0; i < run->entered->len; i++) {
        const Entered *entered = &g_array_index(run->entered, Entered, i);
        const GArray *named = includes->pdata[i];
        g_autofree char *folder = g_path_get_dirname(entered->path);
        for (unsigned j = 0; j < named->len; j++)
            probe_search(survey, folder, &g_array_index(named, Include, j));
        if (run->missing && !is_below_any(folder, survey->system_folders))
            probe_search(survey, folder, &(Include){run->missing, .is_quoted = true});
        if (i > 0)
            probe_earlier_places(survey, entered);
    }
    /* A header that appeared since the run is recorded as present although the run missed it. */
    for (unsigned i = 0; i < survey->inputs->all->len; i++) {
        const Input *input = inputs_at(survey->inputs, i);
        if (input->kind == INPUT_PROBE && input->stamp)
            *is_steady = *is_steady && is_unchanged(survey, input->path);
    }
    return survey->inputs;
}
