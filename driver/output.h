/* What the driver says and writes. */
#pragma once

#include "support/diagnostic.h"

/* Prints `doall: error: ...` on standard error, for a fault with no place in a source.
 * Returns false, for the caller to pass on. */
bool complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints what has been collected on standard error, and empties it. */
void print_diagnostics(Diagnostics *diagnostics);

/* False, having said why, if `output` is one of the files in `inputs` under any name. */
bool output_spares_inputs(const char *output, const GPtrArray *inputs);

/* Replaces the file whole or not at all; NULL and "-" are standard output.
 * False, having said why, on failure. */
bool write_output(const char *path, const GString *text);

/* Whether the descriptor is a terminal, whose user has not asked for no colour. */
bool stream_has_colour(int descriptor);
