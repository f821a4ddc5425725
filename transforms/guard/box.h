/* The box of subscripts within which some statements touch an array. */
#pragma once

#include "transforms/guard/range.h"

/* A lowest and a highest subscript for each dimension, over the accesses in `ranges`' block but for
 * those of I/O statements; NULL if some are not known. What a procedure reaches from an argument is
 * counted along the first dimension, past its extent if need be. */
const Dimension *array_box(Ranges *ranges, const Control *control, const Symbol *array);
