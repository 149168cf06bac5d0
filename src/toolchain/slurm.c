#include "toolchain/slurm.h"

#include "base/cache.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/process.h"
#include "base/words.h"
#include "toolchain/once.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_LIMIT_MS = 3000 };

/* Sites name GPUs freely, as in "a100_80gb" or "nvidia-h100-nvl". The first match counts. In these,
 * "_" stands for any separator or none. */
static const struct {
    const char *pattern, *arch;
} models[] = {
    {"gb10|dgx_spark", "121"},
    {"g?b300", "103"},
    {"g?b[12]00", "100"},
    {"(rtx_)?(pro_[2-6][05]00|[2-6][05]00_(pro|blackwell|bw)|50[5-9]0)|rtx_pro|gb20[2-7]", "120"},
    {"g?h[128]00|h20", "90"},
    {"l40?|l20?|(rtx_)?(a?[2-6][0-9]{2}0_(sff_)?ada|ada_a?[2-6][05]00|40[6-9]0|5880)", "89"},
    {"a[18]00|a30", "80"},
    {"a40|a10|a16|a2|(rtx_)?(a[1-6][05]00|a400|30[5-9]0)", "86"},
    /* A plain RTX 4000, 5000 or 6000 may be Turing or Ada. */
    {"t4|t1000|(rtx_)?20[6-8]0|(gtx_)?16[56]0|quadro_rtx_[4-6]000|(quadro_)?rtx_8000|titan_rtx",
     "75"},
    {"g?v100|titan_v", "70"},
    {"p40?|p[2-6]000|(gtx_)?10[5-8]0|titan_xp", "61"},
    {"g?p100", "60"},
};

#define MODEL_PREFIX "(?<![0-9a-z])(?:nvidia|tesla|geforce|quadro|gpu)*"
#define MODEL_SUFFIX "(?:[sgdxlm]|ti|super|sxm.*|pcie?.*|nvl.*|gpu|(?:16|32|40|80)gb?)?(?![0-9a-z])"

typedef struct {
    GRegex *model;
    Target target;
    unsigned nodes;
} Tally;

static int commonest_first(const void *a, const void *b)
{
    return (int)((const Tally *)b)->nodes - (int)((const Tally *)a)->nodes;
}

/* Adds nodes to the tally of the model that `text` names. False if it names none. */
static bool count_model(GArray *tallies, const char *text, unsigned nodes)
{
    FOR_EACH_VALUE(Tally, tally, tallies) {
        if (g_regex_match(tally->model, text, 0, NULL)) {
            tally->nodes += nodes;
            return true;
        }
    }
    return false;
}

/* A line is a count of nodes, their resources and their features. */
static void count_line(GArray *tallies, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, " ", 3);
    if (g_strv_length(fields) < 2 || !strstr(fields[1], "gpu"))
        return;
    unsigned nodes = (unsigned)CLAMP(strtol(fields[0], NULL, 10), 1, 1000000);
    bool has_type = false;
    g_auto(GStrv) resources = g_strsplit(fields[1], ",", -1);
    for (char **resource = resources; *resource; resource++)
        if (after_prefix(*resource, "gpu"))
            has_type |= count_model(tallies, *resource, nodes);
    /* Features name racks and processors too, so they only stand in for a missing type. */
    if (!has_type && fields[2])
        count_model(tallies, fields[2], nodes);
}

GArray *slurm_targets_in(const char *report)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, TRUE, sizeof(Tally));
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autofree char *loose = replace_all(models[i].pattern, "_", "[-_.]?");
        g_autofree char *whole = g_strconcat(MODEL_PREFIX "(?:", loose, ")" MODEL_SUFFIX, NULL);
        Tally tally = {.model = g_regex_new(whole, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL)};
        target_parse(models[i].arch, &tally.target, NULL);
        g_array_append_val(tallies, tally);
    }
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    for (char **line = lines; *line; line++)
        count_line(tallies, g_strstrip(*line));
    g_array_sort(tallies, commonest_first);
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(Target));
    FOR_EACH_VALUE(const Tally, tally, tallies) {
        if (tally->nodes)
            g_array_append_val(targets, tally->target);
        g_regex_unref(tally->model);
    }
    return targets;
}

static void *ask(const void *sinfo, GCancellable *cancel, GError **error)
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
    g_autoptr(GBytes) answer = process_capture(&command, cancel, NULL);
    if (g_cancellable_set_error_if_cancelled(cancel, error))
        return NULL;
    const char *report = !answer && remembered ? remembered : bytes_text(answer);
    cache_put(key,
              g_variant_new("(x^ay)", now + (answer ? G_TIME_SPAN_DAY : G_TIME_SPAN_HOUR), report));
    return g_strdup(report);
}

GArray *slurm_targets(void)
{
    g_autofree char *sinfo = g_find_program_in_path("sinfo");
    const char *report =
        sinfo ? ask_once("sinfo", ask, sinfo, g_cancellable_get_current(), NULL) : NULL;
    return slurm_targets_in(report ? report : "");
}
