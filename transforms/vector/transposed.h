/* Loads of A(1,J), A(2,J), ... in a loop on J. Each has a stride, but together they read whole
 * blocks of 16 bytes, which are loaded as they lie and then transposed. Where the stride is a
 * period (interleave.h), a block is as much of one as they read. */
#pragma once

#include "transforms/vector/loop.h"

enum { BLOCK_BYTES = 16, MOST_IN_A_BLOCK = 4 };

/* Fills in the loads, `load` among them, that make up one block, in the order of their elements.
 * Returns how many they are; 0 if there is no such block. */
int transposed_loads(const VectorLoop *loop, const Value *load,
                     const Value *block[MOST_IN_A_BLOCK]);
