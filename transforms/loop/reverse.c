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

/* The T that S = T + E or S = T - E reads, if it is the same as S; or NULL. */
static const Expr *running_total(const Stmt *stmt)
{
    const Expr *value = stmt->kind == STMT_ASSIGN ? expr_bare(stmt->assign.value) : NULL;

    return value && value->kind == EXPR_BINARY &&
                   (value->op == OP_ADD || value->op == OP_SUBTRACT) &&
                   expr_equal(value->operands[0], stmt->assign.target)
               ? value->operands[0]
               : NULL;
}

/* The one statement that stores, if the others only count trips; or NULL. */
static const Stmt *only_store(const GArray *accesses)
{
    const Stmt *only = NULL;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!access->write || access->stmt->kind == STMT_DO)
            continue;
        if (only)
            return NULL;
        only = access->stmt;
    }
    return only;
}

bool reverse_regroups(const Region *region, const Stmt *loop)
{
    const GArray *accesses = accesses_of(region->arena, loop->loop.body);
    const Stmt *update = only_store(accesses);
    const Expr *total = update ? running_total(update) : NULL;
    int mentions = 0;

    if (!total || region->strict_fp || !loop_check_plain(region, loop).allowed ||
        (total->symbol->rank == 0 && !is_lone_scalar(total->symbol)))
        return false;
    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!access->certain)
            return false;
        mentions += access->variable == total->symbol &&
                    (total->symbol->rank == 0 || expr_equal(access->expr, total));
        if (access->write && access->stmt != update &&
            !scalar_check_own(region, loop, access->variable, NO_STATEMENTS).allowed)
            return false;
    }

    const GPtrArray *edges = dependences_of(region, loop, DEPS_ARRAYS)->edges;

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (dep_carried_by(dep, loop) &&
            !(expr_equal(dep->source->expr, total) && expr_equal(dep->sink->expr, total)))
            return false;
    }
    return mentions == 2;
}

void reverse_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Stmt *test = reverse_stops_early(region, loop) ? final_test(region, loop) : NULL;
    const Expr *last = loop_last_value(arena, control);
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
