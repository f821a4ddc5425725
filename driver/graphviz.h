/* Pictures of graphs, laid out by Graphviz's `dot`. */
#pragma once

#include "backend/report/graph.h"

#include "driver/command_line.h"

/* For each of the `graphs`, which are DOT text, its <svg> element as text: all by one run of dot.
 * NULL, having said why or what to install, on failure. */
GPtrArray *graphviz_draw(Arena *arena, const GPtrArray *graphs);

/* Writes the sheet as DOT or as SVG. False, having said why, on failure. */
bool write_sheet(const Options *options, Sheet sheet, OutputFormat format);

/* The entry for --by, which chooses the nodes of a dependence graph. The caller frees `*given`. */
GOptionEntry nodes_option(char **given);

/* Reads what --by gave, which may be NULL. False, having said why, if that is no choice. */
bool nodes_parse(const Command *command, const char *given, Nodes *nodes);
