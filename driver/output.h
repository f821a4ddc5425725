/* What the driver says and writes. */
#pragma once

#include "support/diagnostic.h"

/* Prints `doall: error: ...` on standard error, for a fault with no place in a source.
 * Returns false, for the caller to pass on. */
bool complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints what has been collected on standard error, and empties it. */
void print_diagnostics(Diagnostics *diagnostics);

/* Replaces the file whole or not at all; NULL and "-" are standard output.
 * False, having said why, on failure. */
bool write_output(const char *path, const GString *text);

typedef struct {
    const char *path;
    const GString *text; /* NULL for an output that is not wanted */
} Output;

/* The same for several: no file is replaced unless all could be written. */
bool write_outputs(const Output *outputs, size_t count);

/* Whether the descriptor is a terminal, whose user has not asked for no colour. */
bool stream_has_colour(int descriptor);
