/* The loops that a model of a machine is given, and the options of its simulation. */
#include "driver/model.h"

#include "driver/choice.h"
#include "driver/messages.h"
#include "frontend/build.h"
#include "frontend/walk.h"

GOptionEntry simulate_option(ModelRequest *request)
{
    return (GOptionEntry){"simulate",
                          0,
                          0,
                          G_OPTION_ARG_NONE,
                          &request->simulate,
                          "Run the plan on made-up data, and compare with the sequential loop",
                          NULL};
}

GOptionEntry size_option(ModelRequest *request)
{
    return (GOptionEntry){"size",
                          0,
                          0,
                          G_OPTION_ARG_INT,
                          &request->sample.size,
                          "What the simulated loops count up to",
                          "N"};
}

GOptionEntry seed_option(ModelRequest *request)
{
    return (GOptionEntry){"seed",
                          0,
                          0,
                          G_OPTION_ARG_INT,
                          &request->sample.seed,
                          "Simulate on other data, some of it negative",
                          "N"};
}

typedef struct {
    const Options *options;
    Facts *facts;
    Unit *unit;
    bool innermost;
    GPtrArray *regions;
} Gathering;

static bool gather_loop(Stmt *stmt, void *data)
{
    const Gathering *gathering = data;
    const Options *options = gathering->options;

    if (stmt->kind != STMT_DO || (gathering->innermost && block_has(stmt->loop.body, STMT_DO)))
        return true;
    g_ptr_array_add(gathering->regions, region_new(options->arena, gathering->facts,
                                                   gathering->unit, stmt, options->plan.strict_fp));
    return false;
}

GPtrArray *model_regions(const Options *options, const Program *program, int line, bool innermost)
{
    Arena *arena = options->arena;
    Gathering gathering = {options, facts_new(arena, program), NULL, innermost, arena_list(arena)};

    for (guint i = 0; i < program->units->len && line == 0; i++) {
        gathering.unit = program->units->pdata[i];
        block_walk(gathering.unit->body, gather_loop, &gathering);
    }
    if (gathering.regions->len > 0)
        return gathering.regions;

    const Region *chosen = chosen_region(options, program, line);

    if (!chosen)
        return NULL;
    gathering.facts = chosen->facts;
    gathering.unit = chosen->unit;
    block_walk(block_of(arena, (Stmt *)chosen->source), gather_loop, &gathering);
    return gathering.regions;
}

bool simulation_passed(const Region *region, const Simulation *simulation)
{
    if (!simulation || (!simulation->fault && !simulation->refusal))
        return true;

    Diagnostics *diagnostics = diagnostics_new(region->arena);

    diagnose_error(diagnostics, region->source->span, "%s: %s",
                   simulation->fault ? "the simulation failed" : "the loop cannot be simulated",
                   simulation->fault ? simulation->fault : simulation->refusal);
    print_diagnostics(diagnostics);
    return false;
}
