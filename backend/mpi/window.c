/* References that lie a constant apart share a window, which is the box around them. All that
 * write an array share one, with the reads that may see what they wrote. */
#include "backend/mpi/window.h"

#include "analysis/affine.h"
#include "transforms/guard/range.h"
#include "transforms/nest/shape.h"

/* References farther apart are shifts, each with a window of its own. */
enum { NEAREST_SHIFT = 17 };

typedef struct {
    Spmd *spmd;
    Nest *nest;
    const Control *control;
    Ranges *ranges;
    const DepGraph *graph;
} Finder;

typedef struct {
    const Spmd *spmd;
    const Expr *argument;
    bool found;
} SequenceSearch;

static bool find_sequence(const Expr *expr, void *data)
{
    SequenceSearch *search = data;

    for (int i = 0; expr->kind == EXPR_CALL && i < expr->count; i++) {
        const Symbol *dummy = dummy_for(search->spmd, expr, i);

        search->found |= expr->operands[i] == search->argument &&
                         expr->symbol->kind == SYMBOL_PROCEDURE && (!dummy || dummy->rank > 0);
    }
    return true;
}

bool access_is_sequence(const Spmd *spmd, const Access *access)
{
    SequenceSearch search = {spmd, access->expr, false};

    if (access->expr->kind != EXPR_ELEMENT)
        return access->expr->kind != EXPR_SECTION;
    if (!access->certain)
        stmt_walk_exprs(access->stmt, find_sequence, &search);
    return search.found;
}

/* ---- One subscript ---- */

static const Expr *end_of(const Finder *finder, const Stmt *stmt, const Expr *subscript, End end)
{
    if (subscript->kind != EXPR_RANGE)
        return range_end(finder->ranges, stmt, subscript, end);

    int64_t step = 0;

    if (expr_integer_value(subscript->operands[2], &step))
        return end_of(finder, stmt, subscript->operands[(step > 0) == (end == END_HIGH)], end);
    return range_outermost(finder->spmd->arena, end_of(finder, stmt, subscript->operands[0], end),
                           end_of(finder, stmt, subscript->operands[1], end), end);
}

static Reach flattened(Reach reach)
{
    return (Reach){NULL, 0, reach.least, reach.greatest, reach.least, reach.greatest};
}

static Reach reach_of(const Finder *finder, const Access *access, int dimension)
{
    Arena *arena = finder->spmd->arena;
    const Nest *nest = finder->nest;
    const Expr *subscript = access->expr->operands[dimension];
    Reach reach = {.least = end_of(finder, access->stmt, subscript, END_LOW),
                   .greatest = end_of(finder, access->stmt, subscript, END_HIGH)};

    for (const Cut *cut = nest->cuts;
         cut < nest->cuts + nest->count && subscript->kind != EXPR_RANGE; cut++) {
        const Symbol *variable = cut->loop->loop.variable;
        const Expr *slope = affine_slope(arena, subscript, variable);

        if (!block_contains(cut->loop->loop.body, access->stmt) || !slope ||
            !expr_integer_value(slope, &reach.slope) || reach.slope == 0)
            continue;

        const Expr *rest =
            affine_simplify(arena, expr_substitute(arena, subscript, variable,
                                                   expr_integer(arena, variable->type, 0)));

        reach.cut = cut;
        reach.low = end_of(finder, access->stmt, rest, END_LOW);
        reach.high = end_of(finder, access->stmt, rest, END_HIGH);
        if (reach.low && reach.high &&
            (!cut->dealt || expr_is_invariant(rest, finder->control->written)))
            return reach;
    }
    return flattened(reach);
}

static bool lie_within(Arena *arena, const Expr *a, const Expr *b, int64_t distance)
{
    int64_t difference = 0;

    return a && b && affine_difference(arena, a, b, &difference) && ABS(difference) < distance;
}

static bool move_together(Arena *arena, Reach a, Reach b)
{
    return a.cut == b.cut && a.slope == b.slope &&
           (!a.cut || !a.cut->dealt || lie_within(arena, a.low, b.low, 1));
}

static Reach joined(Arena *arena, Reach a, Reach b)
{
    bool together = move_together(arena, a, b);

    a.least = range_outermost(arena, a.least, b.least, END_LOW);
    a.greatest = range_outermost(arena, a.greatest, b.greatest, END_HIGH);
    a.low = range_outermost(arena, a.low, b.low, END_LOW);
    a.high = range_outermost(arena, a.high, b.high, END_HIGH);
    return together ? a : flattened(a);
}

/* ---- Windows ---- */

static Window window_for(const Finder *finder, const Access *access)
{
    Window window = {.array = access->variable,
                     .storing = access->write ? STORE_ALL : STORE_NOTHING,
                     .packed = access_is_sequence(finder->spmd, access)};

    for (int d = 0; d < window.array->rank && !window.packed; d++)
        window.reads[d] = window.writes[d] = reach_of(finder, access, d);
    return window;
}

static bool are_near(const Finder *finder, const Window *a, const Window *b)
{
    Arena *arena = finder->spmd->arena;

    for (int d = 0; d < a->array->rank; d++) {
        Reach own = a->reads[d], other = b->reads[d];
        bool whole = !own.cut && (!own.low || !own.high);

        if (!move_together(arena, own, other) ||
            (is_spread(finder->spmd, a->array, d) && !whole &&
             !(lie_within(arena, own.low, other.low, NEAREST_SHIFT) &&
               lie_within(arena, own.high, other.high, NEAREST_SHIFT))))
            return false;
    }
    return true;
}

static void absorb(Arena *arena, Window *window, const Window *more)
{
    for (int d = 0; d < window->array->rank; d++) {
        window->reads[d] = joined(arena, window->reads[d], more->reads[d]);
        if (more->storing != STORE_NOTHING)
            window->writes[d] = joined(arena, window->writes[d], more->writes[d]);
    }
    window->packed |= more->packed;
}

static bool may_see_stores(const Finder *finder, const Access *access)
{
    for (guint i = 0; finder->graph && i < finder->graph->edges->len; i++) {
        const Dependence *dep = finder->graph->edges->pdata[i];

        if (dep->kind == DEP_TRUE && dep->sink->stmt == access->stmt &&
            dep->sink->expr == access->expr)
            return true;
    }
    return !finder->graph || !access->certain;
}

static void place_access(const Finder *finder, const Access *access)
{
    Arena *arena = finder->spmd->arena;
    GPtrArray *windows = finder->nest->windows;
    Window wanted = window_for(finder, access), *chosen = NULL;
    guint others = 0;

    for (guint i = 0; i < windows->len && !chosen; i++) {
        Window *window = windows->pdata[i];

        if (window->array != wanted.array)
            continue;
        others++;
        wanted.copy |= window->storing != STORE_NOTHING;
        if (are_near(finder, window, &wanted) || !symbol_is_mapped(wanted.array) ||
            (window->storing != STORE_NOTHING && (access->write || may_see_stores(finder, access))))
            chosen = window;
    }
    if (chosen) {
        absorb(arena, chosen, &wanted);
    } else {
        wanted.view = view_of(finder->spmd, wanted.array, others);
        wanted.accesses = arena_list(arena);
        g_ptr_array_add(windows, chosen = arena_copy(arena, &wanted, sizeof wanted));
    }
    g_ptr_array_add(chosen->accesses, (void *)access);
}

/* Whether no two ranks that have different trips of the cut write within the same box. */
static bool writes_apart(Arena *arena, const Window *window, const Cut *cut)
{
    int64_t step = cut->varies ? 1 : MAX(ABS(loop_step(cut->loop)), 1);

    for (int d = 0; d < window->array->rank; d++) {
        Reach reach = window->writes[d];

        if (reach.cut == cut && lie_within(arena, reach.low, reach.high, ABS(reach.slope) * step))
            return true;
    }
    return false;
}

static void settle_stores(const Finder *finder, Window *window)
{
    const Nest *nest = finder->nest;

    for (int d = 0; d < window->array->rank; d++)
        if (window->writes[d].cut && window->writes[d].cut->dealt && !window->reads[d].cut)
            window->writes[d] = flattened(window->writes[d]);
    for (int i = nest->sharing == SHARING_IN_TURN; i < nest->count; i++)
        if (!writes_apart(finder->spmd->arena, window, &nest->cuts[i]))
            window->storing = STORE_CHANGES;
    for (guint i = 0; i < nest->reductions->len; i++)
        if (g_array_index(nest->reductions, Reduction, i).variable == window->array)
            window->storing = STORE_SUMS;
}

void find_windows(Spmd *spmd, Nest *nest, Block block, const DepGraph *graph)
{
    const Control *control = control_of(spmd->arena, block);
    Finder finder = {spmd, nest, control, ranges_new(control, NULL), graph};

    nest->windows = arena_list(spmd->arena);
    for (int writes = 1; writes >= 0; writes--) {
        for (guint i = 0; i < control->accesses->len; i++) {
            const Access *access = &g_array_index(control->accesses, Access, i);

            if (access->write == writes && access->expr &&
                ((symbol_is_mapped(access->variable) && access->expr->kind != EXPR_WHOLE) ||
                 list_has(nest->outputs, access->variable)))
                place_access(&finder, access);
        }
    }
    for (guint i = 0; i < nest->windows->len; i++)
        if (((Window *)nest->windows->pdata[i])->storing != STORE_NOTHING)
            settle_stores(&finder, nest->windows->pdata[i]);
}

/* ---- Rewriting references ---- */

typedef struct {
    Spmd *spmd;
    const Nest *nest;
    const Stmt *stmt;
    const Symbol *const *trips;
} Rewriter;

/* A statement that was made from those of the nest reads as the first like reference does. */
static const Window *window_of(const Rewriter *rewriter, const Expr *reference)
{
    const GPtrArray *windows = rewriter->nest->windows;
    const Window *like = NULL;

    for (guint i = 0; i < windows->len; i++) {
        const Window *window = windows->pdata[i];

        for (guint k = 0; window->array == reference->symbol && k < window->accesses->len; k++) {
            const Access *access = window->accesses->pdata[k];

            if (access->expr == reference && access->stmt == rewriter->stmt)
                return window;
            if (!like && expr_equal(access->expr, reference))
                like = window;
        }
    }
    return like;
}

static const Expr *in_window(const Expr *expr, void *data)
{
    const Rewriter *rewriter = data;
    const Window *window =
        expr_is_reference(expr) && expr->kind != EXPR_SUBSTRING ? window_of(rewriter, expr) : NULL;

    if (!window)
        return NULL;

    Expr *made =
        expr_new(rewriter->spmd->arena, expr->kind, expr->type, expr->count, expr->operands);

    made->span = expr->span;
    made->symbol = window->view;
    for (int d = 0; d < expr->count; d++) {
        const Cut *cut = window->reads[d].cut;

        made->operands[d] =
            cut && cut->dealt
                ? name_expr(rewriter->spmd, rewriter->trips[cut - rewriter->nest->cuts])
                : expr_rewrite(rewriter->spmd->arena, expr->operands[d], in_window, data);
    }
    return made;
}

Stmt *stmt_in_windows(Spmd *spmd, const Nest *nest, const Stmt *stmt, const Symbol *const *trips)
{
    return stmt_rewrite(spmd->arena, stmt, in_window, &(Rewriter){spmd, nest, stmt, trips});
}
