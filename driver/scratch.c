/* Making and removing the temporary folder. */
#include "driver/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver/interrupts.h"
#include "driver/messages.h"

/* A signal handler reads these, so they change only while interrupts are held. */
static char path[PATH_MAX];
static int holders;

ScratchFolder scratch_folder_new(void)
{
    G_GNUC_UNUSED g_auto(HeldInterrupts) held = hold_interrupts();

    if (holders == 0) {
        g_snprintf(path, sizeof path, "%s/doall-XXXXXX", g_get_tmp_dir());
        if (!g_mkdtemp(path)) {
            complain("cannot make a folder in '%s': %s", g_get_tmp_dir(), strerror(errno));
            return (ScratchFolder){NULL};
        }
    }
    holders++;
    return (ScratchFolder){path};
}

void scratch_folder_release(ScratchFolder *folder)
{
    G_GNUC_UNUSED g_auto(HeldInterrupts) held = hold_interrupts();

    if (folder->path && holders == 1)
        scratch_folder_remove();
    holders -= folder->path != NULL;
}

/* nftw and readdir would allocate. */
static void remove_tree(int parent, const char *name)
{
    if (g_str_equal(name, ".") || g_str_equal(name, "..") || unlinkat(parent, name, 0) == 0)
        return;

    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    struct dirent64 entries[4];

    for (ssize_t length; (length = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);

            remove_tree(folder, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void scratch_folder_remove(void)
{
    if (holders > 0)
        remove_tree(AT_FDCWD, path);
}
