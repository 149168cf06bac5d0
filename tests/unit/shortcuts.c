/* Random edits, each built with the shortcuts and without. All that is shown must be the same. */
#include "pipeline/shortcut/shortcuts.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/words.h"
#include "tests/unit/unit.h"

#include <string.h>
#include <unistd.h>

enum {
    SEED = 5,
    PASSES = 2,
    ALL_SHORTCUTS = TOOK_WARM_COMPILER | TOOK_WARM_DISASSEMBLER | TOOK_FORECAST
};

/* Edits go in at the marks. */
static const char main_text[] =
    "#include <assert.h>\n#include <stdio.h>\n//top\n#include \"h.cuh\"\n"
    "__constant__ float table[2] = {1, 2};\n"
    "__global__ void first(float *p, int n)\n{\n    float x = p[threadIdx.x];\n"
    "    //body\n    for (int i = 0; i < n; i++)\n        x = step(x) / p[i];\n"
    "    //body\n    *p = x;\n}\n//top\n"
    "template <int N> static __global__ void second(float *p, int n)\n{\n"
    "    float x = table[n & 1] * N;\n    //body\n    p[1] = step(x);\n}\n"
    "void launch() { second<1><<<1, 1>>>(0, 0), second<2><<<1, 1>>>(0, 0); }\n";
static const char header_text[] =
    "//top\n#define SCALE 3\n__device__ inline float step(float x)\n{\n"
    "    //body\n    return x * SCALE;\n}\n";

typedef struct {
    const char *mark, *text; /* each "@" becomes one random number */
    enum { IN_SOURCE, IN_HEADER } file;
    bool is_undone; /* by the next save */
} Edit;

static const Edit edits[] = {
    {"//body", "x = x * @ + 1;\n", IN_SOURCE},
    {"//body", "if (x > @) { __syncthreads(); x = __shfl_xor_sync(~0u, x, 1); }\n", IN_SOURCE},
    {"//body", "assert(n != @);\n", IN_SOURCE, true},
    {"//body", "printf(\"@ %f\", x);\n", IN_SOURCE, true},
    {"//body", "int unused@;\n", IN_SOURCE},
    {"//body", "x = @ +;\n", IN_SOURCE, true},
    {"//body", "// remark @\n\n", IN_SOURCE},
    {"//top", "/* remark\n@ */\n\n\n\n\n\n\n\n\n\n", IN_SOURCE},
    {"//top", "#include <cuda_fp16.h>\n", IN_SOURCE, true},
    {"//top", "__global__ void added@(int *p) { *p = __LINE__; }\n", IN_SOURCE, true},
    {"//body", "x += sinf(x + @);\n", IN_HEADER, true},
    {"//body", "\n", IN_HEADER},
    {"//body", "\n#undef SCALE\n#define SCALE @\n", IN_HEADER},
};

typedef struct {
    GRand *random;
    Request *request;
    char *paths[2];
    GString *texts[2];
    Shortcuts *warm, *plain;
    unsigned taken, previews;
} Trial;

static void describe_frame(GString *out, const Listing *listing, FrameId frame)
{
    g_autofree char *chain = sources_describe(listing->sources, frame, " ");
    g_string_append_printf(out, " [%s]\n", chain);
}

static void describe_kernel(GString *out, const Listing *listing, const Kernel *kernel)
{
    g_string_append_printf(out, "%s\n", kernel->symbol);
    for (int resource = 0; resource < RESOURCE_COUNT; resource++)
        g_string_append_printf(out, "resource %d\n", kernel->resources[resource]);
    for (unsigned i = 0; i < kernel->labels->len; i++) {
        const Label *label = &g_array_index(kernel->labels, Label, i);
        if (label->instruction < kernel->instructions->len)
            g_string_append_printf(out, "%s %u %d\n", label->name, label->instruction,
                                   label->is_function);
    }
    for (unsigned i = 0; i < kernel->instructions->len; i++) {
        const Instruction *instruction = kernel_instruction(kernel, i);
        Encoding encoding = kernel_encoding(kernel, i);
        g_string_append_printf(out, "%x %s %" G_GINT64_MODIFIER "x %" G_GINT64_MODIFIER "x %u",
                               instruction->address, instruction->text, encoding.low, encoding.high,
                               instruction->ptx_line);
        describe_frame(out, listing, instruction->frame);
    }
}

static char **describe(const Build *build)
{
    g_autoptr(GString) out = g_string_new("");
    const Listing *listing = build->listing;
    for (unsigned i = 0; i < build->diagnostics->len; i++) {
        g_autofree char *message = diagnostic_format(build->diagnostics->pdata[i]);
        g_string_append_printf(out, "%s\n", message);
    }
    for (unsigned i = 0; listing && i < listing->kernels->len; i++)
        describe_kernel(out, listing, listing_kernel(listing, i));
    if (listing)
        g_string_append(out, bytes_text(listing_kernel(listing, 0)->module->ptx->original));
    return g_strsplit(out->str, "\n", -1);
}

static Build *run_build(const Trial *trial, Shortcuts *shortcuts, GCancellable *cancel)
{
    Job job = {.request = trial->request, .cancel = cancel, .shortcuts = shortcuts};
    Build *build = build_run(&job);
    if (build)
        build_settle(&job, build);
    return build;
}

static void save(const Trial *trial)
{
    for (int i = 0; i < 2; i++) {
        g_autoptr(GBytes) content = bytes_from_text(trial->texts[i]->str);
        g_autoptr(GBytes) saved = file_read(trial->paths[i], SOURCE_SIZE_LIMIT, NULL);
        if (!saved || !g_bytes_equal(saved, content))
            assert_true(file_write(trial->paths[i], content, NULL));
    }
}

static void assert_same(const Build *build, const Build *plain)
{
    g_auto(GStrv) actual = describe(build);
    g_auto(GStrv) expected = describe(plain);
    for (size_t i = 0; actual[i] && expected[i]; i++)
        assert_string_equal(actual[i], expected[i]);
    assert_int_equal(g_strv_length(actual), g_strv_length(expected));
}

static void compare_builds(Trial *trial, bool should_compile)
{
    save(trial);
    g_autoptr(Recipe) recipe = recipe_new(trial->request, NULL, NULL, NULL);
    g_autoptr(Listing) preview = shortcuts_preview_comments(trial->warm, recipe);
    g_autoptr(Build) warm = run_build(trial, trial->warm, NULL);
    g_autoptr(Build) plain = run_build(trial, trial->plain, NULL);
    assert_int_equal(plain->has_sass, should_compile);
    assert_int_equal(plain->shortcuts_taken, 0);
    trial->taken |= warm->shortcuts_taken;
    assert_same(warm, plain);
    if (preview)
        assert_same(&(Build){.listing = preview, .diagnostics = plain->diagnostics}, plain);
    trial->previews += preview != NULL;
}

static void *cancel_soon(void *data)
{
    g_usleep(GPOINTER_TO_UINT(g_object_get_data(data, "delay")));
    g_cancellable_cancel(data);
    return NULL;
}

/* A save that the next one overtakes at some moment of its build. */
static void interrupt_build(Trial *trial)
{
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_object_set_data(G_OBJECT(cancel), "delay",
                      GUINT_TO_POINTER(g_rand_int_range(trial->random, 0, 250000)));
    save(trial);
    GThread *thread = g_thread_new("cancel", cancel_soon, cancel);
    build_unref(run_build(trial, trial->warm, cancel));
    g_thread_join(thread);
}

static void apply(Trial *trial, const Edit *edit)
{
    GString *text = trial->texts[edit->file];
    const char *mark = strstr(text->str, edit->mark);
    for (const char *next; g_rand_boolean(trial->random) && (next = strstr(mark + 1, edit->mark));)
        mark = next;
    gssize offset = mark - text->str;
    g_autofree char *number = g_strdup_printf("%d", g_rand_int_range(trial->random, 2, 100000));
    g_autofree char *added = replace_all(edit->text, "@", number);
    g_string_insert(text, offset, added);
    if (edit->is_undone && g_rand_int_range(trial->random, 0, 3) == 0)
        interrupt_build(trial);
    compare_builds(trial, !strstr(added, "+;"));
    if (edit->is_undone)
        g_string_erase(text, offset, (gssize)strlen(added));
}

static Shortcuts *shortcuts_without(void)
{
    g_setenv("CUPANE_NO_SHORTCUTS", "1", TRUE);
    Shortcuts *shortcuts = shortcuts_new();
    g_unsetenv("CUPANE_NO_SHORTCUTS");
    return shortcuts;
}

static void run_trial(const char *cuda, const char *arch, int passes)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autoptr(Request) request = g_new(Request, 1);
    *request = (Request){g_build_filename(folder, "k.cu", NULL), .arch = g_strdup(arch),
                         .cuda = g_strdup(cuda), .no_cache = true};
    g_autofree char *header = g_build_filename(folder, "h.cuh", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED + g_str_hash(arch));
    g_autoptr(GString) source = g_string_new(main_text);
    g_autoptr(GString) included = g_string_new(header_text);
    g_autoptr(Shortcuts) warm = shortcuts_new();
    g_autoptr(Shortcuts) plain = shortcuts_without();

    Trial trial = {.random = random,
                   .request = request,
                   .paths = {request->file, header},
                   .texts = {source, included},
                   .warm = warm,
                   .plain = plain};
    compare_builds(&trial, true);
    for (int pass = 0; pass < passes; pass++) {
        /* The number of edits is prime, so any stride visits them all. */
        size_t count = G_N_ELEMENTS(edits), stride = g_rand_int_range(random, 1, (int)count);
        for (size_t i = 0; i < count; i++)
            apply(&trial, &edits[i * stride % count]);
    }
    assert_int_equal(trial.taken, ALL_SHORTCUTS);
    assert_true(trial.previews > 0);
}

TOOLKIT_TEST(edits_give_what_a_plain_build_gives)
{
    run_trial(NULL, "sm_90", PASSES);
    if (g_strcmp0(g_getenv("CI"), "true") == 0) {
        assert_non_null(g_getenv("CUPANE_TEST_CUDA_12"));
        run_trial(g_getenv("CUPANE_TEST_CUDA_12"), "sm_80", PASSES);
    }
}

/* What the preprocessed text or the unit's bytes do not tell. Each file has two versions. */
typedef struct {
    const char *name, *versions[2];
    bool is_link;
} Switch;

#define KERNEL(gap)                                                                                \
    "#include <line.h>\n#include <linked.h>\n" gap "__global__ void k(int *p)\n{\n"                \
    "    p[0] = line_of_caller(), p[1] = LINKED, p[2] = OUTER, p[3] = INNER, p[4] = HOST;\n"       \
    "    p[5] = RAW_SIZE;\n    for (int i = 0; i < p[6]; i++)\n        p[i] *= 3;\n}\n"

static const Switch switches[] = {
    {"k.cu", {KERNEL("#include \"raw.h\"\n"), KERNEL("#include \"raw.h\"\n// remark\n\n")}},
    {"raw.h",
     {"enum { RAW_SIZE = sizeof(R\"(a\nb)\") };\n",
      "enum { RAW_SIZE = sizeof(R\"(a\n\nb)\") };\n"}},
    {"system/line.h",
     {"__device__ inline int line_of_caller(int n = __builtin_LINE()) { return n; }\n",
      "__device__ inline int line_of_caller(int n = __builtin_LINE()) { return -n; }\n"}},
    {"current", {"one", "two"}, .is_link = true},
    {"outer.txt", {"-DOUTER=1 --options-file ./inner.txt", "-DOUTER=2 --options-file ./inner.txt"}},
    {"inner.txt", {"-DINNER=1 -Xcompiler @./host.txt", "-DINNER=2 -Xcompiler @./host.txt"}},
    {"host.txt", {"-DHOST=1", "-DHOST=2"}},
    {"ptxas.txt", {"-O3", "-O0"}},
};

static char *in_folder(const char *folder, const char *text)
{
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    return replace_all(text, "./", prefix);
}

static void put_file(const char *folder, const char *name, const char *text, bool is_link)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *placed = in_folder(folder, text);
    g_autoptr(GBytes) content = bytes_from_text(placed);
    unlink(path);
    assert_true(is_link ? symlink(text, path) == 0 : file_write(path, content, NULL));
}

/* Builds with the cache and the shortcuts, and without either. Returns what both show. */
static char *build_both_ways(Trial *trial)
{
    trial->request->no_cache = false;
    g_autoptr(Build) warm = run_build(trial, trial->warm, NULL);
    trial->request->no_cache = true;
    g_autoptr(Build) plain = run_build(trial, NULL, NULL);
    assert_true(plain->has_sass);
    assert_same(warm, plain);
    g_auto(GStrv) lines = describe(plain);
    return g_strjoinv("\n", lines);
}

TOOLKIT_TEST(changed_surroundings_give_what_a_plain_build_gives)
{
    enum { COUNT = G_N_ELEMENTS(switches), ODD_STRIDE = 3, UNDONE = 2 };
    g_autoptr(Scratch) folder = scratch_new(NULL);
    put_file(folder, "one/linked.h", "#define LINKED 1\n", false);
    put_file(folder, "two/linked.h", "#define LINKED 2\n", false);
    for (size_t i = 0; i < COUNT; i++)
        put_file(folder, switches[i].name, switches[i].versions[0], switches[i].is_link);
    g_autofree char *flags = in_folder(folder, "-isystem ./system -I./current --options-file "
                                               "./outer.txt -Xptxas --options-file=./ptxas.txt");
    g_autoptr(Request) request = g_new(Request, 1);
    *request = (Request){.file = g_build_filename(folder, "k.cu", NULL),
                         .flags = words_parse(flags, NULL),
                         .arch = g_strdup("sm_80")};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(Shortcuts) warm = shortcuts_new();
    Trial trial = {.request = request, .warm = warm};

    g_autofree char *shown = build_both_ways(&trial);
    size_t first = g_rand_int_range(random, 0, COUNT);
    for (size_t i = 0; i < COUNT + UNDONE; i++) {
        const Switch *next = &switches[(first + i * ODD_STRIDE) % COUNT];
        put_file(folder, next->name, next->versions[i < COUNT], next->is_link);
        g_autofree char *now = build_both_ways(&trial);
        assert_string_not_equal(now, shown);
        set_string(&shown, now);
    }
}

/* Edits go in at the marks, one in each kernel and one in a function. */
static const char many_text[] =
    "#include <assert.h>\n#include <stdio.h>\n__constant__ float table[4] = {1, 2, 3, 4};\n"
    "__device__ float total;\n#ifdef DYNAMIC\nextern __shared__ float pool[];\n#endif\n"
    "__device__ __noinline__ float called(float x)\n{\n//called\n    return sqrtf(x) + 1;\n}\n"
    "#define KERNEL(name) __global__ void name(float *p, int n) { float x = p[threadIdx.x];\n"
    "#define LOOP for (int i = 0; i < n; i++) x = x / p[i] + 1; p[threadIdx.x] = x; }\n"
    "KERNEL(plain)\n//plain\nLOOP\n"
    "KERNEL(caller) x = called(x);\n//caller\nLOOP\n"
    "template <int N> KERNEL(ballast)\n#pragma unroll\nfor (int i = 0; i < 40; i++) x += p[i * N] "
    "* p[i];\n"
    "LOOP\nvoid *keep[] = {(void *)ballast<2>, (void *)ballast<3>, (void *)ballast<4>,\n"
    "    (void *)ballast<5>, (void *)ballast<6>, (void *)ballast<7>};\n"
    "KERNEL(slots) printf(\"%f\", x * total * table[n]);\n//slots\nLOOP\n"
    "KERNEL(tiled) __shared__ float tile[64]; tile[n] = x; __syncthreads(); x = "
    "tile[threadIdx.x];\n"
    "#ifdef DYNAMIC\nx += pool[n];\n#endif\n//tiled\nLOOP\n";

static const struct {
    const char *mark, *text;
    bool is_reused, is_kept;
} kernel_edits[] = {
    {"//plain", "// remark\n\n", true, true},
    {"//plain", "x = x * @ + 1;\n", true, true},
    {"//slots", "for (int i = 0; i < n * @; i++) x += sqrtf(p[i]) + (double)x / n;\n", true, true},
    {"//tiled", "int unused; if (x > @) x = 1 / x;\n", true, true},
    {"//plain", "float a[@ % 50 + 9] = {}; a[n] = x; x = a[threadIdx.x];\n", true},
    {"//plain", "x += total * @;\n"},
    {"//plain", "assert(n != @);\n"},
    {"//caller", "x = x * @;\n"},
    {"//called", "x = x * @;\n"},
    {"//plain", "switch (n) { case 0: x = p[1]; break; case 1: x += p[5]; __syncthreads(); break; "
                "case 2: p[9] = x; break; case 3: x *= p[@]; break; case 4: p[3] = 4; break; "
                "case 5: p[7]++; break; case 6: x -= p[11]; break; case 7: p[13] *= x; break; }\n"},
};

static void run_reuse_trial(const char *cuda, const char *arch, const char *flags)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autoptr(Request) request = g_new(Request, 1);
    *request = (Request){.file = g_build_filename(folder, "k.cu", NULL),
                         .arch = g_strdup(arch),
                         .cuda = g_strdup(cuda),
                         .flags = words_parse(flags, NULL)};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED + g_str_hash(arch));
    g_autoptr(Shortcuts) plain = shortcuts_without();
    Trial trial = {.request = request};
    g_autofree char *text = g_strdup(many_text);
    put_file(folder, "k.cu", text, false);
    build_unref(run_build(&trial, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(kernel_edits); i++) {
        g_autofree char *number = g_strdup_printf("%d", g_rand_int_range(random, 2, 1000));
        g_autofree char *added = replace_all(kernel_edits[i].text, "@", number);
        g_autofree char *marked = g_strconcat(added, kernel_edits[i].mark, NULL);
        g_autofree char *edited = replace_all(text, kernel_edits[i].mark, marked);
        put_file(folder, "k.cu", edited, false);
        request->no_cache = true;
        g_autoptr(Build) expected = run_build(&trial, plain, NULL);
        request->no_cache = false;
        g_autoptr(Build) build = run_build(&trial, NULL, NULL);
        g_autoptr(Build) recalled = run_build(&trial, NULL, NULL);
        assert_true(expected->has_sass && recalled->is_cached);
        assert_same(build, expected);
        assert_same(recalled, expected);
        assert_int_equal(build->listing->is_patched, kernel_edits[i].is_reused);
        if (kernel_edits[i].is_kept)
            set_string(&text, edited);
    }
}

TOOLKIT_TEST(reused_kernels_give_what_a_plain_build_gives)
{
    run_reuse_trial(NULL, "sm_90", "-DDYNAMIC");
    if (g_strcmp0(g_getenv("CI"), "true") == 0)
        run_reuse_trial(g_getenv("CUPANE_TEST_CUDA_12"), "sm_80", "");
}
