/* The dependences that a report shows, in the order in which it shows them. */
#pragma once

#include "analysis/dependence.h"
#include "transforms/plan.h"

typedef enum {
    AS_WRITTEN,   /* in the source's own spelling, and without what the front end added */
    AS_REWRITTEN, /* the statements as they now stand, after transforms */
} Wording;

/* One execution of one loop of a region. */
typedef struct {
    const Region *region;
    const Stmt *loop;
    Wording wording;
    GPtrArray *dependences; /* of Dependence: by kind, source and sink */
    GHashTable *flows;      /* the set of those that may pass a value */
    GHashTable *numbers;    /* of the statements that hold references, from 1 in the text's order */
    GPtrArray *statements;  /* those, in that order */
    bool over_budget;
} Listing;

/* It lives in the region's arena. */
const Listing *listing_of(const Region *region, const Stmt *loop, Wording wording);

/* Of Dependence: those within one execution of `loop`, which is or lies in the listing's. `kinds`
 * has a bit for each DepKind that is wanted. With none, all are but those that tell a reader
 * nothing: that a scalar, or one reference, is read again. */
GPtrArray *listing_within(const Listing *listing, const Stmt *loop, unsigned kinds);

enum { ALL_KINDS = 1 << DEP_TRUE | 1 << DEP_ANTI | 1 << DEP_OUTPUT | 1 << DEP_INPUT };

bool listing_has_flow(const Listing *listing, const Dependence *dep);
int listing_number(const Listing *listing, const Stmt *stmt);

const char *listing_reference(const Listing *listing, const Access *access);
const char *listing_statement(const Listing *listing, const Stmt *stmt); /* on one line */

const char *direction_sign(Direction direction);
const char *directions_text(Arena *arena, const Dependence *dep); /* "(<, =)" */

/* "(1, ?)"; with `signs`, a direction stands for a distance that is not constant: "(1, >)". */
const char *distances_text(Arena *arena, const Dependence *dep, bool signs);

/* The names of a set of PlanKind, ending with NULL. */
const char *const *plan_names(Arena *arena, PlanKind plan);
