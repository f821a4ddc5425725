/* The statements of an OpenMP ATOMIC. */
#pragma once

#include "frontend/semantics/openmp/clauses.h"

/* Moves the assignments among `statements` into `atomic`, and finds its location. Returns what has
 * to be evaluated first. */
Block atomic_gather(Scope *scope, const Clauses *clauses, Block statements, OpenMp *atomic);
