/* What the local libraries for C and for Fortran share. */
#pragma once

#include "backend/runtime/include/doall_hpf.h"
#include "backend/runtime/mpi/array.h"

/* The array behind an extrinsic procedure's argument. Fails if there is none. */
INTERNAL const Array *lent_array(const void *argument);

/* The template or the array at the end of its alignments. */
INTERNAL const Array *root_of(const Array *array);
