/* Computation graphs: a node for each read, operation and write, and an arc for each operand. */
#pragma once

#include "analysis/region.h"
#include "support/graph.h"

typedef struct Node Node;

typedef enum {
    NODE_CONSTANT,  /* has one value for the whole loop, which is set with the switch */
    NODE_INDEX,     /* the DO variable */
    NODE_READ,      /* inputs: the computed subscripts */
    NODE_OPERATION, /* the top of `expr`, on the inputs; parentheses are a copy */
    NODE_WRITE,     /* inputs: the value, the mask if it has one, the computed subscripts */
    NODE_RESULT,    /* the same for what is stored once, by the last trip */
} NodeKind;

/* What an operand is in a trip that is too early for its arc: `expr` in trip number `trip`, on the
 * memory as the loop finds it. */
typedef struct {
    const Expr *expr;
    int trip;
} Seed;

/* The value that `node` had `distance` trips before. */
typedef struct {
    Node *node;
    int distance;
    const Seed *seeds; /* one for each of the first `distance` trips */
    const Expr *text;  /* what the source calls it, if the distance is not 0; or NULL */
} Operand;

struct Node {
    NodeKind kind;
    int number; /* its place in its graph */
    const Expr *expr;
    int count;
    Operand *inputs;
    unsigned computed; /* a bit for each subscript that is an input; a sector counts the others */
    bool masked;
    bool overwritten; /* the loop may store there again */
};

/* Two accesses to one cell: `to` must wait for what `from` did `distance` trips before. */
typedef struct {
    Node *from, *to;
    int distance;
} Precedence;

typedef struct {
    Arena *arena;
    GPtrArray *nodes;
    GArray *precedences;
} Computation;

Computation *computation_new(Arena *arena);

/* Copies the inputs. */
Node *computation_add(Computation *graph, NodeKind kind, const Expr *expr, int count,
                      const Operand *inputs);
Node *computation_copy(Computation *graph, const Node *node);

/* These share a node that is there already. */
Operand computation_leaf(Computation *graph, NodeKind kind, const Expr *expr);
Operand computation_operate(Computation *graph, const Expr *expr, const Operand *inputs);
Operand computation_binary(Computation *graph, Operator op, Operand left, Operand right);

/* Drops what no write needs, and numbers the rest so that arcs of distance 0 lead forward. */
void computation_prune(Computation *graph);

/* With an edge for each arc and precedence. */
Graph *computation_edges(const Computation *graph);

bool operand_equal(Operand a, Operand b);

/* `later`, with the operand `earlier` in the place of its node. */
Operand operand_through(Arena *arena, Operand later, Operand earlier);

/* `operand` as it was `distance` trips before, and `seed` until then. */
Operand operand_delayed(Arena *arena, Operand operand, int distance, const Expr *seed);

bool node_is_timed(const Node *node); /* it is neither a constant nor the index */
bool node_stores(const Node *node);

/* ---- The graphs of a loop ---- */

/* One trip, with a distance on each carried arc. The loop must pass loop_check_machine. */
Computation *computation_folded(const Region *region, const Stmt *loop);

/* The first `trips` trips of a folded graph. */
Computation *computation_unrolled(const Computation *folded, const Stmt *loop, int trips);

/* An assignment by itself: every variable is read or written. */
Computation *computation_of_statement(Arena *arena, const Stmt *assignment);

typedef struct {
    int shortened;       /* recurrences */
    bool reassociated;   /* some of them are not of INTEGERs */
    const char *refusal; /* why one was left as it is; or NULL */
} LookAhead;

/* Has each linear recurrence reach back `steps` times as far. */
LookAhead computation_look_ahead(Computation *graph, int steps, bool strict_fp);
