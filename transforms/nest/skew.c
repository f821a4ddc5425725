/* Skewing. No trip moves, but a dependence of distance (d, e) becomes one of (d, e + factor*d),
 * so that an interchange can follow and run the nest along its wavefronts.
 *
 *     DO J = 1, N                      DO J = 1, N
 *        DO I = 1, M          to          DO I = J + 1, J + M
 *           A(I,J) = ...                     A(I-J,J) = ...      */
#include "transforms/nest/transforms.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/variables.h"

Verdict skew_check(const Region *region, const Stmt *outer, int factor)
{
    const Stmt *inner = loop_child(outer);

    if (!inner)
        return decline(region->arena, outer->span, "the loop's body is not a single DO loop");
    if (factor == 0)
        return decline(region->arena, outer->span, "a factor of zero would change nothing");

    Verdict verdict = loop_check_plain(region, outer);

    return verdict.allowed ? counter_check_free(region, outer, inner) : verdict;
}

void skew_apply(Region *region, Stmt *outer, int factor)
{
    Arena *arena = region->arena;
    const Stmt *inner = loop_child(outer);
    const Loop *loop = &inner->loop;
    const Expr *shift = expr_binary(
        arena, OP_MULTIPLY, expr_integer(arena, loop->variable->type, factor),
        expr_convert(arena, loop->variable->type, expr_name(arena, outer->loop.variable)));
    const Expr *old = integer_binary(arena, OP_SUBTRACT, expr_name(arena, loop->variable), shift);
    Stmt *skewed = loop_with_range(arena, inner, integer_binary(arena, OP_ADD, loop->first, shift),
                                   integer_binary(arena, OP_ADD, loop->last, shift),
                                   block_substitute(arena, loop->body, loop->variable, old));

    region_replace(region, inner, block_of(arena, skewed), NULL);
    region_record(region, outer, "skew");
}
