#include "pipeline/frontend/ownbuild.h"

#include "base/file.h"
#include "base/scratch.h"
#include "unit.h"

static void *run_command(void *data)
{
    const Job *job = data;
    Recipe recipe = {.build = job->request->build,
                     .directory = job->request->file,
                     .artifact = job->request->file};
    g_autoptr(Build) build = build_new(NULL);
    build->recipe = &recipe;
    GError *error = NULL;
    own_build_run(job, build, &error);
    build->recipe = NULL;
    return error;
}

TEST(a_build_that_waits_for_the_last_command_can_be_cancelled)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *started = g_build_filename(folder, "started", NULL);
    Request request = {.file = folder,
                       .build = "touch started; until [ -e go ]; do sleep 0.02; done"};
    Job first = {.request = &request};
    GThread *thread = g_thread_new("first", run_command, &first);
    while (!g_file_test(started, G_FILE_TEST_EXISTS))
        g_usleep(G_TIME_SPAN_MILLISECOND);

    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_cancellable_cancel(cancel);
    g_autoptr(GError) error = run_command(&(Job){.request = &request, .cancel = cancel});
    g_free(file_write_text_in(folder, "go", "", NULL));
    assert_null(g_thread_join(thread));
    assert_true(error_is_cancellation(error));
}
