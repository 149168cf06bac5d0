#include "base/file.h"
#include "base/path.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/unit.h"

#include <string.h>

enum { MUTANTS = 40, DAMAGE = 8 };

/* These fail by a crash, a sanitizer's report or a complaint of GLib's. */
TEST(what_once_broke_a_reader_does_no_more)
{
    g_autoptr(GPtrArray) found = path_glob(g_getenv("TESTS_DIR"), "fuzz/found/*-*");
    for (unsigned i = 0; i < found->len; i++) {
        const char *name = path_name(found->pdata[i]);
        g_autofree char *target = g_strndup(name, strcspn(name, "-"));
        g_autoptr(GBytes) input = file_read(found->pdata[i], MIB, NULL);
        assert_non_null(fuzz_target(target));
        fuzz_target(target)(input);
    }
}

static void damage_and_read(const char *target, GBytes *whole, GRand *random)
{
    assert_true(g_bytes_get_size(whole) > 0);
    for (int i = 0; i < MUTANTS; i++) {
        int size = (int)g_bytes_get_size(whole);
        g_autoptr(GString) text = g_string_new_len(
            g_bytes_get_data(whole, NULL), i % 4 ? size : g_rand_int_range(random, 1, size));
        for (int j = 0; j < DAMAGE; j++)
            text->str[g_rand_int_range(random, 0, (int)text->len)] =
                text->str[g_rand_int_range(random, 0, (int)text->len)];
        g_autoptr(GBytes) input = bytes_from_data(text->str, text->len);
        fuzz_target(target)(input);
    }
}

TOOLKIT_TEST(damaged_output_of_the_real_tools_is_survived)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Listing) listing = compile_data("inline.cu", "");
    const Module *module = listing->modules->pdata[0];
    damage_and_read("ptx", module->ptx->original, random);
    damage_and_read("cubin", module->cubin->bytes, random);
    const char *const files[][2] = {{"profile", "gpu/strided.csv"},
                                    {"sanitizer", "gpu/memcheck-default.txt"},
                                    {"reply", "remote/compiled.json"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(g_getenv("TESTS_DIR"), "data", files[i][1], NULL);
        g_autoptr(GBytes) content = file_read(path, MIB, NULL);
        damage_and_read(files[i][0], content, random);
    }
}
