/* Cells, which are scalars and elements of arrays, and their values. */
#pragma once

#include "frontend/constant.h"

enum { CELL_RANK = 7 };

/* Cells are told apart by name and subscripts, so two versions of a loop may come from two parses.
 * Subscripts past the symbol's rank are zero. */
typedef struct {
    const Symbol *symbol;
    int subscripts[CELL_RANK];
} Cell;

int cell_compare(const Cell *a, const Cell *b); /* by name, and then in storage order */
guint cell_hash(const Cell *cell);              /* the same in every run of doall */
GHashTable *cell_map(Arena *arena);             /* its keys point to Cells, and are not copied */
const char *cell_text(Arena *arena, const Cell *cell); /* "U(3,-1)" */

/* `number` as a value of `type`; for a LOGICAL, whether it is not zero. */
Constant value_of_number(Type type, double number);
double value_number(Constant value); /* of a COMPLEX, the real part */

/* By how much two numbers may differ: the larger of these. */
typedef struct {
    double relative, absolute;
} Leeway;

#define NO_LEEWAY ((Leeway){0, 0})

/* Two NaNs are the same. */
bool value_same(Constant a, Constant b, Leeway leeway);

/* The shortest text that tells it from its neighbours: "12", "0.5", "(1, -2)", "T". */
const char *value_text(Arena *arena, Constant value);
