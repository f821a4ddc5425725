/* The pieces of a report in plain text, which `deps` and `apply` share. */
#pragma once

#include "backend/report/obstacle.h"

typedef struct {
    GString *out;
    bool colour; /* with a terminal's escape codes */
} Terminal;

typedef enum { INK_BOLD, INK_FAINT, INK_GOOD, INK_BAD, INK_NOTE } Ink;

void print_inked(Terminal terminal, Ink ink, const char *text);

/* A paragraph that starts at column `indent`, after a `label` that may be "", and is folded. */
void print_paragraph(Terminal terminal, int indent, const char *label, const char *text);

/* Lines of the source with carets under both spans. The second may have no file. */
void print_quotation(Terminal terminal, int indent, Span first, Span second);

/* Each of its dependences with carets on both references, and then its witness. */
void print_obstacle(Terminal terminal, int indent, const Listing *listing, Obstacle obstacle);

/* A row for each of `dependences`, up to `most`. It places a reference by its line, or in a
 * rewritten listing by the number of its statement. */
void print_dependences(Terminal terminal, int indent, const Listing *listing,
                       const GPtrArray *dependences, guint most);

/* `cells` holds the rows one after another, and the first is the heading. */
void print_table(Terminal terminal, int indent, const GPtrArray *cells, int columns);
