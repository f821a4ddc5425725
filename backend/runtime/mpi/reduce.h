/* Reductions across ranks. */
#pragma once

#include "backend/runtime/mpi/box.h"

/* Adds a row. `type` points to what HPF_REAL or one of its kin gives. */
INTERNAL void row_add(const Row *row, const void *type);
