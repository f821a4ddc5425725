/* Writing a command's results. */
#pragma once

#include "support/arena.h"

/* Replaces the file whole or not at all; NULL and "-" are standard output.
 * False, having said why, on failure. */
bool write_output(const char *path, const GString *text);

typedef struct {
    const char *path;
    const GString *text; /* NULL for an output that is not wanted */
} Output;

/* The same for several: no file is replaced unless all could be written. */
bool write_outputs(const Output *outputs, size_t count);
