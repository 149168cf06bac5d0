#include "batch/spread.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/pool.h"
#include "base/words.h"
#include "run/launcher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FOLDER_VARIABLE "CUPANE_WORKER_FOLDER"
#define ARCH_VARIABLE "CUPANE_WORKER_ARCH"
/* A worker prints this and the name of a file, once that has a unit's summary. */
#define FINISHED "cupane: finished "

/* The name of a unit's file in the job's folder. */
static char *result_name(const BatchUnit *unit)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", hash_text(unit->file));
}

typedef struct {
    Batch *batch;
    const char *folder;
    BatchProgress progress;
    void *data;
    GString *heard[2]; /* the incomplete lines of the output, and of the errors */
} Spreading;

static void collect(const Spreading *job, const char *only_name)
{
    FOR_EACH(const BatchUnit, unit, job->batch->units) {
        g_autofree char *name = unit->summary ? NULL : result_name(unit);
        if (!name || (only_name && !g_str_equal(name, only_name)))
            continue;
        g_autofree char *path = g_build_filename(job->folder, name, NULL);
        g_autoptr(GBytes) content = file_read(path, PRODUCT_SIZE_LIMIT, NULL);
        if (!content)
            continue;
        g_autoptr(GVariant) packed = g_variant_ref_sink(
            g_variant_new_from_bytes(G_VARIANT_TYPE(UNIT_SUMMARY_TYPE), content, FALSE));
        UnitSummary *summary = unit_summary_unpack(packed);
        if (!summary)
            continue;
        batch_set_summary(job->batch, unit_index, summary);
        job->progress(unit_index, job->data);
    }
}

static void hear(const char *bytes, size_t size, bool is_error, void *data)
{
    const Spreading *job = data;
    GString *heard = g_string_append_len(job->heard[is_error], bytes, (gssize)size);
    for (char *end; (end = strchr(heard->str, '\n'));
         g_string_erase(heard, 0, end + 1 - heard->str)) {
        *end = '\0';
        const char *finished = strstr(heard->str, FINISHED);
        if (finished)
            collect(job, finished + strlen(FINISHED));
        else if (!strstr(heard->str, JOB_STARTED))
            print(stderr, INK_PLAIN, "%s\n", heard->str);
    }
}

static void enter(Phase phase, void *data G_GNUC_UNUSED)
{
    say("%s", phase_name(phase));
}

static char *worker_command(const Batch *batch, const char *folder, const char *command)
{
    g_autoptr(Request) plain = request_copy(batch->request);
    g_clear_pointer(&plain->flags, g_strfreev);
    plain->no_database = true;
    g_autoptr(Recipe) recipe = recipe_new(plain, NULL, NULL, NULL);
    g_autofree char *arch = recipe ? target_name(&recipe->target) : g_strdup("");
    g_autofree char *quoted_arch = word_quote(arch);
    g_autofree char *quoted_folder = word_quote(folder);
    return g_strdup_printf(FOLDER_VARIABLE "=%s " ARCH_VARIABLE "=%s %s", quoted_folder,
                           quoted_arch, command);
}

bool batch_spread(Batch *batch, const RunOptions *options, const char *command,
                  BatchProgress progress, void *data, GError **error)
{
    g_autoptr(GArray) waiting = batch_waiting(batch);
    if (!waiting->len)
        return true;
    g_autoptr(Scratch) folder = launcher_folder_new(options, error);
    if (!folder)
        return false;
    g_autoptr(GString) output = g_string_new("");
    g_autoptr(GString) errors = g_string_new("");
    Spreading job = {.batch = batch,
                     .folder = folder,
                     .progress = progress,
                     .data = data,
                     .heard = {output, errors}};
    GpuRun run = {.options = options, .enter = enter, .print = hear, .data = &job};
    g_autofree char *worker = worker_command(batch, folder, command);
    g_autoptr(GError) failure = NULL;
    JobResult ending = {0};
    launcher_run(&run, folder, NULL, worker, &ending, &failure);
    collect(&job, NULL);
    g_autoptr(GArray) left = batch_waiting(batch);
    if (failure && left->len == waiting->len)
        return fail(error, "%s", failure->message);
    FOR_EACH_VALUE(const unsigned, index, left) {
        UnitSummary *summary =
            unit_summary_new(((BatchUnit *)batch->units->pdata[*index])->file, UNIT_FAILED);
        set_string(
            &summary->error,
            failure ? failure->message
                    : "no task built it; the nodes must see cupane, the toolkit and the project");
        batch_set_summary(batch, *index, summary);
        progress(*index, data);
    }
    return true;
}

const char *batch_worker_folder(void)
{
    return g_getenv(FOLDER_VARIABLE);
}

void batch_prepare_worker(Request *request)
{
    const char *arch = g_getenv(ARCH_VARIABLE);
    if (batch_worker_folder() && arch && *arch)
        set_string(&request->settings_arch, arch);
}

typedef struct {
    const Batch *batch;
    const GArray *waiting;
    unsigned first; /* where in those this task begins */
    int failures;
} Worker;

static void work_on_unit(unsigned position, void *data)
{
    Worker *worker = data;
    unsigned index =
        g_array_index(worker->waiting, unsigned, (worker->first + position) % worker->waiting->len);
    const BatchUnit *unit = worker->batch->units->pdata[index];
    g_autofree char *name = result_name(unit);
    g_autofree char *path = g_build_filename(batch_worker_folder(), name, NULL);
    /* Making a folder is atomic on NFS too. */
    g_autofree char *claim = g_strconcat(path, ".claimed", NULL);
    if (mkdir(claim, 0700) != 0)
        return;
    g_autoptr(UnitSummary) summary = batch_summarise(worker->batch, unit, NULL);
    const char *node = g_getenv("SLURMD_NODENAME");
    set_string(&summary->node, node ? node : g_get_host_name());
    g_autoptr(GVariant) packed = g_variant_ref_sink(unit_summary_pack(summary));
    g_autoptr(GBytes) content = g_variant_get_data_as_bytes(packed);
    if (!file_replace(path, content, NULL))
        g_atomic_int_inc(&worker->failures);
    printf(FINISHED "%s\n", name);
    fflush(stdout);
}

static unsigned number_in(const char *variable, unsigned otherwise)
{
    const char *value = g_getenv(variable);
    return value ? (unsigned)strtoul(value, NULL, 10) : otherwise;
}

bool batch_work(Batch *batch, GError **error)
{
    g_autoptr(GArray) waiting = batch_waiting(batch);
    unsigned tasks = MAX(number_in("SLURM_NTASKS", 1), 1);
    Worker worker = {.batch = batch,
                     .waiting = waiting,
                     .first = number_in("SLURM_PROCID", 0) * waiting->len / tasks};
    pool_run(waiting->len, work_on_unit, &worker, NULL);
    if (worker.failures)
        return fail(error, "cannot write to %s", batch_worker_folder());
    return true;
}
