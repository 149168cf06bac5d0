#include "base/file.h"
#include "tests/fuzz/targets.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FuzzTarget target = fuzz_target(g_getenv("FUZZ_TARGET"));
    g_assert(target);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_autoptr(GBytes) input = bytes_from_data(data, size);
    target(input);
    return 0;
}
