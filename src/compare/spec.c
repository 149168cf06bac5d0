#include "compare/spec.h"

#include "base/path.h"
#include "base/words.h"
#include "git/commits.h"

DiffSpec diff_spec_copy(const DiffSpec *spec)
{
    return (DiffSpec){.range = g_strdup(spec->range),
                      .index = spec->index,
                      .old_file = g_strdup(spec->old_file),
                      .old_flags = g_strdup(spec->old_flags),
                      .old_arch = g_strdup(spec->old_arch),
                      .old_cuda = g_strdup(spec->old_cuda),
                      .old_kernel = g_strdup(spec->old_kernel),
                      .new_kernel = g_strdup(spec->new_kernel),
                      .builds = {build_ref(spec->builds[OLD]), build_ref(spec->builds[NEW])},
                      .new_file = g_strdup(spec->new_file)};
}

void diff_spec_clear(DiffSpec *spec)
{
    g_free(spec->range);
    g_free(spec->old_file);
    g_free(spec->old_flags);
    g_free(spec->old_arch);
    g_free(spec->old_cuda);
    g_free(spec->old_kernel);
    g_free(spec->new_kernel);
    build_unref(spec->builds[OLD]);
    build_unref(spec->builds[NEW]);
    g_free(spec->new_file);
}

static bool has_other_build(const DiffSpec *spec)
{
    return spec->old_file || spec->old_flags || spec->old_arch || spec->old_cuda;
}

bool diff_spec_has_variant(const DiffSpec *spec)
{
    return has_other_build(spec) || spec->old_kernel;
}

bool diff_spec_is_given(const DiffSpec *spec)
{
    return spec->range || spec->index || diff_spec_has_variant(spec);
}

static DiffTarget *overlaid(const Request *request, const char *age, const char *source)
{
    g_autofree char *title = g_strjoin(" ", age, path_for_display(request->file), NULL);
    DiffTarget *target = diff_target_new(request, NULL, title);
    target->overlay_file = g_strdup(source);
    return target;
}

static void choose_kernels(const DiffSpec *spec, const Request *request,
                           DiffTarget *sides[SIDE_COUNT])
{
    for (int side = OLD; side <= NEW; side++) {
        const Build *build = spec->builds[side];
        if (!build)
            continue;
        diff_target_free(sides[side]);
        sides[side] = diff_target_of_build(spec->builds[side], path_for_display(build->file));
    }
    DiffTarget *before = sides[OLD];
    before->kernels[OLD] = g_strdup(spec->old_kernel);
    before->kernels[NEW] = g_strdup(spec->new_kernel ? spec->new_kernel : request->kernel);
    before->is_other_side = !before->build && !before->revision && !has_other_build(spec);
}

void diff_spec_make_sides(const DiffSpec *spec, const Request *request,
                          DiffTarget *sides[SIDE_COUNT])
{
    if (spec->new_file) {
        sides[OLD] = overlaid(request, "the old", spec->old_file);
        sides[NEW] = overlaid(request, "the new", spec->new_file);
        return;
    }
    g_autoptr(Request) other = request_copy(request);
    if (spec->old_arch)
        set_string(&other->arch, spec->old_arch);
    if (spec->old_cuda)
        set_string(&other->cuda, spec->old_cuda);
    if (spec->old_file)
        request_set_file(other, spec->old_file);
    if (spec->old_flags) {
        g_strfreev(other->flags);
        other->flags = words_parse(spec->old_flags, NULL);
    }

    g_autofree char *before = NULL, *after = NULL;
    if (spec->index)
        before = g_strdup(INDEX_REVISION);
    else if (spec->range || !diff_spec_has_variant(spec))
        range_split(spec->range ? spec->range : "HEAD", &before, &after);
    const char *title = spec->old_file ? path_for_display(spec->old_file) : NULL;
    sides[OLD] = diff_target_new(other, before, title);
    sides[NEW] = after ? diff_target_new(request, after, NULL) : NULL;
    if (spec->old_kernel)
        choose_kernels(spec, request, sides);
}
