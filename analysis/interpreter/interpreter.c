/* Executes statements in their sequential order. */
#include "analysis/interpreter/step.h"

#include "frontend/part.h"
#include "frontend/semantics/constant.h"
#include "frontend/walk.h"

/* How a statement ends. */
typedef struct {
    enum { FLOW_ON, FLOW_EXIT, FLOW_CYCLE, FLOW_JUMP, FLOW_END, FLOW_REFUSED } kind;
    int where; /* the label, or the loops to leave beyond the innermost */
} Flow;

static const Flow go_on = {FLOW_ON, 0}, refused = {FLOW_REFUSED, 0};

Interpreter *interpreter_new(Arena *arena, Memory *memory)
{
    static const Dialect at_run_time = {.no_range_check = true};
    Interpreter *run = NEW(arena, Interpreter);

    *run = (Interpreter){.arena = arena,
                         .memory = memory,
                         .most_steps = 200000,
                         .folding = scope_new(arena, arena, diagnostics_new(arena), &at_run_time)};
    return run;
}

static bool too_long(Interpreter *run, const Stmt *stmt)
{
    return interpreter_refuse(run, stmt->span, "the run takes more than %" PRId64 " steps",
                              run->most_steps);
}

bool interpreter_step(Interpreter *run, const Stmt *stmt)
{
    run->stmt = stmt;
    return ++run->steps <= run->most_steps || too_long(run, stmt);
}

/* ---- Loops ---- */

typedef struct {
    Constant value, step;
    double trips;
} Control;

static bool start_loop(Interpreter *run, const Stmt *stmt, Control *control)
{
    const Loop *loop = &stmt->loop;
    Constant last, range, trips;

    if (!interpret_expr(run, loop->first, &control->value) ||
        !interpret_expr(run, loop->last, &last) || !interpret_expr(run, loop->step, &control->step))
        return false;
    if (value_number(control->step) == 0)
        return interpreter_refuse(run, loop->step->span, "on this data, the loop's step is zero");
    if (!interpret_arithmetic(run, stmt->span, OP_SUBTRACT, last, control->value, &range) ||
        !interpret_arithmetic(run, stmt->span, OP_ADD, range, control->step, &range) ||
        !interpret_arithmetic(run, stmt->span, OP_DIVIDE, range, control->step, &trips))
        return false;
    control->trips = value_number(trips);
    return true;
}

/* Makes the trip with this number, and advances the control. NULL on a refusal. */
static Iteration *next_trip(Interpreter *run, const Stmt *loop, Control *control, int64_t trip)
{
    Iteration *iteration = NEW(run->arena, Iteration);

    *iteration = (Iteration){loop, control->value, trip, run->iteration};
    return interpret_arithmetic(run, loop->span, OP_ADD, control->value, control->step,
                                &control->value)
               ? iteration
               : NULL;
}

GPtrArray *interpret_trips(Interpreter *run, const Stmt *loop)
{
    GPtrArray *trips = arena_list(run->arena);
    Control control = {0};

    if (!interpreter_step(run, loop) || !start_loop(run, loop, &control))
        return NULL;
    for (int64_t trip = 0; (double)trip + 1 <= control.trips; trip++) {
        Iteration *iteration = next_trip(run, loop, &control, trip);

        if (!iteration || !interpreter_step(run, loop))
            return NULL;
        g_ptr_array_add(trips, iteration);
    }
    if (run->memory)
        memory_preset(run->memory, loop->loop.variable, control.value);
    return trips;
}

static Flow run_block(Interpreter *run, Block block);

/* Runs the body once. False if the loop is then over, with `*flow` saying how. */
static bool run_trip(Interpreter *run, const Stmt *loop, Flow *flow)
{
    *flow = run_block(run, *stmt_block(loop, 0));

    bool again = flow->kind == FLOW_ON || (flow->kind == FLOW_CYCLE && flow->where == 0);

    if ((flow->kind == FLOW_EXIT || flow->kind == FLOW_CYCLE) && flow->where-- == 0)
        *flow = go_on;
    if (again && !interpreter_step(run, loop))
        *flow = refused;
    return again && flow->kind == FLOW_ON;
}

static Flow run_do(Interpreter *run, const Stmt *loop)
{
    const Iteration *outer = run->iteration;
    Control control = {0};
    Flow flow = go_on;
    bool again = true;

    if (!start_loop(run, loop, &control))
        return refused;
    for (int64_t trip = 0; again && (double)trip + 1 <= control.trips; trip++) {
        const Iteration *iteration = next_trip(run, loop, &control, trip);

        if (!iteration)
            return refused;
        run->iteration = iteration;
        again = run_trip(run, loop, &flow);
        run->iteration = outer;
        if (!again)
            control.value = iteration->value;
    }
    if (run->memory)
        memory_preset(run->memory, loop->loop.variable, control.value);
    return flow;
}

static Flow run_while(Interpreter *run, const Stmt *loop)
{
    Flow flow = go_on;
    Constant holds = {.integer = true};

    do {
        if (loop->repeat.condition && !interpret_expr(run, loop->repeat.condition, &holds))
            return refused;
    } while (holds.integer && run_trip(run, loop, &flow));
    return flow;
}

/* ---- Other statements ---- */

static Flow run_assignment(Interpreter *run, const Stmt *stmt)
{
    Constant value;
    Cell cell;

    if (!interpret_expr(run, stmt->assign.value, &value) ||
        !interpret_cell(run, stmt->assign.target, &cell))
        return refused;
    interpreter_store(run, stmt->assign.target, &cell, value);
    return go_on;
}

static Flow run_select(Interpreter *run, const Stmt *stmt)
{
    Constant selector, chosen;
    Block otherwise = NO_STATEMENTS;

    if (!interpret_expr(run, stmt->select.selector, &selector))
        return refused;
    for (int i = 0; i < stmt->select.count; i++) {
        const Case *arm = &stmt->select.cases[i];
        const Expr *literal = constant_expr(run->folding, &selector, stmt->span);

        if (!arm->ranges)
            otherwise = arm->body;
        else if (!interpret_expr(run, case_test(run->arena, literal, arm), &chosen))
            return refused;
        else if (chosen.integer)
            return run_block(run, arm->body);
    }
    return run_block(run, otherwise);
}

static Flow run_jump(Interpreter *run, const Stmt *stmt)
{
    Constant selector = value_of_number(INTEGER_TYPE, 1);

    if (stmt->kind != STMT_GOTO && !interpret_expr(run, stmt->jump.selector, &selector))
        return refused;

    double choice = value_number(selector);

    if (stmt->kind == STMT_ARITHMETIC_IF)
        choice = choice < 0 ? 1 : choice == 0 ? 2 : 3;
    if (choice < 1 || choice > stmt->jump.count)
        return go_on;
    return (Flow){FLOW_JUMP, stmt->jump.labels[(int)choice - 1]};
}

static Flow refuse_statement(Interpreter *run, const Stmt *stmt)
{
    const char *what = stmt->kind == STMT_IO     ? "input and output"
                       : stmt->kind == STMT_CALL ? "a CALL"
                                                 : "this statement";

    interpreter_refuse(run, stmt->span, "%s cannot be run on small data", what);
    return refused;
}

/* Every element is always there, so ALLOCATE has only to set the bounds. */
static Flow run_call(Interpreter *run, const Stmt *stmt)
{
    const Expr *call = stmt->value;

    if (call->kind != EXPR_INTRINSIC ||
        (call->intrinsic != INTRINSIC_ALLOCATE && call->intrinsic != INTRINSIC_DEALLOCATE))
        return refuse_statement(run, stmt);

    const Expr *whole = call->operands[0];

    if (whole->count > 0)
        return refuse_statement(run, stmt);
    for (int i = 0; i < MIN(call->count - 1, 2 * whole->symbol->rank); i++) {
        const Dimension *dimension = &whole->symbol->dimensions[i / 2];
        const Expr *bound = i % 2 ? dimension->upper : dimension->lower;
        Constant value;

        if (!interpret_expr(run, call->operands[1 + i], &value))
            return refused;
        if (run->memory && bound && bound->kind == EXPR_NAME && symbol_is_bound(bound->symbol))
            memory_preset(run->memory, bound->symbol, value);
    }
    return go_on;
}

static Flow run_stmt(Interpreter *run, const Stmt *stmt)
{
    Constant holds;

    if (!interpreter_step(run, stmt))
        return refused;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return run_assignment(run, stmt);
    case STMT_IF:
        if (!interpret_expr(run, stmt->branch.condition, &holds))
            return refused;
        return run_block(run, holds.integer ? stmt->branch.then : stmt->branch.otherwise);
    case STMT_SELECT:
        return run_select(run, stmt);
    case STMT_DO:
        if (run->vector_loops && list_has(run->vector_loops, stmt))
            return run->run_vector_loop(run, stmt) ? go_on : refused;
        return run_do(run, stmt);
    case STMT_WHILE:
        return run_while(run, stmt);
    case STMT_EXIT:
    case STMT_CYCLE:
        return (Flow){stmt->kind == STMT_EXIT ? FLOW_EXIT : FLOW_CYCLE, stmt->depth};
    case STMT_GOTO:
    case STMT_COMPUTED_GOTO:
    case STMT_ARITHMETIC_IF:
        return run_jump(run, stmt);
    case STMT_RETURN:
    case STMT_STOP:
    case STMT_ERROR_STOP:
        return (Flow){FLOW_END, 0};
    case STMT_HELPER:
        return run_block(run, stmt->helper->body);
    case STMT_CALL:
        return run_call(run, stmt);
    case STMT_ENTRY:
    case STMT_CONTINUE:
        return go_on;
    default:
        return refuse_statement(run, stmt);
    }
}

/* ---- Blocks ---- */

static bool has_label(const Stmt *stmt, int label)
{
    const Block *block;

    for (int i = 0; (block = stmt_block(stmt, i)); i++)
        for (int j = 0; j < block->count; j++)
            if (has_label(block->items[j], label))
                return true;
    return stmt->label == label;
}

/* Where in the block a jump goes on; -1 if it leaves the block, or is refused. */
static int landing(Interpreter *run, Block block, Flow *jump)
{
    for (int i = 0; i < block.count; i++) {
        if (block.items[i]->label == jump->where)
            return i;
        if (has_label(block.items[i], jump->where)) {
            interpreter_refuse(run, run->stmt->span,
                               "a branch into a block cannot be run on small data");
            *jump = refused;
            break;
        }
    }
    return -1;
}

static Flow run_block(Interpreter *run, Block block)
{
    for (int next = 0; next < block.count;) {
        Flow flow = run_stmt(run, block.items[next++]);

        if (flow.kind != FLOW_ON &&
            (flow.kind != FLOW_JUMP || (next = landing(run, block, &flow)) < 0))
            return flow;
    }
    return go_on;
}

bool interpret_block(Interpreter *run, Block block)
{
    bool done = run_block(run, block).kind != FLOW_REFUSED;

    run->stmt = NULL;
    return done;
}

bool interpret_stmt(Interpreter *run, const Stmt *stmt)
{
    return interpret_block(run, (Block){(Stmt **)&stmt, 1, 1});
}

const char *iteration_text(Arena *arena, const Iteration *iteration)
{
    if (!iteration)
        return "";
    return arena_printf(arena, "%s%s%s = %s", iteration_text(arena, iteration->outer),
                        iteration->outer ? ", " : "", iteration->loop->loop.variable->name,
                        value_text(arena, iteration->value));
}
