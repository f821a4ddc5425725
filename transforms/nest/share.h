/* Sharing a nest among threads: one of its loops is cut into parts, and each thread runs the whole
 * nest for its parts. Between the two steps of the rewrite, the nest for one part is planned. */
#pragma once

#include "transforms/nest/sharable.h"

/* `cut` is `nest` itself or a loop within it. */
Verdict share_check(const Region *region, const Stmt *nest, const Stmt *cut);

typedef struct Sharing Sharing;

Sharing *share_begin(Region *region, Stmt *nest, Stmt *cut);

/* What now stands for the nest of one part. */
Block share_part(const Sharing *sharing);

/* The body of the last trip, where that runs on its own after the parts; else nothing. */
Block share_last_trip(const Sharing *sharing);

/* Where the parts sum into copies of arrays, the nest as it was, for when that would not pay; else
 * nothing. */
Block share_in_place(const Sharing *sharing);

/* Whether it has partial sums and the like, which are combined in a fixed order. */
bool share_reduces(const Sharing *sharing);

typedef enum {
    BALANCE_EVEN,       /* every trip costs the same */
    BALANCE_TRIANGULAR, /* the cost rises or falls with the variable */
    BALANCE_IRREGULAR,
} Balance;

enum { MOST_PARTS = 64 }; /* of a reduction */

typedef struct {
    const Expr *worthwhile;
    const Expr *most_parts; /* of a reduction: it does not depend on the threads */
    Balance balance;
    int grain; /* parts are multiples of this many trips, so a trip's code is always the same */
    int least; /* trips to a part */
} Dealing;

void share_finish(Sharing *sharing, Dealing dealing);

/* A copy of the nest with a work array of its own. */
Stmt *share_privatize(Region *region, WorkArray work, Stmt *nest);

/* DO variable = 0, last, on threads, each with its own copy of the scalars that `body` assigns. */
Stmt *loop_on_threads(Arena *arena, const Stmt *from, const Symbol *variable, const Expr *last,
                      Block body, bool uneven);
