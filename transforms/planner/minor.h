/* Loops that take little of a program's time, and so are not worth much code. */
#pragma once

#include "analysis/region.h"
#include "transforms/verdict.h"

/* Whether a region, once prepared, is worth a fast form. */
Verdict region_matters(const Region *region);

/* Whether an innermost loop is too short, or too small a part of its nest, for its own threads. */
bool loop_is_minor(const Region *region, const Stmt *loop);
