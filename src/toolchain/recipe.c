#include "toolchain/recipe.h"

#include "base/path.h"
#include "toolchain/filetype.h"
#include "toolchain/project/unit.h"

void question_clear(Question *question)
{
    g_clear_pointer(&question->source, g_free);
    g_clear_pointer(&question->items, g_ptr_array_unref);
}

GPtrArray *recipe_database_entries(const Recipe *recipe, Tree *tree)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(tree);
    return recipe->database ? database_entries(recipe->database, snapshot, NULL, NULL) : NULL;
}

char *recipe_find_database(const Request *request)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    g_auto(Unit) unit = {0};
    if (request->build || is_artifact(request->file) || is_python_name(request->file) ||
        !unit_find_database(request, snapshot, false, &unit, NULL))
        return NULL;
    return unit.database ? path_resolve(unit.database, NULL) : NULL;
}

static void recipe_clear(Recipe *recipe)
{
    g_free(recipe->clang);
    g_free(recipe->python);
    g_free(recipe->triton_version);
    g_free(recipe->unit);
    g_strfreev(recipe->instances);
    g_free(recipe->directory);
    g_ptr_array_unref(recipe->groups);
    flags_clear(&recipe->flags);
    g_free(recipe->artifact);
    g_free(recipe->build);
    g_free(recipe->database);
    g_ptr_array_unref(recipe->entries);
    g_ptr_array_unref(recipe->settings);
    g_ptr_array_unref(recipe->notes);
}
DEFINE_SHARED(Recipe, recipe)
