#include "toolchain/arch.h"

#include "base/file.h"
#include "base/process.h"
#include "base/words.h"
#include "toolchain/once.h"

#include <stdlib.h>
#include <string.h>

enum { QUERY_TIME_LIMIT_MS = 5000 };

bool target_parse(const char *name, Target *target, GError **error)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(?:compute_([0-9]{2,3}[af]?),)?(?:sm_?|compute_|lto_)?([0-9]{1,2})\\.?([0-9][af]?)$", 0,
        0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, name, 0, &match))
        return fail(error, "'%s' is not an architecture; write one like sm_80 or sm_90a", name);
    g_autofree char *ptx = g_match_info_fetch(match, 1);
    g_autofree char *number = g_match_info_expand_references(match, "\\2\\3", NULL);
    g_strlcpy(target->ptx, *ptx ? ptx : number, sizeof target->ptx);
    g_strlcpy(target->sass, number, sizeof target->sass);
    return true;
}

char *target_name(const Target *target)
{
    return g_strconcat("sm_", target->sass, NULL);
}

char *target_gencode(const Target *target)
{
    return g_strdup_printf("-gencode=arch=compute_%s,code=sm_%s", target->ptx, target->sass);
}

unsigned target_number(const Target *target)
{
    return (unsigned)strtoul(target->sass, NULL, 10);
}

const Target *target_find(const GArray *targets, const Target *wanted)
{
    FOR_EACH_VALUE(const Target, target, targets)
        if (g_str_equal(target->sass, wanted->sass))
            return target;
    return NULL;
}

void targets_add(GArray *targets, const Target *target)
{
    FOR_EACH_VALUE(const Target, other, targets)
        if (g_str_equal(other->sass, target->sass) && g_str_equal(other->ptx, target->ptx))
            return;
    g_array_append_val(targets, *target);
}

static void *ask_capability(const void *subject G_GNUC_UNUSED, GCancellable *cancel, GError **error)
{
    Command query = {WORDS("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"),
                     .time_limit_ms = QUERY_TIME_LIMIT_MS};
    g_autoptr(GBytes) answer = process_capture(&query, cancel, NULL);
    if (g_cancellable_set_error_if_cancelled(cancel, error))
        return NULL;
    return g_strndup(bytes_text(answer), strcspn(bytes_text(answer), " \r\n"));
}

bool local_gpu_target(Target *target)
{
    /* Without persistence mode the driver takes a second to answer. */
    const char *capability =
        ask_once("gpu", ask_capability, NULL, g_cancellable_get_current(), NULL);
    return capability && target_parse(capability, target, NULL);
}
