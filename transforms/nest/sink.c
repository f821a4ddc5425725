/* Moving a loop innermost, through a nest that need not be perfect. Its trips then run side by
 * side, as the lanes of a vector do. Scalars that stand in the way are expanded, a strip at a time.
 *
 *     DO I = 1, M                      DO II = 1, M, 8
 *        T = 0                            DO I = II, II + 7
 *        DO J = 1, N             to          T_TILE(I-II+1) = 0
 *           T = T + A(I,J)                DO J = 1, N
 *        B(I) = SQRT(T)                      DO I = II, II + 7
 *                                               T_TILE(I-II+1) = T_TILE(I-II+1) + A(I,J)
 *                                         DO I = II, II + 7
 *                                            B(I) = SQRT(T_TILE(I-II+1))                */
#include "transforms/nest/transforms.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/work.h"

static Verdict sink(Region *region, Stmt *outer)
{
    guint levels = heaviest_path(region, outer)->len;
    Stmt *inner = heaviest_loop(region, outer);
    Span span = inner->span;
    Stmt *sinking = isolate(region, outer, &inner);

    if (!sinking)
        return decline(region->arena, span,
                       "dependences or a condition tie this loop to the statements around it");
    for (guint level = 1; level < levels; level++) {
        Verdict verdict = interchange_check(region, sinking);

        if (!verdict.allowed)
            return verdict;
        sinking = loop_child(interchange_apply(region, sinking));
    }
    return allow();
}

Verdict sink_attempt(Region *region, Stmt *loop, int strip)
{
    if (!block_has(loop->loop.body, STMT_DO))
        return decline(region->arena, loop->span, "it is innermost already");

    Checkpoint *checkpoint = region_checkpoint(region);
    Verdict verdict = sink(region, loop);

    if (verdict.allowed)
        return verdict;
    region_roll_back(region, checkpoint);
    if (loop_child(loop))
        return verdict;
    verdict = tile_check(region, loop, strip);
    if (!verdict.allowed)
        return verdict;
    loop = tile_apply(region, loop, strip);
    verdict = scalars_expand_in_tile(region, loop, strip);
    return verdict.allowed ? sink(region, loop) : verdict;
}
