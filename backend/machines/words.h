/* Phrases that the reports on machines share. */
#pragma once

#include "analysis/region.h"
#include "backend/report/document.h"
#include "transforms/verdict.h"

#include <jansson.h>

const char *counted(Arena *arena, int64_t count, const char *noun); /* "1 cycle", "7 cycles" */

/* Strings as "A", "A and B" or "A, B and C". */
const char *listed(Arena *arena, const GPtrArray *items);

/* "The I loop at line 2 of shifts.loop", with the routine if there is one. */
const char *region_title(const Region *region);

/* The keys "file", "unit", "line", "variable" and "transforms". */
json_t *region_json(const Region *region);

/* As Fortran, without comments. */
const char *block_text(Arena *arena, Block block);

/* Lists what the transformed region takes for granted. */
void describe_assumptions(const Region *region, Document *document);

int verdict_line(Verdict verdict, const Stmt *loop); /* the loop's, if it has none */
