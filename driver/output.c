/* Files that are written whole or not at all. */
#include "driver/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/interrupts.h"
#include "driver/messages.h"

/* Closes the descriptor, which may be -1. False, with errno set, on failure. */
static bool write_all(int descriptor, const GString *text)
{
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool written = stream && fwrite(text->str, 1, text->len, stream) == text->len;

    return stream && fclose(stream) == 0 && written;
}

static bool cannot_write(const char *path)
{
    return complain("cannot write '%s': %s", path, strerror(errno));
}

/* A device or a pipe cannot be replaced, only written to. */
static bool is_stream(const char *path)
{
    struct stat status;

    return !path || g_str_equal(path, "-") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool write_stream(Output output)
{
    if (output.path && !g_str_equal(output.path, "-"))
        return write_all(open(output.path, O_WRONLY), output.text) || cannot_write(output.path);
    return (fflush(stdout) == 0 && write_all(dup(STDOUT_FILENO), output.text)) ||
           complain("cannot write to standard output: %s", strerror(errno));
}

/* A file's new text waits beside it. g_file_set_contents would also wait for the disk, which takes
 * longer than a translation. */
typedef struct {
    char *target, *sibling;
} Draft;

static bool write_draft(Output output, Draft *draft)
{
    g_autofree char *linked = realpath(output.path, NULL);
    g_autofree char *folder = g_path_get_dirname(linked ? linked : output.path);
    struct stat old;

    draft->target = g_strdup(linked ? linked : output.path);
    if (linked ? access(linked, W_OK) != 0 : errno != ENOENT)
        return cannot_write(output.path);

    g_autofree char *sibling = g_build_filename(folder, ".doall-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(sibling, O_WRONLY, 0666);

    if (descriptor >= 0)
        draft->sibling = g_steal_pointer(&sibling);
    if (descriptor >= 0 && linked && stat(linked, &old) == 0)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    return write_all(descriptor, output.text) || cannot_write(output.path);
}

static bool replace_files(const GArray *files)
{
    G_GNUC_UNUSED g_auto(HeldInterrupts) held = hold_interrupts();
    g_autofree Draft *drafts = g_new0(Draft, files->len);
    bool done = true;

    for (guint i = 0; i < files->len && done; i++)
        done = write_draft(g_array_index(files, Output, i), &drafts[i]);
    for (guint i = 0; i < files->len; i++) {
        done = done &&
               (rename(drafts[i].sibling, drafts[i].target) == 0 || cannot_write(drafts[i].target));
        if (!done && drafts[i].sibling)
            unlink(drafts[i].sibling);
        g_free(drafts[i].sibling);
        g_free(drafts[i].target);
    }
    return done;
}

/* The streams go first: one may block, and an interrupt must not wait for that. */
bool write_outputs(const Output *outputs, size_t count)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(Output));

    for (size_t i = 0; i < count; i++) {
        if (outputs[i].text && !is_stream(outputs[i].path))
            g_array_append_val(files, outputs[i]);
        else if (outputs[i].text && !write_stream(outputs[i]))
            return false;
    }
    return replace_files(files);
}

bool write_output(const char *path, const GString *text)
{
    return write_outputs(&(Output){path, text}, 1);
}
