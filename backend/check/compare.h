/* Comparing what the original and the translation print, and what they leave in variables. */
#pragma once

#include "backend/check/call.h"

typedef struct {
    bool exact;
    double relative; /* as given; 0 for the usual ones */
    GRegex *ignored; /* lines that match it are not compared; or NULL */
} Tolerance;

/* "to within 0.0001", for the user. */
const char *tolerance_text(Arena *arena, Tolerance tolerance, bool printed);

/* Each of these returns the first difference in words, with the two sides named by `sides`; or
 * NULL if there is none. */

/* `again`, which may be NULL, is what the first printed another time: a line that changed then,
 * such as a timing, is not compared. */
const char *compare_output(Arena *arena, const char *const sides[2], const GString *first,
                           const GString *second, const GString *again, Tolerance tolerance);

/* Each holds the bytes of the call's arguments. `nudged`, which ends with NULL, are the first's
 * results under other rounding modes, and widen the tolerance of each element that they move. */
const char *compare_results(const Call *call, const char *const sides[2], char *const *first,
                            char *const *second, char **const *nudged, Tolerance tolerance);
