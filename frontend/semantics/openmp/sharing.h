/* Cutting the loops of an OpenMP DO into the parts that threads share out. */
#pragma once

#include "frontend/semantics/openmp/clauses.h"

/* Makes `share`, an OPENMP_DO, run a range of the trips of `loop` in each part, and then `last` if
 * that range is the last. Returns the statements that must run before it. */
Block share_loop(Scope *scope, const Clauses *clauses, Stmt *loop, Block last, OpenMp *share);

/* The same with a part for each section, a Block. */
void share_sections(Scope *scope, const GArray *sections, Block last, OpenMp *share);

/* Of Stmt: `loop` and those within it that COLLAPSE joins to it. */
GPtrArray *collapsed_loops(Scope *scope, const Clauses *clauses, Stmt *loop);
