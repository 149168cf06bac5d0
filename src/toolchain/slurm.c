#include "toolchain/slurm.h"

#include "base/cache.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/process.h"
#include "base/words.h"

#include <stdlib.h>

enum { TIME_LIMIT_MS = 3000 };

/* Sites name GPUs freely, as in "a100_80gb" or "nvidia_h100_nvl". The first match counts. */
static const struct {
    const char *pattern, *arch;
} models[] = {
    {"g?b300", "103"},
    {"g?b[12]00", "100"},
    {"rtx_?pro_?[0-9]+|rtx_?50[6-9]0|5090", "120"},
    {"g?h[128]00|h20", "90"},
    {"l40?|l20|rtx_?[0-9]+_?ada|(rtx_?)?40[6-9]0", "89"},
    {"a[18]00|a30", "80"},
    {"a40|a10|a16|a2|(rtx_?)?a[2-6][05]00|(rtx_?)?30[6-9]0", "86"},
    {"t4|(rtx_?)?20[6-8]0|rtx_?[4-8]000|titan_?rtx", "75"},
    {"v100|titan_?v", "70"},
    {"p100", "60"},
};

typedef struct {
    Target target;
    unsigned nodes;
} Tally;

static int commonest_first(const void *a, const void *b)
{
    return (int)((const Tally *)b)->nodes - (int)((const Tally *)a)->nodes;
}

GArray *slurm_targets_in(const char *report)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, TRUE, sizeof(Tally));
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    g_autofree bool *is_counted = g_new0(bool, g_strv_length(lines) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autofree char *whole = g_strdup_printf(
            "gpu.*(?<![0-9a-z])(?:nvidia|tesla)?(?:%s)(?![0-9])", models[i].pattern);
        g_autoptr(GRegex) pattern = g_regex_new(whole, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
        Tally tally = {0};
        for (unsigned line = 0; lines[line]; line++) {
            if (!is_counted[line] && g_regex_match(pattern, lines[line], 0, NULL)) {
                is_counted[line] = true;
                tally.nodes += (unsigned)CLAMP(strtol(lines[line], NULL, 10), 1, 1000000);
            }
        }
        if (tally.nodes && target_parse(models[i].arch, &tally.target, NULL))
            g_array_append_val(tallies, tally);
    }
    g_array_sort(tallies, commonest_first);
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(Target));
    for (unsigned i = 0; i < tallies->len; i++)
        g_array_append_val(targets, g_array_index(tallies, Tally, i).target);
    return targets;
}

static char *ask(const char *sinfo)
{
    /* A home folder can serve several clusters. */
    g_autofree char *key = g_strdup_printf(
        "slurm/%016jx", (uintmax_t)hash_combine(hash_text(g_get_host_name()), hash_text(sinfo)));
    g_autoptr(GVariant) entry = cache_get(key, "(xay)");
    gint64 expires_at = 0, now = g_get_real_time();
    g_autofree char *remembered = NULL;
    if (entry)
        g_variant_get(entry, "(x^ay)", &expires_at, &remembered);
    if (now < expires_at)
        return g_steal_pointer(&remembered);

    Command command = {WORDS(sinfo, "--noheader", "--format=%D %G %f"),
                       .time_limit_ms = TIME_LIMIT_MS};
    g_autoptr(GBytes) answer = process_capture(&command, NULL, NULL);
    const char *report = !answer && remembered ? remembered : bytes_text(answer);
    cache_put(key,
              g_variant_new("(x^ay)", now + (answer ? G_TIME_SPAN_DAY : G_TIME_SPAN_HOUR), report));
    return g_strdup(report);
}

GArray *slurm_targets(void)
{
    static char *report;
    if (g_once_init_enter(&report)) {
        g_autofree char *sinfo = g_find_program_in_path("sinfo");
        g_once_init_leave(&report, sinfo ? ask(sinfo) : g_strdup(""));
    }
    return slurm_targets_in(report);
}
