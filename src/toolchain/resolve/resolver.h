/* What the steps of making a recipe share. */
#pragma once

#include "toolchain/project/unit.h"
#include "toolchain/recipe.h"

typedef struct {
    Recipe *recipe;
    const Request *request;
    const Project *project;
    Snapshot *snapshot;
    Question *question;
} Resolver;

/* Each fails, with a question, if the files would run what the user has not agreed to. */
bool check_project(const Resolver *resolver, GError **error);
/* For something that runs the project's code, or a revision's. */
bool check_own_code(const Resolver *resolver, const char *what, GError **error);
bool check_entry(const Resolver *resolver, const Unit *unit, const Entry *entry, GError **error);
bool check_option_files(const Resolver *resolver, char **words, const char *folder, GError **error);

/* One of the unit's entries, checked, and noted in the recipe. */
const Entry *choose_entry(const Resolver *resolver, const Unit *unit, GError **error);
/* NULL where the entry, which may be NULL, names none that can be run here. */
char *entry_compiler(const Entry *entry);
