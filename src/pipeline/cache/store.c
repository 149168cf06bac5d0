#include "pipeline/cache/store.h"

#include "base/cache.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/words.h"
#include "toolchain/command.h"

#include <stdlib.h>
#include <string.h>

#define INPUT_TYPE "(ayymayt)"
#define MANIFEST_TYPE "(a" INPUT_TYPE "ayayay)"
#define PRODUCTS_TYPE "aay"

/* Older versions of a file are still found by their preprocessed text. */
enum { MANIFESTS_TO_TRY = 256 };

void manifest_clear(Manifest *manifest)
{
    g_clear_pointer(&manifest->inputs, inputs_unref);
    g_clear_pointer(&manifest->log, g_free);
    g_clear_pointer(&manifest->code_key, g_free);
    g_clear_pointer(&manifest->products_key, g_free);
}

/* The variables that the stages after the preprocessor heed. */
static const char *const compiler_variables[] = {"PATH",   "LD_*",  "SOURCE_DATE_EPOCH", "NVCC*",
                                                 "*NVVM*", "CICC*", "CUDAFE*",           "PTXAS*",
                                                 "OCG*",   "CCC_*", "COMPILER_PATH",     NULL};

/* A host compiler may be a wrapper that heeds any variable. These, which differ from one shell to
 * the next, are taken to mean nothing to it. */
static const char *const session_variables[] = {
    "_",       "PWD",   "OLDPWD",   "SHLVL",    "*TERM*",   "TMUX*",  "STY",
    "WINDOW*", "LINES", "COLUMNS",  "*COLOR*",  "DISPLAY",  "SSH_*",  "XDG_*",
    "DBUS_*",  "KRB5*", "GIT_*",    "VSCODE_*", "CUPANE_*", "TMPDIR", "SLURM*",
    "SRUN_*",  "PMI*",  "HOSTNAME", NULL};

static bool is_among(const char *variable, const char *const *patterns)
{
    g_autofree char *name = g_strndup(variable, strcspn(variable, "="));
    for (; *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, name))
            return true;
    return false;
}

static Digest *digest_surroundings(const Recipe *recipe, bool covers_preprocessor)
{
    Digest *digest = digest_new();
    g_auto(GStrv) environment = g_get_environ();
    qsort(environment, g_strv_length(environment), sizeof(char *), words_compare);
    for (char **variable = environment; *variable; variable++)
        if (covers_preprocessor ? !is_among(*variable, session_variables)
                                : is_among(*variable, compiler_variables))
            digest_add_text(digest, *variable);
    for (char **program = recipe->toolkit->disassemblers; *program; program++)
        digest_add_file(digest, *program);
    digest_add_text(digest, recipe->directory);
    return digest;
}

void store_digest_surroundings(const Recipe *recipe, Digest *digest)
{
    g_autoptr(Digest) own = digest_surroundings(recipe, true);
    g_autofree char *hex = digest_hex(own);
    digest_add_text(digest, hex);
}

static char *manifest_folder(const Recipe *recipe)
{
    g_autoptr(Digest) digest = digest_surroundings(recipe, true);
    recipe_digest(recipe, digest);
    g_autofree char *hex = digest_hex(digest);
    return g_strconcat("manifests/", hex, NULL);
}

/* A manifest's name begins with the hash of the unit, so most need not even be opened. */
static char *manifest_prefix(const char *folder, const Inputs *inputs)
{
    return g_strdup_printf("%s/%016jx", folder, (uintmax_t)inputs_at(inputs, 0)->hash);
}

void store_put_manifest(const Recipe *recipe, const Manifest *manifest)
{
    if (manifest->inputs->is_incomplete)
        return;
    g_autoptr(Digest) digest = digest_new();
    GVariantBuilder inputs;
    g_variant_builder_init(&inputs, G_VARIANT_TYPE("a" INPUT_TYPE));
    FOR_EACH_VALUE(const Input, input, manifest->inputs->all) {
        g_variant_builder_add(&inputs, "(^ayym@ayt)", input->path, input->kind,
                              input->stamp ? g_variant_new_bytestring(input->stamp) : NULL,
                              input->hash);
        digest_add_text(digest, input->path);
        digest_add(digest, &input->hash, sizeof input->hash);
    }
    g_autofree char *folder = manifest_folder(recipe);
    g_autofree char *prefix = manifest_prefix(folder, manifest->inputs);
    g_autofree char *hex = digest_hex(digest);
    g_autofree char *key = g_strconcat(prefix, hex, NULL);
    cache_put(key,
              g_variant_new("(a" INPUT_TYPE "^ay^ay^ay)", &inputs, manifest->log,
                            manifest->products_key, manifest->code_key ? manifest->code_key : ""));
}

/* Stops at the first input that differs. Those before it get their present stamps. */
static Inputs *check_inputs(GVariant *recorded, Tree *tree)
{
    g_autoptr(Inputs) inputs = inputs_new();
    for (size_t i = 0; i < g_variant_n_children(recorded); i++) {
        g_autofree char *path = NULL;
        g_autoptr(GVariant) stamp = NULL;
        guchar kind;
        Input input;
        g_variant_get_child(recorded, i, "(^ayym@ayt)", &path, &kind, &stamp, &input.hash);
        input.path = path;
        input.kind = kind;
        input.stamp = stamp ? (char *)g_variant_get_bytestring(stamp) : NULL;
        char *now;
        if (!input_is_current(&input, tree, &now))
            return NULL;
        input =
            (Input){.path = g_steal_pointer(&path), .kind = kind, .stamp = now, .hash = input.hash};
        g_array_append_val(inputs->all, input);
    }
    return g_steal_pointer(&inputs);
}

bool store_find_manifest(const Recipe *recipe, Tree *tree, Manifest *manifest)
{
    g_autoptr(Inputs) unit = inputs_new();
    g_bytes_unref(inputs_add(unit, tree, recipe->unit, INPUT_PROJECT));
    g_autofree char *folder = manifest_folder(recipe);
    g_autofree char *prefix = manifest_prefix(folder, unit);
    g_auto(GStrv) keys = cache_list(folder);
    unsigned tried = 0;
    for (char **key = keys; *key && tried < MANIFESTS_TO_TRY; key++) {
        g_autoptr(GVariant) entry =
            after_prefix(*key, prefix) ? cache_get(*key, MANIFEST_TYPE) : NULL;
        if (!entry)
            continue;
        tried++;
        g_autoptr(GVariant) recorded = g_variant_get_child_value(entry, 0);
        manifest->inputs = check_inputs(recorded, tree);
        if (!manifest->inputs)
            continue;
        g_variant_get_child(entry, 1, "^ay", &manifest->log);
        g_variant_get_child(entry, 2, "^ay", &manifest->products_key);
        g_variant_get_child(entry, 3, "^ay", &manifest->code_key);
        cache_touch(*key);
        return true;
    }
    return false;
}

char *store_toolchain_key(const Recipe *recipe, const Plan *plan)
{
    g_autoptr(Digest) digest = digest_surroundings(recipe, false);
    plan_digest(plan, digest);
    return digest_hex(digest);
}

char *store_products_key(const char *toolchain_key, GBytes *preprocessed)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add_text(digest, toolchain_key);
    digest_add_bytes(digest, preprocessed);
    g_autofree char *hex = digest_hex(digest);
    return g_strconcat(CACHE_BULKY "/", hex, NULL);
}

/* Each part is stored with a NUL after it; one that is absent, as nothing. */
bool store_find_products(const char *key, Products *products)
{
    g_autoptr(GVariant) stored = cache_get(key, PRODUCTS_TYPE);
    GBytes **parts[] = {&products->ptx, &products->cubin, &products->sass,
                        &products->log, &products->patch, &products->source_words};
    if (!stored || g_variant_n_children(stored) != G_N_ELEMENTS(parts))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GVariant) part = g_variant_get_child_value(stored, i);
        size_t size = g_variant_get_size(part);
        *parts[i] = size ? bytes_from_data(g_variant_get_data(part), size - 1) : NULL;
    }
    cache_touch(key);
    return true;
}

void store_put_products(const char *key, const Products *products)
{
    GBytes *parts[] = {products->ptx, products->cubin, products->sass,
                       products->log, products->patch, products->source_words};
    GVariant *values[G_N_ELEMENTS(parts)];
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        values[i] = g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, bytes_text(parts[i]),
                                            parts[i] ? g_bytes_get_size(parts[i]) + 1 : 0, TRUE,
                                            NULL, NULL);
    cache_put(key, g_variant_new_array(NULL, values, G_N_ELEMENTS(values)));
}

static char *base_key(const Recipe *recipe, const char *toolchain_key)
{
    return g_strdup_printf("bases/%s-%" G_GINT64_MODIFIER "x", toolchain_key,
                           hash_text(recipe->unit));
}

bool store_find_base(const Recipe *recipe, const char *toolchain_key, Products *products)
{
    g_autofree char *key = base_key(recipe, toolchain_key);
    g_autoptr(GVariant) entry = cache_get(key, "s");
    if (!entry || !store_find_products(g_variant_get_string(entry, NULL), products))
        return false;
    cache_touch(key);
    /* Once evicted, they may have been made anew from another base. */
    return !products->patch && products->sass;
}

void store_put_base(const Recipe *recipe, const char *toolchain_key, const char *products_key)
{
    g_autofree char *key = base_key(recipe, toolchain_key);
    cache_put(key, g_variant_new_string(products_key));
}
