/* A scan worked level by level, as cascade sums or by cyclic reduction. */
#pragma once

#include "analysis/interpreter/interpreter.h"
#include "backend/report/document.h"
#include "transforms/loop/shift_add.h"

typedef struct {
    int shift;                /* 0 before the first level */
    Constant *terms, *scales; /* after it; `scales` is NULL but for a linear recurrence */
} Level;

typedef struct {
    int steps, shifts; /* vector operations, and shifts of a vector */
    int operations;    /* on elements, without those on the fill */
} ScanCost;

typedef struct {
    Interpreter *run;
    ScanParts parts;
    const GPtrArray *trips; /* of Iteration */
    int length, count;      /* of the vectors; of the levels */
    Constant start;
    Level given;
    Level *levels; /* from 0, where the start has been folded in, to `count` */
    const char *term_name, *scale_name;
} Levels;

/* False if the loop is not a scan. */
bool scan_parts_in(Arena *arena, const Program *program, Unit *unit, const Stmt *loop,
                   ScanParts *parts);

/* Takes the terms from the memory and the iteration in which `run` stands. NULL if the loop makes
 * fewer than two trips, or on a refusal. */
Levels *levels_of(Interpreter *run, const ScanParts *parts);

const char *levels_method(const Levels *levels); /* "cascade sums" */

int levels_for(int length); /* ceil(log2 length) */

/* How many elements a level combines: for all partial results, or for the total alone. */
int level_width(int length, int level, bool total_alone);
ScanCost levels_cost(const Levels *levels, bool total_alone);

/* The vectors of each level, both ways, and the counts. At most `most` elements are shown. */
void document_levels(Document *document, const Levels *levels, int most);
