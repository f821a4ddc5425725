/* Making, mapping and releasing distributed arrays. */
#pragma once

#include "backend/mpi/state.h"

/* A new array with the subject's type and these bounds. */
const Expr *new_array(Spmd *spmd, const Symbol *subject, const Dimension *bounds);

/* How the names in a mapping are to be read where it is applied. */
typedef struct {
    const Expr *(*value)(const Expr *expr, void *data);
    const Expr *(*map)(const Symbol *target, void *data);
    void *data;
} Naming;

/* With no `naming`, they are the unit's own. */
void emit_mapping(Spmd *spmd, Block *out, const Expr *map, const Mapping *mapping,
                  const Naming *naming);

/* Adds what makes the unit's arrays on entry, and sets `spmd->releases`. */
void open_arrays(Spmd *spmd, Block *out);

/* False unless it manages the memory of a distributed array. */
bool translate_memory_statement(Spmd *spmd, const Stmt *stmt, Block *out);
