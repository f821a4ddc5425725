/* Actual arguments as data. */
#include "frontend/semantics/object/actual.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/walk.h"

/* A section whose elements are adjacent goes as its first element. Any other array goes as a copy,
 * and `after` gets the statements that copy it back and release it. */
static const Expr *array_argument(Scope *scope, const Expr *value, const Sweep *sweep,
                                  bool is_section, Block *after)
{
    Arena *arena = scope->arena;
    const Expr *copied;

    if (is_section && !sweep->scattered && value->kind == EXPR_ELEMENT) {
        for (int i = 0; i < sweep->rank; i++)
            value = expr_substitute(arena, value, sweep_index(scope, i)->symbol,
                                    expr_integer(arena, scope->index, 1));
        return value;
    }
    if (is_section)
        value = hoist_variables(scope, value);
    const Expr *copy = hoisted_copy(scope, sweep, value, &copied);
    Sweep shape = array_shape(scope, copy);

    if (is_section) {
        const Expr *target = value;
        Block back = block_of(arena, stmt_assign(arena, NULL, target, copied));

        block_add(arena, after, sweep_loops(scope, &shape, back, target->span));
    }
    block_add(arena, after, deallocation_of(scope, copy));
    return copy;
}

Actual resolve_actual(Scope *scope, const Syntax *syntax)
{
    Actual actual = {0};

    if (syntax->kind == SYNTAX_RESOLVED)
        return *syntax->actual;
    actual.value = syntax->kind == SYNTAX_NAME ? resolve_data(scope, syntax)
                                               : resolve_swept(scope, syntax, &actual.sweep);
    actual.rank = is_whole_array(actual.value) ? array_rank(actual.value) : actual.sweep.rank;
    Name *variable = variable_of(actual.value);

    /* +X and REAL(X) may come out as X itself, which the callee must not be able to change. */
    if (variable && actual.value->span.start != syntax->span.start)
        actual.value = expr_parens(scope->arena, actual.value);
    else if (variable)
        actual.variable = variable->assigned = true;
    return actual;
}

const Expr *actual_element(Scope *scope, const Actual *actual)
{
    if (is_whole_array(actual->value))
        return sweep_array(scope, actual->value, NULL, actual->value->span);
    if (actual->rank > 0)
        sweep_join(scope, &actual->sweep, actual->value->span);
    return actual->value;
}

const Expr *pass_actual(Scope *scope, const Actual *actual, G_GNUC_UNUSED const Symbol *dummy,
                        Block *after)
{
    return actual->sweep.rank > 0
               ? array_argument(scope, actual->value, &actual->sweep, actual->variable, after)
               : actual->value;
}

const Expr *receive_result(Scope *scope, const Expr *call, G_GNUC_UNUSED const Symbol *result,
                           G_GNUC_UNUSED const Expr *const *extents)
{
    refuse(scope, call->span, "results whose size is not constant");
}
