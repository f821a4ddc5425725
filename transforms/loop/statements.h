/* The dependence graph of a loop, with the statements of its body as nodes. */
#pragma once

#include "analysis/dependence.h"
#include "support/graph.h"
#include "transforms/verdict.h"

typedef struct {
    const Dependence *dep;
    int from, to; /* the places in the body of the statements that hold its source and sink */
    bool carried; /* it may join two trips */
    bool within;  /* it may lie within one trip */
} StatementEdge;

/* The loop is plain, and its edges tell all that orders its statements. */
Verdict statements_check_movable(const Region *region, const Stmt *loop);

/* Of StatementEdge: the true, anti and output dependences, those on scalars too. */
GArray *statement_edges(const Region *region, const Stmt *loop);

/* Whether running each statement as a whole vector would put the sink before the source. */
bool edge_runs_backward(const StatementEdge *edge);

/* Leaves out what is carried by the variables in `ignored`, which may be NULL. */
Graph *statement_graph(Arena *arena, const Stmt *loop, const GArray *edges,
                       const GPtrArray *ignored);

/* The statements of the body whose entry in `group_of` is `group`. */
Block statements_of_group(Arena *arena, const Stmt *loop, const int *group_of, int group);
