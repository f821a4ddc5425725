/* Running the catalog's transforms one after another, as a user names them. */
#pragma once

#include "transforms/catalog.h"

typedef struct {
    const Transform *transform;
    bool numbered;
    int number;
} Step;

Step step_of(const Transform *transform); /* its name alone */

/* What the next step works on: the first of the region's outermost loops. NULL if none is left. */
Stmt *region_first_loop(const Region *region);

/* These need such a loop. */
Verdict step_check(const Region *region, Step step);
void step_apply(Region *region, Step step);
void step_force(Region *region, Step step); /* in spite of a refusal that blames a variable */

/* What can stand in the place of the region's loop, which stays for when the tests fail. */
Block region_result(const Region *region);
