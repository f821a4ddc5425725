/* One point of a formula of the model, found by fixing an unknown at a time. */
#pragma once

#include "analysis/model/model.h"

typedef struct Sample Sample;

/* A point where `formula` holds and each product has its true value. The unknowns of `first`, a
 * list as Support has, are fixed first and in that order; each unknown takes the least positive
 * value that it can, or else the greatest. NULL if none is found with a modest effort. */
const Sample *sample_of(const Model *model, const Formula *formula, const GPtrArray *first);

/* An unknown that the point does not mention counts as 1. */
int64_t sample_value(const Sample *sample, Linear value);
