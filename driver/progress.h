/* A line on the terminal that says what is taking long. It appears after a second, and is wiped at
 * the end. */
#pragma once

#include "support/arena.h"

typedef struct Progress Progress;

/* `activity` is like "compiling the C". Returns NULL, which the others accept, unless standard
 * error is a terminal that doall has to itself. */
Progress *progress_start(const char *activity);

void progress_update(Progress *progress, const char *format, ...) G_GNUC_PRINTF(2, 3);

void progress_end(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_end)
