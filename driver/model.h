/* What the commands that put loops on a model of a machine share. */
#pragma once

#include "backend/machines/simulation.h"
#include "driver/options.h"
#include "driver/values.h"

typedef struct {
    int line; /* of --loop, or 0 */
    gboolean simulate;
    Sample sample; /* its size is NOT_GIVEN at first */
} ModelRequest;

#define MODEL_REQUEST ((ModelRequest){.sample.size = NOT_GIVEN})

GOptionEntry simulate_option(ModelRequest *request);
GOptionEntry size_option(ModelRequest *request);
GOptionEntry seed_option(ModelRequest *request);

/* Of Region: one for each outermost DO loop, or each innermost. With a line, only those of the loop
 * that starts there. NULL, having said why, if there are none. */
GPtrArray *model_regions(const Options *options, const Program *program, int line, bool innermost);

/* False, having said so, if it was asked for and did not agree. */
bool simulation_passed(const Region *region, const Simulation *simulation);
