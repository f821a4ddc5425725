/* A folder for temporary files that is removed however doall ends, short of a crash. */
#pragma once

#include "driver/interrupts.h"

typedef struct {
    char *path; /* NULL, and the cause has been said, if it could not be made */
    HeldInterrupts held;
} ScratchFolder;

ScratchFolder scratch_folder_new(void);
void scratch_folder_remove(ScratchFolder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScratchFolder, scratch_folder_remove)
