/* `doall trace`: statements run on small data, in sequential order, in vector order and as scans.
 */
#pragma once

#include "analysis/interpreter/data.h"
#include "backend/report/document.h"
#include "support/diagnostic.h"

typedef enum { ORDER_SEQUENTIAL = 1, ORDER_VECTOR = 2, ORDER_SCAN = 4, ORDER_ALL = 7 } Order;

typedef struct {
    const Program *program;
    Unit *unit;
    Block block;      /* what is run */
    const Stmt *loop; /* of it, the one to run as a vector; NULL for every innermost one */
    Data *data;
    Order orders;
    int most; /* steps and elements to show */
} Trace;

/* A size that keeps the trace of the block short. */
int trace_size(Block block);

/* NULL, having said why, if the block cannot be run, or not in the one order that is asked for. */
Document *trace_document(Arena *arena, const Trace *trace, Diagnostics *diagnostics);
