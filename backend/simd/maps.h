/* The algebra of a scan, in vectors: each lane holds the map that some trips make of the carried
 * scalars. Entries that are known to be an identity cost nothing, so a sum, a product and a
 * sparse matrix all come out as they would be written by hand. */
#pragma once

#include "backend/simd/lowering.h"

/* A NULL `value` is the identity of (+), or with `unit` that of (x). */
typedef struct {
    Vec *value;
    bool unit;
} Term;

/* Row i gives scalar i: its scales, and then its offset. */
enum { OFFSET = MOST_CARRIED };

typedef struct {
    Term entry[MOST_CARRIED][MOST_CARRIED + 1];
} Map;

typedef struct {
    Vec *scalar[MOST_CARRIED];
} Point;

typedef struct {
    const Lowering *lowering;
    const Recurrence *recurrence;
    int size;
} Algebra;

/* Of a Point. */
int map_scalars(const Algebra *algebra);

/* That of each trip in one copy. */
Map map_of_trips(const Algebra *algebra, int copy);

Map map_compose(const Algebra *algebra, const Map *later, const Map *earlier);
Point map_apply(const Algebra *algebra, const Map *map, const Point *point);

/* These work entry by entry, as their namesakes in order.h. NULL stands for the identity map. */
Map map_shift(const Algebra *algebra, const Map *map, const LaneOrder *order, int distance,
              const Map *before);
Map map_unzip(const Algebra *algebra, const Map *two, const LaneOrder *order,
              const LaneOrder *pairs, int which);

/* An entry as a vector, even if it is an identity. */
Vec *map_entry(const Algebra *algebra, const Map *map, int row, int column);
