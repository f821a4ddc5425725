/* Messages, and files that are written whole or not at all. */
#include "driver/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

const char *error_cause(const GError *error)
{
    const char *last = g_strrstr(error->message, ": ");

    return last ? last + strlen(": ") : error->message;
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

/* A device or a pipe cannot be replaced, only written to. */
static bool write_in_place(const char *path, const GString *text)
{
    FILE *stream = fopen(path, "w");
    bool written = stream && fwrite(text->str, 1, text->len, stream) == text->len;

    if ((stream && fclose(stream) != 0) || !written)
        return complain("cannot write '%s': %s", path, strerror(errno));
    return true;
}

static bool replace_file(const char *path, const GString *text)
{
    g_autofree char *linked = realpath(path, NULL);
    g_autoptr(GError) error = NULL;
    g_auto(HeldInterrupts) held = hold_interrupts();

    if (!g_file_set_contents_full(
            linked ? linked : path, text->str, (gssize)text->len,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, &error))
        return complain("cannot write '%s': %s", path, error_cause(error));
    return true;
}

bool write_output(const char *path, const GString *text)
{
    struct stat status;

    if (!path || strcmp(path, "-") == 0) {
        fwrite(text->str, 1, text->len, stdout); /* main looks for a failure */
        return true;
    }
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_in_place(path, text);
    return replace_file(path, text);
}
