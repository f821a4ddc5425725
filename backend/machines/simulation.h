/* Checking a machine's run of a loop against the sequential one. */
#pragma once

#include "analysis/interpreter/interpreter.h"
#include "analysis/region.h"
#include "backend/report/document.h"

#include <jansson.h>

typedef struct {
    int size; /* of what ends a loop */
    int seed;
} Sample;

typedef struct {
    const char *name; /* its key in JSON */
    int64_t value;
} Figure;

typedef struct {
    const char *refusal; /* why the source cannot be run on made-up data; or NULL */
    const char *fault;   /* what the machine got wrong; or NULL */
    int cells;           /* that the sequential loop wrote */
    const char *counts;  /* what the machine did, in words */
    Figure figures[2];   /* the same, in numbers */
    bool reassociated;
} Simulation;

/* A simulation under way. */
typedef struct {
    Simulation *result;
    const Region *region;
    const Data *data;
    Block block;          /* what the machine is to run */
    Interpreter *machine; /* on a memory of its own */
    const Memory *expected;
} Trial;

/* Runs the region's source. If that is refused, `expected` is NULL. `reassociated` allows the
 * machine's last digits to differ. */
Trial trial_begin(const Region *region, Sample sample, bool reassociated);

/* Keeps the first fault only. Returns false. */
bool trial_fault(const Trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Compares the machine's memory, if it `finished`. */
void trial_end(const Trial *trial, bool finished);

void simulation_describe(const Simulation *simulation, Document *document);
json_t *simulation_json(const Simulation *simulation);
