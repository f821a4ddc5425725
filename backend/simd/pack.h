/* Counters that pack and unpack: K = K + 1; B(K) = A(I), under a condition. */
#pragma once

#include "backend/simd/lowering.h"

/* Before the steps, at the end of each, and after the last. */
void pack_start(Lowering *lowering, const Recurrence *counter);
void pack_step(const Lowering *lowering, const Recurrence *counter);
void pack_finish(const Lowering *lowering, const Recurrence *counter);
