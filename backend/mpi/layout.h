/* Where an array is expected to lie. Only speed and the report rest on this: the runtime works from
 * the mapping that the array really has. */
#pragma once

#include "backend/mpi/state.h"

/* Index x of a dimension lies where `slope * x + offset` of a template's does, counted from 0. */
typedef struct {
    Deal deal;
    int side; /* of the grid of ranks, from 0 */
    const Expr *slope, *offset;
    const Expr *extent; /* of the template's dimension */
    const Symbol *root; /* the template, or the array that is itself distributed */
} Placement;

Placement placement_of(Spmd *spmd, const Symbol *array, int dimension);
bool is_spread(Spmd *spmd, const Symbol *array, int dimension); /* it is not DEAL_WHOLE */

/* Whether equal cells of the two lie on the same ranks. */
bool placements_agree(Spmd *spmd, Placement a, Placement b);

/* The cell of a subscript. */
const Expr *placement_cell(Spmd *spmd, Placement placement, const Expr *subscript);

/* A subscript of an alignment's target is `*slope` times the index in the dimension that is
 * returned, from 1, plus `*offset`. 0 if it has no index. */
int alignment_terms(Spmd *spmd, const Mapping *mapping, const Expr *subscript, const Expr **slope,
                    const Expr **offset);
