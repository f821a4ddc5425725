/* Loop reversal, which is legal where the loop carries no dependence.
 *
 *     DO I = N, 1, -1    =>    DO I = 1, N */
#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

Verdict reverse_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    Verdict verdict = loop_check_plain(region, loop);

    if (!verdict.allowed)
        return verdict;

    const GPtrArray *edges = dependences_of(region, loop, DEPS_ARRAYS)->edges;
    const GPtrArray *written = variables_written(arena, body);

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (dep_carried_by(dep, loop))
            return blame_dependence(dep,
                                    decline(arena, dep->sink->stmt->span, "that would reverse %s",
                                            dep_describe(arena, dep)));
    }
    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank == 0 && (!is_lone_scalar(scalar) || read_before_written(body, scalar)))
            return blame_variable(scalar, decline(arena, loop->span,
                                                  "%s carries a value from one trip to the next",
                                                  scalar->name));
        if (scalar->rank == 0 && live_after(region, loop, scalar))
            return blame_variable(
                scalar, decline(arena, loop->span, "%s is read after the loop", scalar->name));
    }
    return verdict;
}

void reverse_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Expr *last =
        loop_value_after(arena, control, expr_plus(arena, loop_trips(arena, control), -1));
    Stmt *reversed = loop_with_range(arena, loop, last, control->first, control->body);
    Block result = block_of(arena, reversed);

    reversed->loop.step = expr_unary(arena, OP_NEGATE, control->step);
    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, "reverse");
}
