/* A loop taken apart as `cascade` and `cyclic-reduction` see it. */
#pragma once

#include "analysis/region.h"
#include "analysis/values/value.h"

/* From x = start, each trip of `loop` makes x into `operation(term, scale*x)`. */
typedef struct {
    const Stmt *loop;
    const Expr *start, *term;
    const Expr *scale;   /* NULL but for a linear recurrence */
    ValueKind operation; /* VALUE_ADD, VALUE_MULTIPLY, VALUE_MAX or VALUE_MIN */
    const Expr *x;       /* the element that receives it, or else its scalar */
} ScanParts;

/* False if the region's loop is no such scan. It may rewrite the region. */
bool scan_parts_of(Region *region, ScanParts *parts);
