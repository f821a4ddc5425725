/* Loop reversal, which is legal where the loop carries no dependence. A loop that only notes the
 * last trip in which a condition holds can then stop at the first.
 *
 *     DO I = 1, N                   DO I = N, 1, -1
 *       IF (A(I) < 0) K = I    =>     IF (A(I) < 0) THEN
 *                                       K = I
 *                                       EXIT */
#include "analysis/dependence.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

Verdict scalars_check_own(const Region *region, const Stmt *loop, Block ending)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    const GPtrArray *written = variables_written(arena, body);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank == 0 && (!is_lone_scalar(scalar) || read_before_written(body, scalar)))
            return blame_variable(scalar, decline(arena, loop->span,
                                                  "%s carries a value from one trip to the next",
                                                  scalar->name));
        if (scalar->rank == 0 && live_after(region, loop, scalar) &&
            !always_written(ending, scalar))
            return blame_variable(
                scalar, decline(arena, loop->span, "%s is read after the loop", scalar->name));
    }
    return allow();
}

/* The IF that ends the body, if the loop leaves nothing but the scalars that it sets; or NULL. */
static const Stmt *final_test(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    int last = body.count - 1;

    while (last > 0 && body.items[last]->kind == STMT_CONTINUE)
        last--;
    if (last < 0 || body.items[last]->kind != STMT_IF || block_has(body, STMT_CYCLE) ||
        block_size(body.items[last]->branch.otherwise) > 0)
        return NULL;

    const GPtrArray *written = variables_written(arena, body);
    const GPtrArray *earlier = variables_written(arena, block_slice(body, 0, last));

    for (guint i = 0; i < written->len; i++) {
        const Symbol *variable = written->pdata[i];

        if (variable->rank > 0 ||
            (list_has(earlier, variable) && live_after(region, loop, variable)))
            return NULL;
    }
    return body.items[last];
}

Verdict reverse_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Verdict verdict = loop_check_plain(region, loop);

    if (!verdict.allowed)
        return verdict;

    const GPtrArray *edges = dependences_of(region, loop, DEPS_ARRAYS)->edges;
    const Stmt *test = final_test(region, loop);

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (dep_carried_by(dep, loop))
            return blame_dependence(dep,
                                    decline(arena, dep->sink->stmt->span, "that would reverse %s",
                                            dep_describe(arena, dep)));
    }
    return scalars_check_own(region, loop, test ? test->branch.then : NO_STATEMENTS);
}

bool reverse_stops_early(const Region *region, const Stmt *loop)
{
    return final_test(region, loop) && reverse_check(region, loop).allowed;
}

void reverse_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Stmt *test = reverse_stops_early(region, loop) ? final_test(region, loop) : NULL;
    const Expr *last =
        loop_value_after(arena, control, expr_plus(arena, loop_trips(arena, control), -1));
    Stmt *reversed = loop_with_range(arena, loop, last, control->first, control->body);
    Block result = block_of(arena, reversed);

    if (test) {
        Stmt *stopping = stmt_copy(arena, test, NULL, NULL);

        block_add(arena, &stopping->branch.then, stmt_new(arena, STMT_EXIT, test));
        block_replace(arena, &reversed->loop.body, test, block_of(arena, stopping));
    }
    reversed->loop.step = expr_unary(arena, OP_NEGATE, control->step);
    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, "reverse");
}
