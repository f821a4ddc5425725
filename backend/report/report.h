/* The report of `doall deps`: the dependences of the source as written, and each loop's verdict. */
#pragma once

#include "transforms/plan.h"

void report_text(Arena *arena, const Plan *plan, GString *out);
void report_json(Arena *arena, const Plan *plan, GString *out);
