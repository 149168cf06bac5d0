#include "toolchain/project/database.h"

#include "base/file.h"
#include "base/scratch.h"
#include "tests/unit/unit.h"

#include <unistd.h>

static char *write_database(const char *folder, const char *file, int value)
{
    g_autofree char *text = g_strdup_printf(
        "[{\"directory\": \".\", \"file\": \"%s\", \"command\": \"nvcc -DV=%d k.cu\"}]", file,
        value);
    return file_write_text_in(folder, "compile_commands.json", text, NULL);
}

static DatabaseIndex *index_of(const char *path)
{
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    return database_index_get(path, snapshot, NULL);
}

TEST(a_database_is_shared_until_it_changes_or_grows_old)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *path = write_database(folder, "a/k.cu", 0);
    g_autoptr(DatabaseIndex) first = index_of(path), second = index_of(path);
    assert_ptr_equal(first, second);
    assert_string_equal(g_array_index(first->spans, IndexSpan, 0).name, "k.cu");
    for (int value = 1; value < 10; value++) {
        g_free(write_database(folder, "a/k.cu", value));
        g_autoptr(DatabaseIndex) changed = index_of(path);
        g_autoptr(GBytes) content = file_read(path, MIB, NULL);
        assert_true(g_bytes_equal(changed->content, content));
    }
    g_free(write_database(folder, "a/k.cu", 0));
    g_autoptr(DatabaseIndex) again = index_of(path);
    assert_ptr_not_equal(first, again);
}

TEST(an_entry_is_found_under_an_escaped_name_and_through_a_link)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *source = file_write_text_in(folder, "k.cu", "", NULL);
    g_autofree char *link = g_build_filename(folder, "link.cu", NULL);
    assert_int_equal(symlink(source, link), 0);
    const char *const names[] = {"k.cu", ".\\/k.cu", "link.cu", "other.cu"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = write_database(folder, names[i], 0);
        g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
        g_autoptr(GPtrArray) entries = database_entries(path, snapshot, source, NULL);
        assert_int_equal(entries->len, !g_str_equal(names[i], "other.cu"));
    }
}
