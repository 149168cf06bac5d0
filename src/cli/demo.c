#include "cli/demo.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/scratch.h"
#include "git/library.h"

static const char *const names[] = {"gemm.cu", "tile.cuh"};

/* The history, newest first: each edit replaces `before` with `after`. The first is uncommitted. */
static const struct {
    const char *message;
    const char *before, *after;
} edits[] = {
    {NULL, "+ expf(", "+ __expf("},
    {"Fit two blocks of mix on an SM", "(1024, 1)", "(1024, 2)"},
    {"Pad the transposed tile against bank conflicts", "tile[32][32]", "tile[32][33]"},
    {"Keep the sigmoid in single precision", "1.0 / (1.0 +", "1.0f / (1.0f +"},
    {"Rename axpy to saxpy", "void axpy", "void saxpy"},
    {"Drop the padding, which only cost shared memory", "[TILE][TILE + 1]", "[TILE][TILE]"},
    {"Unroll the dot product", "#pragma unroll 1\n", "#pragma unroll\n"},
    {"Promise that x and y do not overlap", "*x, float *y",
     "*__restrict__ x, float *__restrict__ y"},
    {"Add the first kernels", NULL, NULL},
};

/* Writes the files as they were after an edit. */
static bool write_version(const char *folder, size_t edit, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *source = g_strconcat("src/cli/demo/", names[i], NULL);
        g_autoptr(GBytes) content = embedded_file(source);
        for (size_t later = 0; later < edit; later++)
            bytes_replace(&content, edits[later].after, edits[later].before);
        g_autofree char *path = file_write_in(folder, names[i], content, error);
        if (!path)
            return false;
    }
    return true;
}

static bool commit(git_repository *repository, size_t edit, GError **error)
{
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_signature) author = NULL;
    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_object) parent = NULL;
    git_oid tree_id, commit_id;
    git_time_t when = g_get_real_time() / G_USEC_PER_SEC - (git_time_t)edit * 24 * 60 * 60;
    git_revparse_single(&parent, repository, "HEAD");
    bool ok = git_repository_index(&index, repository) == 0;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(names); i++)
        ok = git_index_add_bypath(index, names[i]) == 0;
    return (ok && git_index_write(index) == 0 && git_index_write_tree(&tree_id, index) == 0 &&
            git_tree_lookup(&tree, repository, &tree_id) == 0 &&
            git_signature_new(&author, "cupane", "demo@localhost", when, 0) == 0 &&
            git_commit_create_v(&commit_id, repository, "HEAD", author, author, NULL,
                                edits[edit].message, tree, parent != NULL, parent) == 0) ||
           git_fail(error, "cannot make the demo's history");
}

char *demo_create(GError **error)
{
    /* The folder stays until the program ends. */
    g_autofree char *folder = scratch_new(error);
    g_autoptr(git_repository) repository = NULL;
    git_library_start();
    if (!folder)
        return NULL;
    if (git_repository_init(&repository, folder, false) != 0) {
        git_fail(error, "cannot make the demo's repository");
        return NULL;
    }
    for (size_t edit = G_N_ELEMENTS(edits); edit-- > 0;)
        if (!write_version(folder, edit, error) ||
            (edits[edit].message && !commit(repository, edit, error)))
            return NULL;
    return g_build_filename(folder, names[0], NULL);
}
