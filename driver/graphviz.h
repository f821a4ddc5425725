/* Pictures of graphs, laid out by Graphviz's `dot`. */
#pragma once

#include "driver/options.h"
#include "driver/values.h"

/* For each of the `graphs`, which are DOT text, its <svg> element as text: all by one run of dot.
 * NULL, having said why or what to install, on failure. */
GPtrArray *graphviz_draw(Arena *arena, const GPtrArray *graphs);

/* Writes the sheet as DOT or as SVG. False, having said why, on failure. */
bool write_sheet(const Options *options, Sheet sheet, OutputFormat format);
