/* The elements that a call may touch, in the terms of the caller. */
#include "analysis/reach.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"

typedef struct {
    const Expr *call;
    bool failed;
} Actuals;

static const Expr *actual_for(const Expr *expr, void *data)
{
    Actuals *actuals = data;
    const Effects *effects = actuals->call->symbol->effects;

    if (expr->kind != EXPR_NAME || expr->symbol->kind != SYMBOL_VARIABLE)
        return NULL;
    for (int i = 0; i < MIN(effects->count, actuals->call->count); i++) {
        const Expr *actual = actuals->call->operands[i];

        if (effects->arguments[i].dummy == expr->symbol && type_equal(actual->type, expr->type) &&
            expr_is_pure(actual) && (actual->kind != EXPR_NAME || actual->symbol->rank == 0))
            return actual;
    }
    actuals->failed = true;
    return expr;
}

bool access_reach(Arena *arena, const Access *access, const Expr **first, const Expr **last)
{
    const ArgumentEffect *effect = access->effect;
    Actuals actuals = {access->call, false};

    if (!effect || !effect->first || access->expr->kind == EXPR_SECTION ||
        access->expr->kind == EXPR_WHOLE ||
        (access->variable->strides && effect->dummy->rank > 0 &&
         !variable_is_dense(access->variable)) ||
        !type_equal(effect->dummy->type, access->variable->type))
        return false;
    *first = affine_simplify(arena, expr_rewrite(arena, effect->first, actual_for, &actuals));
    *last = affine_simplify(arena, expr_rewrite(arena, effect->last, actual_for, &actuals));
    return !actuals.failed;
}

const Expr *section_end(Arena *arena, const Expr *section, int dimension, bool high)
{
    const Expr *range = section->operands[dimension];
    int64_t step = 0;

    if (range->kind != EXPR_RANGE)
        return range;
    if (expr_integer_value(range->operands[2], &step))
        return range->operands[high == (step > 0)];
    return (high ? expr_max : expr_min)(arena, range->operands[0], range->operands[1]);
}
