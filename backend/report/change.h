/* What `doall apply` says of a change to a loop. */
#pragma once

#include "backend/report/graph.h"
#include "backend/report/terminal.h"
#include "transforms/steps.h"

/* The dependences for which a step on the region's first loop was refused. False, having printed
 * nothing, if it was for another cause. */
bool print_refusal(Terminal terminal, const Region *region, Step step, Blame blame);

/* Adds a Listing for each outermost loop of the region, which must then stay as it is. */
void add_listings(GPtrArray *listings, const Region *region);

/* The statements and dependences of each Listing, as Fortran comments. */
void print_listings(GString *out, const char *heading, const GPtrArray *listings);

/* The same as panels. */
void draw_listings(Sheet sheet, const char *heading, const GPtrArray *listings, Nodes nodes,
                   bool thinned);
