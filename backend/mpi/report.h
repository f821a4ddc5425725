/* The report of `doall deps --mpi`: how each loop is shared out, and what is sent for it. */
#pragma once

#include "backend/report/report.h"

/* `notes` are of Note. */
void report_messages_text(const GPtrArray *notes, const Selection *selection, Terminal terminal);

/* Adds "distribution" to each UnitJson. */
void report_messages_json(const GPtrArray *notes, const Selection *selection, const GArray *units);
