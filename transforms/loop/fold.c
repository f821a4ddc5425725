/* Folding a loop in which each trip depends only on its mirror image. The two then run as one trip,
 * which loads and stores each element once.
 *
 *     DO I = 1, N                   DO I = 1, N/2
 *       A(I) = A(N+1-I)      =>       A(I) = A(N+1-I)
 *                                     A(N+1-I) = A(I)
 *                                   the middle trip, if N is odd */
#include "analysis/affine.h"
#include "analysis/dependence.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

static const Expr *mirror_image(Arena *arena, const Loop *loop)
{
    return integer_binary(arena, OP_SUBTRACT, expr_binary(arena, OP_ADD, loop->first, loop->last),
                          expr_name(arena, loop->variable));
}

/* Whether some subscript of the one is that of the other in the mirrored trip, and in no other. */
static bool joins_mirror_images(Arena *arena, const Stmt *loop, const Dependence *dep)
{
    const Symbol *variable = loop->loop.variable;
    const Expr *a = dep->source->expr, *b = dep->sink->expr;

    if (!a || !b || a->kind != EXPR_ELEMENT || b->kind != EXPR_ELEMENT || a->symbol != b->symbol)
        return false;
    for (int d = 0; d < a->count; d++) {
        const Expr *own = a->operands[d];
        const Expr *other =
            expr_substitute(arena, b->operands[d], variable, mirror_image(arena, &loop->loop));
        int64_t slope = 0, gap = 0;

        if (expr_integer_value(affine_slope(arena, own, variable), &slope) && slope != 0 &&
            affine_difference(arena, own, other, &gap) && gap == 0 &&
            expr_is_invariant(expr_substitute(arena, own, variable, loop->loop.first),
                              loop_changes(arena, loop)))
            return true;
    }
    return false;
}

Verdict fold_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Verdict verdict = loop_check_unit_step(region, loop);
    bool mirrored = false;

    if (!verdict.allowed)
        return verdict;
    if (!loop_is_innermost(loop) || block_has(loop->loop.body, STMT_CYCLE))
        return decline(arena, loop->span, "it holds another loop, or a CYCLE");

    const GPtrArray *edges = dependences_of(region, loop, DEPS_ARRAYS)->edges;

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (!dep_carried_by(dep, loop))
            continue;
        if (!joins_mirror_images(arena, loop, dep))
            return decline(arena, dep->sink->stmt->span, "%s joins other trips than mirror images",
                           dep_describe(arena, dep));
        mirrored = true;
    }
    return mirrored ? scalars_check_own(region, loop, NO_STATEMENTS)
                    : decline(arena, loop->span, "no trip depends on its mirror image");
}

void fold_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Expr *two = expr_integer(arena, control->variable->type, 2);
    const Expr *trips = affine_simplify(arena, loop_trips(arena, control));
    const Expr *half = expr_binary(arena, OP_DIVIDE, trips, two);
    const Expr *is_odd = expr_binary(
        arena, OP_EQ,
        expr_intrinsic(arena, INTRINSIC_MOD, two->type, 2, (const Expr *[]){trips, two}),
        expr_integer(arena, two->type, 1));
    Block both = loop_trip(arena, control, expr_name(arena, control->variable));

    block_append(arena, &both,
                 block_copy(arena, loop_trip(arena, control, mirror_image(arena, control)),
                            gather_terms, arena));

    Block result = block_of(
        arena, loop_with_range(arena, loop, control->first,
                               loop_value_after(arena, control, expr_plus(arena, half, -1)), both));

    block_append(arena, &result,
                 block_if(arena, loop, is_odd,
                          loop_trip(arena, control, loop_value_after(arena, control, half)),
                          NO_STATEMENTS));
    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, "fold");
}
