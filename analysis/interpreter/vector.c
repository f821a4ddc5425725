/* Executes a loop in vector order. Each trip is a lane, and all lanes take each statement together:
 *
 *     DO I = 1, N                      A(1:N) = B(0:N-1)
 *       A(I) = B(I-1)         runs as  B(1:N) = C(1:N)
 *       B(I) = C(I)
 *
 * Where lanes store into one cell, the last lane's value stays. */
#include "analysis/interpreter/step.h"

/* `lanes` is of Iteration, throughout. */
static bool run_lanes(Interpreter *run, Block block, const GPtrArray *lanes);

static bool assign_lanes(Interpreter *run, const Stmt *stmt, const GPtrArray *lanes)
{
    g_autofree Cell *cells = g_new(Cell, lanes->len);
    g_autofree Constant *values = g_new(Constant, lanes->len);
    int64_t before = run->steps;

    for (guint i = 0; i < lanes->len; i++) {
        run->iteration = lanes->pdata[i];
        if (!interpreter_step(run, stmt) || !interpret_expr(run, stmt->assign.value, &values[i]) ||
            !interpret_cell(run, stmt->assign.target, &cells[i]))
            return false;
    }
    /* A lane's write belongs to the same step as its reads. */
    for (guint i = 0; i < lanes->len; i++) {
        run->iteration = lanes->pdata[i];
        run->steps = before + i + 1;
        interpreter_store(run, stmt->assign.target, &cells[i], values[i]);
    }
    return true;
}

static bool branch_lanes(Interpreter *run, const Stmt *stmt, const GPtrArray *lanes)
{
    g_autoptr(GPtrArray) taken = g_ptr_array_new(), others = g_ptr_array_new();

    for (guint i = 0; i < lanes->len; i++) {
        Constant holds;

        run->iteration = lanes->pdata[i];
        if (!interpreter_step(run, stmt) || !interpret_expr(run, stmt->branch.condition, &holds))
            return false;
        g_ptr_array_add(holds.integer ? taken : others, lanes->pdata[i]);
    }
    return run_lanes(run, stmt->branch.then, taken) &&
           run_lanes(run, stmt->branch.otherwise, others);
}

/* An inner loop stays a loop; a lane drops out when it has made its own trips. */
static bool loop_lanes(Interpreter *run, const Stmt *stmt, const GPtrArray *lanes)
{
    g_autofree GPtrArray **trips = g_new(GPtrArray *, lanes->len);

    for (guint i = 0; i < lanes->len; i++) {
        run->iteration = lanes->pdata[i];
        if (!(trips[i] = interpret_trips(run, stmt)))
            return false;
    }
    for (guint trip = 0;; trip++) {
        g_autoptr(GPtrArray) active = g_ptr_array_new();

        for (guint i = 0; i < lanes->len; i++)
            if (trip < trips[i]->len)
                g_ptr_array_add(active, trips[i]->pdata[trip]);
        if (active->len == 0)
            return true;
        if (!run_lanes(run, stmt->loop.body, active))
            return false;
    }
}

static bool run_lanes(Interpreter *run, Block block, const GPtrArray *lanes)
{
    bool done = true;

    for (int i = 0; done && i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_ASSIGN)
            done = assign_lanes(run, stmt, lanes);
        else if (stmt->kind == STMT_IF)
            done = branch_lanes(run, stmt, lanes);
        else if (stmt->kind == STMT_DO)
            done = loop_lanes(run, stmt, lanes);
        else if (stmt->kind != STMT_CONTINUE && lanes->len > 0)
            done = interpreter_refuse(run, stmt->span,
                                      "only assignments, IFs and DO loops have a vector order");
    }
    return done;
}

bool interpret_as_vector(Interpreter *run, const Stmt *loop)
{
    const Iteration *outer = run->iteration;
    const GPtrArray *lanes = interpret_trips(run, loop);
    bool done = lanes && run_lanes(run, loop->loop.body, lanes);

    run->iteration = outer;
    run->stmt = NULL;
    return done;
}
