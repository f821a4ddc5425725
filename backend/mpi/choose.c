/* The owner computes. The nest's home is its reference that moves with the most loops, a store if
 * there is a tie. Each distributed dimension of the home is pinned, if its subscript stands still,
 * or else cuts the loop that moves it, if that loop's trips may run apart. */
#include "backend/mpi/choose.h"

#include "analysis/affine.h"
#include "backend/mpi/argument.h"
#include "backend/mpi/extrinsic.h"
#include "backend/mpi/independence.h"
#include "backend/mpi/scan.h"
#include "backend/mpi/window.h"
#include "frontend/branch.h"
#include "frontend/print.h"
#include "transforms/guard/range.h"
#include "transforms/nest/shape.h"

typedef struct {
    Spmd *spmd;
    const Stmt *root;
    const Control *control;
    Ranges *ranges;
    Sharing wish;
} Chooser;

/* ---- What a nest can hold ---- */

static const Expr *without_packing(const Expr *expr, G_GNUC_UNUSED void *data)
{
    return array_passed(expr);
}

static bool find_extrinsic(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_CALL && is_extrinsic(expr);
    return true;
}

static bool calls_extrinsic(const Stmt *stmt)
{
    bool found = false;

    stmt_walk_exprs(stmt, find_extrinsic, &found);
    return found;
}

static Verdict check_statements(Spmd *spmd, Block block, int depth)
{
    Arena *arena = spmd->arena;
    Verdict verdict = allow();

    for (int i = 0; i < block.count && verdict.allowed; i++) {
        const Stmt *stmt = block.items[i];
        bool leaves = stmt->kind == STMT_EXIT || stmt->kind == STMT_CYCLE;

        if (stmt->kind == STMT_IO)
            return decline(arena, stmt->span, "its input or output must stay in order");
        if (stmt_remapping(stmt))
            return decline(arena, stmt->span, "it remaps an array");
        if (leaves ? stmt->depth >= depth
                   : !stmt_falls_through(stmt) || stmt->kind == STMT_COMPUTED_GOTO ||
                         (stmt->label && depth > 0))
            return decline(arena, stmt->span, "a branch leaves it, or spells no IF");
        if (calls_extrinsic(stmt))
            return decline(arena, stmt->span, "it calls an extrinsic procedure");
        if (!manages_own_temporary(stmt) &&
            stmt_has_side_effects(stmt_rewrite(arena, stmt, without_packing, NULL)))
            return decline(arena, stmt->span, "it calls a procedure that is not known to be pure");
        for (int k = 0; stmt_block(stmt, k) && verdict.allowed; k++)
            verdict = check_statements(spmd, *stmt_block(stmt, k), depth + stmt_is_loop(stmt));
    }
    return verdict;
}

Verdict nest_can_hold(Spmd *spmd, const Stmt *loop)
{
    Arena *arena = spmd->arena;
    Block block = block_of(arena, (Stmt *)loop);
    const GArray *accesses = accesses_of(arena, block);
    Verdict verdict = check_statements(spmd, block, 0);

    for (guint i = 0; verdict.allowed && i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!symbol_is_mapped(access->variable))
            continue;
        if (!access->expr)
            return decline(arena, access->stmt->span,
                           "it calls a procedure that uses the distributed array %s",
                           access->variable->name);
        if (access->expr->kind == EXPR_WHOLE ||
            (access->expr->kind != EXPR_ELEMENT && !assertion_on(spmd, loop)) ||
            (access_is_sequence(spmd, access) && !assertion_on(spmd, loop)))
            return decline(arena, access->stmt->span,
                           "it passes %s, which is distributed, to a procedure",
                           access->variable->name);
    }
    return verdict;
}

/* ---- The home ---- */

static int loops_moving(const Chooser *chooser, const Access *access)
{
    int count = 0;

    for (const Nesting *scope = control_scope(chooser->control, access->stmt); scope;
         scope = scope->outer)
        count +=
            scope->stmt->kind == STMT_DO && expr_mentions(access->expr, scope->stmt->loop.variable);
    return count;
}

static bool has_spread_dimension(Spmd *spmd, const Symbol *array)
{
    for (int d = 0; symbol_is_mapped(array) && d < array->rank; d++)
        if (is_spread(spmd, array, d))
            return true;
    return false;
}

/* Of Access: the different references that might be the home, the likeliest first. */
static GPtrArray *possible_homes(const Chooser *chooser)
{
    const GArray *accesses = chooser->control->accesses;
    GPtrArray *homes = arena_list(chooser->spmd->arena);
    int most = 0;

    for (int writes = 1; writes >= 0; writes--) {
        for (guint i = 0; i < accesses->len; i++) {
            const Access *access = &g_array_index(accesses, Access, i);
            bool known = false;

            if (access->write != writes || !access->expr || access->expr->count == 0 ||
                !has_spread_dimension(chooser->spmd, access->variable) ||
                loops_moving(chooser, access) < most)
                continue;
            if (loops_moving(chooser, access) > most)
                g_ptr_array_set_size(homes, 0);
            most = loops_moving(chooser, access);
            for (guint k = 0; k < homes->len; k++)
                known |= expr_equal(((const Access *)homes->pdata[k])->expr, access->expr);
            if (!known)
                g_ptr_array_add(homes, (void *)access);
        }
    }
    return homes;
}

/* ---- Cuts ---- */

static bool is_fixed(const Chooser *chooser, const Expr *expr)
{
    return expr->kind != EXPR_RANGE && expr_is_invariant(expr, chooser->control->written) &&
           range_end(chooser->ranges, chooser->root, expr, END_LOW);
}

/* The bounds of the root are evaluated before any trip, as they would be anyway. */
static Verdict find_hull(const Chooser *chooser, Cut *cut)
{
    const Stmt *loop = cut->loop;
    const Loop *control = &loop->loop;
    End start = loop_step(loop) > 0 ? END_LOW : END_HIGH;

    cut->first = control->first;
    cut->last = control->last;
    cut->step = control->step;
    if (loop == chooser->root
            ? expr_is_pure(loop_trips(chooser->spmd->arena, control)) &&
                  expr_is_invariant(control->step, chooser->control->written)
            : is_fixed(chooser, control->first) && is_fixed(chooser, control->last) &&
                  is_fixed(chooser, control->step))
        return allow();
    cut->varies = true;
    cut->step = number(chooser->spmd, start == END_LOW ? 1 : -1);
    cut->first = range_end(chooser->ranges, loop, control->first, start);
    cut->last = range_end(chooser->ranges, loop, control->last, !start);
    if (loop == chooser->root || cut->dealt || loop_step(loop) == 0 || !cut->first || !cut->last)
        return decline(chooser->spmd->arena, loop->span,
                       "the bounds of the %s loop change within the nest", control->variable->name);
    return allow();
}

static bool is_cut(const Nest *nest, const Stmt *loop)
{
    for (int i = 0; i < nest->count; i++)
        if (nest->cuts[i].loop == loop)
            return true;
    return false;
}

static Verdict find_cut(const Chooser *chooser, const Nest *nest, Cut *cut)
{
    Arena *arena = chooser->spmd->arena;
    const Expr *home = nest->home->expr, *subscript = home->operands[cut->dimension];

    cut->dealt = placement_of(chooser->spmd, home->symbol, cut->dimension).deal.kind == DEAL_CYCLIC;
    for (const Nesting *scope = control_scope(chooser->control, nest->home->stmt);
         scope && subscript->kind != EXPR_RANGE; scope = scope->outer) {
        const Symbol *variable = scope->stmt->kind == STMT_DO ? scope->stmt->loop.variable : NULL;
        const Expr *slope = variable && variable->type.base == TYPE_INTEGER
                                ? affine_slope(arena, subscript, variable)
                                : NULL;

        if (!slope || !expr_integer_value(slope, &cut->slope) || cut->slope == 0 ||
            is_cut(nest, scope->stmt))
            continue;
        cut->offset =
            affine_simplify(arena, expr_substitute(arena, subscript, variable,
                                                   expr_integer(arena, variable->type, 0)));
        if (is_fixed(chooser, cut->offset)) {
            cut->loop = scope->stmt;
            return find_hull(chooser, cut);
        }
    }
    return decline(arena, home->span, "subscript %d of %s does not follow one loop",
                   cut->dimension + 1, fortran_expr(arena, home));
}

/* The loop that runs in order comes first. */
static void add_cut(Nest *nest, Cut cut, bool ordered)
{
    nest->cuts[nest->count++] = ordered ? nest->cuts[0] : cut;
    if (ordered)
        nest->cuts[0] = cut;
}

static bool may_run_in_order(const Chooser *chooser, Nest *nest, const Cut *cut)
{
    if (chooser->wish == SHARING_PARALLEL || nest->sharing == chooser->wish || cut->dealt ||
        cut->varies)
        return false;
    if (chooser->wish == SHARING_SCAN)
        return cut->loop == chooser->root &&
               (nest->scan = scan_of(chooser->spmd, cut->loop)) != NULL;
    return trips_may_run_in_turn(chooser->spmd, chooser->root, cut->loop);
}

static Nest *nest_at_home(const Chooser *chooser, const Access *home)
{
    Spmd *spmd = chooser->spmd;
    Nest *nest = nest_new(spmd, SHARING_PARALLEL, chooser->root);

    nest->home = home;
    for (int d = home->expr->count; d-- > 0;) {
        Cut cut = {.dimension = d};

        if (!is_spread(spmd, home->variable, d) ||
            (nest->pinned[d] = is_fixed(chooser, home->expr->operands[d])))
            continue;

        Verdict verdict = find_cut(chooser, nest, &cut);
        bool ordered = false;

        nest->unfollowed += !verdict.allowed;
        if (verdict.allowed) {
            verdict = trips_may_run_apart(spmd, chooser->root, &cut);
            ordered = !verdict.allowed && may_run_in_order(chooser, nest, &cut);
        }
        if (ordered)
            nest->sharing = chooser->wish;
        if (verdict.allowed || ordered)
            add_cut(nest, cut, ordered);
        else
            nest->uncovered++;
        if (nest->obstacle.allowed)
            nest->obstacle = verdict;
    }
    if (nest->count == 0)
        nest->sharing = SHARING_OWNER;

    Verdict verdict = settle_variables(spmd, nest);

    return verdict.allowed ? nest : replicated_nest(spmd, chooser->root, verdict);
}

static bool is_better(const Nest *nest, const Nest *best)
{
    if (!best || !best->home || !nest->home)
        return !best || (nest->home && !best->home);
    if (nest->uncovered != best->uncovered)
        return nest->uncovered < best->uncovered;

    /* Of two that do as well, the one that follows its loops has the obstacle that matters. */
    return nest->count != best->count ? nest->count > best->count
                                      : nest->unfollowed < best->unfollowed;
}

static Nest *best_nest(Spmd *spmd, const Stmt *loop, Sharing wish)
{
    const Control *control = control_of(spmd->arena, block_of(spmd->arena, (Stmt *)loop));
    Chooser chooser = {spmd, loop, control, ranges_new(control, NULL), wish};
    const GPtrArray *homes = possible_homes(&chooser);
    Nest *best = NULL;

    for (guint i = 0; i < homes->len && !(best && best->count > 0 && best->uncovered == 0); i++) {
        Nest *nest = nest_at_home(&chooser, homes->pdata[i]);

        if ((wish == SHARING_PARALLEL || nest->sharing == wish) && is_better(nest, best))
            best = nest;
    }
    return best;
}

Nest *parallel_nest(Spmd *spmd, const Stmt *loop)
{
    Nest *nest = best_nest(spmd, loop, SHARING_PARALLEL);

    return nest ? nest : replicated_nest(spmd, loop, allow());
}

Nest *scanned_nest(Spmd *spmd, const Stmt *loop)
{
    return best_nest(spmd, loop, SHARING_SCAN);
}

Nest *nest_in_turn(Spmd *spmd, const Stmt *loop)
{
    return best_nest(spmd, loop, SHARING_IN_TURN);
}

Nest *replicated_nest(Spmd *spmd, const Stmt *loop, Verdict obstacle)
{
    Nest *nest = nest_new(spmd, SHARING_EVERYWHERE, loop);

    nest->obstacle = obstacle;
    nest->uncovered = !obstacle.allowed;
    return nest;
}
