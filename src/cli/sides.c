#include "cli/sides.h"

#include "base/path.h"
#include "base/words.h"
#include "git/commits.h"

static DiffTarget *stand_in(const Request *request, const char *age, const char *source)
{
    g_autofree char *title = g_strjoin(" ", age, path_for_display(request->file), NULL);
    DiffTarget *target = diff_target_new(request, NULL, title);
    target->stand_in = g_strdup(source);
    return target;
}

void sides_from_options(const Options *options, const Request *request,
                        DiffTarget *sides[SIDE_COUNT])
{
    if (options->as) {
        sides[OLD] = stand_in(request, "the old", options->old_file);
        sides[NEW] = stand_in(request, "the new", options->new_file);
        return;
    }
    g_autoptr(Request) other = request_copy(request);
    if (options->old_arch)
        set_string(&other->arch, options->old_arch);
    if (options->old_cuda)
        set_string(&other->cuda, options->old_cuda);
    if (options->old_file)
        request_set_file(other, options->old_file);
    if (options->old_flags) {
        g_strfreev(other->flags);
        other->flags = words_parse(options->old_flags, NULL);
    }

    char *revisions[SIDE_COUNT] = {NULL, NULL};
    if (options->index)
        revisions[OLD] = g_strdup(INDEX_REVISION);
    else if (options->range || !options_have_variant(options))
        range_split(options->range ? options->range : "HEAD", &revisions[OLD], &revisions[NEW]);
    sides[OLD] = diff_target_new(other, revisions[OLD],
                                 options->old_file ? path_for_display(options->old_file) : NULL);
    sides[NEW] = revisions[NEW] ? diff_target_new(request, revisions[NEW], NULL) : NULL;
    g_free(revisions[OLD]);
    g_free(revisions[NEW]);
}
