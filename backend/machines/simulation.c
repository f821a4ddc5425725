/* The part of a simulation that all machines share: the data, the sequential run, the verdict. */
#include "backend/machines/simulation.h"

#include "analysis/access.h"
#include "analysis/liveness.h"
#include "backend/page/json.h"
#include "frontend/build.h"
#include "transforms/loop/known.h"
#include "transforms/steps.h"

enum { MOST_STEPS = 500000 };

/* The data are digits, so where a regrouped sum cancels it leaves less than this. */
static const Leeway for_rounding = {.relative = 1e-4, .absolute = 1e-4};

/* Transforms rely on what the statements before the loop leave, as `M = N - 1` does. */
static Block with_known_values(const Region *region, Block block)
{
    const GArray *known = known_on_entry(region);
    Block whole = NO_STATEMENTS;

    for (guint i = 0; i < known->len; i++) {
        Known entry = g_array_index(known, Known, i);

        block_add(region->arena, &whole, stmt_set(region->arena, NULL, entry.scalar, entry.value));
    }
    block_append(region->arena, &whole, block);
    return whole;
}

Trial trial_begin(const Region *region, Sample sample, bool reassociated)
{
    Arena *arena = region->arena;
    Block source = with_known_values(region, block_of(arena, (Stmt *)region->source));
    const Data *data = data_new(arena, source, sample.size, sample.seed);
    Interpreter *sequential = interpreter_new(arena, memory_new(arena, data));
    Trial trial = {NEW(arena, Simulation), region, data,
                   with_known_values(region, region_result(region)),
                   .machine = interpreter_new(arena, memory_new(arena, data))};

    sequential->most_steps = MOST_STEPS;
    trial.machine->most_steps = INT64_MAX;
    trial.result->reassociated = reassociated;
    if (interpret_block(sequential, source))
        trial.expected = sequential->memory;
    else
        trial.result->refusal = sequential->refusal;
    return trial;
}

bool trial_fault(const Trial *trial, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!trial->result->fault)
        trial->result->fault = arena_vprintf(trial->region->arena, format, arguments);
    va_end(arguments);
    return false;
}

/* Of Symbol. A transform may drop the stores to what nothing reads afterwards. */
static GPtrArray *results_of(const Region *region)
{
    Arena *arena = region->arena;
    const GPtrArray *kept = variables_written(arena, region->body);
    GPtrArray *results = variables_written(arena, region->source->loop.body);

    for (guint i = results->len; i-- > 0;) {
        const Symbol *variable = results->pdata[i];

        if (!live_after(region, NULL, variable) &&
            !(variable->rank > 0 && list_has(kept, variable)))
            g_ptr_array_remove_index(results, i);
    }
    return results;
}

void trial_end(const Trial *trial, bool finished)
{
    Arena *arena = trial->region->arena;
    const Memory *found = trial->machine->memory;
    const Cell *cell = memory_difference(trial->expected, found, results_of(trial->region),
                                         trial->result->reassociated ? for_rounding : NO_LEEWAY);

    trial->result->cells = (int)memory_written(trial->expected)->len;
    if (!finished)
        trial_fault(trial, "%s", trial->machine->refusal);
    else if (cell)
        trial_fault(trial, "%s ends as %s, but as %s in the sequential loop",
                    cell_text(arena, cell), value_text(arena, memory_read(found, cell)),
                    value_text(arena, memory_read(trial->expected, cell)));
}

void simulation_describe(const Simulation *simulation, Document *document)
{
    if (simulation->refusal)
        document_paragraph(document, "Not simulated: %s.", simulation->refusal);
    else if (simulation->fault)
        document_paragraph(document, "The simulation FAILED: %s.", simulation->fault);
    else
        document_paragraph(document, "Simulated %s. It agrees with the sequential loop%s, %s.",
                           simulation->counts, simulation->reassociated ? " up to rounding" : "",
                           simulation->cells == 0 ? "which stores nothing on this data"
                                                  : "on every value that is stored");
}

json_t *simulation_json(const Simulation *simulation)
{
    const char *reason = simulation->refusal ? simulation->refusal : simulation->fault;
    json_t *whole =
        json_pack("{s:o, s:i, s:o*}", "agrees",
                  simulation->refusal ? json_null() : json_boolean(!simulation->fault), "cells",
                  simulation->cells, "reason", reason ? json_text(reason) : NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(simulation->figures) && !simulation->refusal; i++)
        json_object_set_new(whole, simulation->figures[i].name,
                            json_integer(simulation->figures[i].value));
    return whole;
}
