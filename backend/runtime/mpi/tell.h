/* From the rank that does input and output to the others. */
#pragma once

#include "backend/runtime/mpi/box.h"

/* As hpf_tell, for the elements of a box. */
INTERNAL void tell_box(Box box);
