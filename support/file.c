/* Reading to the end, which a pipe or a device may never reach. */
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool read_descriptor(int descriptor, GString *text, size_t most)
{
    char buffer[1 << 16];
    ssize_t count;

    while ((count = read(descriptor, buffer, sizeof buffer)) > 0) {
        if (text->len + count > most) {
            errno = EFBIG;
            return false;
        }
        g_string_append_len(text, buffer, count);
    }
    return count == 0;
}

bool read_path(const char *path, GString *text, size_t most)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool done = descriptor >= 0 && read_descriptor(descriptor, text, most);

    if (descriptor >= 0)
        close(descriptor);
    return done;
}

const char *read_failure(Arena *arena, const char *path, int cause, size_t most)
{
    if (cause == EFBIG)
        return arena_printf(arena, "cannot read '%s': it takes the input past the limit of %zu MB",
                            path, most >> 20);
    return arena_printf(arena, "cannot read '%s': %s", path, g_strerror(cause));
}
