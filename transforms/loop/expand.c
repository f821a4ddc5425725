/* Scalar and array expansion: a variable that every trip reuses gains a dimension.
 *
 *     DO I = 1, N          DO I = 1, N
 *       T = U(I)             T_X(I) = U(I)
 *       U(I) = V(I)    =>    U(I) = V(I)
 *       V(I) = T             V(I) = T_X(I)
 *                          IF (N >= 1) T = T_X(N) */
#include "transforms/loop/expand.h"

#include "analysis/access.h"
#include "analysis/liveness.h"
#include "analysis/private.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

static Verdict check_scalar(const Region *region, const Stmt *loop, const Symbol *scalar)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;

    if (!is_lone_scalar(scalar) || scalar->type.base == TYPE_CHARACTER ||
        loop_counted_by(arena, body, scalar))
        return decline(arena, loop->span, "%s cannot become an array", scalar->name);
    if (read_before_written(body, scalar))
        return blame_variable(scalar, decline(arena, loop->span,
                                              "%s carries a value from one trip to the next",
                                              scalar->name));
    if (!always_written(body, scalar) && live_after(region, loop, scalar))
        return blame_variable(
            scalar, decline(arena, loop->span,
                            "%s is read after the loop, and not every trip sets it", scalar->name));
    return allow();
}

GPtrArray *expandable_scalars(const Region *region, const Stmt *loop)
{
    const GPtrArray *written = variables_written(region->arena, loop->loop.body);
    GPtrArray *scalars = arena_list(region->arena);

    for (guint i = 0; i < written->len; i++)
        if (check_scalar(region, loop, written->pdata[i]).allowed)
            g_ptr_array_add(scalars, written->pdata[i]);
    return scalars;
}

typedef struct {
    Arena *arena;
    const Symbol *variable, *array;
    const Expr *index;
} Expansion;

static const Expr *add_subscript(const Expr *expr, void *data)
{
    const Expansion *expansion = data;

    if ((expr->kind != EXPR_NAME && expr->kind != EXPR_ELEMENT) ||
        expr->symbol != expansion->variable)
        return NULL;

    const Expr **subscripts = NEW_ARRAY(expansion->arena, const Expr *, expr->count + 1);

    for (int i = 0; i < expr->count; i++)
        subscripts[i] = expr_rewrite(expansion->arena, expr->operands[i], add_subscript, data);
    subscripts[expr->count] = expansion->index;
    return expr_element(expansion->arena, expansion->array, subscripts);
}

static Dimension range_of(Arena *arena, const Loop *loop)
{
    int64_t step = 0;

    if (!expr_integer_value(loop->step, &step))
        return (Dimension){expr_min(arena, loop->first, loop->last),
                           expr_max(arena, loop->first, loop->last)};
    return step > 0 ? (Dimension){loop->first, loop->last} : (Dimension){loop->last, loop->first};
}

Block loop_expanded(const Region *region, const Stmt *loop, Block body, const GPtrArray *variables)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Expr *last = loop_last_value(arena, control);
    Block last_values = NO_STATEMENTS;

    for (guint i = 0; i < variables->len; i++) {
        const Symbol *variable = variables->pdata[i];
        const Symbol *array = region_stack(region, variable, "_X", range_of(arena, control));

        body =
            block_copy(arena, body, add_subscript,
                       &(Expansion){arena, variable, array, expr_name(arena, control->variable)});
        if (variable->rank == 0 && live_after(region, loop, variable))
            block_add(arena, &last_values,
                      stmt_set(arena, loop, variable, expr_element(arena, array, &last)));
    }

    Block result = block_of(arena, loop_with_body(arena, loop, body));

    block_append(arena, &result,
                 block_if(arena, loop, loop_runs(arena, control), last_values, NO_STATEMENTS));
    return result;
}

/* Of Symbol: those scalars, and the work arrays whose last values nothing needs. */
static GPtrArray *expandable_variables(const Region *region, const Stmt *loop)
{
    const GPtrArray *written = variables_written(region->arena, loop->loop.body);
    GPtrArray *variables = expandable_scalars(region, loop);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *array = written->pdata[i];

        if (array->rank > 0 && symbol_elements(array) > 0 && !array->dummy && !array->storage &&
            !live_after(region, loop, array) && array_is_private(region, loop, array))
            g_ptr_array_add(variables, (void *)array);
    }
    return variables;
}

Verdict expand_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain(region, loop);

    if (!verdict.allowed || expandable_variables(region, loop)->len > 0)
        return verdict;

    const GPtrArray *written = variables_written(region->arena, loop->loop.body);

    for (guint i = 0; i < written->len; i++)
        if (is_lone_scalar(written->pdata[i]))
            return check_scalar(region, loop, written->pdata[i]);
    return decline(region->arena, loop->span, "no variable is reused by every trip");
}

void expand_apply(Region *region, Stmt *loop)
{
    region_replace(region, loop,
                   loop_expanded(region, loop, loop->loop.body, expandable_variables(region, loop)),
                   "expand");
}

void expand_force(Region *region, Stmt *loop)
{
    GPtrArray *scalars = arena_list(region->arena);

    g_ptr_array_add(scalars, (void *)expand_check(region, loop).blame.variable);
    region_replace(region, loop, loop_expanded(region, loop, loop->loop.body, scalars), "expand");
}
