/* No statement can run before a declaration, so any loops in a bound are unrolled. */
#include "frontend/semantics/array/specification.h"

#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/walk.h"

const Expr *specification_expression(Scope *scope, const Syntax *syntax)
{
    Folding outer = folding_open(scope);
    const Expr *expr = folding_result(
        scope, &outer, resolve_typed(scope, syntax, TYPE_INTEGER, "a bound or a length"));
    int64_t value;

    if (!expr)
        refuse(scope, syntax->span,
               "bounds and lengths that need a loop over an array of unknown size");
    const Expr *constant = fold(scope, expr);

    return constant && !expr_integer_value(expr, &value) ? constant : expr;
}
