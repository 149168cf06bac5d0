#include "run/match.h"

#include "base/path.h"
#include "listing/names.h"
#include "pipeline/frontend/extract.h"

#include <string.h>

/* "void <unnamed>::scale<(int)4>(float *)" has the identifier "scale". */
static bool has_identifier(const char *demangled, const char *identifier)
{
    g_autofree char *escaped = g_regex_escape_string(identifier, -1);
    g_autofree char *pattern = g_strdup_printf("^(?:void )?(?:[\\w<>]+::)*%s(?:[<(]|$)", escaped);
    return g_regex_match_simple(pattern, demangled, G_REGEX_RAW, 0);
}

bool kernel_answers_to(const Kernel *kernel, const char *name)
{
    if (g_str_equal(name, kernel->symbol))
        return true;
    g_autofree char *full = name_full(name);
    if (!g_str_equal(full, name))
        return g_str_equal(full, kernel->name);
    g_autofree char *identifier = name_identifier(kernel->symbol);
    return strstr(name, identifier) && has_identifier(name, identifier);
}

static void skip_relocated(const CubinSection *code, bool *is_skipped, size_t count)
{
    for (unsigned i = 0; code->relocations && i < code->relocations->len; i++) {
        uint64_t index =
            g_array_index(code->relocations, CubinRelocation, i).offset / SASS_INSTRUCTION_BYTES;
        if (index < count)
            is_skipped[index] = true;
    }
}

bool kernels_have_same_bits(const Kernel *a, const Kernel *b)
{
    if (!g_str_equal(a->name, b->name) || !a->code || !b->code || !a->code->data ||
        !b->code->data || a->code->size != b->code->size)
        return false;
    size_t count = a->code->size / SASS_INSTRUCTION_BYTES;
    g_autofree bool *is_skipped = g_new0(bool, count + 1);
    skip_relocated(a->code, is_skipped, count);
    skip_relocated(b->code, is_skipped, count);
    for (size_t i = 0; i < count; i++)
        if (!is_skipped[i] &&
            memcmp(a->code->data + i * SASS_INSTRUCTION_BYTES,
                   b->code->data + i * SASS_INSTRUCTION_BYTES, SASS_INSTRUCTION_BYTES) != 0)
            return false;
    return true;
}

/* The driver takes the newest that fits. */
static bool runs_target(const GArray *targets, const Target *shown, unsigned gpu)
{
    if (!gpu || !target_runs_on(shown, gpu))
        return false;
    FOR_EACH_VALUE(const Target, other, targets)
        if (target_runs_on(other, gpu) && strverscmp(other->sass, shown->sass) > 0)
            return false;
    return target_find(targets, shown) != NULL;
}

Listing *program_listing(const GpuRun *gpu_run, const Program *program, const JobResult *result,
                         GError **error)
{
    const Recipe *recipe = gpu_run->build->recipe;
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(Target));
    if (!program->path)
        return fail_null(
            error, "the command is not one executable, so its code cannot be compared with the "
                   "code shown");
    if (!extract_targets(recipe->toolkit, program->path, targets, gpu_run->cancel, error))
        return NULL;
    if (!program->is_ours && !runs_target(targets, &recipe->target, result->gpu))
        return fail_null(error, "the GPU may not have run the sm_%s code of %s; see --arch",
                         recipe->target.sass, path_for_display(program->path));
    g_autoptr(GPtrArray) modules =
        extract_modules(recipe->toolkit, program->path, &recipe->target, gpu_run->cancel, error);
    return modules ? extract_kernels(modules, error) : NULL;
}

bool listing_has_same_kernel(const Listing *program, const Kernel *kernel)
{
    unsigned count = 0;
    FOR_EACH(const Kernel, other, program->kernels) {
        if (!g_str_equal(other->name, kernel->name))
            continue;
        if (!kernels_have_same_bits(kernel, other))
            return false;
        count++;
    }
    return count > 0;
}
