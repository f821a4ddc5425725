/* What the nodes and arcs of a graph are called. */
#pragma once

#include "backend/machines/pipeline/graph.h"

/* A graph, with a name for the value of each node: "U(I)", "2.0", or for an operation its number
 * after `prefix`. */
typedef struct {
    const Computation *graph;
    const char **names;
} Named;

Named graph_named(const Computation *graph, const char *prefix);

const char *operand_name(Named named, Operand operand); /* "P1", "Y(I-1)", "P3[-2]" */
const char *node_action(Named named, const Node *node); /* "P1 + V(I)", "read U(I)" */
const char *node_symbol(Named named, const Node *node); /* "+", "SQRT", "U(I)" */
const char *node_kind_name(const Node *node);
