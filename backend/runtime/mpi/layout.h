/* Which ranks hold which elements of an array, or run which trips of a nest. */
#pragma once

#include "backend/runtime/mpi/world.h"

enum { MOST_DIMENSIONS = 7 };

typedef struct {
    long first, last;
} Range;

/* Index x lies on the template's cell `stride * x + offset`, counted from 0. Blocks of cells go to
 * the places along one side of a grid of ranks. With no padding, so that memcmp compares two. */
typedef struct {
    long lower, upper;
    long stride, offset;
    long block, places;
    long spacing; /* between the ranks of neighbouring places */
    long format;  /* as in HpfFormat */
    long side;    /* the template's dimension, from 1; 0 for none */
} Axis;

/* After an axis for each dimension come the pins: axes of one index, which keep the whole to one
 * place. Along a side of the grid that no axis names, every place has a copy. */
typedef struct {
    long rank, count;
    long ranks; /* those of the grid, which are the first; others hold nothing */
    Axis axes[2 * MOST_DIMENSIONS];
} Layout;

INTERNAL Axis axis_whole(long lower, long upper);

/* The axis of the x from `lower` to `upper` that lie where `slope * x + offset` does. */
INTERNAL Axis axis_composed(Axis axis, long slope, long offset, long lower, long upper);

INTERNAL long axis_extent(const Axis *axis);
INTERNAL bool axis_wraps(const Axis *axis); /* a place may have several blocks */
INTERNAL long axis_place(const Axis *axis, long rank);
INTERNAL long axis_owner(const Axis *axis, long index);

/* Whether they deal out equal indices alike. */
INTERNAL bool axes_agree(const Axis *a, const Axis *b);

/* The first indices from `from` on that the place has in one block; empty if there are none. */
INTERNAL Range axis_run(const Axis *axis, long place, long from);

/* How many indices below this one the place has: so its position in the piece, from 0. */
INTERNAL long axis_position(const Axis *axis, long place, long index);
INTERNAL long axis_count(const Axis *axis, long place);
INTERNAL long axis_index(const Axis *axis, long place, long position);

/* The x for which `slope * x + offset` lies in the range. */
INTERNAL Range range_solved(Range range, long slope, long offset);

/* The lowest rank that holds the same as this one; -1 if it is outside the grid or a pin. */
INTERNAL long layout_primary(const Layout *layout, long rank);

/* The lowest rank that holds the element. */
INTERNAL long layout_owner(const Layout *layout, const long *subscripts);

/* Whether they give each rank the same elements, counted from the lower bounds. */
INTERNAL bool layouts_agree(const Layout *a, const Layout *b);
