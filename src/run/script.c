#include "run/script.h"

#include "base/words.h"
#include "pipeline/frontend/triton/python.h"
#include "run/launcher.h"
#include "toolchain/project/launches.h"

#define LAUNCHES "launches"

char *script_command(const GpuRun *gpu_run, bool records, const char *folder, GError **error)
{
    const Recipe *recipe = gpu_run->build->recipe;
    if (!records)
        return words_quote((char *[]){recipe->python, "-u", "-B", recipe->unit, NULL});
    g_autofree char *helper = python_write_helper(folder, error);
    g_autofree char *list = g_build_filename(folder, LAUNCHES, NULL);
    if (!helper)
        return NULL;
    return words_quote(
        (char *[]){recipe->python, "-u", "-B", helper, "record", list, recipe->unit, NULL});
}

/* Each line has the file that defines the kernel, the architecture and the instance. */
bool script_keep_launches(const GpuRun *gpu_run, const char *folder, GError **error)
{
    enum { FILE_NAME, ARCH, INSTANCE, FIELD_COUNT };
    g_autofree char *text = launcher_read_file(folder, LAUNCHES);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GHashTable) files = string_table_new((GDestroyNotify)g_ptr_array_unref);
    g_autofree char *arch = NULL;
    unsigned count = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", FIELD_COUNT);
        if (g_strv_length(fields) != FIELD_COUNT)
            continue;
        if (!g_hash_table_contains(files, fields[FILE_NAME]))
            g_hash_table_insert(files, g_strdup(fields[FILE_NAME]), words_new());
        words_add(g_hash_table_lookup(files, fields[FILE_NAME]), fields[INSTANCE]);
        set_string(&arch, fields[ARCH]);
        count++;
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *path, *instances; g_hash_table_iter_next(&each, &path, &instances);)
        if (!launches_remember(path, arch, instances, error))
            return false;
    if (count)
        gpu_run_note(gpu_run, "%u specialisation%s remembered; from now on no GPU is needed", count,
                     plural(count));
    else if (!gpu_run->options->program)
        gpu_run_note(gpu_run, "the script launched no Triton kernel");
    return true;
}
