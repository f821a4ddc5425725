/* Drawing in SVG. Text is monospaced, so that its width is known; it is escaped here. */
#pragma once

#include "support/arena.h"

#define SVG_LETTER 7.3 /* the width of one */

typedef struct {
    double x, y;
} Point;

typedef enum { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } Anchor;

/* Colours that differ for the colour-blind too; they repeat. */
const char *svg_colour(int index);

/* Appends the whole picture, on white, around the elements in `body`. */
void svg_picture(GString *out, Point size, const char *title, const GString *body);

/* `at` is on the middle of the line's height. */
void svg_text(GString *out, Point at, Anchor anchor, const char *colour, const char *text);
void svg_heading(GString *out, Point at, const char *text);

/* `tip`, which may be NULL, shows under the pointer. */
void svg_box(GString *out, Point corner, Point size, const char *fill, const char *stroke,
             const char *tip);

/* `dashes` is SVG's stroke-dasharray, or "none". */
void svg_line(GString *out, Point from, Point to, const char *colour, const char *dashes);
void svg_arrow(GString *out, Point from, Point to, const char *colour, const char *dashes);
