/* Making and removing a temporary folder. */
#include "driver/scratch.h"

#include <ftw.h>
#include <stdio.h>

#include "driver/output.h"

ScratchFolder scratch_folder_new(void)
{
    g_autoptr(GError) error = NULL;
    ScratchFolder folder = {.held = hold_interrupts()};

    folder.path = g_dir_make_tmp("doall-XXXXXX", &error);
    if (!folder.path)
        complain("cannot make a folder in '%s': %s", g_get_tmp_dir(), error_cause(error));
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
