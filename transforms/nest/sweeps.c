/* Finding the sweeps of a time loop, and how far each must lag behind the others. */
#include "transforms/nest/sweeps.h"

#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/nest/share.h"
#include "transforms/nest/variables.h"

enum { MOST_SWEEPS = 12, MOST_SKEW = 16 };

/* A reference to an array that the time loop writes, `offset` from its sweep's place. */
typedef struct {
    const Access *access;
    int sweep;
    int64_t offset;
} Touch;

typedef struct {
    Arena *arena;
    GPtrArray *changes;
    GArray *touches;
    GHashTable *axes; /* each written array to the dimension along which it is swept, plus one */
} Grid;

static int axis_of(const Grid *grid, const Symbol *array)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(grid->axes, array)) - 1;
}

static bool is_written_array(const Grid *grid, const Access *access)
{
    return access->variable->rank > 0 && list_has(grid->changes, access->variable);
}

/* The deepest loops are the sweeps proper: they say which way each array is swept. */
static void find_axes(Grid *grid, const Stmt *stmt)
{
    GArray *accesses = accesses_of(grid->arena, stmt->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        for (int d = 0;
             is_written_array(grid, access) && access->certain && d < access->expr->count; d++)
            if (axis_of(grid, access->variable) < 0 &&
                expr_mentions(access->expr->operands[d], stmt->loop.variable))
                g_hash_table_insert(grid->axes, (void *)access->variable, GINT_TO_POINTER(d + 1));
    }
}

static Verdict place_sweep(Grid *grid, Sweep *sweep, int index)
{
    Arena *arena = grid->arena;
    GArray *accesses = accesses_of(arena, block_of(arena, sweep->stmt));
    const Expr *origin = NULL;

    for (guint i = 0; i < accesses->len; i++) {
        Touch touch = {&g_array_index(accesses, Access, i), index, 0};
        const Expr *element = touch.access->expr;
        int axis = axis_of(grid, touch.access->variable);

        if (!is_written_array(grid, touch.access))
            continue;
        if (!touch.access->certain || axis < 0)
            return decline(arena, touch.access->stmt->span, "%s is not swept",
                           touch.access->variable->name);

        const Expr *subscript = element->operands[axis];

        if (!origin && expr_is_invariant(subscript, grid->changes) && expr_is_harmless(subscript))
            origin = sweep->place = subscript;
        if (!origin && sweep->stmt->kind == STMT_DO && loop_step(sweep->stmt) == 1)
            origin = expr_name(arena, sweep->stmt->loop.variable);
        if (!origin || !affine_difference(arena, subscript, origin, &touch.offset))
            return decline(arena, element->span, "%s is not at a constant distance from its sweep",
                           fortran_expr(arena, element));
        g_array_append_val(grid->touches, touch);
    }
    return origin ? allow()
                  : decline(arena, sweep->stmt->span, "a statement is no part of a sweep");
}

/* A trip at J touches J + offset, so a later trip that touches the same place is at
 * J + offset - its own offset, and must lag by enough to make up for that. */
static void find_lags(const Grid *grid, Wavefront *wavefront, Slant slant)
{
    Sweep *sweeps = (Sweep *)(void *)wavefront->sweeps->data;

    for (int next_step = 0; next_step < 2; next_step++)
        for (guint k = 0; k < grid->touches->len; k++)
            for (guint i = 0; i < grid->touches->len; i++) {
                const Touch *first = &g_array_index(grid->touches, Touch, i);
                const Touch *later = &g_array_index(grid->touches, Touch, k);
                int64_t ahead = later->offset - first->offset;
                int64_t needed =
                    sweeps[first->sweep].lag[slant] + (slant == SLANT_BACK ? ahead : -ahead);
                int64_t *lag = &sweeps[later->sweep].lag[slant];

                if (first->access->variable != later->access->variable ||
                    !(first->access->write || later->access->write))
                    continue;
                if (next_step)
                    wavefront->skew[slant] = MAX(wavefront->skew[slant], needed - *lag);
                else if (first->sweep < later->sweep)
                    *lag = MAX(*lag, needed);
            }
}

/* Cutting a single loop must not move the blocks of a scan in it. */
static Verdict check_sweep(const Region *region, const Stmt *time, const Sweep *sweep)
{
    Arena *arena = region->arena;
    const Stmt *stmt = sweep->stmt;
    Block own = block_of(arena, sweep->stmt);
    GPtrArray *written = variables_written(arena, own);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];
        Verdict verdict =
            scalar->rank > 0 ? allow() : scalar_check_own(region, time, scalar, NO_STATEMENTS);

        if (verdict.allowed && scalar->rank == 0 && stmt->kind == STMT_DO &&
            scalar != stmt->loop.variable)
            verdict = scalar_check_own(region, stmt, scalar, NO_STATEMENTS);
        else if (verdict.allowed && scalar->rank == 0 && live_after(region, stmt, scalar))
            verdict = decline(arena, stmt->span, "%s passes from sweep to sweep", scalar->name);
        if (!verdict.allowed)
            return verdict;
    }
    if (sweep->place)
        return allow();
    if (!expr_is_invariant(loop_trips(arena, &stmt->loop), loop_changes(arena, time)) ||
        !expr_is_invariant(stmt->loop.first, loop_changes(arena, time)) ||
        !expr_is_harmless(stmt->loop.first) || !expr_is_harmless(stmt->loop.last))
        return decline(arena, stmt->span, "the sweep's bounds change from step to step");

    Verdict verdict = loop_check_plain(region, stmt);

    return verdict.allowed && loop_is_innermost(stmt) ? share_check(region, stmt, stmt) : verdict;
}

Verdict wavefront_check(const Region *region, const Stmt *time, Wavefront *wavefront)
{
    Arena *arena = region->arena;
    Block body = time->loop.body;
    Grid grid = {arena, loop_changes(arena, time), arena_array(arena, sizeof(Touch)),
                 arena_map(arena)};
    Verdict verdict = loop_check_plain(region, time);
    int depth = block_depth(body), swept = 0;

    *wavefront = (Wavefront){time, arena_array(arena, sizeof(Sweep)), {0}};
    for (int i = 0; i < body.count; i++) {
        if (body.items[i]->kind != STMT_CONTINUE)
            g_array_append_vals(wavefront->sweeps, &(Sweep){.stmt = body.items[i]}, 1);
        if (body.items[i]->kind == STMT_DO && block_depth(block_slice(body, i, i + 1)) == depth)
            find_axes(&grid, body.items[i]);
    }
    if (loop_step(time) != 1 || wavefront->sweeps->len > MOST_SWEEPS)
        return decline(arena, time->span, "it is not a few sweeps repeated step by step");
    for (guint i = 0; verdict.allowed && i < wavefront->sweeps->len; i++) {
        verdict = place_sweep(&grid, &g_array_index(wavefront->sweeps, Sweep, i), (int)i);
        swept += !g_array_index(wavefront->sweeps, Sweep, i).place;
    }
    for (guint i = 0; verdict.allowed && i < wavefront->sweeps->len; i++)
        verdict = check_sweep(region, time, &g_array_index(wavefront->sweeps, Sweep, i));
    if (!verdict.allowed)
        return verdict;
    find_lags(&grid, wavefront, SLANT_BACK);
    find_lags(&grid, wavefront, SLANT_FORTH);
    if (swept == 0 || wavefront->skew[SLANT_BACK] == 0 ||
        MAX(wavefront->skew[SLANT_BACK], wavefront->skew[SLANT_FORTH]) > MOST_SKEW)
        return decline(arena, time->span, "its steps do not pass values between near neighbours");
    return counter_check_free(region, time, time);
}
