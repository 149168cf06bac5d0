#include "pipeline/result.h"

Build *build_new(Inputs *inputs)
{
    Build *build = g_atomic_rc_box_new0(Build);
    *build = (Build){.inputs = inputs, .diagnostics = diagnostics_new()};
    return build;
}

static void build_clear(Build *build)
{
    recipe_unref(build->recipe);
    question_clear(&build->question);
    g_clear_pointer(&build->templates, g_ptr_array_unref);
    g_free(build->file);
    g_free(build->variant);
    inputs_unref(build->inputs);
    inputs_unref(build->settings);
    listing_unref(build->listing);
    g_ptr_array_unref(build->diagnostics);
}
DEFINE_SHARED(Build, build)

char *build_title(const Build *build)
{
    return g_strjoin(" ", build->listing->arch, build->variant, NULL);
}

void build_explain_missing_sass(Build *build, const char *reason)
{
    if (!reason)
        return;
    g_autofree char *message = g_strconcat("no SASS: ", reason, NULL);
    diagnostics_add(build->diagnostics, SEVERITY_WARNING, NULL, 0, message)->code =
        DIAGNOSTIC_NO_SASS;
}

const Diagnostic *build_first_error(const Build *build)
{
    for (unsigned i = 0; i < build->diagnostics->len; i++)
        if (((Diagnostic *)build->diagnostics->pdata[i])->severity == SEVERITY_ERROR)
            return build->diagnostics->pdata[i];
    return NULL;
}

const Diagnostic *build_explain_no_sass(const Build *build)
{
    if (!build->listing)
        return build_first_error(build);
    for (unsigned i = 0; !build->has_sass && i < build->diagnostics->len; i++)
        if (((Diagnostic *)build->diagnostics->pdata[i])->code == DIAGNOSTIC_NO_SASS)
            return build->diagnostics->pdata[i];
    return NULL;
}
