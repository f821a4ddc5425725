/* Summaries of what the program's procedures read and write. */
#pragma once

#include "analysis/facts.h"

/* Replaces the worst-case Effects of each procedure that the unit calls and the program defines. */
void summarize_callees(Facts *facts, const Unit *unit);
