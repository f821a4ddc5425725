/* Threads for a loop that reads a little ahead of where it stores, as A(I) = A(I+1) + B(I) does.
 *
 * A piece's last trips need elements that the next piece overwrites. So those trips are held back,
 * and the elements are saved. After the threads, the old elements are swapped in while the trips
 * that were held back run. */
#pragma once

#include "transforms/vector/cutter.h"

/* Shortens the piece whose bounds have just been set. */
void overhang_hold_back(const Cutter *cutter, Block *block);

/* Adds to `block` what comes before the threads, and returns what comes after them. */
Block overhang_save(const Cutter *cutter, Block *block);
