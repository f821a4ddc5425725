/* Loop fusion.
 *
 *     DO I = 1, N                   DO I = 1, N
 *        A(I) = ...                    A(I) = ...
 *     DO K = 1, N            to        B(I) = A(I) ...
 *        B(K) = A(K) ...                                 */
#include "transforms/nest/transforms.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/variables.h"

static bool same_bounds(Arena *arena, const Loop *a, const Loop *b)
{
    const Expr *pairs[][2] = {{a->first, b->first}, {a->last, b->last}, {a->step, b->step}};
    int64_t difference = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (!affine_difference(arena, pairs[i][0], pairs[i][1], &difference) || difference != 0)
            return false;
    return type_equal(a->variable->type, b->variable->type);
}

static Stmt *fused(Arena *arena, const Stmt *first, const Stmt *second)
{
    Block body = first->loop.body;

    block_append(
        arena, &body,
        block_renamed(arena, second->loop.body, second->loop.variable, first->loop.variable));

    Stmt *loop = loop_with_body(arena, first, body);

    loop->loop.independent = false;
    return loop;
}

/* A scalar that both loops touch, and one writes, must be private to each. */
static Verdict check_scalars(const Region *region, const Stmt *writer, const Stmt *other)
{
    Arena *arena = region->arena;
    GPtrArray *written = variables_written(arena, writer->loop.body);
    GPtrArray *touched = variables_read(arena, other->loop.body);
    Verdict verdict = allow();

    g_ptr_array_extend(touched, variables_written(arena, other->loop.body), NULL, NULL);
    if (writer->loop.variable != other->loop.variable && list_has(touched, writer->loop.variable))
        return decline(arena, other->span, "both loops use %s", writer->loop.variable->name);
    for (guint i = 0; verdict.allowed && i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank > 0 || !list_has(touched, scalar))
            continue;
        verdict = scalar_check_own(region, writer, scalar, NO_STATEMENTS);
        if (verdict.allowed)
            verdict = scalar_check_own(region, other, scalar, NO_STATEMENTS);
    }
    return verdict;
}

/* In the fused loop, a dependence from the second body to the first is one that was turned round.
 */
static Verdict check_dependences(const Region *region, const Stmt *first, const Stmt *second)
{
    Region trial = *region;
    Stmt *loop = fused(region->arena, first, second);

    trial.body = block_of(region->arena, loop);

    const DepGraph *graph = dependences_of(&trial, loop, DEPS_ARRAYS);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (block_contains(first->loop.body, dep->source->stmt) ||
            !block_contains(first->loop.body, dep->sink->stmt))
            continue;

        Verdict refusal = blame_dependence(
            dep, decline(region->arena, dep->source->stmt->span,
                         "fusing would make %s, which the loops have the other way round",
                         dep_describe(region->arena, dep)));

        refusal.blame.trial = arena_copy(region->arena, &trial, sizeof trial);
        return refusal;
    }
    return allow();
}

Verdict fuse_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const Stmt *next = stmt_after(region->body, loop);

    if (!next || next->kind != STMT_DO || next->label)
        return decline(arena, loop->span, "no DO loop follows it directly");
    if (!same_bounds(arena, &loop->loop, &next->loop))
        return decline(arena, next->span, "the two loops have different bounds");

    Verdict verdict = loop_check_plain(region, loop);

    if (verdict.allowed)
        verdict = loop_check_plain(region, next);
    if (verdict.allowed && next->loop.variable != loop->loop.variable)
        verdict = counter_check_free(region, next, next);
    if (verdict.allowed)
        verdict = check_scalars(region, loop, next);
    if (verdict.allowed)
        verdict = check_scalars(region, next, loop);
    return verdict.allowed ? check_dependences(region, loop, next) : verdict;
}

Stmt *fuse_apply(Region *region, Stmt *loop)
{
    const Stmt *next = stmt_after(region->body, loop);
    Stmt *both = fused(region->arena, loop, next);

    region_replace(region, loop, block_of(region->arena, both), NULL);
    region_replace(region, next, NO_STATEMENTS, "fuse");
    region_record(region, loop, "fuse");
    return both;
}
