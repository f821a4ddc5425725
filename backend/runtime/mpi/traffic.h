/* Counting what the ranks send each other, if DOALL_GRAPH names a file for it. */
#pragma once

#include "backend/runtime/mpi/world.h"

INTERNAL void traffic_start(void);
INTERNAL void traffic_count(int peer, size_t bytes);
INTERNAL void traffic_count_collective(size_t bytes);
INTERNAL void traffic_finish(void);
