/* When two references touch the same storage. */
#pragma once

#include "analysis/model/model.h"

/* Formulas over the unknowns of one reference and the primed unknowns of the other. */
typedef struct {
    const Formula *possible; /* holds whenever they collide */
    const Formula *sure;     /* where this holds too, they do collide */
} Collision;

/* Whether it evidently runs past the end of the dimension, as A(I,1) does for I up to N*M. */
bool reference_overruns(const Model *model, const Reference *reference, int dimension);

/* Whether one of the references, of Reference, does so in a dimension other than the last, or is
 * to an array that the region lists as overrun. */
bool references_overrun(const Model *model, const GPtrArray *references);

/* With `overrun`, elements with different subscripts may be the same. */
Collision collision_of(const Model *model, const Reference *a, const Reference *b, bool overrun);
