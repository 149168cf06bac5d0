#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "tests/unit/unit.h"

static Scratch *folder;

static Listing *compile(const char *path, const char *flags)
{
    g_autoptr(Request) request = g_new0(Request, 1);
    request->file = path_resolve(path, NULL);
    request->flags = words_parse(flags, NULL);
    request->settings_arch = g_strdup("sm_80");
    g_autoptr(Build) build = build_run(&(Job){.request = request});
    if (!build->listing)
        fail_msg("%s", build_first_error(build)->message);
    assert_true(build->has_sass);
    return listing_ref(build->listing);
}

Listing *compile_data(const char *name, const char *flags)
{
    g_autofree char *path = g_build_filename(g_getenv("TESTS_DIR"), "data", name, NULL);
    return compile(path, flags);
}

Listing *compile_text(const char *source, const char *flags)
{
    g_autofree char *path = g_build_filename(folder, "text.cu", NULL);
    g_autoptr(GBytes) content = bytes_from_text(source);
    assert_true(file_write(path, content, NULL));
    return compile(path, flags);
}

Listing *listing_from(const Products *products)
{
    g_autoptr(Listing) listing = listing_new("sm_80", "/");
    if (!listing_add_module(listing, products, NULL))
        return NULL;
    listing_finish(listing, "/k.cu", NULL, NULL);
    return g_steal_pointer(&listing);
}

const Kernel *kernel_labelled(const Listing *listing, const char *label)
{
    for (unsigned i = 0; i < listing->kernels->len; i++)
        if (g_str_equal(listing_kernel(listing, i)->label, label))
            return listing_kernel(listing, i);
    fail_msg("there is no kernel %s", label);
    abort();
}

void assert_owned_string(char *actual, const char *expected)
{
    g_autofree char *owned = actual;
    assert_non_null(owned);
    assert_string_equal(owned, expected);
}

int main(void)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    folder = scratch_new(NULL);
    g_assert(folder && g_getenv("TESTS_DIR"));
    g_setenv("XDG_CACHE_HOME", folder, TRUE);
    g_setenv("XDG_CONFIG_HOME", folder, TRUE);
    int failures = suite_base() + suite_listing() + suite_names() + suite_toolchain() +
                   suite_screen() + suite_view() + suite_diff() + suite_analysis() +
                   suite_shortcuts() + suite_forecast() + suite_run() + suite_fuzz();
    scratch_free(folder);
    scratch_shut_down();
    return failures != 0;
}
