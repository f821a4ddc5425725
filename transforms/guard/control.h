/* The control of a nest without its work: its loops and IFs, run a second time on their own. */
#pragma once

#include "analysis/region.h"

/* The statements around a place, from the inside out. */
typedef struct Nesting Nesting;
struct Nesting {
    const Stmt *stmt;
    int block; /* which of its blocks holds the place */
    const Nesting *outer;
};

/* What is known of some statements before they run. */
typedef struct {
    Arena *arena;
    Block block;
    GArray *accesses;   /* of Access */
    GPtrArray *written; /* of Symbol */
    GHashTable *scopes; /* each statement to its Nesting; NULL at the top */
} Control;

Control *control_of(Arena *arena, Block block);
const Nesting *control_scope(const Control *control, const Stmt *stmt);

/* Whether `expr`, standing in `scope`, depends on nothing that changes but the loops' variables. */
bool control_can_replay(const Control *control, const Nesting *scope, const Expr *expr);

/* Wraps `body` in the control of `scope`, so that it runs with each value that the variables it
 * mentions take there, and not at all if the place is never reached. False if that control depends
 * on the work. */
bool control_replay(const Control *control, const Nesting *scope, Block *body);

/* Has the region set its DO variables' last values after the nest, where they are needed and the
 * control can be replayed. That frees the nest's transforms to disturb those variables. */
void control_keep_counters(Region *region);
