#include "run/program.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/words.h"
#include "run/script.h"
#include "toolchain/command.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

void program_clear(Program *program)
{
    g_clear_pointer(&program->folder, scratch_free);
    g_clear_pointer(&program->command, g_free);
    g_clear_pointer(&program->path, g_free);
}

/* The node may not have the module loaded that makes libraries like cuBLAS found. */
static void add_libraries(GPtrArray *words, const Recipe *recipe)
{
    g_autofree char *root = toolkit_root(recipe->toolkit);
    g_autoptr(GPtrArray) folders = path_glob(root, "lib*/libcudart_static.a");
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *folder = g_path_get_dirname(folders->pdata[i]);
        words_add_all(words, (char *[]){"-L", folder, "-Xlinker", NULL});
        words_add_printf(words, "-rpath=%s", folder);
    }
    words_add_all(words, (char *const *)recipe->front_end->program_libraries);
}

/* nvcc hands its words to a shell. The source itself is included by a stand-in with a safe name. */
static bool check_words(const GPtrArray *words, const Recipe *recipe, GError **error)
{
    const char *unsafe = strpbrk(recipe->unit, "\"\n") ? recipe->unit : NULL;
    for (unsigned i = 0; i < words->len && recipe->front_end->is_nvcc; i++)
        if (strstr(words->pdata[i], "$(") || strchr(words->pdata[i], '`'))
            unsafe = words->pdata[i];
    if (!unsafe)
        return true;
    return fail(error,
                "nvcc cannot safely build a program with '%s'; rename it, or "
                "build your own and name it with --program",
                unsafe);
}

static GPtrArray *build_command(const Recipe *recipe, Purpose purpose, const char *source,
                                const char *result)
{
    GPtrArray *words = words_new();
    ProgramNeeds needs = {.ptx = purpose != FOR_MEASURING, .debugging = purpose == FOR_DEBUGGING};
    recipe->front_end->add_program_flags(words, recipe, needs);
    words_add_all(words, (char *[]){(char *)source, "-o", (char *)result,
                                    purpose == FOR_DEBUGGING ? "-g" : NULL, NULL});
    g_autofree char *unit = path_resolve(recipe->unit, NULL);
    for (unsigned i = 0; i < recipe->flags.inputs->len; i++)
        if (!g_str_equal(recipe->flags.inputs->pdata[i], unit))
            words_add(words, recipe->flags.inputs->pdata[i]);
    words_extend(words, recipe->flags.words);
    add_libraries(words, recipe);
    return words;
}

static bool build(const GpuRun *gpu_run, Purpose purpose, const char *result, GError **error)
{
    const Recipe *recipe = gpu_run->build->recipe;
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return false;
    g_autofree char *appendix = recipe_appendix(recipe);
    g_autofree char *text = g_strdup_printf("#include \"%s\"\n%s", recipe->unit, appendix);
    g_autofree char *source = file_write_text_in(scratch, "program.cu", text, error);
    g_autoptr(GPtrArray) words = source ? build_command(recipe, purpose, source, result) : NULL;
    if (!words || !check_words(words, recipe, error))
        return false;

    g_auto(GStrv) environment =
        g_environ_setenv(recipe_environment(recipe), "TMPDIR", scratch, TRUE);
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    g_auto(Output) output = {0};
    Command command = {.words = words, .directory = recipe->directory, .environment = environment};
    gpu_run_enter(gpu_run, PHASE_BUILDING);
    if (!process_run(&command, gpu_run->cancel, &output, error))
        return false;
    if (output.succeeded)
        return true;
    g_autofree char *raw = g_strconcat(bytes_text(output.out), bytes_text(output.err), NULL);
    g_autofree char *log = printable(raw);
    gpu_run->print(log, strlen(log), true, gpu_run->data);
    if (strstr(log, "reference to `main'"))
        return fail(error, "this file has no main(); name the program's other sources after --, or "
                           "your own executable with --program");
    if (strstr(log, "undefined reference") || strstr(log, "Undefined reference"))
        return fail(error, "the program does not link; name its other sources and its libraries "
                           "after --, as in -- util.cu -lcublas, or use --program");
    return fail(error, "the program does not build");
}

/* A command that needs a shell gets one; else the tools are better off without. */
static char *own_command(const GpuRun *gpu_run, Program *program, GError **error)
{
    const char *text = gpu_run->options->program;
    g_autoptr(GPtrArray) words = words_new();
    if (!run_options_add_words(words, text, "--program", error))
        return NULL;
    if (!words->len)
        return fail_null(error, "--program is blank");
    if (strpbrk(text, "|&;<>$*~`") || strchr(words->pdata[0], '=')) {
        g_autofree char *script = g_strconcat(text, " \"$@\"", NULL);
        return words_quote((char *[]){
            "/bin/sh", "-c", gpu_run->options->arguments ? script : (char *)text, "sh", NULL});
    }
    const char *name = words->pdata[0];
    if (!strchr(name, '/') && !file_is_program(name))
        return words_to_shell(words);
    program->path = path_normalise(name, NULL);
    if (!file_is_program(program->path))
        return fail_null(error, "%s is not a program that can be run", name);
    g_autofree char *shared =
        launcher_share(gpu_run->options, program->folder, program->path, error);
    g_ptr_array_remove_index(words, 0);
    g_autofree char *rest = words_to_shell(words);
    return shared ? g_strjoin(" ", shared, rest, NULL) : NULL;
}

static char *find_command(const GpuRun *gpu_run, Purpose purpose, Program *program, GError **error)
{
    const Recipe *recipe = gpu_run->build->recipe;
    if (gpu_run->options->program)
        return own_command(gpu_run, program, error);
    if (recipe->python)
        return script_command(gpu_run, purpose == FOR_RUNNING, program->folder, error);
    if (recipe->front_end->compiles_source) {
        program->is_ours = true;
        program->path = g_build_filename(program->folder, "program", NULL);
        return build(gpu_run, purpose, program->path, error) ? g_shell_quote(program->path) : NULL;
    }
    if (!file_is_program(recipe->artifact))
        return fail_null(error, "%s is not a program; name the one that uses it with --program",
                         path_for_display(recipe->artifact));
    program->path = g_strdup(recipe->artifact);
    return launcher_share(gpu_run->options, program->folder, program->path, error);
}

bool program_prepare(const GpuRun *gpu_run, Purpose purpose, Program *program, GError **error)
{
    const RunOptions *options = gpu_run->options;
    g_autoptr(GPtrArray) arguments = words_new();
    if (gpu_run->build->recipe->front_end->is_remote)
        return fail(
            error,
            "a Compiler Explorer server can run a program, but not check, profile or debug it");
    if (!run_options_add_words(arguments, options->arguments, "the arguments", error))
        return false;
    if (options->input && access(options->input, R_OK) != 0)
        return fail(error, "cannot read %s: %s", path_for_display(options->input),
                    g_strerror(errno));
    program->folder = launcher_folder_new(options, error);
    if (!program->folder)
        return false;
    g_autofree char *command = find_command(gpu_run, purpose, program, error);
    g_autofree char *rest = words_to_shell(arguments);
    program->command = command ? g_strjoin(" ", command, rest, NULL) : NULL;
    return command != NULL;
}

bool target_runs_on(const Target *target, unsigned gpu)
{
    unsigned number = target_number(target);
    return g_str_has_suffix(target->sass, "a") ? number == gpu
                                               : number / 10 == gpu / 10 && number <= gpu;
}

bool program_check_gpu(const GpuRun *gpu_run, const JobResult *result, GError **error)
{
    const Target *target = &gpu_run->build->recipe->target;
    if (!result->has_gpu && run_options_has_launcher(gpu_run->options))
        return fail(error, "the job had no GPU; ask the launcher for one, as with --gres=gpu:1");
    if (!result->has_gpu)
        return fail(error, "this machine has no GPU; " HOW_TO_REACH_A_GPU);
    if (!result->gpu || !*target->sass || target_runs_on(target, result->gpu))
        return true;
    return fail(error,
                "the GPU is sm_%u, so the sm_%s code shown is not what runs; choose sm_%u with "
                "--arch",
                result->gpu, target->sass, result->gpu);
}

char *program_describe_status(int status)
{
    enum { NOT_FOUND = 127, SIGNALLED = 128 };
    if (status == SIGNALLED + SIGKILL)
        return g_strdup("the program was killed; it may have run out of memory or time");
    if (status > SIGNALLED && status < SIGNALLED + SIGRTMIN)
        return g_strdup_printf("the program crashed (%s); debug shows where",
                               g_strsignal(status - SIGNALLED));
    if (status == NOT_FOUND)
        return g_strdup("the program, or a library that it needs, was not found where it ran");
    return status ? g_strdup_printf("the program exited with status %d", status) : NULL;
}
