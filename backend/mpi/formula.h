/* The values of a trip's graph as statements again. */
#pragma once

#include "analysis/values/trip.h"
#include "backend/mpi/state.h"

typedef struct {
    Spmd *spmd;
    const Trip *trip;
    ValueGraph *graph;
    Block *block;      /* gets the statements */
    GHashTable *known; /* a Value to its Expr */
} Formulas;

/* Stands for an entry of a map that changes nothing. */
extern const Expr formula_unit;

Formulas *formulas_new(Spmd *spmd, const Trip *trip, Block *block);

/* A constant or a variable that has the value. NULL if that depends on an earlier trip, or on what
 * the loop stores. */
const Expr *formula_for(Formulas *formulas, const Value *value);

/* An operation of two operands; NULL if Fortran cannot say it. */
const Expr *formula_operation(Arena *arena, ValueKind kind, const Expr *a, const Expr *b);
