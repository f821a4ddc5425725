/* A dependence test for one assignment, by subscripts. It need only be quick and safe: the loops
 * that come of it get the exact analysis, as any others do.
 *
 *     A(2:N) = A(1:N-1)       each element is read one trip after it is stored: run backward
 *     A(K+1:N) = A(K)*X       the two never meet
 *     A = A(N:1:-1)           no order will do: go through a copy
 */
#include "frontend/semantics/array/overlap.h"

#include "frontend/part.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/expression.h"

static bool types_may_meet(Type a, Type b)
{
    return a.base == TYPE_DERIVED || b.base == TYPE_DERIVED ||
           (a.base == b.base && a.kind == b.kind);
}

bool may_share_storage(const Symbol *a, const Symbol *b)
{
    const Symbol *first = symbol_root(a), *second = symbol_root(b);

    if (a->kind != SYMBOL_VARIABLE || b->kind != SYMBOL_VARIABLE || symbol_is_bound(a) ||
        symbol_is_bound(b))
        return false;
    if (symbol_is_within(a, b) || symbol_is_within(b, a))
        return true;
    if (first != second && first->storage && first->storage == second->storage &&
        first->storage->overlaid)
        return true;
    return types_may_meet(a->type, b->type) && symbol_may_be_target(a) && symbol_may_be_target(b) &&
           (symbol_is_through_pointer(a) || symbol_is_through_pointer(b) ||
            (first != second && (first->assumed_shape || second->assumed_shape)));
}

static const Expr *without_substring(const Expr *expr)
{
    return expr->kind == EXPR_SUBSTRING ? expr->operands[0] : expr;
}

static bool may_be_internal(const Symbol *procedure)
{
    const Scope *definition = name_of(procedure)->interface;
    const Unit *host = definition ? definition->unit->host : NULL;

    return procedure->dummy || (host && host->kind != UNIT_MODULE);
}

static bool may_run_internal(const Expr *call)
{
    for (int i = 0; i < call->count; i++) {
        const Expr *actual = call->operands[i];

        if (actual->kind == EXPR_INTRINSIC && actual->intrinsic == INTRINSIC_CLOSURE)
            return true;
        if (actual->kind == EXPR_NAME && actual->symbol->kind == SYMBOL_PROCEDURE &&
            may_be_internal(actual->symbol))
            return true;
    }
    return may_be_internal(call->symbol);
}

/* Whether the call could reach the variable without having it as an argument. */
static bool is_visible(const Symbol *variable, const Expr *call)
{
    const Symbol *root = symbol_root(variable);
    const Name *name = name_of(root);

    return symbol_in_common(root) || symbol_may_be_target(variable) ||
           (root->saved && name->scope->unit->recursive) ||
           ((name->captured || root->storage) && may_run_internal(call));
}

static bool reads_directly(const Expr *expr, const Symbol *variable)
{
    if (expr->kind == EXPR_CALL && expr->symbol->kind == SYMBOL_STATEMENT_FUNCTION)
        return expr_reads(expr->symbol->value, &(Expr){EXPR_NAME, .symbol = variable});
    if (expr->kind == EXPR_CALL)
        return is_visible(variable, expr);
    return expr_is_reference(expr) && may_share_storage(expr->symbol, variable);
}

typedef struct {
    const Symbol *variable;
    bool found;
} Reading;

static bool find_read(const Expr *expr, void *data)
{
    Reading *reading = data;

    reading->found |= reads_directly(expr, reading->variable);
    return !reading->found;
}

bool expr_reads(const Expr *expr, const Expr *target)
{
    Reading reading = {without_substring(target)->symbol, false};

    expr_walk(expr, find_read, &reading);
    return reading.found;
}

bool block_reads(Block block, const Expr *target)
{
    Reading reading = {without_substring(target)->symbol, false};

    block_walk_exprs(block, find_read, &reading);
    return reading.found;
}

typedef struct {
    const Expr *call;
    bool found;
} Passing;

static bool find_changed(const Expr *expr, void *data)
{
    Passing *passing = data;
    const Expr *call = passing->call;

    if (!expr_is_reference(expr) || expr->type.base != TYPE_CHARACTER)
        return true;
    passing->found |= is_visible(expr->symbol, call);
    for (int i = 0; i < call->count; i++) {
        const Expr *actual = without_substring(call->operands[i]);

        passing->found |=
            expr_is_reference(actual) && may_share_storage(actual->symbol, expr->symbol);
    }
    return true;
}

bool may_change_operands(const Expr *call, const Expr *string)
{
    Passing passing = {call, false};

    expr_walk(string, find_changed, &passing);
    return passing.found;
}

/* ---- One read against the store ---- */

typedef struct {
    Scope *scope;
    Order *order;
    const Level *level;
    const Expr *target;
    Loop loops[MOST_LOOPS];
    int count;
    int first; /* the loops before this one start afresh after the read */
} Test;

/* Whether it has one value wherever the loops' variables have the same ones. */
static bool is_steady(const Test *test, const Expr *subscript)
{
    bool swept = false;

    for (int i = 0; i < test->first; i++)
        swept |= expr_mentions(subscript, test->loops[i].variable);
    return !swept && !has_effects(subscript) && !level_defines(test->level, subscript);
}

/* Its greatest value over the loops if `sign` is 1, its least if -1; NULL if that is unknown. */
static const Expr *extreme(const Test *test, const Expr *subscript, int sign)
{
    for (int i = test->first; i < test->count; i++) {
        const Loop *loop = &test->loops[i];
        int64_t factor, step;

        if (!linear_in(subscript, loop->variable, &factor) ||
            (factor != 0 && !expr_integer_value(loop->step, &step)))
            return NULL;
        if (factor != 0)
            subscript = substituted(test->scope, subscript, 1, &loop->variable,
                                    ((factor > 0) == (step > 0)) == (sign > 0) ? &loop->last
                                                                               : &loop->first);
    }
    return is_steady(test, subscript) ? subscript : NULL;
}

static bool lies_below(const Test *test, const Expr *a, const Expr *b)
{
    const Expr *top = extreme(test, a, 1), *bottom = extreme(test, b, -1);
    int64_t gap;

    return top && bottom && constant_difference(bottom, top, &gap) && gap > 0;
}

/* The one loop that both subscripts step with, by the same `factor`; else -1. */
static int common_loop(const Test *test, const Expr *stored, const Expr *read, int64_t *factor)
{
    int found = -1;

    for (int i = test->first; i < test->count; i++) {
        int64_t a, b;

        if (!linear_in(stored, test->loops[i].variable, &a) ||
            !linear_in(read, test->loops[i].variable, &b) || a != b || (a != 0 && found >= 0))
            return -1;
        if (a != 0) {
            found = i;
            *factor = a;
        }
    }
    return found;
}

/* Sets `leads[N]` to something that is positive if loop N reads an element before it stores it, and
 * negative if after. False if the two references can never meet. */
static bool find_leads(const Test *test, const Expr *stored, const Expr *read, const Expr **leads)
{
    /* A component and the structure around it have their last subscripts in common. */
    for (int k = 1; k <= MIN(stored->count, read->count); k++) {
        const Expr *a = stored->operands[stored->count - k], *b = read->operands[read->count - k];
        int64_t factor = 0, gap, step;

        if (!is_steady(test, a) || !is_steady(test, b))
            continue;
        if (lies_below(test, a, b) || lies_below(test, b, a))
            return false;
        int loop = common_loop(test, a, b, &factor);

        if (loop < 0)
            continue;
        bool known = constant_difference(b, a, &gap);

        if (known && gap % factor != 0)
            return false;
        if (known && gap == 0)
            leads[loop] = index_literal(test->scope, 0);
        else if (!leads[loop] && expr_integer_value(test->loops[loop].step, &step))
            leads[loop] = (factor > 0) == (step > 0) ? difference_of(test->scope, b, a)
                                                     : difference_of(test->scope, a, b);
    }
    return true;
}

static void require_direction(const Test *test, int loop, const Expr *lead)
{
    Order *order = test->order;
    const Expr *zero = index_literal(test->scope, 0);
    int64_t value;

    if (constant_difference(lead, zero, &value)) {
        *(value > 0 ? &order->forward : &order->backward) |= 1U << loop;
        return;
    }
    const Expr *backward_if = expr_binary(test->scope->arena, OP_LT, lead, zero);

    order->needs_copy |= order->backward_if &&
                         (order->undecided != loop || !expr_equal(order->backward_if, backward_if));
    order->undecided = loop;
    order->backward_if = backward_if;
}

/* The outermost loop in which the two differ decides which comes first. */
static void compare(const Test *test, const Expr *read)
{
    const Expr *stored = without_substring(test->target), *leads[MOST_LOOPS] = {0};
    const Expr *zero = index_literal(test->scope, 0);
    bool comparable = (read->kind == EXPR_ELEMENT || read->symbol->rank == 0) &&
                      (symbol_is_within(read->symbol, stored->symbol) ||
                       symbol_is_within(stored->symbol, read->symbol));

    /* Different outer subscripts may lead to pointers to one array. */
    for (int i = symbol_own_rank(stored->symbol); comparable && i < stored->count; i++)
        comparable =
            !symbol_is_through_pointer(stored->symbol) ||
            (read->symbol == stored->symbol && expr_equal(read->operands[i], stored->operands[i]));
    if (comparable && !find_leads(test, stored, read, leads))
        return;
    for (int loop = test->count - 1; loop >= test->first; loop--) {
        int64_t value;

        test->order->needs_copy |= !leads[loop];
        if (!leads[loop])
            return;
        bool known = constant_difference(leads[loop], zero, &value);

        if (!known || value != 0)
            require_direction(test, loop, leads[loop]);
        if (known && value != 0)
            return;
    }
}

static bool has_vector_subscript(const Test *test)
{
    const Expr *stored = without_substring(test->target);
    int64_t factor;

    for (int i = 0; i < stored->count; i++)
        for (int k = 0; k < test->count; k++)
            if (!linear_in(stored->operands[i], test->loops[k].variable, &factor) &&
                expr_has(stored->operands[i], EXPR_ELEMENT))
                return true;
    return false;
}

static bool test_read(const Expr *expr, void *data)
{
    const Test *test = data;
    const Symbol *variable = without_substring(test->target)->symbol;

    /* An element that goes to a procedure which is not elemental may stand for those after it. */
    for (int i = 0; expr->kind == EXPR_CALL && i < expr->count; i++)
        if (expr->operands[i] && !varies_in_sweep(test->scope, expr->operands[i]))
            test->order->needs_copy |= reads_directly(expr->operands[i], variable);
    if (!reads_directly(expr, variable))
        return true;
    if (expr->kind == EXPR_CALL)
        test->order->needs_copy = true;
    else if (test->first > 0 || !expr_equal(expr, test->target) || has_vector_subscript(test))
        compare(test, expr);
    return true;
}

/* ---- Orders ---- */

static Test test_new(Scope *scope, Order *order, const Level *level, const Expr *target)
{
    Test test = {.scope = scope, .order = order, .level = level, .target = target};

    test.count = level_loops(scope, level, test.loops);
    return test;
}

static void conclude(Order *order)
{
    order->needs_copy |= (order->forward & order->backward) != 0;
    if (order->backward_if)
        order->needs_copy |= ((order->forward | order->backward) >> order->undecided & 1) != 0;
}

void order_add(Scope *scope, Order *order, const Level *level, const Expr *target, const Expr *expr)
{
    Test test = test_new(scope, order, level, target);

    expr_walk(expr, test_read, &test);
    conclude(order);
}

void order_add_controls(Scope *scope, Order *order, const Level *level, const Expr *target)
{
    Test test = test_new(scope, order, level, target);
    const Expr *stored = without_substring(target);

    for (int i = 0; i < stored->count; i++)
        expr_walk(stored->operands[i], test_read, &test);
    for (int i = 1; stored != target && i < target->count; i++)
        expr_walk(target->operands[i], test_read, &test);
    for (; level; level = level->outer) {
        for (const Guard *guard = level->guard; guard; guard = guard->outer)
            expr_walk(guard->condition, test_read, &test);
        for (int i = 0; i < level->rank; i++) {
            const Loop *loop = &level->loops[i];

            order->needs_copy |= expr_reads(loop->first, target) ||
                                 expr_reads(loop->last, target) || expr_reads(loop->step, target);
        }
        test.first += level->rank;
        block_walk_exprs(level->frame.before, test_read, &test);
    }
    conclude(order);
}

bool order_is_free(const Order *order)
{
    return !order->needs_copy && !order->forward && !order->backward && !order->backward_if;
}
