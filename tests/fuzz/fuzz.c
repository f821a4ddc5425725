/* Hands libFuzzer's input to the target. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

/* GLib would go on, or end with a trap that libFuzzer does not catch. */
static void abort_on_log(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    g_log_default_handler(domain, level, message, data);
    abort();
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments)
{
    g_log_set_default_handler(abort_on_log, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    Diagnostics *diagnostics = diagnostics_new(arena);
    bool accepted = fuzz(arena, diagnostics, arena_strndup(arena, (const char *)data, size), size);

    g_assert(accepted == (diagnostics->errors == 0));
    return 0;
}
