/* Messages, and files that are written whole or not at all. */
#include "driver/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/interrupts.h"

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    fprintf(stderr, "doall: error: %s\n", message);
    return false;
}

void print_diagnostics(Diagnostics *diagnostics)
{
    fwrite(diagnostics->text->str, 1, diagnostics->text->len, stderr);
    g_string_truncate(diagnostics->text, 0);
}

bool output_spares_inputs(const char *output, const GPtrArray *inputs)
{
    struct stat target, source;

    if (!output || stat(output, &target) != 0 || !S_ISREG(target.st_mode))
        return true;
    for (guint i = 0; i < inputs->len; i++) {
        const char *input = inputs->pdata[i];

        if (stat(input, &source) == 0 && source.st_dev == target.st_dev &&
            source.st_ino == target.st_ino)
            return complain("the output '%s' would overwrite the input '%s'", output, input);
    }
    return true;
}

/* Closes the descriptor, which may be -1. False, with errno set, on failure. */
static bool write_all(int descriptor, const GString *text)
{
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool written = stream && fwrite(text->str, 1, text->len, stream) == text->len;

    return stream && fclose(stream) == 0 && written;
}

/* g_file_set_contents would also wait for the disk, which takes longer than a translation. */
static bool replace_file(const char *path, const GString *text)
{
    G_GNUC_UNUSED g_auto(HeldInterrupts) held = hold_interrupts();
    g_autofree char *linked = realpath(path, NULL);
    const char *target = linked ? linked : path;
    g_autofree char *sibling = g_strconcat(target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(sibling, O_WRONLY, 0666);

    if (write_all(descriptor, text) && rename(sibling, target) == 0)
        return true;

    int cause = errno;
    if (descriptor >= 0)
        unlink(sibling);
    errno = cause;
    return false;
}

bool write_output(const char *path, const GString *text)
{
    struct stat status;

    if (!path || strcmp(path, "-") == 0) {
        fwrite(text->str, 1, text->len, stdout); /* main looks for a failure */
        return true;
    }
    /* A device or a pipe cannot be replaced, only written to. */
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (special ? write_all(open(path, O_WRONLY), text) : replace_file(path, text))
        return true;
    return complain("cannot write '%s': %s", path, strerror(errno));
}

bool stream_has_colour(int descriptor)
{
    const char *refusal = g_getenv("NO_COLOR");

    return isatty(descriptor) && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
