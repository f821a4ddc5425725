/* Loads and stores in the vector IR, by the layout of their elements. */
#pragma once

#include "backend/simd/lowering.h"

Vec *lower_load(const Lowering *lowering, const Value *value, int copy);
void lower_store(const Lowering *lowering, const Value *value, int copy);

/* The element that the step's trip of that number touches; with subscripts that vary irregularly,
 * the one that their offsets count from. */
const Expr *element_at(Arena *arena, const Reference *reference, int trip);
