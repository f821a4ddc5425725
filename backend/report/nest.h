/* What every form of the report says: the nests that were asked for, and the story of each loop. */
#pragma once

#include "backend/report/obstacle.h"
#include "transforms/cure.h"

/* All zeros select everything. */
typedef struct {
    const char *const *units; /* their names in upper case, ending with NULL */
    int line;                 /* the loop that starts there, and those within it */
    bool serial;              /* only the loops that stay so */
    unsigned kinds;           /* of dependence, as for listing_within */
} Selection;

bool selects_unit(const Selection *selection, const Unit *unit);

/* An outermost loop of the source. */
typedef struct {
    const Plan *plan;
    const UnitPlan *unit;
    GPtrArray *remarks; /* of all its loops, in the source's order */
    GPtrArray *shown;   /* of those that are selected; never empty */
    const Remark *root; /* of the loop whose dependences are wanted: the first, but for a line */
} Nest;

/* Of Nest, in the source's order. */
GPtrArray *selected_nests(Arena *arena, const Plan *plan, const Selection *selection);

const Listing *nest_listing(Arena *arena, const Nest *nest);

/* The listing's copy of the remark's loop. */
const Stmt *nest_loop(const Nest *nest, const Listing *listing, const Remark *remark);

typedef struct {
    Obstacle obstacle;   /* of a serial loop; or to vectors, where it has only threads */
    const Cure *cure;    /* of a serial loop; may be NULL */
    const char *outlook; /* the cure, or why there is none, in words; may be NULL */
} Story;

Story nest_story(const Nest *nest, const Listing *listing, const Remark *remark);

/* "DO I = 2, N"; or the array syntax, as it is written. */
const char *loop_title(Arena *arena, const Stmt *loop);

/* The same, telling apart the loops that one piece of array syntax has become. */
const char *nest_title(Arena *arena, const Nest *nest, const Remark *remark);

const char *verdict_text(Arena *arena, PlanKind plan); /* "vector, threads", or "serial" */

/* Of text: the run-time tests on which the remark's fast form rests, but for sizes and overlaps. */
GPtrArray *remark_premises(Arena *arena, const Remark *remark);
