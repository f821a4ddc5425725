/* The reports of `doall deps`: the dependences of the source as written, and each loop's verdict.
 */
#pragma once

#include "backend/page/json.h"
#include "backend/report/graph.h"
#include "backend/report/nest.h"
#include "backend/report/terminal.h"

void report_text(Arena *arena, const Plan *plan, const Selection *selection, Terminal terminal);

/* A unit may have a million dependences, so those are text already, a line each. */
typedef struct {
    const Unit *unit;
    json_t *keys; /* all the others */
    GString *dependences;
} UnitJson;

/* Of UnitJson. report_json prints them, and releases their keys. */
GArray *units_json(Arena *arena, const Plan *plan, const Selection *selection);
void report_json(GString *out, const GArray *units);

/* A panel for each nest. */
Sheet report_graphs(Arena *arena, const Plan *plan, const Selection *selection, Nodes nodes,
                    bool thinned);
