/* A loop that is marked as a vector loop, in C. */
#pragma once

#include "backend/c/writer.h"

/* Writes the whole DO statement. Its variable is left with no particular value. */
void simd_write_loop(CWriter *writer, const Stmt *stmt);
