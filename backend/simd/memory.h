/* Loads and stores in the vector IR, by the layout of their elements. */
#pragma once

#include "backend/simd/lowering.h"

Vec *lower_load(const Lowering *lowering, const Value *value, int copy);
void lower_store(const Lowering *lowering, const Value *value, int copy);
