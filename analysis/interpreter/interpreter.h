/* Runs statements of the AST on small data, and shows each read and write.
 *
 *     Interpreter *run = interpreter_new(arena, memory_new(arena, data_new(arena, block, 8, 0)));
 *
 *     if (!interpret_block(run, block))
 *         diagnose_error(diagnostics, run->refusal_span, "%s", run->refusal);
 *
 * It knows assignments, IF, SELECT CASE, loops, branches, statement functions and the intrinsics
 * that the front end folds, on numbers and LOGICALs. It refuses the rest: I/O, calls, strings,
 * EQUIVALENCE. The arithmetic is that of constant folding. */
#pragma once

#include "analysis/interpreter/memory.h"

/* The values of the DO variables, from the innermost loop outwards. Immutable. */
typedef struct Iteration Iteration;
struct Iteration {
    const Stmt *loop;
    Constant value;
    int64_t trip;           /* from 0 */
    const Iteration *outer; /* or NULL */
};

/* One read or write. The variable of a running DO loop is not in memory, and makes none. */
typedef struct {
    bool write;
    Cell cell;
    Constant value;
    const Expr *reference;
    const Stmt *stmt;           /* NULL under interpret_expr */
    const Iteration *iteration; /* NULL outside all loops */
    int64_t step;               /* one number for each execution of a statement */
} Event;

typedef struct Interpreter Interpreter;
struct Interpreter {
    Arena *arena;
    Memory *memory; /* a simulator may switch it between calls */

    /* To be set by the caller; all may be NULL. `intercept` stands in for memory where it returns
     * true: it then fills in the value of a read, or stores that of a write. */
    bool (*intercept)(Event *event, void *context);
    void (*computed)(const Interpreter *run, const Expr *expr, Constant value); /* each node */
    void *context;
    const GPtrArray *vector_loops; /* of Stmt: those that `run_vector_loop` runs */
    GArray *events;                /* of Event: gains every one, in order */
    const Iteration *iteration;    /* of the loops that the caller runs itself */
    int64_t most_steps;            /* 200,000 at first */

    /* To be set with `vector_loops`: interpret_as_vector, or a simulator's own. */
    bool (*run_vector_loop)(Interpreter *run, const Stmt *loop);

    /* Why the last call returned false, as a whole message. */
    const char *refusal;
    Span refusal_span;

    /* The interpreter's own. */
    int64_t steps;
    const Stmt *stmt;
    void *folding; /* a Scope */
};

Interpreter *interpreter_new(Arena *arena, Memory *memory);

/* A branch that leaves the block, a RETURN and a STOP just end the run. */
bool interpret_block(Interpreter *run, Block block);
bool interpret_stmt(Interpreter *run, const Stmt *stmt);

bool interpret_expr(Interpreter *run, const Expr *expr, Constant *value);

/* The cell of a scalar or an element. Only the subscripts are read. */
bool interpret_cell(Interpreter *run, const Expr *reference, Cell *cell);

/* The operator, conversion or intrinsic at the top of `expr`, on these values of its operands. */
bool interpret_operation(Interpreter *run, const Expr *expr, const Constant *operands,
                         Constant *value);

/* The same for + - * / on two values of one type. `span` places a refusal. */
bool interpret_arithmetic(Interpreter *run, Span span, Operator op, Constant a, Constant b,
                          Constant *value);

/* Evaluates the bounds of a DO loop. Returns its trips, of Iteration, each within run->iteration;
 * NULL on a refusal. To run the body in an order of your own, set run->iteration to each. */
GPtrArray *interpret_trips(Interpreter *run, const Stmt *loop);

/* Runs a DO loop as a SIMD machine would: each statement for all the trips before the next, and
 * all its reads before its writes. An IF becomes a mask. Branches are refused. */
bool interpret_as_vector(Interpreter *run, const Stmt *loop);

/* "I = 2, J = 5", outermost first. */
const char *iteration_text(Arena *arena, const Iteration *iteration);
