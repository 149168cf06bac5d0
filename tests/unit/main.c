#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/words.h"
#include "tests/unit/unit.h"

typedef struct {
    const char *file, *name;
    CMUnitTestFunction run;
    bool needs_toolkit;
} Test;

static GArray *registered;
static Scratch *folder;

void register_test(const char *file, const char *name, CMUnitTestFunction test, bool needs_toolkit)
{
    if (!registered)
        registered = g_array_new(FALSE, FALSE, sizeof(Test));
    Test entry = {.file = file, .name = name, .run = test, .needs_toolkit = needs_toolkit};
    g_array_append_val(registered, entry);
}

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

/* Each name is a part of a test's name, or the name of its file. None chooses all. */
static bool is_chosen(const Test *test, char **names)
{
    for (char **name = names; *name; name++)
        if (strstr(test->name, *name) || g_str_equal(path_name(test->file), *name))
            return true;
    return *names == NULL;
}

/* unit [--quick] [NAME...] */
int main(int argc G_GNUC_UNUSED, char **argv)
{
    bool is_quick = g_strcmp0(argv[1], "--quick") == 0;
    char **names = argv + 1 + is_quick;
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(struct CMUnitTest));
    for (unsigned i = 0; i < registered->len; i++) {
        const Test *test = &g_array_index(registered, Test, i);
        struct CMUnitTest entry = {.name = test->name, .test_func = test->run};
        if (is_chosen(test, names) && !(is_quick && test->needs_toolkit))
            g_array_append_val(chosen, entry);
    }
    if (!chosen->len) {
        g_printerr("no test has such a name\n");
        return 2;
    }

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    folder = scratch_new(NULL);
    g_assert(folder && g_getenv("TESTS_DIR"));
    g_setenv("XDG_CACHE_HOME", folder, TRUE);
    g_setenv("XDG_CONFIG_HOME", folder, TRUE);
    /* With no toolkit to find, a quick test that needs one fails. */
    if (is_quick)
        g_setenv("CUPANE_CUDA_PATH", folder, TRUE);
    int failures = _cmocka_run_group_tests("unit", (void *)chosen->data, chosen->len, NULL, NULL);
    scratch_free(folder);
    scratch_shut_down();
    return failures != 0;
}
