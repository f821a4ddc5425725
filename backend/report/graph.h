/* Dependence graphs in Graphviz's DOT. Kinds differ in their lines and heads as well as in colour.
 *
 * For a page's script, a node has the class `line-N`, and an edge has its kind and a `dep-N` for
 * each dependence that it stands for. */
#pragma once

#include "backend/page/dot.h"
#include "backend/report/listing.h"

typedef enum { BY_STATEMENT, BY_REFERENCE } Nodes;

typedef struct {
    const Listing *listing;
    const Stmt *loop;             /* whose statements are drawn */
    const GPtrArray *dependences; /* within it; a class gives a place in this list */
    const GPtrArray *blocking;    /* those to draw heavily; or NULL */
    Nodes nodes;
    bool narrow;  /* if it has many arrows, only the heavy ones get labels */
    bool thinned; /* if it has very many, only the weightiest are drawn, as its title then says */
} Picture;

Sheet graph_sheet(Arena *arena);

/* Adds the picture as a panel. `title` may be NULL. */
void graph_add(Sheet sheet, const char *title, Picture picture);
