/* Making and removing a temporary folder. */
#include "driver/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "driver/output.h"

ScratchFolder scratch_folder_new(void)
{
    ScratchFolder folder = {.held = hold_interrupts()};

    folder.path = g_build_filename(g_get_tmp_dir(), "doall-XXXXXX", NULL);
    if (!g_mkdtemp(folder.path)) {
        complain("cannot make a folder in '%s': %s", g_get_tmp_dir(), strerror(errno));
        g_clear_pointer(&folder.path, g_free);
    }
    return folder;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

void scratch_folder_remove(ScratchFolder *folder)
{
    enum { OPEN_FOLDERS = 8 };

    if (folder->path)
        nftw(folder->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&folder->path, g_free);
    release_interrupts(&folder->held);
}
