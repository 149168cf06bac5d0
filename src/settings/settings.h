/* The user's settings file. */
#pragma once

#include "base/keyfile.h"

typedef struct {
    KeyFile *file; /* NULL if there is none; the viewer reads its [keys] */
    char *theme;
    bool ascii;
    bool no_mouse;
    bool slow_link;
    char **flags;
    char *arch;
    char *cuda;
    char *launcher, *job_folder;
    unsigned cache_mebibytes;
} Settings;

/* $XDG_CONFIG_HOME/cupane/NAME */
char *settings_path(const char *name);
Settings *settings_load(GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)
