/* Loops in C. A DO loop's trips are fixed when it starts, so its bounds are copied unless nothing
 * in it can change them. */
#include "backend/c/loop.h"

#include "analysis/access.h"
#include "backend/c/declare.h"
#include "backend/c/expr.h"
#include "backend/c/literal.h"
#include "backend/c/local.h"
#include "backend/c/names.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* ---- Ways out ---- */

typedef struct {
    bool is_switch;
    const char *next, *done; /* labels, once something needs them */
} Exit;

static Exit *push_exit(CWriter *writer)
{
    Exit *exit = NEW(writer->arena, Exit);

    g_ptr_array_add(writer->function->exits, exit);
    return exit;
}

static void pop_exit(CWriter *writer)
{
    GPtrArray *exits = writer->function->exits;
    const Exit *exit = g_ptr_array_steal_index(exits, exits->len - 1);

    if (exit->done)
        c_label(writer, exit->done, false);
}

void c_enter_switch(CWriter *writer)
{
    push_exit(writer)->is_switch = true;
}

void c_leave_switch(CWriter *writer)
{
    pop_exit(writer);
}

void c_exit_statement(CWriter *writer, const Stmt *stmt)
{
    const GPtrArray *exits = writer->function->exits;
    guint at = exits->len - 1;
    bool cycle = stmt->kind == STMT_CYCLE;

    for (int loops = stmt->depth; ((Exit *)exits->pdata[at])->is_switch || loops-- > 0;)
        at--;
    if (cycle ? stmt->depth == 0 : at == exits->len - 1) {
        c_line(writer, cycle ? "continue;" : "break;");
        return;
    }

    Exit *exit = exits->pdata[at];
    const char **label = cycle ? &exit->next : &exit->done;

    if (!*label)
        *label = c_unit_name(writer, cycle ? "next_trip" : "loop_done");
    c_line(writer, "goto %s;", *label);
}

static void write_body(CWriter *writer, Block body, const Exit *exit)
{
    c_block(writer, body);
    if (exit->next)
        c_label(writer, exit->next, false);
}

/* ---- DO loops ---- */

typedef enum { COUNTER_LAST, COUNTER_STEP, COUNTER_TRIPS, COUNTERS } Counter;

/* One for all the loops over a variable, since they cannot nest. */
static const Expr *counter(CWriter *writer, const Symbol *variable, Counter which)
{
    static const char *const roles[] = {"_last", "_step", "_trips"};
    const Symbol **made = g_hash_table_lookup(writer->routine->made, variable);

    if (!made) {
        made = NEW_ARRAY(writer->arena, const Symbol *, COUNTERS);
        g_hash_table_insert(writer->routine->made, (void *)variable, made);
    }
    if (!made[which])
        made[which] = c_made_symbol(writer, c_concat(writer, variable->name, roles[which]),
                                    which == COUNTER_TRIPS ? LONG_TYPE : variable->type);
    c_bind_here(writer, made[which], HOME_LOCAL);
    return expr_name(writer->arena, made[which]);
}

static const char *increment(CWriter *writer, const char *variable, const Expr *step)
{
    int64_t value = 0;
    bool literal = expr_integer_value(step, &value) && !expr_has(step, EXPR_NAME);

    if (literal && ABS(value) == 1)
        return c_concat(writer, c_within(writer, c_primary(variable), BINDS_PRIMARY),
                        value > 0 ? "++" : "--");
    if (literal && value < 0)
        return c_concat(writer, variable, " -= ", c_integer(writer, -value, step->type.kind));
    return c_concat(writer, variable, " += ", c_expr(writer, step));
}

static const char *trips_of(CWriter *writer, const Loop *loop)
{
    Type type = loop->variable->type;

    return c_format(writer, "%s(%s, %s, %s)",
                    c_generic(writer, "trips", type.base == TYPE_INTEGER ? LONG_TYPE : type),
                    c_expr(writer, loop->first), c_expr(writer, loop->last),
                    c_expr(writer, loop->step));
}

/* Whether the variable can be compared with the last value, which it must be able to pass. */
static bool can_compare(const Loop *loop, int64_t *step)
{
    int64_t last = 0, largest = type_largest(loop->variable->type);

    if (!expr_integer_value(loop->step, step))
        return false;
    if (expr_integer_value(loop->last, &last))
        return *step > 0 ? last <= largest - *step : last >= -largest - *step;
    return loop->variable->type.kind >= 4;
}

static const char *comparison(CWriter *writer, const char *variable, int64_t step, Code last)
{
    return c_concat(writer, variable,
                    step > 0 ? " <= " : " >= ", c_within(writer, last, BINDS_SUM));
}

static bool is_number(const Expr *expr)
{
    return expr->kind == EXPR_REAL || expr_is_integer_constant(expr);
}

static Loop in_order(CWriter *writer, const Loop *loop)
{
    Loop ordered = *loop;

    if (!expr_is_pure(loop->first) || !expr_is_pure(loop->step) ||
        (!expr_is_pure(loop->last) && !is_number(loop->first))) {
        ordered.first =
            is_number(loop->first) ? loop->first : c_hoist(writer, loop->first, "first");
        ordered.last = c_without_effects(writer, loop->last);
        ordered.step = c_without_effects(writer, loop->step);
    }
    return ordered;
}

/* The clauses of a `for`, but for the variable's own. */
typedef struct {
    const char *last; /* sets the copy of the last value; or NULL */
    const char *test;
    const char *count; /* follows the increment */
} Clauses;

static Clauses counting_trips(CWriter *writer, Loop *loop, bool steady)
{
    const char *trips = c_expr(writer, counter(writer, loop->variable, COUNTER_TRIPS));

    if (!steady && !is_number(loop->step)) {
        const Expr *copy = counter(writer, loop->variable, COUNTER_STEP);

        c_line(writer, "%s = %s;", c_expr(writer, copy), c_expr(writer, loop->step));
        loop->step = copy;
    }
    c_line(writer, "%s = %s;", trips, trips_of(writer, loop));
    return (Clauses){NULL, c_concat(writer, trips, " > 0"), c_concat(writer, ", ", trips, "--")};
}

/* `declares` says that the `for` declares its variables. */
static Clauses comparing(CWriter *writer, const Loop *loop, int64_t step, bool steady,
                         bool declares)
{
    const char *variable = c_variable(writer, loop->variable);

    if (steady || is_number(loop->last))
        return (Clauses){
            NULL, comparison(writer, variable, step, c_code(writer, expr_bare(loop->last))), ""};

    const Expr *copy = counter(writer, loop->variable, COUNTER_LAST);
    const char *last = declares ? c_name(writer, copy->symbol) : c_expr(writer, copy);

    return (Clauses){c_concat(writer, last, " = ", c_expr(writer, loop->last)),
                     comparison(writer, variable, step, c_primary(last)), ""};
}

void c_open_for(CWriter *writer, const Loop *loop, const void *node, const char *guard)
{
    Loop own = in_order(writer, loop);
    bool steady = g_hash_table_contains(writer->function->usage->steady_loops, node);
    bool declares = c_bind(writer, own.variable)->home == HOME_DECLARED;
    const char *variable = c_variable(writer, own.variable);
    int64_t step = 0;
    Clauses clauses = can_compare(&own, &step) ? comparing(writer, &own, step, steady, declares)
                                               : counting_trips(writer, &own, steady);
    g_autoptr(GPtrArray) starts = g_ptr_array_new();

    if (own.first->kind != EXPR_NAME || own.first->symbol != own.variable)
        g_ptr_array_add(starts,
                        (void *)c_concat(writer, variable, " = ", c_expr(writer, own.first)));
    /* A variable that outlives the loop may occur in its last value. */
    if (clauses.last)
        g_ptr_array_insert(starts, declares ? -1 : 0, (void *)clauses.last);
    c_open(writer, "for (%s%s; %s%s; %s%s)",
           declares ? c_concat(writer, c_type(own.variable->type), " ") : "",
           c_join(writer, starts, ", "), guard ? c_concat(writer, guard, " && ") : "", clauses.test,
           increment(writer, variable, own.step), clauses.count);
}

/* ---- Threads ---- */

static bool add_loop_variable(Stmt *stmt, void *privates)
{
    if (stmt->kind == STMT_DO)
        list_include(privates, stmt->loop.variable);
    return stmt->kind != STMT_HELPER;
}

static const Expr *evaluated_once(CWriter *writer, const Expr *value, const char *stem, bool always)
{
    return !is_number(value) && (always || !expr_is_pure(value)) ? c_hoist(writer, value, stem)
                                                                 : value;
}

/* Returns what sets the variable at the top of the body, or NULL. */
static const char *open_shared_for(CWriter *writer, const Loop *loop)
{
    const char *type = c_type(loop->variable->type);
    Binding *binding = c_bind_here(writer, loop->variable, HOME_DECLARED);
    const char *variable = binding->name;
    int64_t step = 0;

    if (can_compare(loop, &step)) {
        c_open(writer, "for (%s %s = %s; %s; %s)", type, variable, c_expr(writer, loop->first),
               comparison(writer, variable, step, c_code(writer, loop->last)),
               increment(writer, variable, loop->step));
        return NULL;
    }

    const char *trip = c_fresh_name(writer, "trip");

    c_open(writer, "for (long %s = 0; %s < %s; %s++)", trip, trip, trips_of(writer, loop), trip);
    return c_format(writer, "%s %s = %s + %s * %s;", type, variable, c_operand(writer, loop->first),
                    trip, c_operand(writer, loop->step));
}

/* Each thread declares its own variables: within the loop, or around it if any takes memory. */
static void write_shared_loop(CWriter *writer, const Loop *loop, const char *condition,
                              const Exit *exit)
{
    const char *schedule = marks_schedule(loop->marks);
    GPtrArray *privates = arena_list(writer->arena);
    bool allocates = false;

    if (loop->marks->privates)
        g_ptr_array_extend(privates, loop->marks->privates, NULL, NULL);
    block_walk(loop->body, add_loop_variable, privates);
    for (guint i = 0; i < privates->len; i++)
        allocates |= c_needs_release(writer, privates->pdata[i], true);
    if (allocates) {
        c_line(writer, "#pragma omp parallel%s", condition);
        c_open(writer, "%s", "");
    } else {
        c_line(writer, "#pragma omp parallel for %s%s", schedule, condition);
    }
    c_open_scope(writer, allocates ? privates : NULL);
    if (allocates)
        c_line(writer, "#pragma omp for %s", schedule);

    const char *start = open_shared_for(writer, loop);

    if (start)
        c_line(writer, "%s", start);
    if (!allocates)
        c_open_scope(writer, privates);
    write_body(writer, loop->body, exit);
    if (!allocates)
        c_close_scope(writer);
    c_close(writer);
    c_close_scope(writer);
    if (allocates)
        c_close(writer);
}

static void write_threaded_loop(CWriter *writer, const Loop *loop, const Exit *exit)
{
    Arena *arena = writer->arena;
    bool outlives = !c_is_loop_local(writer, loop->variable);
    const Expr *worthwhile = loop->marks->worthwhile;
    Loop own = *loop;

    writer->threads = true;
    own.first = evaluated_once(writer, loop->first, "first", outlives);
    own.last = evaluated_once(writer, loop->last, "last", outlives);
    own.step = evaluated_once(writer, loop->step, "step", outlives);
    write_shared_loop(writer, &own,
                      worthwhile ? c_concat(writer, " if (", c_expr(writer, worthwhile), ")") : "",
                      exit);
    if (outlives) {
        const Expr *trips =
            expr_max(arena, loop_trips(arena, &own), expr_integer(arena, own.step->type, 0));
        const Expr *end =
            expr_binary(arena, OP_ADD, own.first, expr_binary(arena, OP_MULTIPLY, trips, own.step));

        c_line(writer, "%s = %s;", c_target(writer, expr_name(arena, own.variable)),
               c_expr(writer, end));
    }
}

/* ---- Statements ---- */

/* Only where a reader might wonder: at an innermost loop of plain arithmetic. */
static void explain_serial_loop(CWriter *writer, const Stmt *stmt)
{
    const Remark *remark = g_hash_table_lookup(writer->routine->remarks, stmt_source(stmt));
    Block body = stmt->loop.body;

    if (remark && !remark->plan && remark->reason && remark->obstacle.file &&
        !writer->function->helper && writer->plan_options->optimize && !block_has(body, STMT_DO) &&
        !block_has(body, STMT_CALL) && !block_has(body, STMT_IO))
        c_comment(writer, c_concat(writer, "Serial: ", remark->reason, "."));
}

void c_do_statement(CWriter *writer, const Stmt *stmt)
{
    const Loop *loop = &stmt->loop;
    const Exit *exit = push_exit(writer);

    if (loop->marks && loop->marks->vector && writer->options.write_vector_loop) {
        g_autoptr(Arena) own = arena_new();
        Arena *outer = writer->passing;

        writer->passing = own;
        writer->options.write_vector_loop(writer, stmt);
        writer->passing = outer;
    } else if (loop->marks && loop->marks->threads) {
        write_threaded_loop(writer, loop, exit);
    } else {
        explain_serial_loop(writer, stmt);
        c_open_for(writer, loop, stmt, NULL);
        if (stmt->few_trips)
            c_line(writer, "FEW_TRIPS();");
        write_body(writer, loop->body, exit);
        c_close(writer);
    }
    pop_exit(writer);
}

void c_while_statement(CWriter *writer, const Stmt *stmt)
{
    const Exit *exit = push_exit(writer);
    const Expr *condition = stmt->repeat.condition;
    Code test = condition ? c_code(writer, expr_bare(condition)) : c_primary("true");
    GPtrArray *prepared = writer->function->prepared;

    if (condition && prepared->len == 0) {
        c_open(writer, "while (%s)", test.text);
    } else {
        /* What the test needs has to be prepared on every trip. */
        writer->function->prepared = arena_list(writer->arena);
        c_open(writer, "for (;;)");
        writer->function->prepared = prepared;
    }
    if (prepared->len > 0) {
        int depth = writer->function->depth;

        c_open(writer, "if (!%s)", c_within(writer, test, BINDS_UNARY));
        c_line(writer, "break;");
        c_close(writer);
        c_close_prepared(writer, depth);
    }
    write_body(writer, stmt->repeat.body, exit);
    c_close(writer);
    pop_exit(writer);
}
