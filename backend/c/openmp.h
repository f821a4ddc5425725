/* The source's own OpenMP constructs in C. */
#pragma once

#include "backend/c/state.h"

void c_openmp_statement(CWriter *writer, const OpenMp *construct);
