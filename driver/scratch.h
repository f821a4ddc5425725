/* A folder for temporary files that is removed however doall ends, short of a crash. */
#pragma once

#include <glib.h>

/* Those that live at one time share one folder. */
typedef struct {
    const char *path; /* NULL, and the cause has been said, if it could not be made */
} ScratchFolder;

ScratchFolder scratch_folder_new(void);
void scratch_folder_release(ScratchFolder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScratchFolder, scratch_folder_release)

/* For a sudden end. It is safe in a signal handler, and when memory has run out. */
void scratch_folder_remove(void);
