/* Making Fortran 90's arrays look to the transforms like FORTRAN 77's. */
#pragma once

#include "analysis/region.h"
#include "transforms/verdict.h"

/* Respells, as views, what the region reaches through pointers, descriptors and structures.
 * Declines if it holds a reference that no view can stand for. */
Verdict region_take_views(Region *region);
