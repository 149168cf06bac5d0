#include "pipeline/frontend/triton.h"

#include "base/file.h"
#include "base/path.h"

#include <jansson.h>

void triton_read_launch(const Job *job, Build *build)
{
    const char *artifact = build->recipe->artifact;
    g_autofree char *stem = g_strndup(artifact, (size_t)(path_extension(artifact) - artifact));
    g_autofree char *path = g_strconcat(stem, ".json", NULL);
    g_autoptr(GBytes) text = tree_read(job->tree, path, NULL);
    json_t *metadata = text ? json_loads(bytes_text(text), 0, NULL) : NULL;
    int shared = 0, warps = 0;
    const char *name = NULL;
    bool is_valid = json_unpack(metadata, "{s:i s:i s?s}", "shared", &shared, "num_warps", &warps,
                                "name", &name) == 0 &&
                    shared >= 0 && shared <= LARGEST_AMOUNT && warps > 0 &&
                    warps <= LARGEST_BLOCK / WARP_SIZE;
    for (unsigned i = 0; is_valid && i < build->listing->kernels->len; i++) {
        Kernel *kernel = build->listing->kernels->pdata[i];
        if (!name || g_str_equal(name, kernel->symbol))
            kernel->launch = (Launch){.block_size = (unsigned)warps * WARP_SIZE,
                                      .dynamic_shared = (unsigned)shared,
                                      .knows_dynamic_shared = true};
    }
    json_decref(metadata);
}
