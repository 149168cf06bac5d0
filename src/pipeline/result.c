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
    g_free(build->products_key);
    g_free(build->code_key);
    g_bytes_unref(build->text);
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

void build_set_inputs(Build *build, const Job *job, Inputs *inputs)
{
    inputs_unref(build->inputs);
    build->inputs = inputs_ref(inputs);
    if (job->observer.inputs)
        job->observer.inputs(inputs, job->observer.data);
}

Diagnostic *build_say(Build *build, Severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return diagnostics_add(build->diagnostics, severity, NULL, 0, message);
}

void build_explain_missing_sass(Build *build, const char *reason)
{
    if (reason)
        build_say(build, SEVERITY_WARNING, "no SASS: %s", reason)->code = DIAGNOSTIC_NO_SASS;
}

const Diagnostic *build_first_error(const Build *build)
{
    FOR_EACH(const Diagnostic, diagnostic, build->diagnostics)
        if (diagnostic->severity == SEVERITY_ERROR)
            return diagnostic;
    return NULL;
}

const Diagnostic *build_explain_no_sass(const Build *build)
{
    if (!build->listing)
        return build_first_error(build);
    FOR_EACH(const Diagnostic, diagnostic, build->diagnostics)
        if (!build->has_sass && diagnostic->code == DIAGNOSTIC_NO_SASS)
            return diagnostic;
    return NULL;
}
