/* How the references of a nest move through storage, and what ties its trips together. */
#pragma once

#include "analysis/dependence.h"
#include "transforms/loops.h"

typedef enum { STRIDE_NONE, STRIDE_UNIT, STRIDE_FAR } Stride;

/* How far apart in storage the element is for neighbouring values of the variable. */
Stride element_stride(Arena *arena, const Expr *element, const Symbol *variable);

/* Of Access: one for each different element, a write if there is one. */
GPtrArray *block_elements(Arena *arena, Block block);

/* How many elements in the loop's body have a far stride for the variable. */
int far_references(Arena *arena, const Stmt *inner, const Symbol *variable);

/* An element in the loop's body that it strides through, and that `outer` runs along; or NULL. */
const Access *crossed_element(Arena *arena, const Stmt *outer, const Stmt *inner);

/* Whether a trip of the loop needs a value from an earlier one. */
bool is_chained(const Region *region, const Stmt *inner);

/* "`change` would reverse the true dependence from ..." */
Verdict decline_reversal(Arena *arena, const Dependence *dep, const char *change);

/* Whether it may join two references within one trip of `loop`, which is around both. */
bool dep_within_trip(const Dependence *dep, const Stmt *loop);
