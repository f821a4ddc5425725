/* Errors and diagnostics, on standard error. */
#include "driver/messages.h"

#include <stdio.h>
#include <unistd.h>

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    fprintf(stderr, "doall: error: %s\n", message);
    return false;
}

Diagnostics *diagnostics_for(Arena *arena, bool quiet)
{
    Diagnostics *diagnostics = diagnostics_new(arena);

    diagnostics->quiet = quiet;
    return diagnostics;
}

void print_diagnostics(Diagnostics *diagnostics)
{
    fwrite(diagnostics->text->str, 1, diagnostics->text->len, stderr);
    g_string_truncate(diagnostics->text, 0);
}

bool stream_has_colour(int descriptor)
{
    const char *refusal = g_getenv("NO_COLOR");

    return isatty(descriptor) && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
