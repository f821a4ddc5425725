/* Whether the trips of a loop may run on different threads, and what that takes. */
#include "transforms/nest/sharable.h"

#include "analysis/flow.h"
#include "analysis/liveness.h"
#include "analysis/private.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/guard/box.h"
#include "transforms/nest/references.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/variables.h"

static const Stmt *find_exit(Block block, int depth)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i], *found = NULL;

        if ((stmt->kind == STMT_EXIT && stmt->depth >= depth) ||
            (stmt->kind == STMT_CYCLE && stmt->depth > depth))
            return stmt;
        for (int k = 0; !found && stmt_block(stmt, k); k++)
            found = find_exit(*stmt_block(stmt, k),
                              depth + (stmt->kind == STMT_DO || stmt->kind == STMT_WHILE));
        if (found)
            return found;
    }
    return NULL;
}

const Stmt *cut_hull(Arena *arena, const Stmt *nest, const Stmt *cut)
{
    if (cut == nest || ABS(loop_step(cut)) != 1 || !bounds_mention(cut, nest->loop.variable) ||
        !bounds_can_swap(arena, nest, cut))
        return cut;
    return bounds_swapped(arena, nest, cut, NO_STATEMENTS);
}

static Verdict check_control(const Region *region, const Stmt *nest, const Stmt *cut)
{
    Arena *arena = region->arena;
    const Stmt *way_out = find_exit(nest->loop.body, 0);
    const Loop *range = &cut_hull(arena, nest, cut)->loop;
    const Expr *trips = loop_trips(arena, range);

    if (way_out)
        return decline(arena, way_out->span, "it may end early");
    if (loop_step(cut) == 0)
        return decline(arena, cut->span, "its step is not a constant");
    if (!expr_is_invariant(range->first, loop_changes(arena, nest)) ||
        !expr_is_invariant(range->last, loop_changes(arena, nest)) ||
        (cut != nest && !expr_is_harmless(trips)))
        return decline(arena, cut->span, "its bounds may change while it runs");

    Verdict verdict = counter_check_free(region, nest, cut);

    if (verdict.allowed && cut != nest)
        verdict = loop_check_plain(region, nest);
    if (verdict.allowed && cut != nest)
        verdict = loop_check_plain(region, cut);
    return verdict.allowed ? counter_check_free(region, nest, nest) : verdict;
}

/* Every thread repeats what lies outside the cut loop, so that may only set private scalars. */
static Verdict check_repeated(const Region *region, const Stmt *nest, const Stmt *cut)
{
    Arena *arena = region->arena;
    GArray *accesses = accesses_of(arena, nest->loop.body);
    Verdict verdict = allow();

    for (guint i = 0; verdict.allowed && i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        bool within = block_contains(cut->loop.body, access->stmt);

        if (!access->write || (within && access->variable->rank > 0))
            continue;
        if (access->variable->rank > 0)
            return decline(arena, access->stmt->span, "%s is written outside the %s loop",
                           access->variable->name, cut->loop.variable->name);
        verdict = scalar_check_own(region, within ? cut : nest, access->variable, NO_STATEMENTS);
    }
    return verdict;
}

static Verdict check_scalar(const Region *region, const Stmt *loop, const Symbol *scalar,
                            Variables *variables)
{
    Block body = loop->loop.body;
    Verdict verdict = scalar_check_own(region, loop, scalar, NO_STATEMENTS);
    Reduction reduction;

    if (verdict.allowed)
        return verdict;
    if (reduction_find(region, body, scalar, &reduction))
        g_array_append_val(variables->reductions, reduction);
    else if (!read_before_written(body, scalar) && always_written(body, scalar) &&
             ABS(loop_step(loop)) == 1)
        g_ptr_array_add(variables->last_values, (void *)scalar);
    else
        return verdict;
    return allow();
}

static bool has_constant_bounds(const Symbol *array)
{
    int64_t lower = 0, upper = 0;

    for (int d = 0; d < array->rank; d++)
        if (!array->dimensions[d].upper ||
            !expr_integer_value(array->dimensions[d].lower, &lower) ||
            !expr_integer_value(array->dimensions[d].upper, &upper))
            return false;
    return !symbol_root(array)->dummy && upper > lower;
}

/* A procedure that is given a matrix relies on its layout. */
static const Dimension *box_of_copy(const Region *region, const Stmt *loop, const Symbol *array)
{
    const Control *control = control_of(region->arena, block_of(region->arena, (Stmt *)loop));

    if (has_constant_bounds(array))
        return array->dimensions;
    for (guint i = 0; array->rank > 1 && i < control->accesses->len; i++) {
        const Access *access = &g_array_index(control->accesses, Access, i);

        if (access->variable == array && !access->certain && access->expr->kind != EXPR_SECTION)
            return NULL;
    }

    const Dimension *box = array_box(ranges_new(control, NULL), control, array);

    for (int d = 0; box && d < array->rank; d++)
        if (!expr_is_invariant(box[d].lower, control->written) ||
            !expr_is_invariant(box[d].upper, control->written))
            return NULL;
    return box;
}

/* Whether the array's dependences vanish if each part has a copy. */
static bool cure_array(const Region *region, const Stmt *loop, const Symbol *array,
                       Variables *variables)
{
    Reduction reduction;

    /* A choice starts from the array's own values, so all of its box has to be there. */
    if (reduction_find(region, loop->loop.body, array, &reduction) &&
        (reduction.kind != FOLD_CHOICE || has_constant_bounds(array))) {
        reduction.box = box_of_copy(region, loop, array);
        if (reduction.box)
            g_array_append_val(variables->reductions, reduction);
        return reduction.box != NULL;
    }

    bool live = live_after(region, loop, array);
    bool private = live ? ABS(loop_step(loop)) == 1 && array_is_rewritten(region, loop, array)
                        : array_is_private(region, loop, array);
    WorkArray work = {array, private ? box_of_copy(region, loop, array) : NULL};

    if (!work.box)
        return false;
    variables->last_trip_apart |= live;
    g_array_append_val(variables->work_arrays, work);
    return true;
}

static bool joins_parts(const Dependence *dep, const Stmt *cut)
{
    const DepLevel *level = dep_level(dep, cut);

    return !level || level->direction != DIR_EQUAL;
}

/* Names the dependence on the array that is the hardest to be rid of. */
static Verdict decline_carried(Arena *arena, const DepGraph *graph, const Stmt *cut,
                               const Symbol *array)
{
    const Dependence *worst = NULL;

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep->sink->variable == array && joins_parts(dep, cut) &&
            (!worst || dep_weight(dep) > dep_weight(worst)))
            worst = dep;
    }
    g_assert(worst);
    return blame_dependence(worst, decline(arena, access_span(worst->sink), "it carries %s",
                                           dep_describe(arena, worst)));
}

static Verdict check_arrays(const Region *region, const Stmt *nest, const Stmt *cut,
                            Variables *variables)
{
    Arena *arena = region->arena;
    const DepGraph *graph = dependences_of(region, nest, DEPS_ARRAYS);
    GPtrArray *cured = arena_list(arena);

    if (graph->opaque)
        return decline(arena, graph->opaque->span, "the effects of a statement are not known");
    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];
        const Symbol *array = dep->sink->variable;

        if (!joins_parts(dep, cut) || list_has(cured, array))
            continue;
        if (cut != nest || !cure_array(region, nest, array, variables))
            return decline_carried(arena, graph, cut, array);
        g_ptr_array_add(cured, (void *)array);
    }
    return allow();
}

static Variables no_variables(Arena *arena)
{
    return (Variables){arena_array(arena, sizeof(Reduction)), arena_list(arena),
                       arena_array(arena, sizeof(WorkArray)), false};
}

Verdict sharable(const Region *region, const Stmt *nest, const Stmt *cut, Variables *variables)
{
    Arena *arena = region->arena;
    GPtrArray *written = variables_written(arena, nest->loop.body);
    Verdict verdict = check_control(region, nest, cut);

    *variables = no_variables(arena);
    if (verdict.allowed && cut != nest)
        verdict = check_repeated(region, nest, cut);
    for (guint i = 0; verdict.allowed && cut == nest && i < written->len; i++)
        if (((const Symbol *)written->pdata[i])->rank == 0)
            verdict = check_scalar(region, nest, written->pdata[i], variables);
    return verdict.allowed ? check_arrays(region, nest, cut, variables) : verdict;
}

/* What runs back in the inner loop has to be the mere reuse of a work array. */
static Verdict check_waves(const Region *region, const Stmt *nest, Variables *variables)
{
    const Stmt *inner = loop_child(nest);
    const DepGraph *graph = dependences_of(region, nest, DEPS_ARRAYS);
    GPtrArray *cured = arena_list(region->arena);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];
        const Symbol *array = dep->sink->variable;

        if (list_has(cured, array) ||
            (dep_level(dep, inner) && !dep_may_be(dep, inner, DIR_GREATER)))
            continue;
        if (!has_constant_bounds(array) || !cure_array(region, inner, array, variables))
            return decline_reversal(region->arena, dep, "a wavefront");
        g_ptr_array_add(cured, (void *)array);
    }
    if (variables->last_trip_apart || variables->last_values->len > 0 ||
        variables_copy_arrays(variables))
        return decline(region->arena, nest->span, "no one tile has the values that it leaves");
    return allow();
}

Verdict sharable_in_waves(const Region *region, const Stmt *nest, Variables *variables)
{
    Arena *arena = region->arena;
    const Stmt *inner = loop_child(nest);

    if (!inner || ABS(loop_step(nest)) != 1 || ABS(loop_step(inner)) != 1 ||
        bounds_mention(inner, nest->loop.variable))
        return decline(arena, nest->span, "it is not two loops over a rectangle");

    GPtrArray *written = variables_written(arena, inner->loop.body);
    Verdict verdict = check_control(region, nest, inner);

    *variables = no_variables(arena);
    for (guint i = 0; verdict.allowed && i < written->len; i++)
        if (((const Symbol *)written->pdata[i])->rank == 0)
            verdict = check_scalar(region, inner, written->pdata[i], variables);
    return verdict.allowed ? check_waves(region, nest, variables) : verdict;
}

bool variables_copy_arrays(const Variables *variables)
{
    for (guint i = 0; i < variables->reductions->len; i++)
        if (g_array_index(variables->reductions, Reduction, i).box)
            return true;
    return false;
}
