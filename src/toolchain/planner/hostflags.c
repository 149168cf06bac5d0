/* The command line of the preprocessor. */
#include "base/words.h"
#include "toolchain/planner/planner.h"

#include <stdlib.h>

static const char *const folder_flags[] = {"-I", "-isystem", "-iquote", "-idirafter", NULL};
static const char *const file_flags[] = {"-include", "-imacros", NULL};

const char *plan_include_value(char *const *words, bool *is_folder)
{
    *is_folder = word_in(words[0], folder_flags);
    return *is_folder || word_in(words[0], file_flags) ? words[1] : NULL;
}

char **split_joined_folders(char **words)
{
    g_autoptr(GPtrArray) split = words_new();
    for (; *words; words++) {
        const char *value = NULL;
        for (const char *const *flag = folder_flags; *flag && !value; flag++)
            if ((value = after_prefix(*words, *flag)))
                words_add(split, *flag);
        if (!value || *value)
            words_add(split, value ? value : *words);
    }
    return words_to_strv(split);
}

/* Libraries such as CUB name their namespaces after the whole list. */
static void add_architecture_list(GPtrArray *words, const GArray *targets)
{
    g_autoptr(GPtrArray) numbers = words_new();
    FOR_EACH_VALUE(const Target, target, targets) {
        g_autofree char *number = g_strdup_printf("%lu0", strtoul(target->ptx, NULL, 10));
        words_add_once(numbers, number);
    }
    g_ptr_array_sort(numbers, words_compare_versions);
    g_autofree char *list = words_join(numbers, ",");
    words_add_printf(words, "-D__CUDA_ARCH_LIST__=%s", list);
}

char **adapt_preprocess(char **command, const Recipe *recipe)
{
    g_auto(GStrv) split = split_joined_folders(command);
    g_autoptr(GPtrArray) words = words_new();
    for (char **word = split; *word; word++) {
        bool is_folder;
        const char *value = plan_include_value(word, &is_folder);
        if (value) {
            words_add(words, *word++);
            if (is_folder && !g_path_is_absolute(value))
                g_ptr_array_add(words, g_build_filename(recipe->directory, value, NULL));
            else
                words_add(words, value);
        } else if (g_str_equal(*word, "-o") && word[1]) {
            word++;
        } else if (after_prefix(*word, "-D__CUDA_ARCH_LIST__=") &&
                   target_find(recipe->flags.targets, &recipe->target)) {
            add_architecture_list(words, recipe->flags.targets);
        } else if (!g_str_equal(*word, PLAN_STAND_IN)) {
            words_add(words, *word);
        }
    }
    return words_to_strv(words);
}
