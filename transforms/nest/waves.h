/* Threads on two loops that both carry dependences, as in one Gauss-Seidel sweep. Between the two
 * steps of the rewrite, the nest for one tile is planned. */
#pragma once

#include "transforms/nest/sharable.h"

typedef struct Waves Waves;

/* `variables` are from sharable_in_waves. */
Waves *waves_begin(Region *region, Stmt *nest, const Variables *variables);

/* What now stands for the nest of one tile. */
Block waves_tile(const Waves *waves);

/* The inner loop is cut into about `chunks`, a REAL, of at least `least` trips each. Threads take
 * them if `worthwhile` holds. */
void waves_finish(Waves *waves, const Expr *worthwhile, const Expr *chunks, int least);
