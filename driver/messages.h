/* What the driver says to its user. */
#pragma once

#include "support/diagnostic.h"

/* Prints `doall: error: ...` on standard error, for a fault with no place in a source.
 * Returns false, for the caller to pass on. */
bool complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

Diagnostics *diagnostics_for(Arena *arena, bool quiet); /* which then holds no warnings */

/* Prints what has been collected on standard error, and empties it. */
void print_diagnostics(Diagnostics *diagnostics);

/* Whether the descriptor is a terminal, whose user has not asked for no colour. */
bool stream_has_colour(int descriptor);
