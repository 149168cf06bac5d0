#include "pipeline/frontend/fatbin.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/words.h"
#include "listing/cubin.h"

#include <string.h>
#include <unistd.h>

static GMutex lock;
static char *remembered_file;
static GHashTable *remembered; /* question -> array of Member */

static GPtrArray *recall(const char *path, const char *question, GPtrArray *answer)
{
    g_autofree char *stamp = file_stamp(path, NULL);
    g_autofree char *file = g_strconcat(path, "\n", stamp, NULL);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (g_strcmp0(file, remembered_file) != 0) {
        /* An answer for a file that has changed meanwhile is not kept. */
        if (answer)
            return answer;
        set_string(&remembered_file, file);
        g_clear_pointer(&remembered, g_hash_table_unref);
        remembered = string_table_new((GDestroyNotify)g_ptr_array_unref);
    }
    if (answer)
        g_hash_table_insert(remembered, g_strdup(question), answer);
    answer = g_hash_table_lookup(remembered, question);
    return answer ? g_ptr_array_ref(answer) : NULL;
}

static void member_free(void *pointer)
{
    Member *member = pointer;
    g_free(member->name);
    g_free(member->arch);
    g_bytes_unref(member->content);
    g_free(member);
}

static void add_member(GPtrArray *members, const char *name, const char *arch, bool is_ptx)
{
    Member *member = g_new(Member, 1);
    *member = (Member){.name = g_strdup(name), .arch = g_strdup(arch), .is_ptx = is_ptx};
    g_ptr_array_add(members, member);
}

/* `options` is two words, or NULL. */
static bool run_dumper(const Toolkit *toolkit, const char *path, const char *const *options,
                       const char *directory, GCancellable *cancel, Output *output, GError **error)
{
    if (!toolkit->dumper)
        return fail(error, "cuobjdump was not found; install it with `conda install -c conda-forge "
                           "cuda-cuobjdump` or cupane's ./bootstrap");
    Command command = {options ? WORDS(toolkit->dumper, options[0], options[1], path)
                               : WORDS(toolkit->dumper, path),
                       directory, .has_data_on_err = true};
    if (!process_run(&command, cancel, output, error))
        return false;
    const char *complaint = bytes_text(output->err);
    if (strstr(complaint, "does not contain device code"))
        return fail(error, "%s has no GPU code", path_for_display(path));
    if (output->succeeded)
        return true;
    return fail_with(error, blames_room(complaint) ? ERROR_NO_ROOM : ERROR_OTHER,
                     "cuobjdump cannot read %s: %.300s", path_for_display(path), complaint);
}

/* The list calls a cubin for sm_100f sm_100. The headers, in the same order, have it right. */
static bool find_families(const Toolkit *toolkit, const char *path, GPtrArray *members,
                          GCancellable *cancel, GError **error)
{
    g_auto(Output) output = {0};
    if (!run_dumper(toolkit, path, NULL, NULL, cancel, &output, error))
        return false;
    g_autoptr(GRegex) pattern = g_regex_new("^Fatbin elf code:\n=+\narch = (\\w+)$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, bytes_text(output.out), 0, &match);
    for (unsigned i = 0; i < members->len && g_match_info_matches(match); i++) {
        Member *member = members->pdata[i];
        if (member->is_ptx)
            continue;
        g_autofree char *arch = g_match_info_fetch(match, 1);
        if (g_strcmp0(after_prefix(arch, member->arch), "f") == 0)
            set_string(&member->arch, arch);
        g_match_info_next(match, NULL);
    }
    return true;
}

GPtrArray *fatbin_list(const Toolkit *toolkit, const char *path, GCancellable *cancel,
                       GError **error)
{
    g_autoptr(GPtrArray) members = recall(path, "list", NULL);
    g_auto(Output) output = {0};
    if (members ||
        !run_dumper(toolkit, path, WORDS("-lelf", "-lptx"), NULL, cancel, &output, error))
        return g_steal_pointer(&members);
    members = g_ptr_array_new_with_free_func(member_free);
    g_autoptr(GRegex) pattern =
        g_regex_new("^(ELF|PTX) file +[0-9]+: ([^/\n]*\\.(sm_[0-9]+[af]?)\\.(?:cubin|ptx))$",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, bytes_text(output.out), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        add_member(members, parts[2], parts[3], *parts[1] == 'P');
    }
    bool may_be_of_family =
        g_regex_match_simple("\\.sm_[0-9]{3}\\.cubin\n", bytes_text(output.out), G_REGEX_RAW, 0);
    if (may_be_of_family && !find_families(toolkit, path, members, cancel, error))
        return NULL;
    return recall(path, "list", g_steal_pointer(&members));
}

/* Where the member that starts at `start` ends. */
static const char *member_end(const char *start, const char *end, bool is_ptx)
{
    const char *mark = is_ptx ? "\n.version " : "\177ELF";
    const char *own = memmem(start, end - start, mark, strlen(mark));
    if (!own)
        return end;
    const char *past =
        own + (is_ptx ? 1 : MIN(cubin_least_size(own, end - own), (size_t)(end - own)));
    const char *next = memmem(past, end - past, mark, strlen(mark));
    return next ? next : end;
}

static bool extract(const Toolkit *toolkit, const char *path, const char *ending,
                    GPtrArray *members, GCancellable *cancel, GError **error)
{
    bool is_ptx = ((Member *)members->pdata[0])->is_ptx;
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return false;
    /* cuobjdump would write members of one name over each other. Those names are made links to its
     * standard error instead, where they arrive one after the other. */
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) diverted = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(Member, member, members) {
        g_autofree char *link = g_build_filename(scratch, member->name, NULL);
        if (!g_hash_table_add(seen, member->name) && symlink("/dev/stderr", link) == 0)
            g_hash_table_add(diverted, member->name);
    }
    g_auto(Output) output = {0};
    const char *option = is_ptx ? "-xptx" : "-xelf";
    if (!run_dumper(toolkit, path, WORDS(option, *ending ? ending : "all"), scratch, cancel,
                    &output, error))
        return false;

    const char *at = bytes_text(output.err), *end = at + g_bytes_get_size(output.err);
    FOR_EACH(Member, member, members) {
        g_autofree char *file = g_build_filename(scratch, member->name, NULL);
        if (g_hash_table_contains(diverted, member->name)) {
            const char *next = member_end(at, end, is_ptx);
            member->content = bytes_from_data(at, next - at);
            at = next;
        } else if (!(member->content = is_ptx ? file_read(file, PRODUCT_SIZE_LIMIT, error)
                                              : file_map(file, error))) {
            return false;
        }
    }
    return true;
}

/* How the names of an architecture's members end, like ".sm_80.cubin"; NULL if it has none. */
static const char *find_ending(const GPtrArray *members, const char *arch, bool is_ptx)
{
    FOR_EACH(const Member, member, members)
        if (member->is_ptx == is_ptx && g_str_equal(member->arch, arch))
            return g_strrstr(member->name, ".sm_");
    return NULL;
}

GPtrArray *fatbin_extract(const Toolkit *toolkit, const char *path, const char *arch, bool is_ptx,
                          GCancellable *cancel, GError **error)
{
    g_autofree char *question = g_strconcat(is_ptx ? "ptx " : "cubin ", arch, NULL);
    g_autoptr(GPtrArray) members = recall(path, question, NULL);
    g_autoptr(GPtrArray) all = members ? NULL : fatbin_list(toolkit, path, cancel, error);
    if (!all)
        return g_steal_pointer(&members);
    members = g_ptr_array_new_with_free_func(member_free);
    const char *ending = arch ? find_ending(all, arch, is_ptx) : "";
    if (!ending)
        return g_steal_pointer(&members);
    FOR_EACH(const Member, member, all)
        if (member->is_ptx == is_ptx && g_str_has_suffix(member->name, ending))
            add_member(members, member->name, member->arch, is_ptx);
    if (members->len && !extract(toolkit, path, ending, members, cancel, error))
        return NULL;
    /* sm_100 and sm_100f come out together. */
    for (unsigned i = members->len; arch && i-- > 0;)
        if (!g_str_equal(((Member *)members->pdata[i])->arch, arch))
            g_ptr_array_remove_index(members, i);
    return recall(path, question, g_steal_pointer(&members));
}
