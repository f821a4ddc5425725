/* Dependences that pass a value, as against those that only reuse storage. */
#pragma once

#include "analysis/dependence.h"

/* How hard it is to be rid of, for comparing: a proven one more than an assumed one, and then a
 * true one more than the rest. */
int dep_weight(const Dependence *dep);

/* The set of those `edges`, of one graph of the region, whose sink may get its value from their
 * source. It lacks the true dependences that a write in between is known to cut. */
GHashTable *value_flows(const Region *region, const GPtrArray *edges);
