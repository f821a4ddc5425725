/* The reports of `doall deps`: the dependences of the source as written, and each loop's verdict.
 */
#pragma once

#include "backend/page/json.h"
#include "backend/report/graph.h"
#include "backend/report/nest.h"
#include "backend/report/terminal.h"

void report_text(Arena *arena, const Plan *plan, const Selection *selection, Terminal terminal);
json_t *report_json(Arena *arena, const Plan *plan, const Selection *selection);

/* A panel for each nest. */
Sheet report_graphs(Arena *arena, const Plan *plan, const Selection *selection, Nodes nodes,
                    bool thinned);
