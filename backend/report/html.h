/* The report as one page to explore. */
#pragma once

#include "backend/c/translate.h"

/* Turns a list of graphs in DOT into a list of <svg> elements; NULL on failure. */
typedef GPtrArray *GraphDrawer(Arena *arena, const GPtrArray *graphs);

/* The plan has kept its history, and `c` is its translation with line directives. False if the
 * graphs could not be drawn. */
bool report_html(Arena *arena, const Plan *plan, const CFile *c, GraphDrawer *draw, GString *out);
