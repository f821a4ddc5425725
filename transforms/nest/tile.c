/* Tiling: two loops are cut into strips, and the loops over the strips go outside.
 *
 *     DO J = 1, N                DO JJ = 1, N, 32
 *        DO I = 1, M      to        DO II = 1, M, 32
 *           ...                        DO J = JJ, MIN(JJ + 31, N)
 *                                         DO I = II, MIN(II + 31, M)
 *                                            ...                        */
#include "transforms/nest/transforms.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/variables.h"

const Expr *strip_end(Arena *arena, const Stmt *loop, const Expr *start, int size)
{
    int64_t step = loop_step(loop);

    return (step > 0 ? expr_min : expr_max)(arena, expr_plus(arena, start, (size - 1) * step),
                                            loop->loop.last);
}

Stmt *strip_apply(Region *region, Stmt *loop, int size)
{
    Arena *arena = region->arena;
    const Symbol *strip = loop_temporary(region, loop, NULL);
    const Expr *start = expr_name(arena, strip);
    Stmt *within =
        loop_with_range(arena, loop, start, strip_end(arena, loop, start, size), loop->loop.body);
    Stmt *strips = loop_counting(arena, loop, strip, loop->loop.first, loop->loop.last,
                                 size * loop_step(loop), block_of(arena, within));

    region_replace(region, loop, block_of(arena, strips), "tile");
    return strips;
}

Verdict tile_check(const Region *region, const Stmt *loop, int size)
{
    if (size < 2)
        return decline(region->arena, loop->span, "a tile has at least 2 trips of each loop");
    if (loop_step(loop) == 0)
        return decline(region->arena, loop->span, "the loop's step is not a constant");
    if (loop_child(loop))
        return interchange_check(region, loop);

    Verdict verdict = loop_check_plain(region, loop);

    return verdict.allowed ? counter_check_free(region, loop, loop) : verdict;
}

/* The inner strips cover what the inner loop reaches in any trip of the outer strip. */
Stmt *tile_apply(Region *region, Stmt *loop, int size)
{
    Arena *arena = region->arena;
    Stmt *inner = loop_child(loop);
    Stmt *outer = loop_child(strip_apply(region, loop, size));

    if (!inner)
        return outer;

    const Loop *hull = &bounds_swapped(arena, outer, inner, NO_STATEMENTS)->loop;
    const Symbol *strip = loop_temporary(region, inner, NULL);
    const Expr *start = expr_name(arena, strip), *first = start;

    if (expr_mentions(inner->loop.first, loop->loop.variable))
        first = (loop_step(inner) > 0 ? expr_max : expr_min)(arena, start, inner->loop.first);

    Stmt *within = loop_with_range(arena, inner, first, strip_end(arena, inner, start, size),
                                   inner->loop.body);
    Stmt *tile = loop_with_body(arena, outer, block_of(arena, within));
    Stmt *strips = loop_counting(arena, inner, strip, hull->first, hull->last,
                                 size * loop_step(inner), block_of(arena, tile));

    region_replace(region, outer, block_of(arena, strips), NULL);
    region_record(region, inner, "tile");
    return tile;
}
