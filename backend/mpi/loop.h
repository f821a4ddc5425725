/* DO loops that touch distributed arrays. */
#pragma once

#include "backend/mpi/state.h"

/* How the statements of a block become those of each rank. */
typedef void Translator(Spmd *spmd, Block block, Block *out);

/* False, having added nothing, if all ranks are to go through its trips together, a statement at a
 * time. `translate` takes what a transform has made of the loop. */
bool translate_loop(Spmd *spmd, const Stmt *loop, Translator *translate, Block *out);
