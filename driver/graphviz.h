/* Pictures of graphs, laid out by Graphviz's `dot`. */
#pragma once

#include "support/arena.h"

/* For each of the `graphs`, which are DOT text, its <svg> element as text: all by one run of dot.
 * NULL, having said why or what to install, on failure. */
GPtrArray *graphviz_draw(Arena *arena, const GPtrArray *graphs);
