/* Chooses among the compile database's entries for a unit. */
#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "toolchain/resolve/resolver.h"

#include <string.h>

/* Those that are among the entry's flags, and those that cannot change the code. */
#define SETTLED_VARIABLES "^(NVCC_(PRE|AP)PEND_FLAGS|S?CCACHE_\\w+|LANG|LC_\\w+|TMPDIR|PWD)="

char *entry_compiler(const Entry *entry)
{
    if (!entry || !entry->compiler)
        return NULL;
    if (!strchr(entry->compiler, '/'))
        return g_strdup(entry->compiler);
    g_autofree char *path = path_normalise(entry->compiler, entry->directory);
    if (file_is_program(path))
        return g_steal_pointer(&path);
    return entry->driver == DRIVER_CLANG ? g_strdup("clang++") : NULL;
}

static void note_entry(Recipe *recipe, const Unit *unit, const Entry *entry)
{
    const char *database = path_for_display(unit->database);
    if (entry->made_at)
        words_add_printf(recipe->notes,
                         "%s was made for the project at %s; its paths were moved here", database,
                         entry->made_at);
    else if (!g_file_test(entry->directory, G_FILE_TEST_IS_DIR))
        words_add_printf(
            recipe->notes,
            "%s was made in %s, which is not here; generate it again, or pass --no-database",
            database, entry->directory);
    if (driver_is_wrapper(entry->driver))
        words_add_printf(recipe->notes,
                         "%s names a wrapper, which is not run; nvcc gets the flags "
                         "that the usual one hands on",
                         database);
    for (char **variable = entry->variables; *variable; variable++)
        if (!g_regex_match_simple(SETTLED_VARIABLES, *variable, G_REGEX_RAW, 0))
            words_add_printf(recipe->notes,
                             "%s sets %s for the compiler, and cupane does not; set it yourself if "
                             "the code depends on it",
                             database, *variable);
}

const Entry *choose_entry(const Resolver *resolver, const Unit *unit, GError **error)
{
    Recipe *recipe = resolver->recipe;
    const char *wanted = resolver->request->entry;
    recipe->entry = wanted ? unit->entries->len : 0;
    for (unsigned i = unit->entries->len; i-- > 0;) {
        const Entry *entry = unit->entries->pdata[i];
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        g_ptr_array_insert(recipe->entries, 0, g_strdup(*entry->output ? entry->output : number));
        if (wanted && (g_str_equal(wanted, number) ||
                       (!g_ascii_isdigit(*wanted) && strstr(entry->output, wanted))))
            recipe->entry = i;
    }
    g_autofree char *list = words_join(recipe->entries, ", ");
    if (recipe->entry == unit->entries->len)
        return fail_null(error, "no entry matches '%s'; there are: %s", wanted, list);
    const Entry *entry = unit->entries->pdata[recipe->entry];
    note_entry(recipe, unit, entry);
    if (unit->is_borrowed)
        words_add_printf(recipe->notes, "%s is not in %s; using the flags of %s",
                         path_for_display(unit->path), path_for_display(unit->database),
                         path_for_display(entry->file));
    else if (!wanted && unit->entries->len > 1)
        words_add_printf(recipe->notes,
                         "using the first of %u database entries (%s); --entry chooses",
                         unit->entries->len, list);
    recipe->database = g_strdup(unit->database);
    if (entry->driver != DRIVER_NVHPC)
        return check_entry(resolver, unit, entry, error) ? entry : NULL;
    /* nvc++ has a front end of its own, so nvcc would make other code. */
    g_autofree char *output =
        path_normalise(*entry->output ? entry->output : "OBJECT", entry->directory);
    return fail_null(
        error,
        "%s compiles %s with nvc++, which cupane cannot drive\n"
        "Let your build make the code, with -gpu=lineinfo: --build 'COMMAND' --artifact %s\n"
        "Or see what nvcc makes of the file: --no-database",
        path_for_display(unit->database), path_for_display(entry->file), path_for_display(output));
}
