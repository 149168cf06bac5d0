#include "toolchain/recipe.h"

#include "toolchain/project/database.h"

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

static void recipe_clear(Recipe *recipe)
{
    g_free(recipe->clang);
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
