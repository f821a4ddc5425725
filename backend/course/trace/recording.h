/* One run of a block, with the value of every expression in it. */
#pragma once

#include "analysis/interpreter/interpreter.h"

typedef struct {
    const Expr *expr;
    Constant value;
} Computed;

/* One execution of an assignment, or of the condition of an IF or a DO WHILE. */
typedef struct {
    const Stmt *stmt;
    const Iteration *iteration;
    GArray *computed; /* of Computed */
    Cell target;      /* of an assignment */
} Execution;

typedef struct {
    Interpreter *run;      /* with its events; its refusal is NULL if it came to an end */
    GPtrArray *executions; /* in order */
    GHashTable *by_step;
} Recording;

/* `vector_loops` may be NULL. */
Recording *record_run(Arena *arena, const Data *data, Block block, const GPtrArray *vector_loops);

/* NULL if the execution did not evaluate it. */
const Constant *execution_value(const Execution *execution, const Expr *expr);

/* The value that is assigned, or the condition; NULL for any other statement. */
const Expr *stmt_outcome(const Stmt *stmt);

/* The front end makes variables and loops of its own, as for an array assignment. */
bool is_made_up(const Symbol *symbol);
