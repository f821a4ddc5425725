/* A loop taken apart as `cascade` and `cyclic-reduction` see it. */
#pragma once

#include "analysis/region.h"

/* From x = start, each trip of `loop` makes x into `term op scale*x`. */
typedef struct {
    const Stmt *loop;
    const Expr *start, *term;
    const Expr *scale; /* NULL for a sum or a product */
    Operator op;       /* OP_ADD or OP_MULTIPLY */
    const Expr *x;     /* the element that receives it, or else its scalar */
} ScanParts;

/* False if the region's loop is no such scan. It may rewrite the region. */
bool scan_parts_of(Region *region, ScanParts *parts);
