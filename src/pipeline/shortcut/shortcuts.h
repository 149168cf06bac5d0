/* All the shortcuts together. One build uses them at a time; another waits its turn. */
#pragma once

#include "pipeline/shortcut/shortcut.h"

/* Without `looks_ahead` there will be no next build to get ready for. */
Shortcuts *shortcuts_new(bool looks_ahead);
Shortcuts *shortcuts_ref(Shortcuts *shortcuts);
void shortcuts_unref(Shortcuts *shortcuts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shortcuts, shortcuts_unref)

/* The plan of the last build if it still holds, else a new one. */
Plan *shortcuts_plan(Shortcuts *shortcuts, const Recipe *recipe, GCancellable *cancel,
                     GError **error);
void shortcuts_begin(Shortcuts *shortcuts, const Recipe *recipe);
Listing *shortcuts_preview_comments(Shortcuts *shortcuts, const Recipe *recipe);
bool shortcuts_take(Shortcuts *shortcuts, Stage stage, Work *work);
void shortcuts_remember(Shortcuts *shortcuts, const Work *work);
void shortcuts_prepare(Shortcuts *shortcuts, const Work *work);
/* The names of those in Work.shortcuts_taken. */
char *shortcuts_describe(unsigned taken);
