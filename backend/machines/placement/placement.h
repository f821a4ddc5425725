/* A nest on a SIMD machine whose memory is a ring of modules.
 *
 * Everything has a position, a whole number that decides its module. An element's is a subscript,
 * or the sum of several, plus its array's offset. A statement's, in one trip, is its base, which is
 * usually the DO variable, plus its offset. A value's displacement is how far it lies from its
 * subscript: at home, the array's offset. */
#pragma once

#include "backend/machines/placement/ring.h"
#include "backend/machines/placement/sweep.h"
#include "backend/machines/simulation.h"

typedef struct {
    const char *array;
    int offset;
} GivenOffset;

typedef struct {
    Ring ring;
    bool best;
    GArray *offsets;      /* of GivenOffset; or NULL */
    GPtrArray *displaced; /* the names of arrays whose new values need not go home; or NULL */
} PlaceWish;

typedef struct {
    const Symbol *array;
    unsigned dimensions; /* a bit for each subscript that counts towards the position */
    int64_t offset;
    bool displaced;
} Home;

/* A statement of a sweep's body. An IF runs whole on one module, where its mask is. */
typedef struct {
    const Stmt *stmt;
    const Expr *base;
    int64_t offset;
} Site;

typedef struct {
    const Expr *varying; /* the part that is not known before the sweep starts; or NULL */
    int64_t constant;
} Displacement;

typedef enum { WHEN_BEFORE, WHEN_DURING, WHEN_AFTER } When;

typedef enum {
    TRANSFER_SHIFT,     /* all that lies at one displacement moves to another */
    TRANSFER_EDGE,      /* the same for the elements of a few trips only */
    TRANSFER_ROUTED,    /* a gather or a scatter: each element has a way of its own */
    TRANSFER_BROADCAST, /* one element, to every module */
} TransferKind;

typedef struct {
    TransferKind kind;
    When when;
    const Home *home;
    const Reference *source; /* the write whose values move; NULL for older values */
    const Reference *sink;   /* the first read that needs them; NULL if they go home */
    Displacement from, to;
    int64_t trips; /* of an edge: the sink's first, or else the source's last */
    bool once;     /* it can stand before the whole nest */
} Transfer;

typedef struct {
    const Sweep *sweep;
    Site *sites;
    GArray *transfers; /* of Transfer, in order of time */
} PlacedSweep;

typedef struct {
    const Region *region;
    PlaceWish wish;
    Sweeps sweeps;
    int home_count;
    Home *homes;
    PlacedSweep *placed;          /* one for each sweep */
    bool exhaustive;              /* the search for the best layout ran to its end */
    int plain_count;              /* of the transfers under the plain layout */
    const Simulation *simulation; /* or NULL */
} Placement;

/* Transforms the region. */
Placement *place_region(Region *region, PlaceWish wish);

int placement_count(const Placement *placement); /* of its shifts and routed transfers */
bool transfer_counts(const Transfer *transfer);
const Expr *transfer_shift(Arena *arena, const Transfer *transfer); /* destination minus source */

/* Runs the plan on separate memories, and compares with the sequential loop. */
const Simulation *placement_simulate(const Placement *placement, Sample sample);
