/* Errors and warnings about the input, as `file:line:column: error: text`, the line and a caret. */
#pragma once

#include "support/span.h"

/* Collects text; only the driver prints it. */
typedef struct {
    GString *text;
    int errors, warnings;
    bool quiet; /* drop warnings */
} Diagnostics;

Diagnostics *diagnostics_new(Arena *arena);
void diagnose_error(Diagnostics *diagnostics, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diagnose_warning(Diagnostics *diagnostics, Span span, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Whether further errors would not be shown, so that there is no point in looking for them. */
bool diagnostics_are_full(const Diagnostics *diagnostics);

/* Appends the span's line of source, and a line with a caret under the span. */
void diagnostic_quote(GString *out, Span span);
